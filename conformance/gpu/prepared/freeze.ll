; Frozen values that are undefined in part, both uniform and divergent, and a frozen condition.
; targets: amdgcn nvptx r600
define amdgpu_kernel void @keep(ptr addrspace(1) %out, ptr addrspace(3) %turn, i32 %n) {
entry:
  %own = atomicrmw xchg ptr addrspace(3) %turn, i32 1 monotonic
  %c = icmp eq i32 %own, 0
  br i1 %c, label %side, label %join
side:
  store volatile i32 1, ptr addrspace(1) %out
  br label %join
join:
  %p = phi i64 [ poison, %entry ], [ 5, %side ]
  %q = phi i1 [ poison, %entry ], [ true, %side ]
  %r = phi float [ poison, %entry ], [ 1.0, %side ]
  %pair = insertelement <2 x i32> poison, i32 %n, i32 0
  %quad = insertelement <4 x i32> poison, i32 7, i32 0
  %fp = freeze i64 %p
  %fq = freeze i1 %q
  %fr = freeze float %r
  %fpair = freeze <2 x i32> %pair
  %fquad = freeze <4 x i32> %quad
  %chosen = select i1 %fq, float %fr, float 2.0
  store volatile i64 %fp, ptr addrspace(1) %out
  store volatile float %chosen, ptr addrspace(1) %out
  store volatile <2 x i32> %fpair, ptr addrspace(1) %out
  store volatile <4 x i32> %fquad, ptr addrspace(1) %out
  ret void
}
