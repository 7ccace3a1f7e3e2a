//! Each kind of bad input gets one line that says where and what.

use super::*;

/// The last line of each body is at fault.
#[track_caller]
fn assert_bodies_refused(cases: &[(&str, &str)]) {
    const DECLARATIONS: &str = "declare void @g(...)\ndeclare void @llvm.unheard.of()\n";
    for (body, message) in cases {
        let ir = format!("define void @f(i32 %a, ptr %p) {{\n{body}\nret void\n}}\n{DECLARATIONS}");
        let place = format!("error: <stdin>:{}: in function `f`: ", 2 + body.lines().count());
        assert_has(&complaint(select(&[], &ir)), &[&place, message]);
    }
}

#[test]
fn unsupported_constructs_are_named() {
    assert_bodies_refused(&[
        ("%v = call i32 @llvm.aarch64.crc32b(i32 %a, i32 %a)", "`crc`"),
        ("%v = add <4096 x i64> undef, undef", "at most 131072 bits"),
        ("%v = load <2 x ppc_fp128>, ptr %p", "`ppc_fp128`"),
        ("%v = fadd ppc_fp128 undef, undef", "computing with `ppc_fp128` on aarch64"),
        ("%v = load x86_fp80, ptr %p", "the type f80 is not supported"),
        ("%v = load <2 x x86_fp80>, ptr %p", "the type v2f80 is not supported"),
        ("%v = cleanuppad within none []", "exception handling with `cleanuppad`"),
        ("call void asm unwind \"nop\", \"\"()", "inline assembly that unwinds"),
        ("%v = call i64 asm \"\", \"={x77}\"()", "constraint `={x77}`"),
        ("call void asm \"add $1\", \"r\"(i32 %a)", "has no operand 1"),
        ("call void @llvm.unheard.of()", "the intrinsic `llvm.unheard.of`"),
        ("call ghccc void %p()", "the calling convention `ghccc`"),
        ("call void %p(ptr nest %p)", "the attribute `nest`"),
        ("call void %p() [ \"kcfi\"(i32 1) ]", "the operand bundle `kcfi`"),
        ("musttail call void %p(ptr byval(i64) %p)", "`musttail`"),
        ("%v = load [2000 x i8], ptr %p", "at most 1024 scalars"),
    ]);
}

#[test]
fn malformed_functions_are_located() {
    assert_bodies_refused(&[
        ("frobnicate", "expected an instruction, found `frobnicate`"),
        ("%v = add i32 %a, %missing", "`%missing` is not defined"),
        ("call void @missing()", "`@missing` is not defined"),
        ("%v = add i64 %a, 1", "`%a` has the type `i64` here, but `i32` before"),
        ("%a = add i32 1, 1", "`%a` is defined twice"),
        ("%7 = add i32 1, 1\n%6 = add i32 1, 1", "out of order"),
        ("%v = add i32 %v, 1", "does not dominate"),
        ("%v = fadd float 0.1, 0.5", "`0.1` is not an exact value"),
        ("%v = zext i32 %a to i8", "cannot convert"),
        ("%v = load i32, ptr %p, align 3", "power of two"),
        ("%v = load i32, ptr %p, !tbaa !9", "`!9` is not defined"),
        ("%v = extractvalue { i8 } undef, 1", "has no member 1"),
        ("%v = store i32 %a, ptr %p", "gives no value"),
        ("call void (ptr, ...) @g(i32 1)", "do not fit"),
        ("ret i32 0", "expected the type `void`"),
        ("%v = add i32 1, 1\nnext:", "no terminator"),
        ("br label %next\nnext: %v = phi i32 [ 1, %next ]", "no value for one of"),
        ("br label %next\nnext: %v = phi i32 [ 1, %0 ], [ 2, %0 ]", "two values for one block"),
        ("br label %end\ndead: %v = add i64 %a, 1 br label %end end:", "has the type `i64`"),
        ("switch i32 %a, label %x [ i32 1, label %x i32 1, label %x ] x:", "two cases"),
    ]);
}

#[test]
fn malformed_modules_are_located() {
    let deep = format!("@a = global i64 {}1{}", "add (i64 ".repeat(9999), ", i64 1)".repeat(9999));
    for (ir, message) in [
        ("int main;", "found `int`"),
        ("@a = global [2 x i8] c\"abc\"", "expected the type `[2 x i8]`, found `[3 x i8]`"),
        ("@a = global { i8, i8 } { i8 1 }", "has 2 members, not 1"),
        ("@a = global i32 null", "expected a constant of type `i32`"),
        ("@a = global ptr @b", "`@b` is not defined"),
        ("@a = global i8 0 @a = global i8 0", "`@a` is defined twice"),
        ("@a = global %t zeroinitializer", "`%t` is not defined"),
        ("@a = global i8 0, comdat", "`$a` is not defined"),
        ("@a = global ptr blockaddress(@f, %b) define void @f() { ret void }", "not a block"),
        ("declare void @f() #3", "#3 is not defined"),
        ("define void @f() { ret void", "never closed"),
        ("target datalayout = \"E\"", "byte order"),
        (&deep, "nested more than 128 deep"),
    ] {
        assert_has(&complaint(select(&[], ir)), &["<stdin>:2: ", message]);
    }
}

#[test]
fn the_triple_must_name_a_target() {
    let with = |triple| complaint(select_text(&[], format!("target triple = \"{triple}\"")));
    assert_has(&complaint(select_text(&[], SUM)), &["no target triple", "aarch64"]);
    assert_has(&with("vax-dec-ultrix"), &["`vax-dec-ultrix`", "aarch64"]);
    assert_has(&with("aarch64-apple-darwin"), &["`aarch64-apple-darwin` is not supported"]);
}

#[test]
fn bitcode_is_sent_to_the_disassembler() {
    assert_has(&complaint(select_text(&[], b"BC\xc0\xde\x35\x14")), &["llvm-dis"]);
}

#[test]
fn utf16_is_named() {
    let text: Vec<u8> =
        format!("\u{feff}{SUM}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_has(&complaint(select_text(&[], text)), &["UTF-16"]);
}

#[test]
fn carriage_returns_alone_are_not_taken_for_one_comment() {
    let text = format!("; a comment\n{SUM}").replace('\n', "\r");
    assert_has(&complaint(select_text(&["--target", "aarch64"], text)), &["CR alone"]);
}

#[test]
fn a_missing_file_is_named() {
    let output = command().args(["select", "no such file.ll"]).output().unwrap();
    assert_has(&complaint(output), &["cannot read no such file.ll"]);
}

#[test]
#[cfg(feature = "wasm")]
fn what_would_make_an_invalid_webassembly_module_is_refused() {
    let wasm = |ir: &str| select(&["--target", "wasm"], ir);
    let calling = |declared: &str, call: &str| {
        wasm(&format!("define void @f() {{\ncall {call}\nret void\n}}\ndeclare {declared}\n"))
    };
    printed(calling("i32 @g(ptr, ...)", "i32 (ptr, ...) @g(ptr null, i64 1)"));
    assert_has(&printed(calling("i32 @g(...)", "i32 @g(i32 1)")), &["CALL_PARAMS %"]);
    assert_has(
        &complaint(calling("i32 @g()", "void @g()")),
        &["<stdin>:3:", "calling `g` as another type"],
    );
    let list = "@llvm.global_dtors = appending global [0 x { i32, ptr, ptr }] zeroinitializer\n";
    assert_has(&complaint(wasm(list)), &["<stdin>:2:", "a destructor"]);
}
