; A Mesa kernel with flat, constant and private accesses, and a call with arguments on the stack.
target datalayout = "e-p:64:64-p3:32:32-p5:32:32-i64:64-v16:16-v32:32-v96:128-n32:64-S32-A5-G1"
target triple = "amdgcn-mesa-mesa3d"

@table = addrspace(4) constant [4 x i32] [i32 2, i32 3, i32 5, i32 7]

define amdgpu_kernel void @spaces(ptr %flat, ptr addrspace(3) %local, i32 %n, <2 x i16> %pair) {
  %own = alloca [4 x i64], addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %entry = getelementptr i32, ptr addrspace(4) @table, i32 %n
  %prime = load i32, ptr addrspace(4) %entry
  %long = load atomic i64, ptr %flat acquire, align 8
  %slot = getelementptr i64, ptr addrspace(5) %own, i32 %id
  store volatile i64 %long, ptr addrspace(5) %slot
  %window = addrspacecast ptr addrspace(3) %local to ptr
  %old = atomicrmw umax ptr %window, i32 %prime seq_cst
  %swap = cmpxchg ptr %flat, i64 %long, i64 5 monotonic monotonic
  %count = atomicrmw uinc_wrap ptr %flat, i32 %old acq_rel
  %shifted = ashr <2 x i16> %pair, <i16 1, i16 2>
  %less = sub <2 x i16> %shifted, %pair
  store <2 x i16> %less, ptr %flat
  %many = insertelement <32 x i32> zeroinitializer, i32 %count, i32 31
  call void @keep(<32 x i32> %many, ptr addrspace(5) %own)
  ret void
}

define void @keep(<32 x i32> %many, ptr addrspace(5) %at) {
  %index = load i32, ptr addrspace(5) %at
  %one = extractelement <32 x i32> %many, i32 %index
  %most = call i32 @llvm.sadd.sat.i32(i32 %one, i32 %index)
  store i32 %most, ptr addrspace(5) %at
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.sadd.sat.i32(i32, i32)
