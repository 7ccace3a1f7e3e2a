; `vector __int128` passes in a vector register.
target triple = "s390x-unknown-linux-gnu"

define <1 x i128> @second(<1 x i128> %a, <1 x i128> %b) "target-cpu"="z13" {
  ret <1 x i128> %b
}
