; Only the caller names the features, which hold for the whole module.
define <4 x i32> @twice(<4 x i32> %x) noinline {
  %sum = add <4 x i32> %x, %x
  ret <4 x i32> %sum
}

define i32 @count(ptr %p) {
  %old = atomicrmw add ptr %p, i32 1 seq_cst
  ret i32 %old
}

define i32 @main(i32 %count, ptr %arguments) "target-features"="+simd128,+atomics" {
  %all = call <4 x i32> @twice(<4 x i32> <i32 1, i32 21, i32 3, i32 4>)
  %second = extractelement <4 x i32> %all, i32 1
  ret i32 %second
}
