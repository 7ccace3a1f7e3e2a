//! Seeded random programs give the same results as they are read and as they are selected. That
//! checks legalization, simplification, expansion, matching and emission together.

mod generate;
mod vectors;

use fastrand::Rng;
use std::process::Command;

const CALLS: usize = 4;

const PRELUDE: &str = r#"target triple = "aarch64-unknown-linux-gnu"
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
    compare(600, generate::body);
}

#[test]
fn selection_keeps_what_random_vector_programs_compute() {
    compare(200, vectors::body);
}

/// `SEED` picks other programs.
fn compare(functions: usize, body: fn(&mut Rng) -> String) {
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
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{module}define i32 @main() {{\n{calls}ret i32 0\n}}\n"))
        .unwrap();

    let [as_read, selected] = [&["--before"][..], &[]].map(|flags| {
        let output = Command::new(env!("CARGO_BIN_EXE_isel"))
            .arg("run")
            .args(flags)
            .arg(file.path())
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert_eq!(output.stdout.len(), functions * CALLS * 8);
        output.stdout
    });
    for ((expected, got), body) in
        as_read.chunks(CALLS * 8).zip(selected.chunks(CALLS * 8)).zip(&bodies)
    {
        assert_eq!(got, expected, "in this function:\n{body}");
    }
}
