; A trap need not end its block.
target triple = "wasm32"

define i32 @unless_zero(i32 %x) {
entry:
  %is_zero = icmp eq i32 %x, 0
  br i1 %is_zero, label %give_up, label %done
give_up:
  call void @llvm.trap()
  %next = add i32 %x, 1
  ret i32 %next
done:
  ret i32 %x
}

define i32 @main(i32 %count, ptr %arguments) {
  %status = call i32 @unless_zero(i32 3)
  ret i32 %status
}
