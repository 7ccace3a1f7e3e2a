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
        "define <8 x i32> @f(<4 x i32> %buffer) {
           %x = call <8 x i32> @llvm.amdgcn.s.buffer.load.v8i32(<4 x i32> %buffer, i32 0, i32 0)
           ret <8 x i32> %x
         }",
        "operand 1 of `llvm.amdgcn.s.buffer.load.v8i32` must be the same",
    );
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

#[test]
fn a_shader_needs_its_system() {
    let shader = "define amdgpu_ps void @f() { ret void }";
    assert_refused(shader, "does not support `amdgpu_ps` on the system `amdhsa`");
}

#[test]
fn scalar_arguments_whose_place_depends_on_attributes() {
    let function = r#"define void @f(i32 inreg %x) "amdgpu-no-queue-ptr" { ret void }"#;
    assert_refused(function, "none if its attributes rule out a scalar input");
    assert_refused("define void @f(<15 x i32> inreg %x) { ret void }", "up to 14 words `inreg`");
    let call = "declare void @g(i32 inreg) define void @f() { call void @g(i32 inreg 1) ret void }";
    assert_refused(call, "cannot pass an `inreg` argument");
}

#[test]
fn a_truth_value_in_a_scalar_register_of_assembly() {
    let function =
        r#"define void @f(i1 %c) { call void asm sideeffect "; $0", "s"(i1 %c) ret void }"#;
    assert_refused(function, "constraint `s` for i1");
}

#[test]
fn an_image_with_coordinates_of_16_bits() {
    let function = "define float @f(i16 %s, <8 x i32> inreg %image) {
        %x = call float @llvm.amdgcn.image.load.1d.f32.i16.v8i32(i32 1, i16 %s, <8 x i32> %image, i32 0, i32 0)
        ret float %x
      }";
    assert_refused(function, "image.load.1d.f32.i16.v8i32` is not supported");
}
