; Atomic accesses that no instruction can do.

@bytes = internal global [40 x i8] zeroinitializer, align 8

define i64 @misaligned_accesses(i64 %a, i64 %b) {
  %odd = getelementptr i8, ptr @bytes, i32 3
  store atomic i64 %a, ptr %odd seq_cst, align 1
  %pair = cmpxchg ptr %odd, i64 %b, i64 77 seq_cst seq_cst, align 1
  %old = extractvalue { i64, i1 } %pair, 0
  %succeeded = extractvalue { i64, i1 } %pair, 1
  %now = load atomic i64, ptr %odd seq_cst, align 1
  %scaled = select i1 %succeeded, i64 5, i64 %old
  %result = sub i64 %now, %scaled
  ret i64 %result
}

define i64 @misaligned_updates(i64 %a, i64 %b) {
  %odd = getelementptr i8, ptr @bytes, i32 1
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  %first = atomicrmw xchg ptr %odd, i32 %x seq_cst, align 1
  %second = atomicrmw min ptr %odd, i32 %y seq_cst, align 1
  %third = atomicrmw nand ptr %odd, i32 %first seq_cst, align 1
  %both = xor i32 %second, %third
  %result = zext i32 %both to i64
  ret i64 %result
}

define i64 @large(i64 %a, i64 %b) {
  %wide = sext i64 %a to i256
  %high = shl i256 %wide, 150
  %term = sext i64 %b to i256
  store atomic i256 %high, ptr @bytes seq_cst, align 8
  %old = atomicrmw add ptr @bytes, i256 %term seq_cst, align 8
  %now = load atomic i256, ptr @bytes seq_cst, align 8
  %middle = lshr i256 %now, 140
  %mixed = xor i256 %middle, %old
  %result = trunc i256 %mixed to i64
  ret i64 %result
}
