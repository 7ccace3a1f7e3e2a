//! What the clean-up and the layout do, as the listing shows it.

use super::*;

fn listing(ir: &str) -> Vec<String> {
    let flags = ["--verify", "--listing", "-o", "/dev/null"];
    printed(with_ir("compile", &flags, ir)).lines().map(str::to_owned).collect()
}

fn first(lines: &[String], part: &str) -> usize {
    lines
        .iter()
        .position(|line| line.contains(part))
        .unwrap_or_else(|| panic!("no `{part}` in {lines:#?}"))
}

#[test]
fn what_a_loop_does_not_change_leaves_it_unless_it_may_trap() {
    let is_hoisted = |operation: &str, opcode: &str| {
        let ir = format!(
            "define void @f(ptr %p, i32 %a, i32 %b) {{
               br label %loop
             loop:
               %x = load volatile i32, ptr %p
               %is_done = icmp eq i32 %x, %b
               br i1 %is_done, label %done, label %body
             body:
               %y = {operation} i32 %a, %b
               store volatile i32 %y, ptr %p
               br label %loop
             done:
               ret void
             }}"
        );
        let lines = listing(&ir);
        first(&lines, opcode) < lines.iter().position(|line| line.starts_with(".L")).unwrap()
    };
    assert!(is_hoisted("xor", "EORW") && !is_hoisted("udiv", "UDIVW"));
}

#[test]
fn an_early_return_makes_no_frame() {
    let ir = "declare i32 @g(ptr)
        define i32 @f(ptr %p) {
          %is_null = icmp eq ptr %p, null
          br i1 %is_null, label %early, label %work
        early:
          ret i32 0
        work:
          %a = call i32 @g(ptr %p)
          %b = call i32 @g(ptr %p)
          %sum = add i32 %a, %b
          ret i32 %sum
        }";
    let lines = listing(ir);
    assert!(first(&lines, " CB") < first(&lines, "; frame"), "{lines:#?}");
}

#[test]
fn each_case_of_an_interpreter_has_its_own_jump() {
    let ir = "define void @f(ptr %start, ptr %out) {
        entry:
          br label %dispatch
        dispatch:
          %code = phi ptr [ %start, %entry ], [ %next, %one ], [ %next, %two ]
          %goal = load ptr, ptr %code
          %next = getelementptr ptr, ptr %code, i64 1
          indirectbr ptr %goal, [label %one, label %two, label %done]
        one:
          store volatile i8 1, ptr %out
          br label %dispatch
        two:
          store volatile i8 2, ptr %out
          br label %dispatch
        done:
          ret void
        }
        @table = constant [3 x ptr] [ptr blockaddress(@f, %one), ptr blockaddress(@f, %two), ptr blockaddress(@f, %done)]";
    let lines = listing(ir);
    assert_eq!(lines.iter().filter(|line| line.contains(" BR ")).count(), 3, "{lines:#?}");
}

#[test]
fn values_wait_for_their_users_where_registers_are_short() {
    let each = |line: fn(u32) -> String| (0..60).map(line).collect::<String>();
    let products = each(|n| format!("%p{n} = mul i64 %x, {}\n", 1001 + 2 * n));
    let sums = each(|n| format!("%s{} = xor i64 %s{n}, %p{n}\n", n + 1));
    let lines =
        listing(&format!("define i64 @f(i64 %x, i64 %s0) {{\n{products}{sums}ret i64 %s60 }}"));
    assert!(!lines.iter().any(|line| line.contains(" sp")), "{lines:#?}");
}
