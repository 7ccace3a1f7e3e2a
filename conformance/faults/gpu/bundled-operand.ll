; The count is a lane of a vector, whose other lane is last used just before.
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %v = load volatile <2 x i32>, ptr addrspace(1) %p
  %count = extractelement <2 x i32> %v, i32 0
  %resource = extractelement <2 x i32> %v, i32 1
  call void @llvm.amdgcn.ds.gws.init(i32 %count, i32 %resource)
  ret void
}
