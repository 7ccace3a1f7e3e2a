; On x86-64, a third float or double comes back on the x87's stack. Halves have three vector registers, and quads two.
declare { float, double, float, double } @floats()
declare { half, half, half } @halves()
declare { half, half, half, half } @more_halves()
declare { fp128, fp128, fp128 } @quads()

define i32 @main() {
  %floats = call { float, double, float, double } @floats()
  %third = extractvalue { float, double, float, double } %floats, 2
  %fourth = extractvalue { float, double, float, double } %floats, 3
  %halves = call { half, half, half } @halves()
  %half = extractvalue { half, half, half } %halves, 2
  %more = call { half, half, half, half } @more_halves()
  %stored = extractvalue { half, half, half, half } %more, 3
  %quads = call { fp128, fp128, fp128 } @quads()
  %quad = extractvalue { fp128, fp128, fp128 } %quads, 2
  %a = fptosi float %third to i32
  %b = fptosi double %fourth to i32
  %c = fptosi half %half to i32
  %d = fptosi half %stored to i32
  %e = fptosi fp128 %quad to i32
  %ab = sub i32 %a, %b
  %abc = add i32 %ab, %c
  %abcd = add i32 %abc, %d
  %status = add i32 %abcd, %e
  ret i32 %status
}
