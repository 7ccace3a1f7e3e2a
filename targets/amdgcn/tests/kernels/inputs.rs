//! What a kernel learns of its launch.

use crate::{longs, mir, run};

#[test]
fn the_sizes_come_from_the_packet_that_the_attributes_rule_out() {
    let kernel = r#"
        declare i32 @llvm.r600.read.local.size.x()
        define amdgpu_kernel void @k(ptr addrspace(1) %out) "amdgpu-no-dispatch-ptr" {
          %group = call i32 @llvm.r600.read.local.size.x()
          %rows = call i32 @llvm.r600.read.local.size.y()
          %grid = call i32 @llvm.r600.read.global.size.x()
          %count = call i32 @llvm.r600.read.ngroups.x()
          %a = insertelement <4 x i32> poison, i32 %group, i32 0
          %b = insertelement <4 x i32> %a, i32 %rows, i32 1
          %c = insertelement <4 x i32> %b, i32 %grid, i32 2
          %d = insertelement <4 x i32> %c, i32 %count, i32 3
          %wide = zext <4 x i32> %d to <4 x i64>
          store <4 x i64> %wide, ptr addrspace(1) %out, align 8
          ret void
        }"#;
    assert_eq!(run(kernel, [12, 4], &[longs([0; 4])]), [4, 1, 12, 3]);
    assert!(!mir(kernel).unwrap().contains("amdgpu-no-dispatch-ptr"));
}

#[test]
fn a_group_id_is_loaded_unless_that_of_the_cluster_is_ruled_out_too() {
    let last_id = |attributes: &str| {
        let kernel = format!("define amdgpu_kernel void @k() {attributes} {{ ret void }}");
        let mir = mir(&kernel).unwrap();
        mir.split_once("workGroupIDZ: { reg: '$").unwrap().1[..6].to_owned()
    };
    assert_eq!(last_id(r#""amdgpu-no-workgroup-id-y""#), "sgpr16");
    assert_eq!(last_id(r#""amdgpu-no-workgroup-id-y" "amdgpu-no-cluster-id-y""#), "sgpr15");
}
