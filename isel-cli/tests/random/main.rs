//! Seeded random programs give the same results as they are read and as they are selected. That
//! checks legalization, simplification, expansion, matching and emission together.

mod allocation;
mod generate;
mod odd;
mod variables;
mod vectors;

use fastrand::Rng;
use isel_aarch64::AARCH64;
use isel_core::Target;
use isel_llvm::{Module, Options};

const CALLS: usize = 4;

const PRELUDE: &str = r#"
declare i32 @putchar(i32)
define void @put(i64 %value) {
entry:
  br label %byte
byte:
  %shift = phi i64 [0, %entry], [%next, %byte]
  %rest = lshr i64 %value, %shift
  %low = trunc i64 %rest to i32
  call i32 @putchar(i32 %low)
  %next = add i64 %shift, 8
  %done = icmp eq i64 %next, 64
  br i1 %done, label %end, label %byte
end:
  ret void
}
"#;

#[test]
fn selection_keeps_what_random_programs_compute() {
    compare(&AARCH64, 600, generate::body);
}

#[test]
fn selection_keeps_what_random_vector_programs_compute() {
    compare(&AARCH64, 120, vectors::body);
}

#[test]
fn vectors_keep_their_lanes_on_a_big_endian_machine_with_few_instructions() {
    compare(&odd::ODD, 60, vectors::body);
}

/// `SEED` picks other programs.
fn compare(target: &'static Target, functions: usize, body: fn(&mut Rng) -> String) {
    let mut random = Rng::with_seed(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    let bodies: Vec<String> = (0..functions).map(|_| body(&mut random)).collect();
    let (mut module, mut calls) = ([PRELUDE, vectors::SUPPORT].concat(), String::new());
    for (index, body) in bodies.iter().enumerate() {
        module += &format!("define i64 @f{index}(i64 %a, i64 %b, i32 %c, i8 %d) {{\n{body}\n}}\n");
        for call in 0..CALLS {
            let arguments = [64, 64, 32, 8]
                .map(|width| format!("i{width} {}", generate::constant(&mut random, width)))
                .join(", ");
            calls += &format!(
                "%r{index}.{call} = call i64 @f{index}({arguments})\ncall void @put(i64 %r{index}.{call})\n"
            );
        }
    }
    let triple = format!("target triple = \"{}\"", target.architectures()[0]);
    let text = format!("{triple}{module}define i32 @main() {{\n{calls}ret i32 0\n}}\n");
    let mut options = Options::default();
    options.verify = true;
    let module = Module::scan(text.as_bytes(), &[target], &options).unwrap();

    let [as_read, selected] = [Module::program_as_read, Module::selected_program].map(|build| {
        let (program, mut output) = (build(&module).unwrap(), Vec::new());
        assert_eq!(program.run(&mut output, u64::MAX).unwrap(), 0);
        assert_eq!(output.len(), functions * CALLS * 8);
        output
    });
    for ((expected, got), body) in
        as_read.chunks(CALLS * 8).zip(selected.chunks(CALLS * 8)).zip(&bodies)
    {
        assert_eq!(got, expected, "in this function:\n{body}");
    }
}
