//! What R600 cannot do gets an error that says why.

use crate::program;

const COMMAND: &str = "prepare the IR with `isel prepare`";

fn error(cpu: &str, outside: &str, body: &str) -> String {
    let parameters = "ptr addrspace(1) %p, ptr addrspace(4) %q, i32 %x, i1 %c, i1 %d";
    let module =
        format!("{outside}\ndefine amdgpu_kernel void @k({parameters}) {{\n{body}\nret void\n}}");
    program(&module, Some(cpu)).err().unwrap_or_default()
}

#[track_caller]
fn refused(outside: &str, body: &str, expected: &[&str]) {
    let error = error("cypress", outside, body);
    assert!(expected.iter().all(|part| error.contains(part)), "`{error}`");
}

#[test]
fn ir_that_is_not_prepared_shows_the_command() {
    let variable = "@v = addrspace(3) global i32 poison";
    refused(
        variable,
        "store i32 1, ptr addrspace(3) @v",
        &["line 4", "`@v` has no address", COMMAND],
    );
    refused("define void @f() { ret void }", "call void @f()", &["must be inlined", COMMAND]);
    let fill = "call void @llvm.memset.p1.i32(ptr addrspace(1) %p, i8 0, i32 %x, i1 false)";
    refused("", fill, &["variable `memset`", COMMAND]);
    let crossing =
        "br i1 %c, label %a, label %b\na: br i1 %d, label %b, label %e\nb: br label %e\ne:";
    refused("", crossing, &["structured control flow", COMMAND]);
    let two_exits = "br label %a\na: br i1 %c, label %b, label %e\nb: br i1 %d, label %a, label %f\nf: br label %e\ne:";
    refused("", two_exits, &["structured control flow", COMMAND]);
}

#[test]
fn structured_control_flow_needs_no_preparation() {
    for body in [
        "br i1 %c, label %a, label %b\na: br label %e\nb: br label %e\ne:",
        "br label %a\na: br i1 %c, label %b, label %e\nb: br label %a\ne:",
        "br i1 %c, label %a, label %e\na: unreachable\ne:",
        "%both = and i1 %c, %d\nbr i1 %both, label %a, label %b\na: br label %e\nb: br label %e\ne:",
    ] {
        assert_eq!(error("cypress", "", body), "", "{body}");
    }
}

#[test]
fn the_old_value_of_global_memory_cannot_be_had() {
    let update = "%old = atomicrmw add ptr addrspace(1) %p, i32 %x seq_cst";
    assert_eq!(error("cypress", "", update), "");
    refused(
        "",
        &format!("{update}\nstore i32 %old, ptr addrspace(1) %p"),
        &["no use of the old value"],
    );
}

#[test]
fn a_constant_pointer_must_have_one_origin() {
    let body = "%r = select i1 %c, ptr addrspace(4) @v, ptr addrspace(4) %q\n%y = load i32, ptr addrspace(4) %r";
    refused("@v = addrspace(4) constant i32 1", body, &["may or may not lead to a variable"]);
}

#[test]
fn only_declared_casts_between_address_spaces_exist() {
    let cast = |space| format!("%r = addrspacecast ptr addrspace(1) %p to ptr addrspace({space})");
    assert_eq!(error("cypress", "", &cast(4)), "");
    refused("", &cast(3), &["`addrspacecast` from `ptr addrspace(1)` to `ptr addrspace(3)`"]);
}

#[test]
fn what_the_machine_lacks_is_named() {
    refused("", "%a = uitofp i32 %x to double", &["no library with `__floatunsidf`"]);
    refused(
        "",
        "%a = uitofp i32 %x to float\n%b = call float @llvm.tan.f32(float %a)",
        &["no library with `tanf`"],
    );
    refused("", "%a = alloca [200 x i32], addrspace(5)", &["keeps the stack in registers"]);
    refused("", "%a = alloca i32, i32 %x, addrspace(5)", &["no dynamic stack objects"]);
    refused("", "%a = alloca i32", &["outside address space 5"]);
    refused("", "call void @llvm.trap()", &["there are no traps"]);
    refused(
        "@v = addrspace(1) global i32 0",
        "store i32 1, ptr addrspace(1) @v",
        &["a global in address space 1"],
    );
    refused(
        "define amdgpu_ps void @f(float %x) { ret void }",
        "",
        &["no registers for these arguments"],
    );
    refused(
        "define amdgpu_kernel void @f(ptr addrspace(4) byref(i32) %x) { ret void }",
        "",
        &["`byref`"],
    );
    let id = "define amdgpu_ps void @f() { %id = call i32 @llvm.r600.read.tidig.x()\nret void }";
    refused(id, "", &["does not provide `llvm.r600.read.tidig.x`"]);
    let store = error("rv770", "", "store i32 %x, ptr addrspace(1) %p");
    assert!(store.contains("cannot write that address space"), "{store}");
}
