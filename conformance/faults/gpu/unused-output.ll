; Nothing reads the second output, so the call may overwrite it.
declare void @g()
define void @f(ptr %p) {
  %used = call <32 x i32> asm sideeffect "", "=v"()
  %unused = call i32 asm sideeffect "", "={v40}"()
  call void @g()
  store volatile <32 x i32> %used, ptr %p
  ret void
}
