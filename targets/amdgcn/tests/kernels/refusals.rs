//! What cannot be done right gets an error.

use crate::mir;

fn assert_refused(functions: &str, reason: &str) {
    let error = mir(functions).unwrap_err();
    assert!(error.contains(reason), "{error}");
}

#[test]
fn a_divergent_branch_needs_preparation() {
    let function =
        "define i32 @f(i1 %c) { br i1 %c, label %a, label %b a: ret i32 1 b: ret i32 2 }";
    assert_refused(function, "in different ways; prepare the IR with `isel prepare`");
}

#[test]
fn what_takes_a_scalar_register_must_be_uniform() {
    assert_refused(
        "define void @f(ptr %g) { call void %g() ret void }",
        "the callee must be the same",
    );
    let load = "declare float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32>, i32, i32, i32)
        define amdgpu_ps float @f(<4 x i32> %buffer) {
          %x = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %buffer, i32 0, i32 0, i32 0)
          ret float %x
        }";
    assert_refused(
        &load.replace("amdgpu_ps ", ""),
        "operand 1 of `llvm.amdgcn.raw.buffer.load.f32` must be the same",
    );
    assert_refused(load, "does not support `amdgpu_ps` on the system `amdhsa`");
    assert_refused(
        "define void @f(i64 %m) { call void @llvm.amdgcn.end.cf.i64(i64 %m) ret void }",
        "the mask of",
    );
}

#[test]
fn a_branch_on_masks_must_end_its_block() {
    let function =
        "define void @f(i1 %c) { %x = call { i1, i64 } @llvm.amdgcn.if.i64(i1 %c) ret void }";
    assert_refused(function, "must decide the branch");
}

#[test]
fn an_input_that_the_attributes_rule_out() {
    let function = r#"define i32 @f() "amdgpu-no-workitem-id-x" { %x = call i32 @llvm.amdgcn.workitem.id.x() ret i32 %x }"#;
    assert_refused(function, "rule out `llvm.amdgcn.workitem.id.x`");
}

#[test]
fn a_stack_object_of_unknown_size() {
    let function = "define void @f(i32 %n) { %p = alloca i8, i32 %n, addrspace(5) ret void }";
    assert_refused(function, "no dynamic stack objects");
}
