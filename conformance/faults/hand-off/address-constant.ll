; llc can replace `holder` in `distance` by an entry of the global offset table, but `main` still needs it.
target triple = "aarch64-linux-gnu"

@variable = global i32 0
@holder = private unnamed_addr constant ptr @variable
@distance = constant i32 trunc (i64 sub (i64 ptrtoint (ptr @holder to i64), i64 ptrtoint (ptr @distance to i64)) to i32)

define i32 @main() {
  %address = load volatile ptr, ptr @holder
  %value = load i32, ptr %address
  ret i32 %value
}
