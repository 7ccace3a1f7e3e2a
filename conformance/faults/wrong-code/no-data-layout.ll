; Without a data layout, the vector lies where llc's layout for the target puts it.
%s = type { i8, <4 x i32>, i8, i128 }
@g = global %s { i8 1, <4 x i32> <i32 5, i32 6, i32 7, i32 8>, i8 2, i128 9 }
define i32 @main() {
  %p = getelementptr %s, ptr @g, i32 0, i32 1
  %v = load volatile i32, ptr %p
  ret i32 %v
}
