//! `isel run`, on selected functions and on functions as they are read.

use crate::{TRIPLE, assert_has, command, complaint, printed};
use std::io::Write;
use std::process::Output;

const STAGES: [&[&str]; 2] = [&[], &["--before"]];
const LIBRARY: &str = "
declare i32 @putchar(i32)
declare i32 @puts(ptr)
declare void @exit(i32)
declare void @abort()
declare ptr @malloc(i64)
declare void @free(ptr)
";

fn run(arguments: &[&str], ir: &str) -> Output {
    let mut child = command().args(["run", "-"]).args(arguments).spawn().unwrap();
    child.stdin.take().unwrap().write_all(format!("{TRIPLE}{ir}{LIBRARY}").as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

/// A module whose `main` has these lines, and then returns `%r`.
fn with_main(others: &str, lines: &str) -> String {
    format!("{others}\ndefine i32 @main() {{\nentry:\n{lines}\n ret i32 %r\n}}")
}

#[track_caller]
fn assert_exits(arguments: &[&str], ir: &str, status: i32) {
    let output = run(arguments, ir);
    let errors = String::from_utf8_lossy(&output.stderr);
    assert_eq!((output.status.code(), &*errors), (Some(status), ""), "{arguments:?}");
}

#[track_caller]
fn assert_status(others: &str, lines: &str, status: i32) {
    for stage in STAGES {
        assert_exits(stage, &with_main(others, lines), status);
    }
}

#[track_caller]
fn assert_stops(others: &str, lines: &str, parts: &[&str]) {
    for stage in STAGES {
        assert_has(&complaint(run(stage, &with_main(others, lines))), parts);
    }
}

#[test]
fn output_and_exit_status_are_passed_on() {
    let text = r#"@text = constant [3 x i8] c"hi\00""#;
    let lines = "call i32 @putchar(i32 62)\n call i32 @puts(ptr @text)\n %r = add i32 0, 0";
    for stage in STAGES {
        assert_eq!(printed(run(stage, &with_main(text, lines))), ">hi\n");
    }
    assert_status("", "%r = add i32 256, 7", 7);
    assert_status("", "call void @exit(i32 9)\n %r = add i32 0, 0", 9);
    assert_status("", "call void @abort()\n %r = add i32 0, 0", 134);
}

#[test]
fn initializers_hold_numbers_and_addresses() {
    let globals = "
        @numbers = global { i8, i24, i128 } { i8 1, i24 -2, i128 3 }
        @second = alias i24, getelementptr (i8, ptr @numbers, i64 4)
        @pointer = constant ptr @second
        @distance = constant i32 trunc (i64 sub (i64 ptrtoint (ptr @second to i64), i64 ptrtoint (ptr @numbers to i64)) to i32)
        @absent = extern_weak global i8";
    let lines = "
        %p = load ptr, ptr @pointer
        %narrow = load i24, ptr %p
        %a = sext i24 %narrow to i32
        %b = load i32, ptr @distance
        %c = ptrtoint ptr @absent to i32
        %ab = mul i32 %a, %b
        %r = add i32 %ab, %c";
    assert_status(globals, lines, 248);
}

#[test]
fn phis_change_at_once() {
    let lines = "
        br label %loop
      loop:
        %r = phi i32 [ 3, %entry ], [ %b, %loop ]
        %b = phi i32 [ 5, %entry ], [ %r, %loop ]
        %n = phi i32 [ 0, %entry ], [ %next, %loop ]
        %next = add i32 %n, 1
        %again = icmp ult i32 %next, 3
        br i1 %again, label %loop, label %done
      done:";
    assert_status("", lines, 3);
}

#[test]
fn switches_and_block_addresses_jump() {
    let cases: String = (0..12).map(|n| format!("i32 {n}, label %case{n}\n")).collect();
    let blocks: String = (0..12).map(|n| format!("case{n}:\n ret i32 {}\n", n * n)).collect();
    let square = format!(
        "@next = global ptr blockaddress(@main, %there)
         define i32 @square(i32 %n) {{\n switch i32 %n, label %case0 [{cases}]\n{blocks}}}"
    );
    let lines = "
        %to = load ptr, ptr @next
        indirectbr ptr %to, [label %here, label %there]
      here:
        ret i32 2
      there:
        %r = call i32 @square(i32 9)";
    assert_status(&square, lines, 81);
}

#[test]
fn library_calls_follow_the_convention() {
    let globals = "@big = global i128 1267650600228229401496703205376\n @half = global fp128 0xL00000000000000003FFE000000000000";
    let lines = "
        %big = load i128, ptr @big
        %remainder = urem i128 %big, 1000
        %float = uitofp i128 %remainder to fp128
        %half = load fp128, ptr @half
        %product = fmul fp128 %float, %half
        %less = fcmp olt fp128 %half, %product
        %whole = fptosi fp128 %product to i32
        %r = select i1 %less, i32 %whole, i32 2";
    assert_status(globals, lines, 188);
}

#[test]
fn extended_floats_keep_64_digits_as_they_are_read() {
    let globals =
        "@pair = global [2 x x86_fp80] [x86_fp80 undef, x86_fp80 0xK403E8000000000000000]";
    let lines = "
        %big = load x86_fp80, ptr getelementptr (i8, ptr @pair, i64 16)
        %sum = fadd x86_fp80 %big, 0xK4001A000000000000000
        %rest = frem x86_fp80 %sum, 0xK4002A000000000000000
        %is_normal = call i1 @llvm.is.fpclass.f80(x86_fp80 %rest, i32 256)
        %is_nan = call i1 @llvm.is.fpclass.f80(x86_fp80 0xK3FFF4000000000000000, i32 3)
        %both = and i1 %is_normal, %is_nan
        %whole = fptosi x86_fp80 %rest to i32
        %r = select i1 %both, i32 %whole, i32 99";
    assert_eq!(run(&["--before"], &with_main(globals, lines)).status.code(), Some(3));
}

#[test]
fn arguments_on_the_stack_arrive() {
    let parameters: String = (0..9).map(|n| format!("i64 %a{n}, ")).collect();
    let callee = format!(
        "define i32 @last({parameters}i32 %x, ptr byval(i32) %copy) {{
           %y = load i32, ptr %copy
           store i32 0, ptr %copy
           %sum = add i32 %x, %y
           ret i32 %sum\n}}"
    );
    let lines = format!(
        "%own = alloca i32
         store i32 20, ptr %own
         %sum = call i32 @last({}i32 2, ptr byval(i32) %own)
         %kept = load i32, ptr %own
         %r = add i32 %sum, %kept",
        "i64 0, ".repeat(9)
    );
    assert_status(&callee, &lines, 42);
}

