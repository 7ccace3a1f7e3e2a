//! `isel jit`, on IR without a triple.

use super::*;

const PRIMES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/primes.ll");
const SAY: &str = "declare i32 @putchar(i32)
    define void @a() { call i32 @putchar(i32 97) ret void }
    define void @b() { call i32 @putchar(i32 98) ret void }
    define void @c() { call i32 @putchar(i32 99) ret void }
    @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @a, ptr null }]
    @llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @c, ptr null }]\n";

fn jit(options: &[&str], ir: &str, arguments: &[&str]) -> Output {
    let mut child =
        command().args(["jit", "--verify"]).args(options).arg("-").args(arguments).spawn().unwrap();
    _ = child.stdin.take().unwrap().write_all(ir.as_bytes());
    child.wait_with_output().unwrap()
}

#[test]
fn the_example_of_the_readme_runs() {
    assert_eq!(
        printed(command().args(["jit", PRIMES, "12"]).output().unwrap()),
        "2\n3\n5\n7\n11\n"
    );
}

#[test]
fn all_that_follows_the_input_goes_to_main() {
    let ir = "declare i32 @puts(ptr)
        define i32 @main(i32 %count, ptr %list) {
        entry:
          br label %loop
        loop:
          %place = phi ptr [ %list, %entry ], [ %next, %print ]
          %text = load ptr, ptr %place
          %is_last = icmp eq ptr %text, null
          br i1 %is_last, label %done, label %print
        print:
          call i32 @puts(ptr %text)
          %next = getelementptr ptr, ptr %place, i64 1
          br label %loop
        done:
          ret i32 %count
        }";
    let output = jit(&[], ir, &["--help", "-j", "two words", "--", ""]);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "-\n--help\n-j\ntwo words\n--\n\n");
    assert_eq!(output.status.code(), Some(6));
}

#[test]
fn constructors_handlers_and_destructors_run_however_it_ends() {
    for ending in ["ret i32 7", "call void @exit(i32 7) unreachable"] {
        let main = format!("define i32 @main() {{ call i32 @atexit(ptr @b) {ending} }}");
        let output =
            jit(&[], &format!("{SAY}declare i32 @atexit(ptr) declare void @exit(i32) {main}"), &[]);
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(7), &b"abc"[..]));
    }
}

#[test]
fn each_thread_has_its_own_variables() {
    let ir = "@number = thread_local global i32 5, align 64
        @pointer = thread_local global ptr @shared
        @zeros = internal thread_local global [100 x i32] zeroinitializer
        @shared = global i32 10
        declare i32 @pthread_create(ptr, ptr, ptr, ptr)
        declare i32 @pthread_join(i64, ptr)
        define ptr @work(ptr) {
          %number = atomicrmw add ptr @number, i32 1 monotonic
          %zero = atomicrmw add ptr getelementptr (i32, ptr @zeros, i64 99), i32 1 monotonic
          %offset = and i32 ptrtoint (ptr @number to i32), 63
          %both = add i32 %number, %zero
          %all = add i32 %both, %offset
          %place = load ptr, ptr @pointer
          atomicrmw add ptr %place, i32 %all monotonic
          ret ptr null
        }
        define i32 @main() {
          %place = alloca i64
          call ptr @work(ptr null)
          call i32 @pthread_create(ptr %place, ptr null, ptr @work, ptr null)
          %thread = load i64, ptr %place
          call i32 @pthread_join(i64 %thread, ptr null)
          call ptr @work(ptr null)
          %sum = load i32, ptr @shared
          ret i32 %sum
        }";
    assert_eq!(jit(&[], ir, &[]).status.code(), Some(10 + 5 + 5 + 7));
}

