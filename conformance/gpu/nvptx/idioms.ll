; Instructions that stand for several operations, or for a conversion between floats.
target triple = "nvptx64-nvidia-cuda"

define i64 @swap(i64 %x) {
  %y = call i64 @llvm.bswap.i64(i64 %x)
  ret i64 %y
}

define <2 x half> @exchange(<2 x half> %v) {
  %w = shufflevector <2 x half> %v, <2 x half> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x half> %w
}

define half @reciprocals(half %x) {
  %a = fpext half %x to double
  %b = fdiv double 1.0, %a
  %c = fptrunc double %b to float
  %d = fdiv float 1.0, %c
  %e = fpext float %d to double
  %f = fptrunc double %e to half
  ret half %f
}

define i64 @products(i16 %a, i16 %b, i32 %c, i32 %d, i64 %e) {
  %sa = sext i16 %a to i32
  %sb = sext i16 %b to i32
  %signed = mul i32 %sa, %sb
  %ua = zext i16 %a to i32
  %ub = zext i16 %b to i32
  %unsigned = mul i32 %ua, %ub
  %x = xor i32 %signed, %c
  %y = xor i32 %unsigned, %d
  %sx = sext i32 %x to i64
  %sy = sext i32 %y to i64
  %long = mul i64 %sx, %sy
  %ux = zext i32 %x to i64
  %uy = zext i32 %y to i64
  %other = mul i64 %ux, %uy
  %both = xor i64 %long, %other
  ret i64 %both
}

define void @number(i32 %barrier) {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 1)
  call void @llvm.nvvm.barrier.cta.sync.all(i32 2)
  ret void
}

define i64 @flag(i1 %skips, half %x, i32 %y) {
entry:
  br i1 %skips, label %end, label %test

test:
  %whole = call half @llvm.floor.f16(half %x)
  %is_whole = fcmp oeq half %whole, %x
  br label %end

end:
  %holds = phi i1 [ true, %entry ], [ %is_whole, %test ]
  %chosen = select i1 %holds, i32 %y, i32 -1
  %long = sext i32 %chosen to i64
  ret i64 %long
}
