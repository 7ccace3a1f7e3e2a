; Each address space, vector accesses, orderings, and an offset from a variable.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i64] undef, align 16
@table = internal addrspace(4) constant [4 x i16] [i16 1, i16 2, i16 3, i16 4], align 8

define ptx_kernel void @vectors(ptr %generic) {
  %slot = alloca [4 x i64], align 16
  %local = addrspacecast ptr %slot to ptr addrspace(5)
  %global = addrspacecast ptr %generic to ptr addrspace(1)
  %halves = load <8 x half>, ptr addrspace(1) %global, align 16
  store <8 x half> %halves, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i64 48), align 16
  %shorts = load <4 x i16>, ptr addrspace(4) @table, align 8
  store <4 x i16> %shorts, ptr addrspace(5) %local, align 8
  %longs = load <2 x i64>, ptr addrspace(3) @tile, align 16
  store <2 x i64> %longs, ptr %generic, align 16
  %bytes = load <2 x i8>, ptr %slot, align 2
  store <2 x i8> %bytes, ptr addrspace(1) %global, align 2
  %floats = load <2 x float>, ptr %generic, align 8
  store <2 x float> %floats, ptr addrspace(3) @tile, align 8
  ret void
}

define i64 @orderings(ptr addrspace(1) %global, ptr addrspace(3) %shared, i64 %long) {
  %a = load volatile i32, ptr addrspace(1) %global, align 4
  store volatile i32 %a, ptr addrspace(3) %shared, align 4
  %b = load atomic i16, ptr addrspace(1) %global monotonic, align 2
  store atomic i16 %b, ptr addrspace(3) %shared release, align 2
  %c = load atomic i8, ptr addrspace(3) %shared seq_cst, align 1
  store atomic i8 %c, ptr addrspace(1) %global monotonic, align 1
  fence acquire
  %d = cmpxchg ptr addrspace(3) %shared, i32 %a, i32 1 acq_rel acquire, align 4
  %e = cmpxchg ptr addrspace(1) %global, i64 %long, i64 1 monotonic monotonic, align 8
  %f = load i8, ptr addrspace(1) %global, align 1
  %g = sext i8 %f to i64
  ret i64 %g
}

define void @casts(ptr %generic, ptr addrspace(4) %constant, ptr addrspace(5) %local) {
  %a = addrspacecast ptr %generic to ptr addrspace(3)
  store volatile ptr addrspace(3) %a, ptr %generic, align 8
  %b = addrspacecast ptr %generic to ptr addrspace(4)
  store volatile ptr addrspace(4) %b, ptr %generic, align 8
  %c = addrspacecast ptr addrspace(4) %constant to ptr
  store volatile ptr %c, ptr %generic, align 8
  %d = addrspacecast ptr addrspace(5) %local to ptr
  store volatile ptr %d, ptr %generic, align 8
  store volatile ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr %generic, align 8
  ret void
}
