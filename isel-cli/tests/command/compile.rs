//! `isel compile`, as far as it needs no linker.

use super::*;

fn compile(arguments: &[&str], ir: &str) -> Output {
    with_ir("compile", arguments, ir)
}

#[track_caller]
fn object(arguments: &[&str], ir: &str) -> Vec<u8> {
    let output = compile(arguments, ir);
    assert!(
        output.status.success() && output.stdout.starts_with(b"\x7fELF"),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

fn has(object: &[u8], part: &[u8]) -> bool {
    object.windows(part.len()).any(|window| window == part)
}

#[test]
fn the_object_has_the_code_and_needs_no_other_program() {
    let add_and_return = [0x0b01_0000u32, 0xd65f_03c0].map(u32::to_le_bytes).concat();
    assert!(has(&object(&["--verify", "--llc", "no-such-program"], SUM), &add_and_return));
}

#[test]
fn the_bytes_are_the_same_for_any_number_of_threads() {
    let ir = many_functions();
    assert!(
        ["2", "7"].iter().all(|threads| object(&["-j", threads], &ir) == object(&["-j", "1"], &ir))
    );
}

#[test]
fn functions_and_variables_get_sections_if_asked() {
    let ir = format!("@count = global i32 1\n{SUM}");
    let sections = |flags: &[&str]| {
        [&b".text.sum\0"[..], b".data.count\0"].map(|name| has(&object(flags, &ir), name))
    };
    assert_eq!(
        [&[][..], &["--function-sections"], &["--data-sections"]].map(sections),
        [[false; 2], [true, false], [false, true]]
    );
}

#[test]
fn more_sections_than_a_header_can_count_are_written() {
    let ir: String = (0..66_000).map(|number| format!("@v{number} = global i8 1\n")).collect();
    assert!(has(&object(&["--data-sections"], &ir), b".symtab_shndx\0"));
}

#[test]
fn the_listing_has_bytes_registers_and_rules() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sum.o");
    let listing = printed(compile(&["--listing", "-o", path.to_str().unwrap()], SUM));
    assert_has(&listing, &["sum:\n", "0  00 00 01 0b ", "ADDWrr w0, w0, w1 ", "; ADDWrr\n"]);
    assert!(path.is_file());
    assert_has(&complaint(compile(&["--listing"], SUM)), &["-o"]);
}

#[test]
fn the_object_lies_beside_its_input_and_never_replaces_it() {
    let folder = tempfile::tempdir().unwrap();
    for (name, is_written) in [("sum.ll", true), ("other.o", false)] {
        std::fs::write(folder.path().join(name), format!("{TRIPLE}{SUM}")).unwrap();
        assert_eq!(
            command()
                .current_dir(&folder)
                .args(["compile", name])
                .output()
                .unwrap()
                .status
                .success(),
            is_written
        );
        assert_eq!(
            std::fs::read(folder.path().join(name).with_extension("o"))
                .unwrap()
                .starts_with(b"\x7fELF"),
            is_written
        );
    }
}

#[test]
fn what_only_llc_can_do_is_refused_with_its_line_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    for (ir, what) in [
        ("module asm \"nop\"", "assembly"),
        (
            "define void @f() \"patchable-function-entry\"=\"2\" { ret void }",
            "patchable-function-entry",
        ),
        ("define void @f() shadowcallstack { ret void }", "shadowcallstack"),
        (
            "define void @f() \"target-features\"=\"+fix-cortex-a53-835769\" { ret void }",
            "+fix-cortex-a53-835769",
        ),
        ("define void @f() \"probe-stack\"=\"__probe\" { ret void }", "probe-stack"),
        ("define void @f() prefix i32 1 { ret void }", "prefix"),
        ("@v = global i32 1, !associated !0 !0 = !{ptr null}", "!associated"),
        ("define void @f() { call void asm \"nop\", \"\"() ret void }", "needs an assembler"),
        ("!llvm.linker.options = !{!0}\n!0 = !{!\"-lm\"}", "!llvm.linker.options"),
        ("@v = global i8 ptrtoint (ptr @v to i8)", "no fixup for an address in 1 bytes"),
    ] {
        let message = complaint(compile(&["-o", folder.path().join("f.o").to_str().unwrap()], ir));
        assert_has(&message, &["<stdin>:2: ", what, "--via llc"]);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn what_no_object_can_hold_is_an_error() {
    for (ir, what) in [
        ("@a = alias i8, ptr @b\n@b = alias i8, ptr @a", "stands for itself"),
        ("@v = global i32 1, section \".bss.mine\"", "only zeros"),
        ("@\"a\\00b\" = global i32 1", "null byte"),
        ("$c = comdat largest @v = global i32 1, comdat($c)", "largest"),
        (
            "define void @f() { %a = alloca [1000000000000000 x i8]\n store volatile i8 0, ptr %a\n ret void }",
            "frame",
        ),
    ] {
        assert_has(&complaint(compile(&[], ir)), &["<stdin>:2: ", what]);
    }
}

#[test]
fn initializers_of_unusual_types_have_their_bits() {
    let ir = "@v = global <{ bfloat, <8 x i1>, i24 }> <{ bfloat 0xR3F81, <8 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 1>, i24 -2 }>";
    assert!(has(&object(&[], ir), &[0x81, 0x3f, 0x85, 0xfe, 0xff, 0xff]));
}

#[test]
fn a_large_frame_gets_a_warning() {
    let ir = "define void @f() \"warn-stack-size\"=\"100\" { %a = alloca [200 x i8]\n store volatile i8 0, ptr %a\n ret void }";
    let output = compile(&[], ir);
    assert!(output.status.success());
    assert_has(
        &String::from_utf8_lossy(&output.stderr),
        &[":2: in function `f`: its frame has 208 bytes"],
    );
}

#[test]
fn malformed_debug_information_is_located() {
    const IR: &str = "define void @f() !dbg !2 { ret void, !dbg !3 } !llvm.dbg.cu = !{!0} \
        !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug) \
        !1 = !DIFile(filename: \"f.c\", directory: \"\") !2 = distinct !DISubprogram(name: \"f\", unit: !0) \
        !3 = !DILocation(line: 7, scope: !4) !4 = distinct !DILexicalBlock(scope: !2, file: !1)";
    assert!(has(&object(&[], IR), b".debug_line"));
    for (right, wrong, message) in [
        ("scope: !2", "scope: !4", "lies in itself"),
        ("scope: !4", "scope: !1", "DILexicalBlock"),
        ("scope: !4", "scope: !9", "`!9` is not defined"),
        ("file: !1, emission", "emission", "`file`"),
        ("line: 7", "line: -7", "number"),
        ("DW_LANG_C11", "DW_LANG_Next", "`DW_LANG_Next`"),
    ] {
        assert_has(&complaint(compile(&[], &IR.replace(right, wrong))), &["<stdin>:2: ", message]);
    }
}

#[test]
fn a_missing_llc_is_named() {
    assert_has(
        &complaint(compile(&["--via", "llc", "--llc", "no-such-program"], SUM)),
        &["no-such-program", "--llc"],
    );
}

#[test]
fn a_constant_reaches_the_stack_pointer_in_one_move() {
    let ir = "define void @switch_stack() {
                call void @llvm.stackrestore.p0(ptr inttoptr (i64 305419904 to ptr))
                call void @next()
                unreachable
              }
              declare void @next()";
    for target in ["aarch64", "x86-64"] {
        object(&["--verify", "--target", target], ir);
    }
}

#[test]
fn the_checker_follows_hundreds_of_equal_phis() {
    let ir = "define i16384 @total(i16384 %step, i16384 %end) {
              start:
                br label %loop
              loop:
                %sum = phi i16384 [0, %start], [%more, %loop]
                %more = add i16384 %sum, %step
                %is_done = icmp eq i16384 %more, %end
                br i1 %is_done, label %done, label %loop
              done:
                ret i16384 %sum
              }";
    object(&["--verify"], ir);
}
