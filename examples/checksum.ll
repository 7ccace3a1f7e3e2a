; unsigned checksum(const unsigned short *words, long count) {
;     unsigned sum = 0;
;     for (long i = 0; i < count; i++) sum = sum * 31 + (words[i] >> 4 & 0xff);
;     return sum % 1000;
; }
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

define dso_local i32 @checksum(ptr %words, i64 %count) nounwind {
entry:
  %any = icmp sgt i64 %count, 0
  br i1 %any, label %loop, label %done

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %added, %loop ]
  %address = getelementptr inbounds i16, ptr %words, i64 %i
  %word = load i16, ptr %address, align 2
  %wide = zext i16 %word to i32
  %shifted = lshr i32 %wide, 4
  %field = and i32 %shifted, 255
  %scaled = mul i32 %sum, 31
  %added = add i32 %scaled, %field
  %next = add nuw nsw i64 %i, 1
  %last = icmp eq i64 %next, %count
  br i1 %last, label %done, label %loop

done:
  %total = phi i32 [ 0, %entry ], [ %added, %loop ]
  %result = urem i32 %total, 1000
  ret i32 %result
}
