; With soft floats, these would pass in integer registers.
target triple = "s390x-unknown-linux-gnu"
define double @second(double %a, double %b) "target-cpu"="z13" "target-features"="+soft-float,+vector" "use-soft-float"="true" {
  ret double %b
}
