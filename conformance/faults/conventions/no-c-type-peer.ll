define half @second_half(half %first, half %second) {
  ret half %second
}

define i64 @last_lane(i32 %unused, <3 x i64> %vector) {
  %lane = extractelement <3 x i64> %vector, i32 2
  ret i64 %lane
}

define i32 @top_word(i32 %unused, i96 %wide) {
  %top = lshr i96 %wide, 64
  %word = trunc i96 %top to i32
  ret i32 %word
}
