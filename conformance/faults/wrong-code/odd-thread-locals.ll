; Names that an assembler could take for something else, but that llc writes so that it does not.
@"a b" = dso_local thread_local global i32 1
@"é" = thread_local global i32 2
@"r3" = dso_local thread_local global i32 4
@"x+1" = thread_local global i32 8
@"a.b$c" = thread_local global i32 16
@"{;#}" = thread_local global i32 32
define i32 @main() {
  %a = load volatile i32, ptr @"a b"
  %b = load volatile i32, ptr @"é"
  %c = load volatile i32, ptr @"r3"
  %d = load volatile i32, ptr @"x+1"
  %e = load volatile i32, ptr @"a.b$c"
  %f = load volatile i32, ptr @"{;#}"
  %ab = or i32 %a, %b
  %cd = or i32 %c, %d
  %ef = or i32 %e, %f
  %abcd = or i32 %ab, %cd
  %all = or i32 %abcd, %ef
  ret i32 %all
}
