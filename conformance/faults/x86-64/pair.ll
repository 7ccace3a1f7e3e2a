@pair = global i128 129127208515966861317, align 16 ; 7 above 5

define i32 @main() #0 {
  %missed = cmpxchg ptr @pair, i128 5, i128 1 seq_cst seq_cst
  %found = extractvalue {i128, i1} %missed, 0
  %hit = cmpxchg ptr @pair, i128 %found, i128 55340232221128654888 seq_cst seq_cst ; 3 above 40
  %now = load atomic i128, ptr @pair seq_cst, align 16
  %high = lshr i128 %now, 64
  %sum = add i128 %now, %high
  %status = trunc i128 %sum to i32
  ret i32 %status
}

attributes #0 = { "target-features"="-cx16" }
