declare void @callee(i32, ...)

define void @caller(i32 %a) {
  musttail call void (i32, ...) @callee(i32 %a, ...)
  ret void
}