#[test]
fn what_the_ir_takes_to_be_near_may_be_in_a_library() {
    let ir = "@stdout = external dso_local global ptr
        declare dso_local i32 @fputc(i32, ptr)
        declare hidden double @cbrt(double)
        define i32 @main() {
          %root = call double @cbrt(double 280000.0)
          %character = fptosi double %root to i32
          %file = load ptr, ptr @stdout
          call i32 @fputc(i32 %character, ptr %file)
          ret i32 0
        }";
    assert_eq!(printed(jit(&[], ir, &[])), "A");
}

#[test]
fn nothing_runs_after_an_error() {
    let main = |body: &str| format!("define i32 @main() {{ {body} ret i32 0 }}");
    for (options, ir, message) in [
        (
            &[][..],
            format!("declare void @gone() {}", main("call void @gone()")),
            "<stdin>: nothing defines `gone`",
        ),
        (&[], String::new(), "the module defines no `main`"),
        (
            &[],
            format!("target triple = \"sparc-unknown-linux\" {}", main("")),
            ":7: the module is for `sparc",
        ),
        (
            &[],
            format!("@v = external thread_local global i8 {}", main("load i8, ptr @v")),
            "nothing defines `v`",
        ),
        (&[], format!("@f = ifunc void (), ptr @a {}", main("")), "cannot map an ifunc"),
        (&[], format!("@optind = global i32 0 {}", main("")), "replace its libraries' `optind`"),
        (
            &[],
            format!("define void @free(ptr) {{ ret void }} {}", main("")),
            "replace its libraries' `free`",
        ),
        (
            &[],
            format!("@old = global ptr @a, section \".ctors\" {}", main("")),
            "does not run `.ctors`",
        ),
        (&["--target", "sparc"], main(""), "no other target"),
        (&["--library", "libnone.so"], main(""), "libnone.so"),
    ] {
        assert_has(&complaint(jit(options, &format!("{SAY}{ir}"), &[])), &[message]);
    }
}

#[test]
fn a_closed_pipe_ends_the_program_as_it_would_in_c() {
    let mut child = command().args(["jit", PRIMES, "2000000000"]).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&child.wait().unwrap()), Some(13));
}

#[test]
fn a_section_has_its_bounds() {
    let ir = "@index = global i32 1, section \"set\"
        @y1 = global [5 x i32] zeroinitializer, section \"set\"
        @__start_set = extern_weak global i8
        @__stop_set = external global i8
        define i32 @main() {
          ret i32 sub (i32 ptrtoint (ptr @__stop_set to i32), i32 ptrtoint (ptr @__start_set to i32))
        }";
    assert_eq!(jit(&[], ir, &[]).status.code(), Some(24));
}

#[test]
fn the_main_thread_may_end_alone_and_keeps_its_variables_for_destructors() {
    let ir = "@letter = thread_local global i32 120
        declare i32 @putchar(i32)
        declare i32 @pthread_key_create(ptr, ptr)
        declare i32 @pthread_setspecific(i32, ptr)
        declare void @pthread_exit(ptr)
        define void @last(ptr) {
          %letter = load i32, ptr @letter
          call i32 @putchar(i32 %letter)
          ret void
        }
        define i32 @main() {
          store i32 121, ptr @letter
          %place = alloca i32
          call i32 @pthread_key_create(ptr %place, ptr @last)
          %key = load i32, ptr %place
          call i32 @pthread_setspecific(i32 %key, ptr %place)
          call void @pthread_exit(ptr null)
          unreachable
        }";
    assert_eq!(printed(jit(&[], ir, &[])), "y");
}

#[cfg(target_env = "gnu")]
#[test]
fn a_thread_local_variable_may_be_a_library_s() {
    let ir = "@errno = external thread_local global i32
        declare i32 @close(i32)
        define i32 @main() {
          call i32 @close(i32 -1)
          %number = load i32, ptr @errno
          ret i32 %number
        }";
    const BAD_FILE: i32 = 9;
    assert_eq!(jit(&[], ir, &[]).status.code(), Some(BAD_FILE));
}
