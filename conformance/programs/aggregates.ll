; Structures and arrays as values.

%inner = type { i8, [2 x i16], double }
%outer = type { i1, %inner, i128, {}, ptr }
%packed = type <{ i8, i64, i24 }>

declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64)

define i64 @nested(i64 %a, i64 %b) {
  %half = trunc i64 %a to i16
  %real = uitofp i64 %b to double
  %first = insertvalue %outer zeroinitializer, i16 %half, 1, 1, 1
  %second = insertvalue %outer %first, double %real, 1, 2
  %inner = extractvalue %outer %second, 1
  %changed = insertvalue %inner %inner, i8 -3, 0
  %third = insertvalue %outer %first, %inner %changed, 1
  %hash = call i64 @hash_outer(%outer %third)
  %older = call i64 @hash_outer(%outer %first)
  %result = sub i64 %hash, %older
  ret i64 %result
}

define internal i64 @hash_outer(%outer %value) noinline {
  %flag = extractvalue %outer %value, 0
  %byte = extractvalue %outer %value, 1, 0
  %halves = extractvalue %outer %value, 1, 1
  %half0 = extractvalue [2 x i16] %halves, 0
  %half1 = extractvalue [2 x i16] %halves, 1
  %real = extractvalue %outer %value, 1, 2
  %quad = extractvalue %outer %value, 2
  %flag.wide = sext i1 %flag to i64
  %byte.wide = sext i8 %byte to i64
  %half0.wide = zext i16 %half0 to i64
  %half1.wide = sext i16 %half1 to i64
  %real.bits = bitcast double %real to i64
  %quad.middle = lshr i128 %quad, 32
  %quad.bits = trunc i128 %quad.middle to i64
  %h0 = add i64 %flag.wide, %byte.wide
  %h1 = xor i64 %h0, %half0.wide
  %h2 = sub i64 %h1, %half1.wide
  %h3 = xor i64 %h2, %real.bits
  %h4 = add i64 %h3, %quad.bits
  ret i64 %h4
}

define i64 @through_memory(i64 %a, i64 %b) {
  %slot = alloca %outer
  %flag = icmp ult i64 %a, %b
  %quad = sext i64 %b to i128
  %first = insertvalue %outer { i1 false, %inner { i8 7, [2 x i16] [i16 -1, i16 2], double 1.5 }, i128 0, {} zeroinitializer, ptr null }, i1 %flag, 0
  %second = insertvalue %outer %first, i128 %quad, 2
  store %outer %second, ptr %slot
  %field = getelementptr %outer, ptr %slot, i64 0, i32 1, i32 1, i64 1
  %half = trunc i64 %a to i16
  store i16 %half, ptr %field
  %loaded = load %outer, ptr %slot
  ; The value was read before this store.
  store %outer zeroinitializer, ptr %slot
  %hash = call i64 @hash_outer(%outer %loaded)
  ret i64 %hash
}

define i64 @packed_in_memory(i64 %a, i64 %b) {
  %slot = alloca [2 x i64]
  store [2 x i64] [i64 -1, i64 -1], ptr %slot
  %odd = trunc i64 %b to i24
  %first = insertvalue %packed <{ i8 5, i64 poison, i24 poison }>, i64 %a, 1
  %second = insertvalue %packed %first, i24 %odd, 2
  store %packed %second, ptr %slot, align 1
  %words = load [2 x i64], ptr %slot
  %low = extractvalue [2 x i64] %words, 0
  %high = extractvalue [2 x i64] %words, 1
  ; The byte after the i24 is padding.
  %known = and i64 %high, -4278190081
  %result = add i64 %low, %known
  ret i64 %result
}

define i64 @selected(i64 %a, i64 %b) {
  %less = icmp slt i64 %a, %b
  %first = insertvalue { i64, float } { i64 poison, float 2.0 }, i64 %a, 0
  %chosen = select i1 %less, { i64, float } %first, { i64, float } { i64 9, float -0.5 }
  %frozen = freeze { i64, float } %chosen
  %number = extractvalue { i64, float } %frozen, 0
  %real = extractvalue { i64, float } %frozen, 1
  %bits = bitcast float %real to i32
  %wide = zext i32 %bits to i64
  %result = add i64 %number, %wide
  ret i64 %result
}

; Two aggregates trade places in each round, and one comes from an intrinsic.
define i64 @in_phis(i64 %a, i64 %b) {
entry:
  %sum = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 %a, i64 %b)
  %rounds = and i64 %b, 3
  br label %loop
loop:
  %x = phi { i64, i1 } [ %sum, %entry ], [ %y, %loop ]
  %y = phi { i64, i1 } [ { i64 77, i1 true }, %entry ], [ %x, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %done = icmp eq i64 %i, %rounds
  br i1 %done, label %exit, label %loop
exit:
  %number = extractvalue { i64, i1 } %x, 0
  %carry = extractvalue { i64, i1 } %x, 1
  %result = select i1 %carry, i64 %number, i64 %a
  ret i64 %result
}

define internal { i8, double, [2 x i32], i1 } @several(i64 %a, i64 %b) noinline {
  %byte = trunc i64 %a to i8
  %word = trunc i64 %b to i32
  %flag = icmp eq i64 %a, %b
  %first = insertvalue { i8, double, [2 x i32], i1 } { i8 0, double 0.25, [2 x i32] [i32 1, i32 2], i1 false }, i8 %byte, 0
  %second = insertvalue { i8, double, [2 x i32], i1 } %first, i32 %word, 2, 1
  %third = insertvalue { i8, double, [2 x i32], i1 } %second, i1 %flag, 3
  ret { i8, double, [2 x i32], i1 } %third
}

define i64 @returned(i64 %a, i64 %b) {
  %all = call { i8, double, [2 x i32], i1 } @several(i64 %a, i64 %b)
  %byte = extractvalue { i8, double, [2 x i32], i1 } %all, 0
  %real = extractvalue { i8, double, [2 x i32], i1 } %all, 1
  %word = extractvalue { i8, double, [2 x i32], i1 } %all, 2, 1
  %flag = extractvalue { i8, double, [2 x i32], i1 } %all, 3
  %byte.wide = zext i8 %byte to i64
  %word.wide = sext i32 %word to i64
  %bits = bitcast double %real to i64
  %sum = add i64 %byte.wide, %word.wide
  %result = select i1 %flag, i64 %bits, i64 %sum
  ret i64 %result
}
