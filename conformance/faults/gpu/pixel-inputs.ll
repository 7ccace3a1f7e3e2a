; The attribute reserves an input that the code does not name.
target triple = "amdgcn-amd-amdpal"

define amdgpu_ps void @shade(<2 x float> %weights) "InitialPSInputAddr"="0x11" {
  ret void
}
