; llc joins these into a masked load.
; targets: nvptx
; run: --kernel k --arg i32[4]=1,20,300,4000
; prints: 0: 4301 20 300 4000
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
  %a = load i32, ptr addrspace(1) %words, align 16
  %third = getelementptr i32, ptr addrspace(1) %words, i32 2
  %c = load i32, ptr addrspace(1) %third, align 8
  %fourth = getelementptr i32, ptr addrspace(1) %words, i32 3
  %d = load i32, ptr addrspace(1) %fourth, align 4
  %some = add i32 %a, %c
  %all = add i32 %some, %d
  store i32 %all, ptr addrspace(1) %words
  ret void
}
