//! Each name in the IR is honoured, harmless or refused.

use super::*;

fn sum_with(attributes: &str) -> String {
    format!("{}attributes #0 = {{ {attributes} }}\n", SUM.replace(") {", ") #0 {"))
}

fn sum_with_flag(flag: &str) -> String {
    format!("{SUM}!llvm.module.flags = !{{!0}}\n!0 = !{{ i32 1, {flag} }}\n")
}

fn on(triple: &str, ir: &str) -> Output {
    select_text(&[], format!("target triple = \"{triple}\"\n{ir}"))
}

#[test]
fn an_attribute_that_is_unknown_or_unsupported_is_refused_with_its_function() {
    for (attributes, message) in [
        ("nounwind \"made-up\"=\"1\"", "the attribute `made-up` is not known on aarch64"),
        ("\"made-up\"=\"false\"", "the attribute `made-up` is not known on aarch64"),
        ("hybrid_patchable", "the attribute `hybrid_patchable` is not known on aarch64"),
        ("\"split-stack\"", "the attribute `split-stack` is not supported: the stack"),
        ("\"aarch64_pstate_sm_body\"", "`aarch64_pstate_sm_body` is not supported on aarch64: "),
        ("\"target-cpu\"=\"pentium\"", "the CPU `pentium` is not supported on aarch64"),
        (
            "\"target-features\"=\"+neon,-made-up\"",
            "the feature `-made-up` is not known on aarch64",
        ),
        (
            "\"target-features\"=\"+reserve-x3\"",
            "`+reserve-x3` is not supported on aarch64: arguments",
        ),
    ] {
        let error = complaint(select(&[], &sum_with(attributes)));
        assert_has(&error, &["<stdin>:2: in function `sum`: ", message]);
    }
}

#[test]
fn what_is_known_or_switched_off_is_taken() {
    for attributes in [
        "nofree memory(none) uwtable(sync) \"frame-pointer\"=\"all\" \"no-builtin-memcpy\"",
        "\"use-soft-float\"=\"false\" \"split-stack\"=\"false\"",
        "\"target-cpu\"=\"cortex-x925\" \"target-features\"=\"+sve2,+v9a,+reserve-x18,-fmv\"",
        "\"target-features\"=\"+reserve-x3,-reserve-x3\"",
    ] {
        assert_has(&printed(select(&[], &sum_with(attributes))), &["ADDWrr"]);
    }
}

#[test]
fn attributes_of_callees_calls_values_and_variables_are_judged_too() {
    let caller = |call: &str| format!("define void @f() {{\n{call}\nret void\n}}\n");
    for (ir, line, name) in [
        (
            caller("call void @g()") + "declare void @g() \"aarch64_pstate_sm_enabled\"",
            3,
            "aarch64_pstate_sm_enabled",
        ),
        (caller("call void @f() \"made-up\""), 3, "made-up"),
        ("declare void @g(i32 \"made-up\")".to_owned(), 2, "made-up"),
        ("@v = global i32 0 \"toc-data\"".to_owned(), 2, "toc-data"),
    ] {
        assert_has(
            &complaint(select(&[], &ir)),
            &[&format!("<stdin>:{line}: "), &format!("attribute `{name}`")],
        );
    }
    // How a callee's own code is made is no matter for its caller.
    printed(select(&[], &(caller("call void @g()") + "declare void @g() safestack")));
}

#[test]
fn a_module_flag_is_refused_on_its_own_line() {
    for (flag, message) in [
        ("!\"made-up\", i32 7", "the module flag `made-up` = 7 is not known on aarch64"),
        ("!\"made-up\", !\"text\"", "the module flag `made-up` = text is not known"),
        ("!\"Code Model\", i32 4", "the module flag `Code Model` = 4 is not supported"),
    ] {
        assert_has(&complaint(select(&[], &sum_with_flag(flag))), &["<stdin>:7: ", message]);
    }
    printed(select(&[], &sum_with_flag("!\"Code Model\", i32 1")));
    // Only the listed nodes are flags.
    printed(select(&[], &format!("{SUM}!0 = !{{i32 1, !\"made-up\", i32 1}}\n")));
    let error = complaint(select(&[], &format!("{SUM}!llvm.module.flags = !{{!0}}\n!0 = !{{}}\n")));
    assert_has(&error, &["<stdin>:6: `!0` is not a module flag"]);
}

