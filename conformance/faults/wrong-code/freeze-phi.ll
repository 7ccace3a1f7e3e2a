; Two uses of a frozen phi of poison agree, with a call between them.
define i32 @same(i32 %v) noinline {
  ret i32 %v
}
define i32 @twice(i32 %n) noinline {
entry:
  %c = icmp eq i32 %n, 0
  br i1 %c, label %side, label %join
side:
  %t = call i32 @same(i32 9)
  br label %join
join:
  %p = phi i32 [ poison, %entry ], [ undef, %side ]
  %f = freeze i32 %p
  %a = call i32 @same(i32 %f)
  %x = add i32 %a, 12345
  %y = call i32 @same(i32 %x)
  %b = call i32 @same(i32 %f)
  %r = xor i32 %a, %b
  ret i32 %r
}
define i32 @main() {
  %r = call i32 @twice(i32 1000)
  %ok.1 = icmp eq i32 %r, 0
  call void @check(i1 %ok.1, i32 1)
  %status = load volatile i32, ptr @first
  ret i32 %status
}

@first = global i32 0
define void @check(i1 %ok, i32 %id) noinline {
  %old = load volatile i32, ptr @first
  %seen = icmp ne i32 %old, 0
  %keep = or i1 %ok, %seen
  %code = call i32 @llvm.umin.i32(i32 %id, i32 120)
  %new = select i1 %keep, i32 %old, i32 %code
  store volatile i32 %new, ptr @first
  ret void
}
declare i32 @llvm.umin.i32(i32, i32)
