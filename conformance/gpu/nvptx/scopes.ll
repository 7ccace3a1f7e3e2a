; Each update has the scope of the system, and a sum of floats keeps denormals.
target triple = "nvptx64-nvidia-cuda"

define void @update(ptr %generic, ptr addrspace(1) %global, ptr addrspace(3) %shared, i32 %x, float %y) {
  atomicrmw add ptr %generic, i32 %x monotonic
  atomicrmw umax ptr addrspace(1) %global, i32 %x syncscope("device") seq_cst
  atomicrmw xchg ptr addrspace(1) %global, i64 1 syncscope("unheard-of") acquire
  atomicrmw uinc_wrap ptr addrspace(1) %global, i32 %x monotonic
  atomicrmw fadd ptr addrspace(1) %global, double 1.0 monotonic
  atomicrmw fadd ptr addrspace(3) %shared, float %y monotonic
  atomicrmw fadd ptr addrspace(1) %global, float %y monotonic
  ret void
}