#[test]
fn calls_nest_deeply_and_tail_calls_without_limit() {
    let count_down = |kind: &str| {
        format!(
            "define i32 @down(i32 %n) {{
               %done = icmp eq i32 %n, 0
               br i1 %done, label %end, label %more
             end:
               ret i32 5
             more:
               %less = sub i32 %n, 1
               %r = {kind} call i32 @down(i32 %less)
               ret i32 %r\n}}"
        )
    };
    let beyond_the_limit = "%r = call i32 @down(i32 100100)";
    assert_status(&count_down("notail"), "%r = call i32 @down(i32 30000)", 5);
    assert_status(&count_down("musttail"), beyond_the_limit, 5);
    assert_stops(&count_down("notail"), beyond_the_limit, &["`down`", "the stack is too deep"]);
}

#[test]
fn undefined_bits_matter_only_where_they_decide() {
    let half_set = "%p = alloca i32\n store i8 7, ptr %p\n %x = load volatile i32, ptr %p\n";
    assert_status("", &format!("{half_set} %r = and i32 %x, 255"), 7);
    for (lines, what) in [
        ("%r = lshr i32 %x, 4", "the exit status"),
        ("%y = lshr i32 %x, 4\n %r = call i32 @putchar(i32 %y)", "the output"),
        ("%q = getelementptr i8, ptr %p, i32 %x\n %r = load i32, ptr %q", "an address"),
        (
            "%c = icmp eq i32 %x, 7\n br i1 %c, label %a, label %b\na:\n ret i32 0\nb:\n %r = add i32 1, 1",
            "a branch",
        ),
    ] {
        let message = format!("in function `main`: {what} depends on an undefined bit");
        assert_stops("", &format!("{half_set}{lines}"), &[&message]);
    }
}

#[test]
fn a_choice_on_an_undefined_condition_keeps_the_bits_that_both_share() {
    let masked = |mask| {
        let choice = "%c = icmp ult i32 %u, 9\n %x = select i1 %c, i32 22, i32 28";
        format!("%p = alloca i32\n %u = load i32, ptr %p\n {choice}\n %r = and i32 %x, {mask}")
    };
    assert_status("", &masked(21), 20);
    assert_stops("", &masked(2), &["undefined bit"]);
}

#[test]
fn before_selection_poison_is_undefined_until_it_is_frozen() {
    let overflow = |last| with_main("", &format!("%x = add nsw i32 2147483647, 3\n %r = {last}"));
    assert_has(&complaint(run(&["--before"], &overflow("add i32 %x, 0"))), &["undefined bit"]);
    assert_eq!(run(&["--before"], &overflow("freeze i32 %x")).status.code(), Some(2));
    assert_eq!(run(&[], &overflow("add i32 %x, 0")).status.code(), Some(2));
}