#[test]
fn a_flag_that_is_zero_turns_nothing_on() {
    let jump = |level| {
        let ir = "define void @f(ptr %g) {\ntail call void %g()\nret void\n}\n!llvm.module.flags = !{!0}\n";
        printed(select(
            &[],
            &format!("{ir}!0 = !{{i32 8, !\"branch-target-enforcement\", i32 {level}}}"),
        ))
    };
    assert_has(&jump(1), &["TCRETURNrix17 "]);
    assert_has(&jump(0), &["TCRETURNri "]);
}

#[test]
fn systems_and_environments_are_known_in_each_spelling() {
    for triple in [
        "aarch64",
        "aarch64--",
        "aarch64-elf",
        "aarch64-linux",
        "aarch64-linux-gnu",
        "aarch64-none-elf",
        "aarch64-pc-linux",
        "aarch64-poky-linux",
        "aarch64-anyone-linux-musl",
        "aarch64-unknown-freebsd14.1",
        "aarch64-linux-android30",
        "arm64-unknown-none-elf",
    ] {
        printed(on(triple, SUM));
    }
    for (triple, message) in [
        ("aarch64-unknown-plan9", "the system `plan9` is not known on aarch64"),
        ("aarch64-plan9", "the system `plan9` is not known"),
        ("aarch64-linux-gnu_ilp32", "`gnu_ilp32` is not known"),
        ("aarch64-unknown-linux-pauthtest", "the environment `pauthtest` is not known"),
        ("aarch64-unknown-none-macho", "the environment `macho` is not known"),
        ("aarch64-unknown-linux-gnu-coff", "the environment `coff` is not known"),
    ] {
        assert_has(&complaint(on(triple, SUM)), &["<stdin>:1: ", message]);
    }
}

#[test]
fn the_command_line_takes_the_features_that_ir_may_name() {
    printed(select(&["--features", "+sve,-outline-atomics"], SUM));
    assert_has(
        &complaint(select(&["--features", "+tagged-globals"], SUM)),
        &["is not supported on aarch64"],
    );
}

#[test]
fn a_function_without_floats_keeps_out_of_their_registers_or_is_refused() {
    let function = |body: &str| {
        format!(
            "define i64 @f(ptr %a, ptr %b, i64 %x) noimplicitfloat {{\n{body}\nret i64 %x\n}}\n"
        )
    };
    let copy = function("call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 32, i1 false)");
    assert!(!printed(select(&[], &copy)).contains("fpr"));
    assert_has(&printed(select(&[], &copy.replace("noimplicitfloat", ""))), &["fpr128"]);
    let count = function("%n = call i64 @llvm.ctpop.i64(i64 %x)\nstore i64 %n, ptr %a");
    assert_has(&complaint(select(&[], &count)), &["`noimplicitfloat` cannot be honoured"]);
}

#[test]
fn outlined_atomics_run_in_the_evaluator() {
    let ir = "@v = global i16 12
        @w = global i128 5, align 16
        define i32 @main() \"target-features\"=\"+outline-atomics\" {
          %a = atomicrmw and ptr @v, i16 6 acquire
          %b = atomicrmw sub ptr @v, i16 5 seq_cst
          %c = atomicrmw umin ptr @v, i16 40 monotonic
          %d = cmpxchg ptr @w, i128 5, i128 36893488147419103232 seq_cst seq_cst
          %w = load i128, ptr @w
          %high = lshr i128 %w, 64
          %two = trunc i128 %high to i16
          %v = load i16, ptr @v
          %ab = add i16 %a, %b
          %cv = add i16 %c, %v
          %all = add i16 %ab, %cv
          %sum = add i16 %all, %two
          %status = zext i16 %sum to i32
          ret i32 %status
        }";
    let helpers = ["ldclr2_acq,", "ldadd2_acq_rel,", "cas2_relax,", "cas16_acq_rel,"];
    assert_has(&printed(select(&[], ir)), &helpers);
    assert_eq!(with_ir("run", &[], ir).status.code(), Some(12 + 4 - 1 + 40 + 2));
}
