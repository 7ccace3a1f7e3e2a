; A sum that starts from -0.0 needs no addition for its first lane.
define half @sum(<4 x half> %lanes) "target-features"="+fullfp16" {
  %sum = call half @llvm.vector.reduce.fadd(half -0.0, <4 x half> %lanes)
  ret half %sum
}
