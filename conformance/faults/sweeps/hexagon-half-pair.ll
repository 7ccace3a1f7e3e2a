; Only the low half of this phi is read, but llc takes no REG_SEQUENCE with one part.
target triple = "hexagon-unknown-none-elf"

@flag = global i32 0

define void @note() #0 {
  ret void
}

define i32 @main() #0 {
entry:
  %flag = load volatile i32, ptr @flag
  %is_set = icmp ne i32 %flag, 0
  br i1 %is_set, label %other, label %join
join:
  %wide = phi i64 [ 4294967000, %other ], [ 7, %entry ]
  call void @note()
  %low = trunc i64 %wide to i32
  ret i32 %low
other:
  br label %join
}

attributes #0 = { "target-cpu"="hexagonv67" }
