; Each size of access in global, constant, local and private memory.
target triple = "r600-unknown-unknown"

@table = addrspace(4) constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]

define amdgpu_kernel void @global(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  %1 = load volatile i8, ptr addrspace(1) %from, align 1
  store volatile i8 %1, ptr addrspace(1) %to, align 1
  %2 = load volatile i16, ptr addrspace(1) %from, align 2
  store volatile i16 %2, ptr addrspace(1) %to, align 2
  %3 = load volatile float, ptr addrspace(1) %from, align 4
  store volatile float %3, ptr addrspace(1) %to, align 4
  %4 = load volatile <2 x i32>, ptr addrspace(1) %from, align 8
  store volatile <2 x i32> %4, ptr addrspace(1) %to, align 8
  %5 = load volatile <4 x float>, ptr addrspace(1) %from, align 16
  store volatile <4 x float> %5, ptr addrspace(1) %to, align 16
  ret void
}

define amdgpu_kernel void @constant(ptr addrspace(1) %out, ptr addrspace(4) %in) {
  %i = load i32, ptr addrspace(4) %in, align 4
  %p = getelementptr i32, ptr addrspace(4) @table, i32 %i
  %r = load i32, ptr addrspace(4) %p, align 4
  store i32 %r, ptr addrspace(1) %out, align 4
  ret void
}

define amdgpu_kernel void @local(ptr addrspace(3) %to, ptr addrspace(3) %from) {
  %1 = load volatile i8, ptr addrspace(3) %from, align 1
  store volatile i8 %1, ptr addrspace(3) %to, align 1
  %2 = load volatile i16, ptr addrspace(3) %from, align 2
  store volatile i16 %2, ptr addrspace(3) %to, align 2
  call void @llvm.r600.group.barrier()
  %word = load i32, ptr addrspace(3) %to, align 4
  %byte = load i8, ptr addrspace(3) %from, align 1
  %wide_byte = sext i8 %byte to i32
  %short = load i16, ptr addrspace(3) %from, align 2
  %wide_short = sext i16 %short to i32
  %3 = add i32 %wide_byte, %wide_short
  %4 = add i32 %3, %word
  store i32 %4, ptr addrspace(3) %to, align 4
  ret void
}

define amdgpu_kernel void @private(ptr addrspace(1) %out, i32 %i, i32 %j) {
  %array = alloca [16 x i8], align 4, addrspace(5)
  store volatile i32 %j, ptr addrspace(5) %array, align 4
  %p = getelementptr i8, ptr addrspace(5) %array, i32 %i
  store i8 7, ptr addrspace(5) %p, align 1
  %q = getelementptr i32, ptr addrspace(5) %array, i32 %j
  %r = load i32, ptr addrspace(5) %q, align 4
  store i32 %r, ptr addrspace(1) %out, align 4
  ret void
}
