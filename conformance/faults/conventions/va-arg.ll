; The instruction `va_arg` finds each value in the form in which a call passes it.
define i32 @sum(i32 %first, ...) noinline {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %bytes = va_arg ptr %list, <4 x i8>
  %long = va_arg ptr %list, i64
  %words = va_arg ptr %list, <8 x i32>
  %last = va_arg ptr %list, i32
  %byte = extractelement <4 x i8> %bytes, i32 3
  %a = zext i8 %byte to i32
  %b = trunc i64 %long to i32
  %c = extractelement <8 x i32> %words, i32 7
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %all = add i32 %abc, %last
  ret i32 %all
}

define i32 @main() {
  %sum = call i32 (i32, ...) @sum(i32 0, <4 x i8> <i8 0, i8 0, i8 0, i8 1>, i64 2,
    <8 x i32> <i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 4>, i32 8)
  ret i32 %sum
}
