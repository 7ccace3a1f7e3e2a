; llc would move this array to local memory, and give it no address there.
; targets: amdgcn r600
; run: --kernel k --arg i32[1] --arg i32=1
; prints: 0: 9
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %i) "amdgpu-flat-work-group-size"="1,64" {
  %pairs = alloca [2 x { i32, i8 }], addrspace(5)
  store i32 5, ptr addrspace(5) %pairs
  %last = getelementptr [2 x { i32, i8 }], ptr addrspace(5) %pairs, i32 0, i32 1
  store i32 9, ptr addrspace(5) %last
  %chosen = getelementptr [2 x { i32, i8 }], ptr addrspace(5) %pairs, i32 0, i32 %i
  %x = load i32, ptr addrspace(5) %chosen
  store i32 %x, ptr addrspace(1) %out
  ret void
}
