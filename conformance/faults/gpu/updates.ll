; Each work item makes its own update, with the scope of the system.
define void @count(ptr addrspace(1) %p) {
  atomicrmw volatile add ptr addrspace(1) %p, i32 1 syncscope("agent") seq_cst
  ret void
}
