; A shader has no stack for a lane at a variable index.
target triple = "amdgcn-amd-amdpal"

define amdgpu_ps float @pick(<4 x i32> %words, i32 %index) {
  %bytes = bitcast <4 x i32> %words to <16 x i8>
  %byte = extractelement <16 x i8> %bytes, i32 %index
  %x = uitofp i8 %byte to float
  ret float %x
}
