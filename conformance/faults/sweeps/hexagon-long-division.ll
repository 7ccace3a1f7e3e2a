; No instruction does this. Each vector must go through the stack once, and not once for each lane.
target triple = "hexagon-unknown-none-elf"

define <128 x i8> @thirds(<128 x i8> %a, <128 x i8> %b) "target-cpu"="hexagonv67" "target-features"="+hvxv67,+hvx-length128b" {
  %third = udiv <128 x i8> %a, splat (i8 3)
  %product = mul <128 x i8> %third, %b
  ret <128 x i8> %product
}
