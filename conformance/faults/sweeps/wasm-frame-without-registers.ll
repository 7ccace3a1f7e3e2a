; The function has no virtual register until llc makes its frame.
target triple = "wasm32"

define void @hint() {
  %local = alloca [8 x i32]
  call void @llvm.prefetch.p0(ptr %local, i32 0, i32 0, i32 1)
  ret void
}
