; R600's intrinsics read the dispatch packet, which the attribute rules out by mistake.
target triple = "amdgcn-mesa-mesa3d"
declare i32 @llvm.r600.read.local.size.y()

define amdgpu_kernel void @k(ptr addrspace(1) %out) #0 {
  %size = call i32 @llvm.r600.read.local.size.y()
  store i32 %size, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "amdgpu-no-dispatch-ptr" }
