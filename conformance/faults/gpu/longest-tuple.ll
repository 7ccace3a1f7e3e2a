; A uniform value of 32 words needs a tuple that overlaps no reserved register.
define amdgpu_kernel void @k(ptr addrspace(1) %p) {
  %v = call <32 x i32> asm sideeffect "", "=s"()
  store <32 x i32> %v, ptr addrspace(1) %p
  ret void
}
