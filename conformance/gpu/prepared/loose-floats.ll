; llc puts intrinsics of its own for a loose quotient and for a fraction, and keeps an update of local memory.
; targets: amdgcn
; run: --kernel k --arg f32[3] --arg f32=7.5 --arg f32=2
; prints: 0: 3.75 0.5 9.5
@sum = internal addrspace(3) global float poison

define amdgpu_kernel void @k(ptr addrspace(1) %out, float %a, float %b) "denormal-fp-math-f32"="preserve-sign" {
  %quotient = fdiv float %a, %b, !fpmath !{float 2.5}
  store float %quotient, ptr addrspace(1) %out
  %whole = call float @llvm.floor.f32(float %a)
  %rest = fsub float %a, %whole
  %fraction = call nnan float @llvm.minnum.f32(float %rest, float 0x3FEFFFFFE0000000)
  %second = getelementptr float, ptr addrspace(1) %out, i32 1
  store float %fraction, ptr addrspace(1) %second
  store float %a, ptr addrspace(3) @sum
  atomicrmw fadd ptr addrspace(3) @sum, float %b monotonic
  atomicrmw fmax ptr addrspace(3) @sum, float %a monotonic
  %total = load float, ptr addrspace(3) @sum
  %third = getelementptr float, ptr addrspace(1) %out, i32 2
  store float %total, ptr addrspace(1) %third
  ret void
}
