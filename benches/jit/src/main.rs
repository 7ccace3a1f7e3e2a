//! A program that uses the libraries of its features, or none, so that their cost shows.

use isel_jit_contest::{Contender, Memory, kernels};

fn main() {
    let contenders: Vec<Box<dyn Contender>> = vec![
        #[cfg(feature = "isel")]
        Box::new(isel_jit_contest::isel::Isel::default()),
        #[cfg(feature = "cranelift")]
        Box::new(isel_jit_contest::cranelift::Cranelift::new("speed", "backtracking")),
    ];
    let kernels = kernels::all();
    for mut contender in contenders {
        for (name, program, number) in &kernels {
            println!("{name}: {}", contender.compile(program).run(*number, &mut Memory::default()));
        }
    }
}
