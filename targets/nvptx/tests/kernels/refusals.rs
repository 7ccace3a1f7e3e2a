//! What NVPTX cannot do gets an error that says why.

use crate::program;

const COMMAND: &str = "prepare the IR with `isel prepare`";

#[track_caller]
fn refused(header: &str, body: &str, expected: &[&str]) {
    let error = program(&format!("define {header} {{\n{body}\nunreachable\n}}"), true)
        .err()
        .unwrap_or_default();
    assert!(expected.iter().all(|part| error.contains(part)), "`{error}`");
}

#[test]
fn ir_that_is_not_prepared_shows_the_command() {
    refused(
        "ptx_kernel void @k(ptr byval(i32) %p)",
        "store i32 1, ptr %p",
        &["line 3", "`byval`", COMMAND],
    );
    refused("void @f(i32 %x, ...)", "", &["no variadic functions", COMMAND]);
    refused("void @f(ptr %f)", "call void (...) %f(i32 1)", &["no variadic functions", COMMAND]);
    refused(
        "void @f(ptr %p, i64 %n)",
        "call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)",
        &["`memset`", COMMAND],
    );
    refused(
        "void @f(ptr %p)",
        "atomicrmw add ptr %p, i8 1 monotonic",
        &["preparing the IR widens"],
    );
}

#[test]
fn some_types_have_no_record() {
    for ty in ["<4 x i1>", "i72", "{}"] {
        refused(
            "void @f(ptr %f)",
            &format!("call void %f({ty} zeroinitializer)"),
            &["line 3", "passing `"],
        );
    }
    refused("void @f(<4 x i1> %x)", "", &["passing `<4 x i1>` on nvptx"]);
    refused("ptx_kernel i32 @k()", "", &["a kernel cannot have a result"]);
}

#[test]
fn assembly_has_no_register_of_128_bits() {
    refused(
        "void @f(i128 %x)",
        "call void asm sideeffect \"// $0\", \"q\"(i128 %x)",
        &["constraint `q` for i128"],
    );
}

#[test]
fn there_is_no_library() {
    refused(
        "void @f(ptr %p, double %x)",
        "%y = frem double %x, %x\nstore double %y, ptr %p",
        &["no library with `fmod`"],
    );
}
