; A function that two kernels call finds its local variable by the kernel's id.
; targets: amdgcn
; run: --kernel second --arg i32[2]
; prints: 0: 7 8
@common = internal addrspace(3) global i32 poison
@wide = internal addrspace(3) global [8 x i64] poison
@own = internal addrspace(3) global i32 poison

define void @set(i32 %x) noinline {
  store i32 %x, ptr addrspace(3) @common
  ret void
}

define void @set_wide() noinline {
  store i64 1, ptr addrspace(3) @wide
  ret void
}

define amdgpu_kernel void @first() {
  call void @set(i32 1)
  call void @set_wide()
  ret void
}

define amdgpu_kernel void @second(ptr addrspace(1) %out) {
  store volatile i32 8, ptr addrspace(3) @own
  call void @set(i32 7)
  %x = load i32, ptr addrspace(3) @common
  store i32 %x, ptr addrspace(1) %out
  %y = load volatile i32, ptr addrspace(3) @own
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %y, ptr addrspace(1) %next
  ret void
}

define amdgpu_kernel void @third() {
  call void @set_wide()
  ret void
}

define amdgpu_kernel void @fourth() {
  call void @set_wide()
  ret void
}
