//! The language, used as its users would.

#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]

use std::path::PathBuf;
use std::process::{Command, Output};

const MANDELBROT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/programs/mandelbrot.txt");

fn language() -> Command {
    Command::new(env!("CARGO_BIN_EXE_language-example"))
}

fn scratch(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("language-{name}"))
}

fn run(name: &str, program: &str) -> Output {
    std::fs::write(scratch(name), program).unwrap();
    language().arg(scratch(name)).output().unwrap()
}

fn expected_picture() -> String {
    let steps = |cx: f64, cy: f64| {
        let next = |&(x, y): &(f64, f64)| Some((x * x - y * y + cx, 2.0 * x * y + cy));
        let orbit = std::iter::successors(Some((0.0, 0.0)), next);
        orbit.take(100).take_while(|(x, y)| x * x + y * y <= 4.0).count()
    };
    let shade = |steps| {
        if steps == 100 {
            '#'
        } else if steps > 6 {
            '.'
        } else {
            ' '
        }
    };
    let row = |row: i32| (-42..=14).map(move |at| shade(steps(at as f64 / 20.0, row as f64 / 9.0)));
    let picture: String = (-10..=10).flat_map(|own| row(own).chain(['\n'])).collect();
    let inside = picture.matches('#').count();
    format!("{picture}{inside}\n{:.4}\n", (inside as f64).sqrt())
}

#[test]
fn it_runs_at_once() {
    let output = language().arg(MANDELBROT).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected_picture());
    assert!(output.status.success());
}

/// Rust itself links with `cc` on these systems.
#[test]
fn its_object_does_the_same() {
    let (object, program) = (scratch("picture.o"), scratch("picture"));
    assert!(language().arg(MANDELBROT).arg(&object).status().unwrap().success());
    assert!(
        Command::new("cc")
            .arg(object)
            .arg("-lm")
            .arg("-o")
            .arg(&program)
            .status()
            .unwrap()
            .success()
    );
    let output = Command::new(program).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), expected_picture());
}

#[test]
fn functions_recur_and_main_gives_the_status() {
    let program = "fn main() -> int { print(-7.5 % 2.0); return fib(10) + -9 / 2 % 3; }
                   fn fmod(a: float) -> float { return a; }
                   fn fib(n: int) -> int { if n < 2 { return n; } return fib(n - 1) + fib(n - 2); }";
    let output = run("status", program);
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(54), &b"-1.5\n"[..]));
    assert_eq!(
        run("division", "fn main() -> int { let n = 0; return 1 / n; }").status.code(),
        None
    );
}

#[test]
fn mistakes_have_their_lines() {
    let deep = format!("return {}1;", "(".repeat(100_000));
    for (body, message) in [
        ("return x;", "line 2: there is no variable `x`"),
        ("let x = 1; x = 2.0;", "line 2: variable 0 is i64, but is assigned f64"),
        ("while 1 {}", "line 2: a condition must be i1"),
        ("main(1);", "line 2: "),
        ("return 1 +;", "line 2: expected a value"),
        (&deep, "line 2: too deep"),
        ("missing(); } fn missing() -> int; fn other() -> int {", "nothing defines `missing`"),
    ] {
        let output = run("mistake", &format!("fn main() -> int {{\n{body}\n}}"));
        let text = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && text.contains(message), "{text}");
    }
}
