; A typed store to an image.
target triple = "r600-unknown-unknown"

define amdgpu_kernel void @write(<4 x i32> %color, <4 x i32> %at) {
  call void @llvm.r600.rat.store.typed(<4 x i32> %color, <4 x i32> %at, i32 1)
  ret void
}
