; gfx90a packs the ids of a work item into one register, so it is no gfx900.
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) #0 {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %a = getelementptr i32, ptr addrspace(1) %p, i32 %x
  store i32 %y, ptr addrspace(1) %a
  ret void
}
attributes #0 = { "target-cpu"="gfx90a" }
