; The caller comes first, and keeps a value in v40. So the callee must save that register.
define i32 @caller(i32 %x, ptr addrspace(1) %p) {
  call void @callee(ptr addrspace(1) %p)
  ret i32 %x
}

define internal void @callee(ptr addrspace(1) %p) noinline norecurse {
  %a = load volatile <32 x i32>, ptr addrspace(1) %p
  %b = load volatile <16 x i32>, ptr addrspace(1) %p
  store volatile <32 x i32> %a, ptr addrspace(1) %p
  store volatile <16 x i32> %b, ptr addrspace(1) %p
  ret void
}
