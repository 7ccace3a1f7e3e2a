; llc would declare the result as a `float`.
define bfloat @one() {
  ret bfloat 0xR3F80
}
