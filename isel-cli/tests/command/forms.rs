//! IR in the forms that people and compilers write.

use super::*;

fn documents(mir: &str) -> &str {
    mir.split_once("\n...\n").unwrap().1
}

#[test]
fn a_function_becomes_a_stub_and_a_document() {
    let mir = printed(select(&[], SUM));
    assert!(mir.starts_with("--- |\n  target triple"), "{mir}");
    assert_has(&mir, &["@sum(i32 %a, i32 %b)", "{ unreachable }", "name: \"sum\"", "ADDW", "RET"]);
}

#[test]
fn the_layout_of_the_text_does_not_matter() {
    let plain = format!("{TRIPLE}{SUM}");
    let expected = printed(select_text(&[], &plain));
    for text in [
        plain.replace('\n', "\r\n"),
        plain.replace('\n', " ; } \" {\n"),
        plain.replace(' ', "\t"),
        plain.trim_end().to_owned(),
        format!("\u{feff}{plain}"),
    ] {
        assert_eq!(printed(select_text(&[], &text)), expected, "{text}");
    }
}

#[test]
fn names_stay_intact() {
    let ir = r#"@"a: #é" = external global i8
        define ptr @"null\22é"() { ret ptr @"a: #\C3\A9" }"#;
    assert_has(documents(&printed(select(&[], ir))), &[r#"name: "null\"é""#, r#"@"a: #\C3\A9""#]);
}

#[test]
fn debug_records_and_hints_leave_no_code() {
    let hints = "\n#dbg_value(i32 %a, !0, !DIExpression(), !0)\n\
                 call void @llvm.assume(i1 true) [ \"cold\"() ], !dbg !0\n  ret";
    let ir = SUM.replace("\n  ret", hints) + "declare void @llvm.assume(i1)\n!0 = !{}";
    assert_eq!(documents(&printed(select(&[], &ir))), documents(&printed(select(&[], SUM))));
}

#[test]
fn blocks_may_precede_their_definitions_and_dead_ones_go() {
    let ir = "define i32 @f(i32 %a) {
        br label %first
        last: ret i32 %sum
        dead: %self = add i32 %self, 1 br label %last
        first: %sum = add i32 %a, %a br label %last }";
    let mir = printed(select(&[], ir));
    assert_has(&mir, &["bb.1:", "bb.3:"]);
    assert!(!mir.contains("bb.2"), "{mir}");
}

#[test]
fn unwinding_that_nothing_reaches_is_dropped() {
    let ir = SUM.replace('}', "dead: resume { ptr, i32 } undef }");
    assert_eq!(documents(&printed(select(&[], &ir))), documents(&printed(select(&[], SUM))));
}

#[test]
fn taken_blocks_are_numbered_as_in_the_stub() {
    let ir = "@table = global ptr blockaddress(@f, %9)
        define void @f(ptr %0, i8 %named) { indirectbr ptr %0, [label %9] 9: ret void }";
    assert_has(
        &printed(select(&[], ir)),
        &["9: indirectbr ptr blockaddress(@f, %9)", "address-taken %ir-block.2)"],
    );
}

#[test]
fn branch_weights_become_probabilities() {
    let ir = r#"define void @f(i1 %c) {
        br i1 %c, label %a, label %b, !prof !0
        a: ret void b: ret void }
        !0 = !{!"branch_weights", !"expected", i32 1, i32 3}"#;
    assert_has(&printed(select(&[], ir)), &["%bb.1(0x20000000)", "%bb.2(0x60000000)"]);
}

#[test]
fn a_tail_call_needs_its_result_returned() {
    let is_jump = |attributes: &str, end: &str| {
        let body = format!("%r = tail call i32 @g() {end}");
        let ir = format!("declare i32 @g() define i32 @f() {attributes} {{ {body} }}");
        printed(select(&[], &ir)).contains("hasTailCall: true")
    };
    assert!(is_jump("", "ret i32 %r"));
    assert!(is_jump("", "br label %end end: %p = phi i32 [ %r, %0 ] ret i32 %p"));
    assert!(!is_jump("", "br label %end end: %p = phi i32 [ 1, %0 ] ret i32 %p"));
    assert!(!is_jump("", "ret i32 1"));
    assert!(!is_jump("\"disable-tail-calls\"=\"true\"", "ret i32 %r"));
}

#[test]
fn a_barrier_leaves_a_switch_its_table() {
    let has_table = |first: &str| {
        let cases: String = (0..20).map(|n| format!("i32 {n}, label %b{n} ")).collect();
        let blocks: String = (0..=20).map(|n| format!("b{n}: ret i32 {n} ")).collect();
        let body = format!("{first} switch i32 %a, label %b20 [{cases}] {blocks}");
        printed(select(&[], &format!("define i32 @f(i32 %a) {{ {body} }}"))).contains("jumpTable:")
    };
    assert!(has_table(""));
    assert!(has_table("call void asm sideeffect \"\", \"~{memory}\"()"));
}

#[test]
fn a_phi_may_have_an_input_from_each_of_very_many_cases() {
    const CASES: usize = 20_000;
    let each = |part: fn(usize) -> String| (0..CASES).map(part).collect::<String>();
    let ir = format!(
        "define i32 @f(i32 %a) {{ switch i32 %a, label %end [{}] {}
         end: %p = phi i32 {}[ 0, %0 ] ret i32 %p }}",
        each(|n| format!("i32 {n}, label %b{n}\n")),
        each(|n| format!("b{n}: br label %end\n")),
        each(|n| format!("[ {n}, %b{n} ], ")),
    );
    let mir = printed(select(&[], &ir));
    let phi = mir.lines().find(|line| line.contains("PHI")).unwrap();
    assert!(phi.matches("%bb.").count() > CASES);
}
