; The integer operations that every generation has. Each result feeds the next, so that none is dead.
target triple = "r600-unknown-unknown"

define i32 @arithmetic(i32 %a, i32 %b, i32 %c) {
  %sum = add i32 %a, %b
  %difference = sub i32 %sum, %c
  %both = and i32 %difference, %a
  %either = or i32 %both, %b
  %different = xor i32 %either, %c
  %inverted = xor i32 %different, -1
  %left = shl i32 %inverted, %a
  %right = lshr i32 %left, %b
  %signed = ashr i32 %right, %c
  %product = mul i32 %signed, %a
  ret i32 %product
}

define i32 @extremes(i32 %a, i32 %b, i32 %c) {
  %1 = call i32 @llvm.smin.i32(i32 %a, i32 %b)
  %2 = call i32 @llvm.smax.i32(i32 %1, i32 %c)
  %3 = call i32 @llvm.umin.i32(i32 %2, i32 %a)
  %4 = call i32 @llvm.umax.i32(i32 %3, i32 %b)
  ret i32 %4
}

define i32 @quotients(i32 %a, i32 %b) {
  %1 = udiv i32 %a, %b
  %2 = sdiv i32 %1, 7
  ret i32 %2
}

define i64 @carries(i64 %a, i64 %b, i64 %c) {
  %1 = add i64 %a, %b
  %2 = sub i64 %1, %c
  ret i64 %2
}

define i32 @compares(i32 %a, i32 %b, i32 %c) {
  %eq = icmp eq i32 %a, %b
  %1 = select i1 %eq, i32 %c, i32 1234
  %ne = icmp ne i32 %1, %b
  %2 = select i1 %ne, i32 %a, i32 %c
  %slt = icmp slt i32 %2, %b
  %3 = select i1 %slt, i32 %a, i32 %c
  %sge = icmp sge i32 %3, %b
  %4 = select i1 %sge, i32 %a, i32 %c
  %ult = icmp ult i32 %4, %b
  %5 = select i1 %ult, i32 %a, i32 %c
  %uge = icmp uge i32 %5, %b
  %6 = select i1 %uge, i32 %a, i32 %c
  %positive = icmp sgt i32 %6, 0
  %7 = select i1 %positive, i32 %a, i32 %c
  %negative = icmp slt i32 %7, 0
  %8 = select i1 %negative, i32 %b, i32 %c
  ret i32 %8
}

define i32 @counts(i32 %a, i32 %b) {
  %ones = call i32 @llvm.ctpop.i32(i32 %a)
  %leading = call i32 @llvm.ctlz.i32(i32 %a, i1 false)
  %trailing = call i32 @llvm.cttz.i32(i32 %b, i1 false)
  %bit = shl i32 1, %ones
  %low = add i32 %bit, -1
  %mask = shl i32 %low, %leading
  %r = call i32 @llvm.fshr.i32(i32 %mask, i32 %b, i32 %trailing)
  ret i32 %r
}

define { i64, i32 } @unsigned_24_bits(i32 %a, i32 %b, i32 %c) {
  %x = and i32 %a, 16777215
  %y = lshr i32 %b, 8
  %wide_x = zext i32 %x to i64
  %wide_y = zext i32 %y to i64
  %wide = mul i64 %wide_x, %wide_y
  %square = mul i32 %x, %x
  %sum = add i32 %square, %c
  %first = insertvalue { i64, i32 } poison, i64 %wide, 0
  %r = insertvalue { i64, i32 } %first, i32 %sum, 1
  ret { i64, i32 } %r
}

define { i64, i32 } @signed_24_bits(i32 %a, i32 %b, i32 %c) {
  %x = ashr i32 %a, 8
  %y = ashr i32 %b, 8
  %wide_x = sext i32 %x to i64
  %wide_y = sext i32 %y to i64
  %wide = mul i64 %wide_x, %wide_y
  %square = mul i32 %x, %x
  %sum = add i32 %square, %c
  %first = insertvalue { i64, i32 } poison, i64 %wide, 0
  %r = insertvalue { i64, i32 } %first, i32 %sum, 1
  ret { i64, i32 } %r
}
