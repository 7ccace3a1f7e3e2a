; A trap need not end its block, and one that does may have a block after it.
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

define i32 @unless_one(i32 %x) {
entry:
  switch i32 %x, label %done [ i32 1, label %never
                               i32 9, label %give_up ]
never:
  unreachable
give_up:
  call void @llvm.trap()
  br label %done
done:
  %result = phi i32 [ %x, %entry ], [ 0, %give_up ]
  ret i32 %result
}

define i32 @main(i32 %count, ptr %arguments) {
  %three = call i32 @unless_one(i32 3)
  %status = call i32 @unless_zero(i32 %three)
  ret i32 %status
}
