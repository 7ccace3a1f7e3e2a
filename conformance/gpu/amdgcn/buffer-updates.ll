; Atomic updates of buffers, in a shader that returns a value.
target triple = "amdgcn-amd-amdpal"

define amdgpu_vs float @count(<4 x i32> inreg %buffer, i32 inreg %base, i32 %index, i32 %offset) {
  %a = call i32 @llvm.amdgcn.raw.buffer.atomic.add.i32(i32 1, <4 x i32> %buffer, i32 8, i32 %base, i32 0)
  %b = call i32 @llvm.amdgcn.raw.buffer.atomic.umin.i32(i32 %a, <4 x i32> %buffer, i32 %offset, i32 0, i32 2)
  %c = call i32 @llvm.amdgcn.struct.buffer.atomic.swap.i32(i32 %b, <4 x i32> %buffer, i32 %index, i32 4, i32 0, i32 0)
  %d = call i32 @llvm.amdgcn.struct.buffer.atomic.cmpswap.i32(i32 %c, i32 %a, <4 x i32> %buffer, i32 %index, i32 %offset, i32 0, i32 0)
  %result = bitcast i32 %d to float
  ret float %result
}

declare i32 @llvm.amdgcn.raw.buffer.atomic.add.i32(i32, <4 x i32>, i32, i32, i32)
declare i32 @llvm.amdgcn.raw.buffer.atomic.umin.i32(i32, <4 x i32>, i32, i32, i32)
declare i32 @llvm.amdgcn.struct.buffer.atomic.swap.i32(i32, <4 x i32>, i32, i32, i32, i32)
declare i32 @llvm.amdgcn.struct.buffer.atomic.cmpswap.i32(i32, i32, <4 x i32>, i32, i32, i32, i32)
