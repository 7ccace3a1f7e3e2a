; Constant expressions as operands and as initializers. No result depends on where things lie.

%record = type { i8, i32, [3 x i16] }

@records = global [2 x %record] [%record { i8 1, i32 2, [3 x i16] [i16 3, i16 4, i16 5] }, %record { i8 6, i32 7, [3 x i16] [i16 8, i16 9, i16 10] }]
@words = global [4 x i64] [i64 11, i64 22, i64 33, i64 44], align 32
@inside = global ptr getelementptr inbounds (i8, ptr @words, i64 16)
@as_number = global i64 add (i64 ptrtoint (ptr @words to i64), i64 8)
@"name with spaces" = internal constant [4 x i8] c"a\22\5C\00"
@offsets = internal constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr @"name with spaces" to i64), i64 ptrtoint (ptr @offsets to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr getelementptr (i8, ptr @"name with spaces", i64 2) to i64), i64 ptrtoint (ptr @offsets to i64)) to i32)
]

declare ptr @llvm.load.relative.i32(ptr, i32)

define i64 @element_addresses(i64 %a, i64 %b) {
  %half = trunc i64 %a to i16
  store i16 %half, ptr getelementptr inbounds ([2 x %record], ptr @records, i64 0, i64 1, i32 2, i64 1)
  %index = and i64 %b, 1
  %address = getelementptr i16, ptr getelementptr (%record, ptr @records, i64 1, i32 2), i64 %index
  %loaded = load i16, ptr %address
  %word = load i64, ptr getelementptr (i64, ptr getelementptr (i8, ptr @words, i64 32), i64 -1)
  %wide = zext i16 %loaded to i64
  %result = add i64 %wide, %word
  ret i64 %result
}

define i64 @address_arithmetic(i64 %a, i64 %b) {
  %base = ptrtoint ptr @words to i64
  %eight = sub i64 add (i64 ptrtoint (ptr @words to i64), i64 8), %base
  %five = xor i64 xor (i64 ptrtoint (ptr @words to i64), i64 5), %base
  %gap = add i64 sub (i64 ptrtoint (ptr @records to i64), i64 ptrtoint (ptr @words to i64)), %base
  %byte = ptrtoint ptr @records to i8
  %gap.byte = trunc i64 %gap to i8
  %zero = sub i8 %gap.byte, %byte
  %low = and i32 ptrtoint (ptr getelementptr (i8, ptr @words, i64 3) to i32), 31
  %high = and i16 trunc (i64 sub (i64 0, i64 ptrtoint (ptr getelementptr (i8, ptr @words, i64 1) to i64)) to i16), 31
  %word = load i64, ptr inttoptr (i64 add (i64 ptrtoint (ptr @words to i64), i64 16) to ptr)
  %zero.wide = zext i8 %zero to i64
  %low.wide = zext i32 %low to i64
  %high.wide = zext i16 %high to i64
  %s0 = mul i64 %eight, %a
  %s1 = add i64 %s0, %five
  %s2 = add i64 %s1, %zero.wide
  %s3 = xor i64 %s2, %low.wide
  %s4 = add i64 %s3, %high.wide
  %result = add i64 %s4, %word
  ret i64 %result
}

define i64 @without_symbols(i64 %a, i64 %b) {
  %pointer = inttoptr i64 %a to ptr
  %same = icmp eq ptr %pointer, inttoptr (i64 -1 to ptr)
  %result = select i1 %same, i64 ptrtoint (ptr getelementptr (%record, ptr null, i64 3) to i64), i64 %b
  ret i64 %result
}

define i64 @in_phis_and_selects(i64 %a, i64 %b) {
entry:
  %less = icmp ult i64 %a, %b
  %odd = trunc i64 %b to i1
  %chosen = select i1 %odd, ptr getelementptr (i64, ptr @words, i64 1), ptr @words
  br i1 %less, label %other, label %join
other:
  br label %join
join:
  %address = phi ptr [ getelementptr (i64, ptr @words, i64 3), %entry ], [ %chosen, %other ]
  %result = load i64, ptr %address
  ret i64 %result
}

define i64 @initializers(i64 %a, i64 %b) {
  %first.address = load ptr, ptr @inside
  %number = load i64, ptr @as_number
  %second.address = inttoptr i64 %number to ptr
  %first = load i64, ptr %first.address
  %second = load i64, ptr %second.address
  %result = mul i64 %first, %second
  ret i64 %result
}

define i64 @relative_table(i64 %a, i64 %b) {
  %bits = trunc i64 %a to i32
  %offset = and i32 %bits, 4
  %address = call ptr @llvm.load.relative.i32(ptr @offsets, i32 %offset)
  %byte = load i8, ptr %address
  %result = zext i8 %byte to i64
  ret i64 %result
}

; Indices of any width count as signed.
define i64 @narrow_and_wide_indices(i64 %a, i64 %b) {
  %tiny = trunc i64 %a to i2
  %bit = and i64 %b, 1
  %quad = zext i64 %bit to i128
  %first.address = getelementptr i64, ptr getelementptr (i64, ptr @words, i64 2), i2 %tiny
  %second.address = getelementptr [2 x i64], ptr @words, i128 %quad, i8 1
  %first = load i64, ptr %first.address
  %second = load i64, ptr %second.address
  %result = mul i64 %first, %second
  ret i64 %result
}
