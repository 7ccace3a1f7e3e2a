//! Calls: arguments in words and on the stack, and the inputs that pass with them.

use crate::{longs, mir, run};

#[test]
fn arguments_beyond_the_registers_and_ids_reach_the_callee() {
    let functions = "
        define i64 @f(<32 x i32> %many, i64 %long, <3 x i16> %halves, <2 x i8> %bytes) {
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %group = call i32 @llvm.amdgcn.workgroup.id.x()
          %last = extractelement <32 x i32> %many, i32 31
          %half = extractelement <3 x i16> %halves, i32 2
          %byte = extractelement <2 x i8> %bytes, i32 1
          %h = zext i16 %half to i32
          %b = zext i8 %byte to i32
          %ids = add i32 %id, %group
          %small = add i32 %h, %b
          %more = add i32 %ids, %last
          %all = add i32 %more, %small
          %wide = zext i32 %all to i64
          %sum = add i64 %wide, %long
          ret i64 %sum
        }
        define amdgpu_kernel void @k(ptr addrspace(1) %out) {
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %many = insertelement <32 x i32> zeroinitializer, i32 %id, i32 31
          %sum = call i64 @f(<32 x i32> %many, i64 8589934592, <3 x i16> <i16 1, i16 2, i16 300>, <2 x i8> <i8 1, i8 20>)
          %at = getelementptr i64, ptr addrspace(1) %out, i32 %id
          store i64 %sum, ptr addrspace(1) %at
          ret void
        }";
    let expected: Vec<u64> = (0..3).map(|id| (2 << 32) + 321 + 2 * id).collect();
    assert_eq!(run(functions, [6, 3], &[longs([0; 3])]), expected);
}

#[test]
fn attributes_move_the_inputs_of_a_kernel_down() {
    let kernel = |attributes| {
        mir(&format!("define amdgpu_kernel void @k(i32 %x) {attributes} {{ ret void }}")).unwrap()
    };
    assert!(kernel("").contains("kernargSegmentPtr: { reg: '$sgpr8_sgpr9' }"));
    let bare = kernel(r#""amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-lds-size"="16""#);
    assert!(
        bare.contains("kernargSegmentPtr: { reg: '$sgpr4_sgpr5' }") && bare.contains("ldsSize: 16")
    );
}

#[test]
fn a_group_of_one_row_has_no_register_for_the_row() {
    let kernel = "declare i32 @llvm.amdgcn.workitem.id.y()
        define amdgpu_kernel void @k(ptr addrspace(1) %out) !reqd_work_group_size !0 {
          %row = call i32 @llvm.amdgcn.workitem.id.y()
          store i32 %row, ptr addrspace(1) %out
          ret void
        }
        !0 = !{i32 8, i32 1, i32 1}";
    assert!(!mir(kernel).unwrap().contains("$vgpr1"));
    assert_eq!(run(kernel, [8, 8], &[longs([7])]), [0]);
}

#[test]
fn a_call_passes_only_the_inputs_that_its_callee_may_read() {
    let functions = |attributes| {
        format!(
            "define i32 @f() {attributes} {{
               %id = call i32 @llvm.amdgcn.workitem.id.x()
               ret i32 %id
             }}
             define amdgpu_kernel void @k(ptr addrspace(1) %out) {{
               %id = call i32 @f()
               %at = getelementptr i64, ptr addrspace(1) %out, i32 %id
               store i64 7, ptr addrspace(1) %at
               ret void
             }}"
        )
    };
    let modest =
        r#""amdgpu-no-workgroup-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z""#;
    for (attributes, passes_group) in [("", true), (modest, false)] {
        let code = mir(&functions(attributes)).unwrap();
        assert_eq!(code.contains("$sgpr12 = COPY"), passes_group, "{code}");
        assert_eq!(run(&functions(attributes), [2, 2], &[longs([0; 2])]), [7, 7]);
    }
}

#[test]
fn a_tail_call_passes_on_the_inputs() {
    let functions = "
        define i32 @g(i32 %x) {
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %sum = add i32 %x, %id
          ret i32 %sum
        }
        define i32 @f(i32 %x) {
          %twice = shl i32 %x, 1
          %y = tail call i32 @g(i32 %twice)
          ret i32 %y
        }
        define amdgpu_kernel void @k(ptr addrspace(1) %out) {
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %y = tail call i32 @f(i32 10)
          %at = getelementptr i64, ptr addrspace(1) %out, i32 %id
          store i32 %y, ptr addrspace(1) %at
          ret void
        }";
    assert_eq!(mir(functions).unwrap().matches("SI_TCRETURN").count(), 1);
    assert_eq!(run(functions, [3, 3], &[longs([0; 3])]), [20, 21, 22]);
}
