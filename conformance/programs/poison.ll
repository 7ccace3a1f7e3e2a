; A shift by the width or more is poison. If it is not chosen, it has no effect. Frozen, it is any one value.

define i64 @shift_not_chosen(i64 %a, i64 %b) {
  %word = trunc i64 %a to i32
  %bit = and i32 %word, 1
  %amount = trunc i64 %b to i32
  %shifted = lshr i32 %bit, %amount
  %is_far = icmp ugt i32 %amount, 31
  %chosen = select i1 %is_far, i32 1, i32 %shifted
  %result = zext i32 %chosen to i64
  ret i64 %result
}

; Each of the others gives bits that a shift within range would leave zero, less those same bits.
define internal i64 @difference(i32 %bits, i32 %whole, i32 %mask) noinline {
  %again = and i32 %whole, %mask
  %wrong = xor i32 %again, %bits
  %result = zext i32 %wrong to i64
  ret i64 %result
}

define i64 @frozen_right_shift(i64 %a, i64 %b) {
  %word = trunc i64 %a to i32
  %part = and i32 %word, 255
  %amount = trunc i64 %b to i32
  %shifted = lshr i32 %part, %amount
  %frozen = freeze i32 %shifted
  %bits = and i32 %frozen, -256
  %result = call i64 @difference(i32 %bits, i32 %frozen, i32 -256)
  ret i64 %result
}

define i64 @frozen_signed_shift(i64 %a, i64 %b) {
  %word = trunc i64 %a to i32
  %part = and i32 %word, 255
  %amount = trunc i64 %b to i32
  %shifted = ashr i32 %part, %amount
  %frozen = freeze i32 %shifted
  %bits = and i32 %frozen, -256
  %result = call i64 @difference(i32 %bits, i32 %frozen, i32 -256)
  ret i64 %result
}

define i64 @frozen_left_shift(i64 %a, i64 %b) {
  %word = trunc i64 %a to i32
  %part = and i32 %word, -256
  %amount = trunc i64 %b to i32
  %shifted = shl i32 %part, %amount
  %frozen = freeze i32 %shifted
  %bits = and i32 %frozen, 255
  %result = call i64 @difference(i32 %bits, i32 %frozen, i32 255)
  ret i64 %result
}
