; Each value that llc puts on the x87's stack must be a real one, and none may be tied in inline assembly.
; A stack that is out of balance overflows within the loop, which gives a NaN.
define { x86_fp80, x86_fp80 } @second_only(x86_fp80 %x) noinline {
  %pair = insertvalue { x86_fp80, x86_fp80 } poison, x86_fp80 %x, 1
  ret { x86_fp80, x86_fp80 } %pair
}

define x86_fp80 @nothing() noinline {
  ret x86_fp80 undef
}

define i32 @main() {
entry:
  br label %loop
loop:
  %count = phi i32 [0, %entry], [%next, %loop]
  %last = phi x86_fp80 [undef, %entry], [%sum, %loop]
  %is_first = icmp eq i32 %count, 0
  %start = select i1 %is_first, x86_fp80 zeroinitializer, x86_fp80 %last
  %unused = call x86_fp80 @nothing()
  %pair = call { x86_fp80, x86_fp80 } @second_only(x86_fp80 %start)
  %back = extractvalue { x86_fp80, x86_fp80 } %pair, 1
  %either = select i1 undef, x86_fp80 %back, x86_fp80 %start
  %frozen = freeze x86_fp80 %either
  %hidden = call x86_fp80 asm "", "=r,0"(x86_fp80 %frozen)
  %sum = fadd x86_fp80 %hidden, 0xK40008000000000000000
  %next = add i32 %count, 1
  %is_done = icmp eq i32 %next, 21
  br i1 %is_done, label %done, label %loop
done:
  %status = fptosi x86_fp80 %sum to i32
  ret i32 %status
}
