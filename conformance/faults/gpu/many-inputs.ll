; The barrier has more uniform inputs than the kernel has scalar registers.
define amdgpu_kernel void @k(ptr addrspace(4) %p) "amdgpu-num-sgpr"="24" {
  %a = load volatile <4 x i32>, ptr addrspace(4) %p
  %b = load volatile <4 x i32>, ptr addrspace(4) %p
  %c = load volatile <4 x i32>, ptr addrspace(4) %p
  %d = load volatile <4 x i32>, ptr addrspace(4) %p
  %e = load volatile <4 x i32>, ptr addrspace(4) %p
  %f = load volatile <4 x i32>, ptr addrspace(4) %p
  %g = load volatile <4 x i32>, ptr addrspace(4) %p
  call void asm sideeffect "", "v,v,v,v,v,v,v"(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c, <4 x i32> %d, <4 x i32> %e, <4 x i32> %f, <4 x i32> %g)
  ret void
}
