; Caller, callee and llc must agree that lanes of five bits pass as bytes.
target triple = "wasm32"

define <16 x i5> @sum(<16 x i5> %a, <16 x i5> %b) #0 {
  %sum = add <16 x i5> %a, %b
  ret <16 x i5> %sum
}

define i32 @main(i32 %count, ptr %arguments) #0 {
  %sum = call <16 x i5> @sum(<16 x i5> splat (i5 4), <16 x i5> splat (i5 5))
  %last = extractelement <16 x i5> %sum, i32 15
  %status = zext i5 %last to i32
  ret i32 %status
}

attributes #0 = { "target-features"="+simd128" }
