//! Pairs of half-precision floats.

use crate::{longs, mir, run};

/// Four halves, from their lowest lane on. Each must be zero or a normal number that fits.
fn halves(values: [f32; 4]) -> u64 {
    let half = |value: f32| {
        let (sign, size) = (value.to_bits() >> 31, value.abs().to_bits());
        u64::from(sign << 15 | (size >> 13).saturating_sub((127 - 15) << 10))
    };
    values.into_iter().rfold(0, |all, value| all << 16 | half(value))
}

type Model = fn(f32, f32) -> f32;

#[test]
fn arithmetic_on_halves_is_packed() {
    let cases: [(&str, &str, Model); 8] = [
        ("fadd <4 x half> %a, %b", "ADD", |a, b| a + b),
        ("fsub <4 x half> %negated, %b", "ADD", |a, b| -a - b),
        ("fmul <4 x half> %b, %negated", "MUL", |a, b| b * -a),
        ("fmul <4 x half> %a, splat (half 3.0)", "MUL", |a, _| a * 3.0),
        ("call <4 x half> @llvm.minnum.v4f16(<4 x half> %a, <4 x half> %b)", "MIN", f32::min),
        ("call <4 x half> @llvm.maxnum.v4f16(<4 x half> %size, <4 x half> %b)", "MAX", |a, b| {
            a.abs().max(b)
        }),
        (
            "call <4 x half> @llvm.fma.v4f16(<4 x half> %a, <4 x half> %b, <4 x half> %negated)",
            "FMA",
            |a, b| a * b - a,
        ),
        ("fadd contract <4 x half> %square, %b", "FMA", |a, b| a * a + b),
    ];
    let (a, b) = ([1.5, -2.0, 0.25, -7.0], [4.0, 3.0, -0.5, -9.0]);
    for (operation, opcode, model) in cases {
        let kernel = format!(
            "declare <4 x half> @llvm.fabs.v4f16(<4 x half>)
             declare <4 x half> @llvm.minnum.v4f16(<4 x half>, <4 x half>)
             declare <4 x half> @llvm.maxnum.v4f16(<4 x half>, <4 x half>)
             declare <4 x half> @llvm.fma.v4f16(<4 x half>, <4 x half>, <4 x half>)
             define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
               %a = load <4 x half>, ptr addrspace(1) %out
               %b = load <4 x half>, ptr addrspace(1) %in
               %negated = fneg <4 x half> %a
               %size = call <4 x half> @llvm.fabs.v4f16(<4 x half> %a)
               %square = fmul contract <4 x half> %a, %a
               %c = {operation}
               store <4 x half> %c, ptr addrspace(1) %out
               ret void
             }}"
        );
        let code = mir(&kernel).unwrap();
        assert_eq!(code.matches(&format!("V_PK_{opcode}_F16")).count(), 2, "{code}");
        assert!(!code.contains("XOR"), "a negation is not folded in {code}");
        let expected = halves(std::array::from_fn(|lane| model(a[lane], b[lane])));
        let results = run(&kernel, [1, 1], &[longs([halves(a)]), longs([halves(b)])]);
        assert_eq!(results, [expected], "{operation}");
    }
}

#[test]
fn lanes_of_halves_pass_through_calls_and_shuffles() {
    let functions = "
        declare <3 x half> @llvm.floor.v3f16(<3 x half>)
        define <3 x half> @f(<3 x half> %a, half %x) {
          %b = insertelement <3 x half> %a, half %x, i32 1
          %c = fadd <3 x half> %a, %b
          %d = call <3 x half> @llvm.floor.v3f16(<3 x half> %c)
          ret <3 x half> %d
        }
        define amdgpu_kernel void @k(ptr addrspace(1) %out) {
          %all = load <4 x half>, ptr addrspace(1) %out
          %a = shufflevector <4 x half> %all, <4 x half> poison, <3 x i32> <i32 2, i32 1, i32 0>
          %x = extractelement <4 x half> %all, i32 3
          %b = call <3 x half> @f(<3 x half> %a, half %x)
          store <3 x half> %b, ptr addrspace(1) %out
          ret void
        }";
    let results = run(functions, [1, 1], &[longs([halves([1.25, 2.0, -3.25, 8.5])])]);
    assert_eq!(results, [halves([-7.0, 10.0, 2.0, 8.5])]);
}
