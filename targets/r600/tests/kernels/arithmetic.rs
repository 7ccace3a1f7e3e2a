//! What the prover cannot decide: division, and the approximate functions.

use crate::{CPUS, launch, program, run, words};

/// Replaces the first of each pair of values by the result of an instruction on `%a` and `%b`.
fn on_pairs(ty: &str, instruction: &str, cpu: &str, data: Vec<u32>, pairs: usize) -> Vec<u32> {
    let kernel = format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %data) {{
           %id = call i32 @llvm.r600.read.tgid.x()
           %p = getelementptr [2 x {ty}], ptr addrspace(1) %data, i32 %id
           %q = getelementptr {ty}, ptr addrspace(1) %p, i32 1
           %a = load {ty}, ptr addrspace(1) %p
           %b = load {ty}, ptr addrspace(1) %q
           %r = {instruction}
           store {ty} %r, ptr addrspace(1) %p
           ret void
         }}"
    );
    let program = program(&kernel, Some(cpu)).unwrap();
    run(&program, &launch(&[pairs as u32], &[], &[words(data)])).unwrap()
}

fn divides(bits: u32, count: usize) {
    let mut random = fastrand::Rng::with_seed(bits.into());
    let signed = |value: u64| ((value << (64 - bits)) as i64 >> (64 - bits)) as i128;
    let mut draw = || {
        let near_power = (1u64 << random.u32(..bits)).wrapping_add_signed(random.i64(-2..=2));
        let value = if random.bool() { near_power } else { random.u64(..) >> random.u32(..64) };
        (if random.u8(..4) == 0 { value.wrapping_neg() } else { value }) & u64::MAX >> (64 - bits)
    };
    let is_defined = |&[a, b]: &[u64; 2]| b != 0 && signed(a) / signed(b) < 1 << (bits - 1);
    let pairs: Vec<[u64; 2]> =
        std::iter::repeat_with(|| [draw(), draw()]).filter(is_defined).take(count).collect();
    let size = bits as usize / 32;
    let split = |&value: &u64| (0..size).map(move |word| (value >> (32 * word)) as u32);
    for (op, cpu) in
        ["udiv", "urem", "sdiv", "srem"].iter().flat_map(|op| CPUS.map(|cpu| (op, cpu)))
    {
        let data = pairs.as_flattened().iter().flat_map(split).collect();
        let results =
            on_pairs(&format!("i{bits}"), &format!("{op} i{bits} %a, %b"), cpu, data, count);
        for (&[a, b], result) in pairs.iter().zip(results.chunks(2 * size)) {
            let expected = match *op {
                "udiv" => a / b,
                "urem" => a % b,
                "sdiv" => (signed(a) / signed(b)) as u64,
                _ => (signed(a) % signed(b)) as u64,
            };
            assert_eq!(
                result[..size],
                Vec::from_iter(split(&expected)),
                "{op} {a:#x}, {b:#x} on {cpu}"
            );
        }
    }
}

#[test]
fn words_are_divided_exactly() {
    divides(32, 3000);
}

#[test]
fn double_words_are_divided_exactly() {
    divides(64, 60);
}

#[test]
fn approximate_functions_are_near_the_true_ones() {
    type Function = fn(f32, f32) -> f32;
    let functions: [(&str, Function); 8] = [
        ("fdiv float %a, %b", |a, b| a / b),
        ("call float @llvm.sqrt.f32(float %a)", |a, _| a.sqrt()),
        ("call float @llvm.exp.f32(float %a)", |a, _| a.exp()),
        ("call float @llvm.log.f32(float %a)", |a, _| a.ln()),
        ("call float @llvm.log10.f32(float %a)", |a, _| a.log10()),
        ("call float @llvm.sin.f32(float %a)", |a, _| a.sin()),
        ("call float @llvm.cos.f32(float %a)", |a, _| a.cos()),
        ("call float @llvm.pow.f32(float %a, float %b)", f32::powf),
    ];
    let values = [0.0, 1.0, -1.0, 0.5, -0.3, 2.0, -2.0, 3.0, -3.0, 7.25, -11.5, 20.0];
    let pairs: Vec<[f32; 2]> = values.iter().flat_map(|&a| values.map(|b| [a, b])).collect();
    for ((instruction, function), cpu) in functions.iter().flat_map(|it| CPUS.map(|cpu| (it, cpu)))
    {
        let data = pairs.as_flattened().iter().map(|value| value.to_bits()).collect();
        let results = on_pairs("float", instruction, cpu, data, pairs.len());
        for (&[a, b], result) in pairs.iter().zip(results.chunks(2)) {
            let (expected, actual) = (function(a, b), f32::from_bits(result[0]));
            let is_near = actual == expected
                || (actual.is_nan() && expected.is_nan())
                || ((actual - expected) / expected).abs() < 2e-5;
            assert!(is_near, "{instruction} of {a}, {b} on {cpu}: {actual}, not {expected}");
        }
    }
}
