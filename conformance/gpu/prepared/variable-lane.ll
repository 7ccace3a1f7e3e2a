; A vector without a class of its own, at an index that is known only at run time.
; targets: amdgcn nvptx r600
; run: --kernel k --arg i16[8]=1,2,3,4,5,6,7,8 --arg i32=6 --arg i32=1
; prints: 0: 1 7 3 4 5 6 7 8
define amdgpu_kernel void @k(ptr addrspace(1) %lanes, i32 %from, i32 %to) {
  %old = load <8 x i16>, ptr addrspace(1) %lanes
  %lane = extractelement <8 x i16> %old, i32 %from
  %new = insertelement <8 x i16> %old, i16 %lane, i32 %to
  store <8 x i16> %new, ptr addrspace(1) %lanes
  ret void
}
