; `bfloat` as a value.

declare i32 @rounded(i64, i32, i32)

define bfloat @__truncsfbf2(float %x) {
  %bits = bitcast float %x to i32
  %wide = zext i32 %bits to i64
  %near = call i32 @rounded(i64 %wide, i32 32, i32 23)
  %narrow = trunc i32 %near to i16
  %result = bitcast i16 %narrow to bfloat
  ret bfloat %result
}

define bfloat @__truncdfbf2(double %x) {
  %bits = bitcast double %x to i64
  %near = call i32 @rounded(i64 %bits, i32 64, i32 52)
  %narrow = trunc i32 %near to i16
  %result = bitcast i16 %narrow to bfloat
  ret bfloat %result
}

define internal bfloat @from(i64 %bits) noinline {
  %high = lshr i64 %bits, 48
  %mixed = xor i64 %bits, %high
  %narrow = trunc i64 %mixed to i16
  %result = bitcast i16 %narrow to bfloat
  ret bfloat %result
}

; All NaNs count as one.
define internal i64 @append(i64 %before, bfloat %x) noinline {
  %bits = bitcast bfloat %x to i16
  %magnitude = and i16 %bits, 32767
  %is_nan = icmp ugt i16 %magnitude, 32640
  %one = select i1 %is_nan, i16 -1, i16 %bits
  %wide = zext i16 %one to i64
  %moved = mul i64 %before, 65599
  %result = add i64 %moved, %wide
  ret i64 %result
}

define i64 @arithmetic(i64 %a, i64 %b) {
  %x = call bfloat @from(i64 %a)
  %y = call bfloat @from(i64 %b)
  %sum = fadd bfloat %x, %y
  %product = fmul bfloat %x, %y
  %quotient = fdiv bfloat %x, 0xR4040
  %negative = fneg bfloat %y
  %1 = call i64 @append(i64 0, bfloat %sum)
  %2 = call i64 @append(i64 %1, bfloat %product)
  %3 = call i64 @append(i64 %2, bfloat %quotient)
  %4 = call i64 @append(i64 %3, bfloat %negative)
  ret i64 %4
}

define i64 @compares(i64 %a, i64 %b) {
  %x = call bfloat @from(i64 %a)
  %y = call bfloat @from(i64 %b)
  %less = fcmp olt bfloat %x, %y
  %equal = fcmp ueq bfloat %x, %y
  %chosen = select i1 %less, bfloat %x, bfloat %y
  %flag = zext i1 %equal to i64
  %result = call i64 @append(i64 %flag, bfloat %chosen)
  ret i64 %result
}

define i64 @conversions(i64 %a, i64 %b) {
  %low = trunc i64 %a to i32
  %short = trunc i64 %b to i16
  %single = bitcast i32 %low to float
  %near = and i64 %b, u0x83ffffffffffffff
  %in_range = add i64 %near, u0x3700000000000000
  %double = bitcast i64 %in_range to double
  %x = fptrunc float %single to bfloat
  %y = fptrunc double %double to bfloat
  %z = sitofp i16 %short to bfloat
  %back = fptosi bfloat %z to i32
  %start = sext i32 %back to i64
  %1 = call i64 @append(i64 %start, bfloat %x)
  %2 = call i64 @append(i64 %1, bfloat %y)
  %3 = call i64 @append(i64 %2, bfloat %z)
  ret i64 %3
}

define i64 @lanes(i64 %a, i64 %b) {
  %x = call bfloat @from(i64 %a)
  %y = call bfloat @from(i64 %b)
  %first = insertelement <4 x bfloat> <bfloat 1.0, bfloat 2.0, bfloat 3.0, bfloat -0.5>, bfloat %x, i32 1
  %both = insertelement <4 x bfloat> %first, bfloat %y, i32 2
  %turned = shufflevector <4 x bfloat> %both, <4 x bfloat> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
  %difference = fsub <4 x bfloat> %both, %turned
  %lane0 = extractelement <4 x bfloat> %difference, i32 0
  %lane1 = extractelement <4 x bfloat> %difference, i32 1
  %lane2 = extractelement <4 x bfloat> %difference, i32 2
  %1 = call i64 @append(i64 0, bfloat %lane0)
  %2 = call i64 @append(i64 %1, bfloat %lane1)
  %3 = call i64 @append(i64 %2, bfloat %lane2)
  ret i64 %3
}
