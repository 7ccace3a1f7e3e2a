; The kernel has no object on the stack, but still needs the way there.
define amdgpu_kernel void @poke(ptr addrspace(5) %slot, i32 %x) {
  store i32 %x, ptr addrspace(5) %slot
  ret void
}
