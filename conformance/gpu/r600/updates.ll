; Every atomic update, in local memory and, without its old value, in global memory.
target triple = "r600-unknown-unknown"

define amdgpu_kernel void @local(ptr addrspace(1) %out, ptr addrspace(3) %p, i32 %v) {
  %xchg = atomicrmw xchg ptr addrspace(3) %p, i32 %v seq_cst, align 4
  %add = atomicrmw add ptr addrspace(3) %p, i32 %xchg seq_cst, align 4
  %sub = atomicrmw sub ptr addrspace(3) %p, i32 %add seq_cst, align 4
  %and = atomicrmw and ptr addrspace(3) %p, i32 %sub seq_cst, align 4
  %or = atomicrmw or ptr addrspace(3) %p, i32 %and seq_cst, align 4
  %xor = atomicrmw xor ptr addrspace(3) %p, i32 %or seq_cst, align 4
  %min = atomicrmw min ptr addrspace(3) %p, i32 %xor seq_cst, align 4
  %max = atomicrmw max ptr addrspace(3) %p, i32 %min seq_cst, align 4
  %umin = atomicrmw umin ptr addrspace(3) %p, i32 %max seq_cst, align 4
  %umax = atomicrmw umax ptr addrspace(3) %p, i32 %umin seq_cst, align 4
  %pair = cmpxchg ptr addrspace(3) %p, i32 %umax, i32 %v seq_cst seq_cst, align 4
  %old = extractvalue { i32, i1 } %pair, 0
  %nand = atomicrmw nand ptr addrspace(3) %p, i32 %old seq_cst, align 4
  store i32 %nand, ptr addrspace(1) %out, align 4
  ret void
}

define amdgpu_kernel void @global(ptr addrspace(1) %p, i32 %v, i32 %w) {
  %xchg = atomicrmw xchg ptr addrspace(1) %p, i32 %v seq_cst, align 4
  %add = atomicrmw add ptr addrspace(1) %p, i32 %v seq_cst, align 4
  %sub = atomicrmw sub ptr addrspace(1) %p, i32 %v seq_cst, align 4
  %and = atomicrmw and ptr addrspace(1) %p, i32 %v seq_cst, align 4
  %or = atomicrmw or ptr addrspace(1) %p, i32 %v seq_cst, align 4
  %xor = atomicrmw xor ptr addrspace(1) %p, i32 %v seq_cst, align 4
  %min = atomicrmw min ptr addrspace(1) %p, i32 %v seq_cst, align 4
  %max = atomicrmw max ptr addrspace(1) %p, i32 %v seq_cst, align 4
  %umin = atomicrmw umin ptr addrspace(1) %p, i32 %v seq_cst, align 4
  %umax = atomicrmw umax ptr addrspace(1) %p, i32 %v seq_cst, align 4
  %up = atomicrmw add ptr addrspace(1) %p, i32 1 seq_cst, align 4
  %down = atomicrmw sub ptr addrspace(1) %p, i32 1 seq_cst, align 4
  %pair = cmpxchg ptr addrspace(1) %p, i32 %v, i32 %w seq_cst seq_cst, align 4
  ret void
}
