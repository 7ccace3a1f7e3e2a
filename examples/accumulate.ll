; void accumulate(volatile int *sum, int scale, long value) { *sum += scale * (int)value; }
target triple = "aarch64-unknown-linux-gnu"

define void @accumulate(ptr %sum, i32 %scale, i64 %value) nounwind {
entry:
  %old = load volatile i32, ptr %sum
  %low = trunc i64 %value to i32
  %product = mul i32 %low, %scale
  %new = add i32 %old, %product
  store volatile i32 %new, ptr %sum
  ret void
}
