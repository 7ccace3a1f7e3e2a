; Constants at both ends of the inline range and just beyond, and several scalar sources at once.
; llc's verifier refuses a literal in these encodings, and a second source on the constant bus.
target triple = "amdgcn-amd-amdhsa"

define float @constants(i32 %x, float %y) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %next = add i32 %group, 64
  %scaled = shl i32 %next, 3
  %is_small = icmp slt i32 %scaled, -16
  %scalar = select i1 %is_small, i32 %group, i32 %next
  %down = sub i32 -16, %x
  %masked = and i32 %down, 64
  %beyond = xor i32 %masked, 65
  %below = mul i32 %beyond, -17
  %sum = add i32 %below, %scalar
  %all = add i32 %sum, %scaled
  %is_large = icmp sgt i32 %all, 64
  %choice = select i1 %is_large, i32 -16, i32 64
  %number = sitofp i32 %choice to float
  %negated = fneg float %y
  %half = fmul float %negated, 0.5
  %more = fadd float %half, 3.0
  %result = fmul float %more, %number
  ret float %result
}

declare i32 @llvm.amdgcn.workgroup.id.x()
