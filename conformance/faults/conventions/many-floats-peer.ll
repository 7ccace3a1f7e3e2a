define { float, double, float, double } @floats() {
  ret { float, double, float, double } { float 100.0, double 200.0, float 30.0, double 2.0 }
}

define { half, half, half } @halves() {
  ret { half, half, half } { half 100.0, half 200.0, half 8.0 }
}

define { half, half, half, half } @more_halves() {
  ret { half, half, half, half } { half 100.0, half 200.0, half 300.0, half 4.0 }
}

define { fp128, fp128, fp128 } @quads() {
  ret { fp128, fp128, fp128 } { fp128 zeroinitializer, fp128 zeroinitializer, fp128 0xL00000000000000004000000000000000 }
}
