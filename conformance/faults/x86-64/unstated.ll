; Without module flags, the code must link under either relocation model.
@table = internal constant [4 x i32] [i32 3, i32 14, i32 15, i32 92]
@index = internal global i64 2

define i32 @main() {
  %i = load volatile i64, ptr @index
  switch i64 %i, label %other [i64 0, label %a i64 1, label %b i64 2, label %c i64 3, label %d i64 4, label %e]
a: ret i32 1
b: ret i32 2
c:
  %place = getelementptr i32, ptr @table, i64 %i
  %element = load i32, ptr %place
  ret i32 %element
d: ret i32 4
e: ret i32 5
other: ret i32 6
}
