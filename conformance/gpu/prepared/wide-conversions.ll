; llc's conversions would let the exponent overflow.
; targets: amdgcn nvptx r600
; run: --kernel k --arg f32[3] --arg i32=200
; prints: 0: inf -inf 1024
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %count = zext i32 %n to i256
  %big = shl i256 1, %count
  %positive = uitofp i256 %big to float
  store float %positive, ptr addrspace(1) %out
  %opposite = sub i256 0, %big
  %negative = sitofp i256 %opposite to float
  %second = getelementptr float, ptr addrspace(1) %out, i32 1
  store float %negative, ptr addrspace(1) %second
  %fewer = sub i256 %count, 10
  %divisor = shl i256 1, %fewer
  %quotient = udiv i256 %big, %divisor
  %small = uitofp i256 %quotient to float
  %third = getelementptr float, ptr addrspace(1) %out, i32 2
  store float %small, ptr addrspace(1) %third
  ret void
}
