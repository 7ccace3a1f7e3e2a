//! Vectors of bytes, and the bytes of words.

use crate::{launch, mir, programs, run, word, words};

const OPERATIONS: &[&str] = &[
    "%c = add <16 x i8> %a, %b",
    "%c = xor <16 x i8> %a, splat (i8 -91)",
    "%c = ashr <16 x i8> %a, splat (i8 3)",
    "%c = call <16 x i8> @llvm.smin.v16i8(<16 x i8> %a, <16 x i8> %b)",
    "%less = icmp ult <16 x i8> %a, %b
     %c = select <16 x i1> %less, <16 x i8> %b, <16 x i8> %a",
    "%c = shufflevector <16 x i8> %a, <16 x i8> %b, <16 x i32>
       <i32 3, i32 17, i32 0, i32 0, i32 20, i32 21, i32 22, i32 23, i32 9, i32 8, i32 31, i32 30, i32 5, i32 6, i32 7, i32 8>",
    "%x = extractelement <16 x i8> %b, i32 2
     %i = and i8 %x, 15
     %y = extractelement <16 x i8> %b, i8 %i
     %c = insertelement <16 x i8> %a, i8 %y, i8 %i",
    "%wide = sext <16 x i8> %a to <16 x i16>
     %square = mul <16 x i16> %wide, %wide
     %high = lshr <16 x i16> %square, splat (i16 5)
     %c = trunc <16 x i16> %high to <16 x i8>",
    "%halves = bitcast <16 x i8> %a to <8 x i16>
     %sum = add <8 x i16> %halves, splat (i16 511)
     %whole = bitcast <8 x i16> %sum to i128
     %moved = lshr i128 %whole, 20
     %c = bitcast i128 %moved to <16 x i8>",
    "%three = load <3 x i8>, ptr addrspace(1) %in, align 4
     store <3 x i8> %three, ptr addrspace(1) %out, align 4
     %odd = getelementptr i8, ptr addrspace(1) %out, i32 5
     %six = load <6 x i8>, ptr addrspace(1) %in, align 1
     store <6 x i8> %six, ptr addrspace(1) %odd, align 1
     %c = load <16 x i8>, ptr addrspace(1) %out",
    "%from = getelementptr i8, ptr addrspace(1) %in, i32 1
     %to = getelementptr i8, ptr addrspace(1) %out, i32 3
     call void @llvm.memset.p1.i32(ptr addrspace(1) align 4 %out, i8 7, i32 31, i1 false)
     call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) %to, ptr addrspace(1) %from, i32 23, i1 false)
     %c = load <16 x i8>, ptr addrspace(1) %out",
];

/// The result of the operation reaches its store through a phi.
fn kernel(operation: &str) -> String {
    format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
         start:
           %a = load <16 x i8>, ptr addrspace(1) %out
           %b = load <16 x i8>, ptr addrspace(1) %in
           %is_same = icmp eq ptr addrspace(1) %out, %in
           br i1 %is_same, label %end, label %work
         work:
           {operation}
           br label %end
         end:
           %d = phi <16 x i8> [%a, %start], [%c, %work]
           store <16 x i8> %d, ptr addrspace(1) %out
           ret void
         }}"
    )
}

#[test]
fn packed_bytes_give_what_the_ir_does() {
    let mut random = fastrand::Rng::with_seed(1);
    for operation in OPERATIONS.repeat(2) {
        let buffers = [(); 2].map(|()| words([(); 8].map(|()| random.u32(..))));
        let result = |program| run(&program, &launch(&[1], &[], &buffers)).unwrap();
        let results: Vec<_> = programs(&kernel(operation)).map(result).collect();
        assert!(results.iter().all(|own| *own == results[0]), "{operation}: {results:x?}");
    }
}

#[test]
fn sixteen_bytes_are_one_access() {
    let code = mir(&kernel("%c = or <16 x i8> %a, %b"));
    let counts = ["VTX_READ_128", "RAT_WRITE_CACHELESS_128", "VTX_READ_8", "RAT_MSKOR"];
    assert_eq!(counts.map(|word| code.matches(word).count()), [2, 1, 0, 0], "{code}");
}

#[test]
fn a_pair_of_shifts_is_one_signed_field() {
    for amount in [24, 16, 5] {
        let kernel = format!(
            "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) {{
               %up = shl i32 %x, {amount}
               %y = ashr i32 %up, {amount}
               store i32 %y, ptr addrspace(1) %out
               ret void
             }}"
        );
        let code = mir(&kernel);
        let counts = ["BFE_INT_eg", "LSHL", "ASHR", "CONST_COPY"];
        assert_eq!(counts.map(|word| code.matches(word).count()), [1, 0, 0, 0], "{code}");
        let x = 0x1634_d6f8;
        for program in programs(&kernel) {
            let results = run(&program, &launch(&[1], &[], &[words([0]), word(x)])).unwrap();
            assert_eq!(results, [((x << amount) as i32 >> amount) as u32]);
        }
    }
}
