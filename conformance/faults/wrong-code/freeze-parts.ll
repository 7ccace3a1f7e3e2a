; Two uses of a frozen value agree, though only a part of it is undefined.
@first = global [8 x i64] zeroinitializer
@second = global [8 x i64] zeroinitializer

define i32 @scramble(i32 %x, float %y) noinline {
  %z = fptosi float %y to i32
  %r = mul i32 %x, %z
  ret i32 %r
}

define void @keep(i32 %n, float %y) noinline {
entry:
  %c = icmp eq i32 %n, 0
  br i1 %c, label %side, label %join
side:
  %t = call i32 @scramble(i32 9, float 2.0)
  br label %join
join:
  %p = phi i64 [ poison, %entry ], [ undef, %side ]
  %q = phi double [ poison, %entry ], [ undef, %side ]
  %half = insertelement <2 x i32> poison, i32 %n, i32 0
  %floats = insertelement <4 x float> poison, float %y, i32 0
  %high = lshr i64 %p, 32
  %all = insertvalue { i64, double, <2 x i32>, <4 x float> } poison, i64 %high, 0
  %all1 = insertvalue { i64, double, <2 x i32>, <4 x float> } %all, double %q, 1
  %all2 = insertvalue { i64, double, <2 x i32>, <4 x float> } %all1, <2 x i32> %half, 2
  %all3 = insertvalue { i64, double, <2 x i32>, <4 x float> } %all2, <4 x float> %floats, 3
  %frozen = freeze { i64, double, <2 x i32>, <4 x float> } %all3
  store volatile { i64, double, <2 x i32>, <4 x float> } %frozen, ptr @first, align 8
  %u = call i32 @scramble(i32 12345, float 77.0)
  store volatile { i64, double, <2 x i32>, <4 x float> } %frozen, ptr @second, align 8
  ret void
}

define i32 @main() {
entry:
  call void @keep(i32 1000, float 3.0)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %same ]
  %a = getelementptr i64, ptr @first, i32 %i
  %b = getelementptr i64, ptr @second, i32 %i
  %x = load volatile i64, ptr %a
  %y = load volatile i64, ptr %b
  %equal = icmp eq i64 %x, %y
  %next = add i32 %i, 1
  br i1 %equal, label %same, label %differs
same:
  %done = icmp eq i32 %next, 8
  br i1 %done, label %end, label %loop
differs:
  ret i32 %next
end:
  ret i32 0
}
