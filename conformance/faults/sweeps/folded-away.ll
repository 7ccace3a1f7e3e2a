; The address of a block, and both operands of a compare, are undefined or go unused.

define i8 @unused_address() {
  %to = select i1 true, ptr blockaddress(@unused_address, %one), ptr blockaddress(@unused_address, %two)
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i8 1
two:
  ret i8 2
}

define <8 x i1> @both_undefined() {
  %holds = icmp sgt <8 x i32> undef, undef
  ret <8 x i1> %holds
}
