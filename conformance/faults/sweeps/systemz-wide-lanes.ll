; A vector of lanes that are too wide for a register passes as the address of one copy.
target triple = "s390x-unknown-linux-gnu"

define <3 x i128> @sum(<3 x i128> %a, <3 x i128> %b) "target-cpu"="z13" {
  %sum = add <3 x i128> %a, %b
  ret <3 x i128> %sum
}

define i32 @main() "target-cpu"="z13" {
  %sum = call <3 x i128> @sum(<3 x i128> <i128 1, i128 2, i128 4>, <3 x i128> <i128 7, i128 6, i128 5>)
  %last = extractelement <3 x i128> %sum, i32 2
  %status = trunc i128 %last to i32
  ret i32 %status
}
