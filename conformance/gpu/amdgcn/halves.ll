; Pairs of halves, and halves that are computed as doubles.
target triple = "amdgcn-amd-amdhsa"

define <2 x half> @pairs(<2 x half> %a, <2 x half> %b, <2 x half> %c) {
  %negated = fneg <2 x half> %a
  %difference = fsub <2 x half> %negated, %b
  %product = fmul <2 x half> %difference, <half 2.0, half 3.0>
  %fused = call <2 x half> @llvm.fma.v2f16(<2 x half> %product, <2 x half> %negated, <2 x half> %c)
  %least = call <2 x half> @llvm.minnum.v2f16(<2 x half> %fused, <2 x half> splat (half 1.0))
  %size = call <2 x half> @llvm.fabs.v2f16(<2 x half> %b)
  %most = call <2 x half> @llvm.maxnum.v2f16(<2 x half> %least, <2 x half> %size)
  ret <2 x half> %most
}

define half @fused(half %a, half %b, double %c) {
  %short = fptrunc double %c to half
  %fused = call half @llvm.fma.f16(half %a, half %b, half %short)
  ret half %fused
}

declare <2 x half> @llvm.fabs.v2f16(<2 x half>)
declare <2 x half> @llvm.fma.v2f16(<2 x half>, <2 x half>, <2 x half>)
declare <2 x half> @llvm.minnum.v2f16(<2 x half>, <2 x half>)
declare <2 x half> @llvm.maxnum.v2f16(<2 x half>, <2 x half>)
declare half @llvm.fma.f16(half, half, half)
