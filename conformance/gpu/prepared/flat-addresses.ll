; llc knows that these addresses are not null, and tests whether a long update is in private memory.
; targets: amdgcn
@shared = internal addrspace(3) global i32 poison
declare void @use(ptr)

define amdgpu_kernel void @k() {
  %slot = alloca i32, addrspace(5)
  %private = addrspacecast ptr addrspace(5) %slot to ptr
  call void @use(ptr %private)
  call void @use(ptr addrspacecast (ptr addrspace(3) @shared to ptr))
  ret void
}

define i64 @back(ptr nonnull %flat) {
  %private = addrspacecast ptr %flat to ptr addrspace(5)
  store i32 1, ptr addrspace(5) %private
  %local = addrspacecast ptr %flat to ptr addrspace(3)
  store i32 2, ptr addrspace(3) %local
  %old = atomicrmw add ptr %flat, i64 1 monotonic
  ret i64 %old
}

; It has no object on the stack.
define amdgpu_kernel void @poke(ptr addrspace(5) %slot) {
  store i32 1, ptr addrspace(5) %slot
  ret void
}
