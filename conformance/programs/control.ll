; Phis, selects, freeze and one-bit values, in shapes that an optimizer would tidy away.

define i64 @one_bit_arithmetic(i64 %a, i64 %b) {
  %x = trunc i64 %a to i1
  %y = trunc i64 %b to i1
  %sum = add i1 %x, %y
  %product = mul i1 %x, %y
  %difference = sub i1 %product, %x
  %signed = icmp slt i1 %x, %y
  %unsigned = icmp ult i1 %x, %y
  %real = sitofp i1 %sum to double
  %r0 = bitcast double %real to i64
  %r1 = sext i1 %difference to i64
  %r2 = select i1 %signed, i64 16, i64 32
  %r3 = zext i1 %unsigned to i64
  %s0 = add i64 %r0, %r1
  %s1 = xor i64 %s0, %r2
  %result = add i64 %s1, %r3
  ret i64 %result
}

define i64 @one_bit_in_memory(i64 %a, i64 %b) {
  %slot = alloca i8
  %x = trunc i64 %a to i1
  %less = icmp ult i64 %a, %b
  %either = select i1 %x, i1 true, i1 %less
  %flipped = xor i1 %either, true
  store volatile i1 %flipped, ptr %slot
  %loaded = load volatile i1, ptr %slot
  %result = sext i1 %loaded to i64
  ret i64 %result
}

define i64 @one_bit_across_blocks(i64 %a, i64 %b) {
entry:
  %odd = trunc i64 %a to i1
  %less = icmp slt i64 %a, %b
  br i1 %odd, label %other, label %join
other:
  %bit = trunc i64 %b to i1
  br label %join
join:
  %condition = phi i1 [ %less, %entry ], [ %bit, %other ]
  switch i1 %condition, label %no [ i1 true, label %yes ]
yes:
  %result = select i1 %less, i64 %a, i64 %b
  ret i64 %result
no:
  ret i64 5
}

; All uses of a frozen value agree, whatever it is.
define i64 @frozen(i64 %a, i64 %b) {
  %any = freeze i64 poison
  %narrow = freeze i8 undef
  %count = trunc i64 %b to i32
  %shifted = shl i32 1, %count
  %maybe = freeze i32 %shifted
  %kept = freeze i64 %a
  %slot = alloca i64
  store volatile i64 %any, ptr %slot
  %again = load volatile i64, ptr %slot
  %zero = sub i64 %again, %any
  %byte = zext i8 %narrow to i64
  %above.byte = lshr i64 %byte, 8
  %word = zext i32 %maybe to i64
  %above.word = lshr i64 %word, 32
  %s0 = add i64 %zero, %above.byte
  %s1 = add i64 %s0, %above.word
  %result = add i64 %s1, %kept
  ret i64 %result
}

define i64 @repeated_edges(i64 %a, i64 %b) {
entry:
  %tiny = trunc i64 %a to i3
  switch i3 %tiny, label %join [
    i3 0, label %join
    i3 -4, label %twice
    i3 3, label %join
    i3 -1, label %twice
  ]
twice:
  %x = phi i64 [ %b, %entry ], [ %b, %entry ]
  %less = icmp ult i64 %x, %a
  br i1 %less, label %join, label %join
join:
  %result = phi i64 [ 1, %entry ], [ 1, %entry ], [ 1, %entry ], [ %x, %twice ], [ %x, %twice ]
  ret i64 %result
}

define i64 @constant_conditions(i64 %a, i64 %b) {
entry:
  br i1 false, label %never, label %first
never:
  br label %join
first:
  switch i32 2, label %join [ i32 2, label %second ]
second:
  %x = select i1 true, i64 %a, i64 poison
  %no = fcmp false double 1.0, 2.0
  %y = select i1 %no, i64 0, i64 %x
  switch i64 %b, label %join []
join:
  %result = phi i64 [ undef, %never ], [ poison, %first ], [ %y, %second ]
  ret i64 %result
}

; Blocks come before the blocks that define their operands, and dead code may use itself.
define i64 @out_of_order(i64 %a, i64 %b) {
entry:
  br label %start
finish:
  %merged = phi i64 [ %sum, %start ], [ %self, %dead ]
  %result = xor i64 %merged, %a
  ret i64 %result
dead:
  %self = add i64 %self, 1
  br label %finish
start:
  %sum = add i64 %a, %b
  br label %finish
}

; A loop with two entries, and phis of every kind of register.
define i64 @irreducible(i64 %a, i64 %b) {
entry:
  %odd = trunc i64 %a to i1
  %quad = sext i64 %b to i128
  %small = trunc i64 %b to i5
  br i1 %odd, label %left, label %right
left:
  %left.quad = phi i128 [ %quad, %entry ], [ %right.next, %right ]
  %left.real = phi float [ 0.5, %entry ], [ %right.real, %right ]
  %left.count = phi i5 [ %small, %entry ], [ %count, %right ]
  %left.next = fadd float %left.real, 1.25
  br label %right
right:
  %right.quad = phi i128 [ 18446744073709551617, %entry ], [ %left.quad, %left ]
  %right.real = phi float [ -0.0, %entry ], [ %left.next, %left ]
  %right.count = phi i5 [ -3, %entry ], [ %left.count, %left ]
  %right.next = mul i128 %right.quad, 1000003
  %count = add i5 %right.count, 1
  %done = icmp eq i5 %count, 0
  br i1 %done, label %exit, label %left
exit:
  %middle = lshr i128 %right.next, 40
  %bits = trunc i128 %middle to i64
  %whole = fptosi float %right.real to i64
  %result = add i64 %bits, %whole
  ret i64 %result
}
