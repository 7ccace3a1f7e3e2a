; A function that takes denormal operands for zero.
target triple = "nvptx64-nvidia-cuda"

define double @flush(ptr addrspace(1) %p, float %a, float %b) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %sum = fadd float %a, 1.0
  %product = fmul contract float %sum, %b
  %fused = fadd contract float %product, %a
  %quotient = fdiv float %fused, %b
  %root = call float @llvm.sqrt.f32(float %quotient)
  %whole = call float @llvm.ceil.f32(float %root)
  %is_zero = fcmp oeq float %a, 0.0
  %chosen = select i1 %is_zero, float %whole, float %b
  %old = atomicrmw fadd ptr addrspace(1) %p, float %chosen monotonic
  %wide = fpext float %old to double
  ret double %wide
}
