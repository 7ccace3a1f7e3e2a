define <16 x i32> @second(<16 x i32> %a, <16 x i32> %b) #0 {
  ret <16 x i32> %b
}

attributes #0 = { "target-cpu"="hexagonv67" "target-features"="+hvxv67,+hvx-length64b" }
