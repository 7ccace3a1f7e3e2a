; A fused multiply-add, and half precision.
target triple = "r600-unknown-unknown"

define amdgpu_kernel void @fused(ptr addrspace(1) %p, float %b, float %c) {
  %half = load half, ptr addrspace(1) %p, align 2
  %a = fpext half %half to float
  %sum = call float @llvm.fma.f32(float %a, float %b, float %c)
  %r = fptrunc float %sum to half
  store half %r, ptr addrspace(1) %p, align 2
  ret void
}
