; llc would delete this function.
define void @f() "target-features"="+gfx10-insts" {
  ret void
}
