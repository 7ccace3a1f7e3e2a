; Results in memory lie as the data layout has it, and not as their sizes suggest.
declare { i8, { i8, i64 }, [8 x i64], <4 x i8> } @results()

define i32 @main() {
  %all = call { i8, { i8, i64 }, [8 x i64], <4 x i8> } @results()
  %inner = extractvalue { i8, { i8, i64 }, [8 x i64], <4 x i8> } %all, 1, 0
  %vector = extractvalue { i8, { i8, i64 }, [8 x i64], <4 x i8> } %all, 3
  %lane = extractelement <4 x i8> %vector, i32 2
  %sum = add i8 %inner, %lane
  %status = zext i8 %sum to i32
  ret i32 %status
}
