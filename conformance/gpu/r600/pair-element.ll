; Insert and extract with a run-time lane number, in vectors of two lanes.
target triple = "r600-unknown-unknown"

define amdgpu_kernel void @move(ptr addrspace(1) %out, <2 x float> %v, i32 %from, i32 %to) {
  %x = extractelement <2 x float> %v, i32 %from
  %r = insertelement <2 x float> %v, float %x, i32 %to
  store <2 x float> %r, ptr addrspace(1) %out, align 8
  ret void
}
