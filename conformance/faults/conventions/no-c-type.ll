; clang passes none of these as they are, but other front ends may.
declare half @second_half(half, half)
declare i64 @last_lane(i32, <3 x i64>)
declare i32 @top_word(i32, i96)

define i32 @main() {
  %half = call half @second_half(half 1.0, half 2.0)
  %bits = bitcast half %half to i16
  %a = icmp ne i16 %bits, 16384
  %lane = call i64 @last_lane(i32 0, <3 x i64> <i64 1, i64 2, i64 3>)
  %b = icmp ne i64 %lane, 3
  %word = call i32 @top_word(i32 0, i96 92233720368547758081)
  %c = icmp ne i32 %word, 5
  %either = or i1 %a, %b
  %any = or i1 %either, %c
  %status = zext i1 %any to i32
  ret i32 %status
}
