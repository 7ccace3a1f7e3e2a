; Clang removes these itself, at every level.

declare i64 @llvm.expect.i64(i64, i64)
declare i1 @llvm.expect.i1(i1, i1)
declare i32 @llvm.expect.with.probability.i32(i32, i32, double)

define i64 @unlowered_expectations(i64 %a, i64 %b) {
entry:
  %less = icmp ult i64 %a, %b
  %unlikely = call i1 @llvm.expect.i1(i1 %less, i1 false)
  br i1 %unlikely, label %rare, label %common
rare:
  %word = trunc i64 %b to i32
  %same = call i32 @llvm.expect.with.probability.i32(i32 %word, i32 7, double 0.75)
  %wide = zext i32 %same to i64
  ret i64 %wide
common:
  %result = call i64 @llvm.expect.i64(i64 %a, i64 1)
  ret i64 %result
}
