; From HVX's version 68 on, vectors of floats pass in its registers.
define <32 x float> @second(<32 x float> %a, <32 x float> %b) #0 {
  ret <32 x float> %b
}

attributes #0 = { "target-cpu"="hexagonv68" "target-features"="+hvxv68,+hvx-length128b" }
