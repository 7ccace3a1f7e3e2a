; `coldcc` passes values as C does here, so llc must not restore the register of the second result.
define internal coldcc { i32, i32 } @pair(i32 %a, i32 %b) noinline {
  %x = add i32 %a, 29
  %y = add i32 %b, 2
  %first = insertvalue { i32, i32 } poison, i32 %x, 0
  %both = insertvalue { i32, i32 } %first, i32 %y, 1
  ret { i32, i32 } %both
}
define i32 @main() {
  %both = call coldcc { i32, i32 } @pair(i32 1, i32 2)
  %x = extractvalue { i32, i32 } %both, 0
  %y = extractvalue { i32, i32 } %both, 1
  %sum = add i32 %x, %y
  ret i32 %sum
}
