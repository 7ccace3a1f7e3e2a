; Lane by lane, this keeps llc's schedulers busy for many seconds.
target triple = "hexagon-unknown-none-elf"

define void @difference(ptr %p, ptr %q) "target-cpu"="hexagonv67" "target-features"="+hvxv67,+hvx-length128b" {
  %a = load <64 x i8>, ptr %p, align 64
  %b = load <64 x i8>, ptr %q, align 64
  %wide_a = sext <64 x i8> %a to <64 x i32>
  %wide_b = sext <64 x i8> %b to <64 x i32>
  %difference = sub <64 x i32> %wide_a, %wide_b
  store <64 x i32> %difference, ptr %p, align 128
  ret void
}
