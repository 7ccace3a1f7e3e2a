//! Integer operations against Rust's, on the scalar unit and on the vector unit.

use crate::{longs, run};

const COUNT: u32 = 24;

/// An operation on signed and unsigned readings of two operands. `None` is undefined.
type Model = fn([i128; 2], [u128; 2], u32) -> Option<i128>;

const OPERATIONS: &[(&str, Model)] = &[
    ("add", |[a, b], _, _| Some(a + b)),
    ("sub", |[a, b], _, _| Some(a - b)),
    ("mul", |[a, b], _, _| Some(a * b)),
    ("xor", |[a, b], _, _| Some(a ^ b)),
    ("udiv", |_, [a, b], _| Some(a.checked_div(b)? as i128)),
    ("urem", |_, [a, b], _| Some(a.checked_rem(b)? as i128)),
    ("sdiv", |[a, b], _, _| a.checked_div(b).filter(|_| b != -1)),
    ("srem", |[a, b], _, _| a.checked_rem(b).filter(|_| b != -1)),
    ("shl", |[a, _], [_, n], bits| (n < bits as u128).then(|| a << n)),
    ("lshr", |_, [a, n], bits| (n < bits as u128).then(|| (a >> n) as i128)),
    ("ashr", |[a, _], [_, n], bits| (n < bits as u128).then(|| a >> n)),
];

fn check(ty: &str, bits: u32, id: &str, group: u32) {
    let mut random = fastrand::Rng::with_seed(bits as u64);
    let spare = 128 - bits;
    for (name, model) in OPERATIONS {
        let mut draw = || (random.i64(..) >> random.u32(..64)) as u64;
        let case = |pair: [u64; 2]| {
            let (signed, unsigned) = (
                pair.map(|it| (it as i128) << spare >> spare),
                pair.map(|it| (it as u128) << spare >> spare),
            );
            Some((pair, ((model(signed, unsigned, bits)? as u128) << spare >> spare) as u64))
        };
        let pairs = std::iter::repeat_with(|| [draw(), draw()]);
        let cases: Vec<_> = pairs.filter_map(case).take(COUNT as usize).collect();
        let kernel = format!(
            "define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) %in) {{
               %id = call i32 @llvm.amdgcn.{id}.id.x()
               %first = getelementptr [2 x i64], ptr addrspace(4) %in, i32 %id, i32 0
               %second = getelementptr [2 x i64], ptr addrspace(4) %in, i32 %id, i32 1
               %a = load {ty}, ptr addrspace(4) %first, align 8
               %b = load {ty}, ptr addrspace(4) %second, align 8
               %c = {name} {ty} %a, %b
               %at = getelementptr i64, ptr addrspace(1) %out, i32 %id
               store {ty} %c, ptr addrspace(1) %at, align 8
               ret void
             }}"
        );
        let inputs = longs(cases.iter().flat_map(|case| case.0));
        let results = run(&kernel, [COUNT, group], &[longs([0; COUNT as usize]), inputs]);
        for ((pair, expected), result) in cases.into_iter().zip(results) {
            assert_eq!(result, expected, "{name} {ty} {pair:x?}");
        }
    }
}

#[test]
fn uniform_integers() {
    [("i16", 16), ("i32", 32), ("i64", 64)]
        .into_iter()
        .for_each(|(ty, bits)| check(ty, bits, "workgroup", 1));
}

#[test]
fn divergent_integers() {
    [("i16", 16), ("i32", 32), ("i64", 64)]
        .into_iter()
        .for_each(|(ty, bits)| check(ty, bits, "workitem", COUNT));
}

#[test]
fn pairs_of_16_bits_are_packed() {
    let kernel = "define amdgpu_kernel void @k(ptr addrspace(1) %out) {
        %a = load <4 x i16>, ptr addrspace(1) %out
        %b = mul <4 x i16> %a, %a
        %c = lshr <4 x i16> %b, <i16 1, i16 2, i16 3, i16 4>
        %d = shufflevector <4 x i16> %c, <4 x i16> %a, <4 x i32> <i32 3, i32 0, i32 5, i32 2>
        store <4 x i16> %d, ptr addrspace(1) %out
        ret void
    }";
    assert_eq!(crate::mir(kernel).unwrap().matches("V_PK_MUL_LO_U16").count(), 2);
    assert_eq!(run(kernel, [1, 1], &[longs([0x0104_0008_0007_0006])]), [0x0008_0007_0012_0081]);
}

#[test]
fn private_addresses_wrap_at_32_bits_and_long_lanes_are_read() {
    let kernel = "define amdgpu_kernel void @k(ptr addrspace(1) %out) {
        %id = call i32 @llvm.amdgcn.workitem.id.x()
        %at = getelementptr i64, ptr addrspace(1) %out, i32 %id
        %own = load i64, ptr addrspace(1) %at
        %second = call i64 @llvm.amdgcn.readlane.i64(i64 %own, i32 1)
        %slot = alloca i64, addrspace(5)
        store i64 %second, ptr addrspace(5) %slot
        %below = getelementptr i8, ptr addrspace(5) %slot, i32 -16
        %back = getelementptr i8, ptr addrspace(5) %below, i32 16
        %kept = load i64, ptr addrspace(5) %back
        store i64 %kept, ptr addrspace(1) %at
        ret void
    }";
    assert_eq!(run(kernel, [2, 2], &[longs([1, 5 << 32])]), [5 << 32; 2]);
}
