//! Vectors of bytes, and copies that are not aligned.

use crate::{longs, mir, run};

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
    for operation in OPERATIONS.repeat(4) {
        let [out, input] = [(); 2].map(|()| [(); 4].map(|()| random.u64(..)));
        assert_ne!(run(&kernel(operation), [1, 1], &[longs(out), longs(input)]), out);
    }
}

#[test]
fn bytes_cross_blocks_in_words() {
    let code = mir(&kernel("%c = or <16 x i8> %a, %b")).unwrap();
    let counts = ["GLOBAL_LOAD_DWORDX4", "GLOBAL_STORE_DWORDX4", "= PHI", "BYTE"];
    assert_eq!(counts.map(|word| code.matches(word).count()), [2, 1, 4, 0], "{code}");
}

#[test]
fn a_copy_is_unaligned_unless_a_feature_forbids_that() {
    let stores = |attributes| {
        let code = mir(&format!(
            "define void @f(ptr addrspace(1) %to, ptr addrspace(3) %from) {attributes} {{
               call void @llvm.memcpy.p1.p3.i32(ptr addrspace(1) %to, ptr addrspace(3) %from, i32 32, i1 false)
               ret void
             }}"
        ));
        code.unwrap().matches("GLOBAL_STORE").count()
    };
    assert_eq!([stores(""), stores(r#""target-features"="-unaligned-access-mode""#)], [2, 32]);
}

#[test]
fn the_scalar_unit_reads_only_aligned_words() {
    for (align, is_scalar) in [(1, false), (2, false), (4, true)] {
        let code = mir(&format!(
            "define i64 @f(ptr addrspace(4) inreg %p) {{
               %x = load i64, ptr addrspace(4) %p, align {align}
               ret i64 %x
             }}"
        ));
        assert_eq!(code.unwrap().contains("S_LOAD"), is_scalar);
    }
}