#[test]
fn accesses_stay_within_their_objects() {
    let globals =
        "@a = global [2 x i32] zeroinitializer\n @b = constant i32 0\n @n = global i64 16";
    let past_the_end =
        |offset| format!("%q = getelementptr i8, ptr %p, i64 {offset}\n %r = load i32, ptr %q");
    for (lines, message) in [
        (
            format!("%p = freeze ptr @a\n {}", past_the_end(5)),
            "read 4 bytes at offset 5 of `a` of 8",
        ),
        (
            format!("%p = alloca i64\n alloca i64\n {}", past_the_end(8)),
            "offset 8 of an object of 8",
        ),
        (
            format!("%n = load i64, ptr @n\n %p = alloca i8, i64 %n\n {}", past_the_end(14)),
            "offset 14",
        ),
        (
            format!("%p = call ptr @malloc(i64 4)\n call void @free(ptr %p)\n {}", past_the_end(0)),
            "freed",
        ),
        ("%r = load i32, ptr null".to_owned(), "at 0x0, which is in no object"),
        (
            "%r = add i32 0, 0\n store i32 1, ptr @b".to_owned(),
            "write 4 bytes at offset 0 of `b`, a constant",
        ),
    ] {
        assert_stops(globals, &lines, &["in function `main`", message]);
    }
}

#[test]
fn what_has_no_meaning_is_an_error() {
    let inner = |lines| format!("declare i32 @outside()\n define i32 @inner() {{\n{lines}\n}}");
    for (lines, message) in [
        ("%r = call i32 @outside()\n ret i32 %r", "cannot call `outside`, which is not defined"),
        ("%r = tail call i32 @puts(ptr null)\n ret i32 %r", "no object (at `puts`)"),
        ("call void @llvm.trap()\n unreachable", "the program traps"),
        ("unreachable", "unreachable"),
    ] {
        let others = format!("declare void @llvm.trap()\n{}", inner(lines));
        assert_stops(&others, "%r = call i32 @inner()", &["in function `inner`", message]);
    }
    assert_stops(
        "@huge = global [99999999999 x i8] zeroinitializer",
        "%r = add i32 0, 0",
        &["too large"],
    );
    assert_stops("@a = alias i8, ptr @a", "%r = add i32 0, 0", &["the alias `a`"]);
    assert_has(&complaint(run(&[], "")), &["no function `main`"]);
}

#[test]
fn an_opaque_instruction_is_an_error() {
    let ir = with_main("@own = thread_local global i32 6", "%r = load i32, ptr @own");
    assert_has(&complaint(run(&[], &ir)), &["in function `main`", "opaque", "MOVbaseTLS"]);
    assert_eq!(run(&["--before"], &ir).status.code(), Some(6));
}

#[test]
fn steps_are_limited() {
    let ir = "define i32 @main() {\n br label %loop\nloop:\n br label %loop\n}";
    for stage in STAGES {
        let message = complaint(run(&[stage, &["--max-steps", "500"]].concat(), ir));
        assert_has(&message, &["in function `main`", "more than 500 steps"]);
    }
}

#[test]
fn the_evaluator_runs_a_branch_on_a_frozen_value() {
    let ir = "define i32 @main() {
          %slot = alloca i32
          %junk = load i32, ptr %slot
          %frozen = freeze i32 %junk
          %difference = xor i32 %frozen, 5
          %never = icmp eq i32 %difference, %frozen
          br i1 %never, label %wrong, label %right
        wrong:
          ret i32 1
        right:
          ret i32 9
        }";
    assert_eq!(run(&[], ir).status.code(), Some(9));
}

#[test]
fn a_branch_reads_the_flags_that_arithmetic_left() {
    let ir = "define i32 @main() {
              start:
                br label %loop
              loop:
                %i = phi i32 [5, %start], [%next, %loop]
                %steps = phi i32 [0, %start], [%more, %loop]
                %more = add i32 %steps, 2
                %up = add i32 %i, 1
                %next = and i32 %up, 31
                %is_done = icmp eq i32 %next, 0
                br i1 %is_done, label %done, label %loop
              done:
                ret i32 %more
              }";
    assert_exits(&["--target", "x86-64"], ir, 54);
}

#[test]
fn instructions_copy_and_fill_blocks() {
    let last = "define i32 @last(ptr byval([50 x i32]) align 4 %copy) {
          %at = getelementptr i32, ptr %copy, i32 49
          %word = load i32, ptr %at
          ret i32 %word
        }";
    let lines = "
        %first = alloca [50 x i32]
        %second = alloca [50 x i32]
        call void @llvm.memset.p0.i32(ptr %first, i8 7, i32 200, i1 false)
        call void @llvm.memcpy.p0.p0.i32(ptr %second, ptr %first, i32 200, i1 false)
        %word = call i32 @last(ptr byval([50 x i32]) align 4 %second)
        %r = lshr i32 %word, 24";
    for target in ["wasm", "arm"] {
        assert_exits(&["--target", target], &with_main(last, lines), 7);
    }
}

#[test]
fn libatomic_answers_an_exchange_with_one_bit() {
    let library = "define zeroext i1 @__atomic_compare_exchange(i64, ptr, ptr, ptr, i32, i32) {
          ret i1 false
        }";
    let lines = "
        %cell = alloca i32
        %pair = cmpxchg ptr %cell, i32 1, i32 2 seq_cst seq_cst, align 1
        %succeeded = extractvalue { i32, i1 } %pair, 1
        %r = select i1 %succeeded, i32 3, i32 4";
    assert_exits(&["--before", "--target", "x86-64"], &with_main(library, lines), 4);
}
