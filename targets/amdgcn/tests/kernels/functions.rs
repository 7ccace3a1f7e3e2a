//! Functions of floats that are made of several instructions.

use crate::{longs, with_module};
use isel_eval::Launch;

fn apply(call: &str, a: f32, b: f32) -> f32 {
    let kernel = format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %out) {{
           %second = getelementptr float, ptr addrspace(1) %out, i32 1
           %a = load float, ptr addrspace(1) %out
           %b = load float, ptr addrspace(1) %second
           %n = fptosi float %b to i32
           %c = call float @llvm.{call}
           store float %c, ptr addrspace(1) %out
           ret void
         }}"
    );
    let mut launch = Launch::new("k");
    launch.arguments = vec![longs([u64::from(b.to_bits()) << 32 | u64::from(a.to_bits())])];
    let program = with_module(&kernel, |module| module.selected_program()).unwrap();
    let out = program.launch(&launch, 10_000).unwrap().remove(0);
    f32::from_le_bytes(std::array::from_fn(|index| out[index].unwrap()))
}

#[test]
fn approximate_functions_are_near_the_true_ones() {
    type Function = fn(f32, f32) -> f32;
    let functions: [(&str, Function); 4] = [
        ("log.f32(float %a)", |a, _| a.ln()),
        ("log10.f32(float %a)", |a, _| a.log10()),
        ("pow.f32(float %a, float %b)", f32::powf),
        ("powi.f32.i32(float %a, i32 %n)", |a, b| a.powi(b as i32)),
    ];
    for (call, function) in functions {
        for a in [0.0, 1.0, -2.0, 0.3, 1e-10, 7.25, f32::INFINITY] {
            for b in [0.0, 0.5, 2.0, -3.0] {
                let (expected, actual) = (function(a, b), apply(call, a, b));
                let is_near = actual == expected
                    || (actual.is_nan() && expected.is_nan())
                    || ((actual - expected) / expected).abs() < 2e-5;
                assert!(is_near, "{call} of {a}, {b}: {actual}, not {expected}");
            }
        }
    }
}
