; Without a "PIC Level", llc would choose another model of thread-local storage than isel.
target triple = "aarch64-unknown-linux-gnu"
@depth = thread_local global i32 0
define i32 @current() {
  %d = load i32, ptr @depth
  ret i32 %d
}
