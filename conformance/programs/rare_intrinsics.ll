; Intrinsics that C seldom makes: carry-less and fixed-point arithmetic, and those that move or mask lanes.

define internal <8 x i16> @spread(i64 %x) alwaysinline {
  %low = trunc i64 %x to i16
  %shifted = lshr i64 %x, 41
  %high = trunc i64 %shifted to i16
  %one = insertelement <8 x i16> poison, i16 %low, i32 0
  %two = insertelement <8 x i16> %one, i16 %high, i32 1
  %all = shufflevector <8 x i16> %two, <8 x i16> poison, <8 x i32> <i32 0, i32 1, i32 1, i32 0, i32 0, i32 1, i32 0, i32 1>
  %result = mul <8 x i16> %all, <i16 1, i16 1, i16 77, i16 -3001, i16 12345, i16 -9, i16 641, i16 20011>
  ret <8 x i16> %result
}

define internal i64 @append(i64 %before, <8 x i16> %lanes) alwaysinline {
  %wide = zext <8 x i16> %lanes to <8 x i32>
  %weighed = mul <8 x i32> %wide, <i32 1, i32 65599, i32 131071, i32 524287, i32 8191, i32 1000003, i32 7919, i32 104729>
  %sum = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %weighed)
  %term = zext i32 %sum to i64
  %moved = mul i64 %before, 1000003
  %result = add i64 %moved, %term
  ret i64 %result
}

define i64 @carryless(i64 %a, i64 %b) {
  %x = zext i64 %a to i96
  %y = zext i64 %b to i96
  %whole = call i96 @llvm.clmul.i96(i96 %x, i96 %y)
  %upper = lshr i96 %whole, 32
  %high = trunc i96 %upper to i64
  %low = call i64 @llvm.clmul.i64(i64 %a, i64 %b)
  %result = add i64 %high, %low
  ret i64 %result
}

define i64 @fixed_products(i64 %a, i64 %b) {
  %x = trunc i64 %a to i32
  %y = trunc i64 %b to i32
  ; The direction of rounding is free, so nothing is left to round.
  %whole = and i32 %y, -128
  %signed = call i32 @llvm.smul.fix.sat.i32(i32 %x, i32 %whole, i32 7)
  %unsigned = call i32 @llvm.umul.fix.sat.i32(i32 %x, i32 %whole, i32 5)
  %small = ashr i32 %x, 20
  %fewer = ashr i32 %whole, 14
  %even = and i32 %fewer, -8
  %plain = call i32 @llvm.smul.fix.i32(i32 %small, i32 %even, i32 3)
  %scaled = mul i32 %unsigned, 31
  %both = xor i32 %signed, %scaled
  %all = add i32 %both, %plain
  %result = zext i32 %all to i64
  ret i64 %result
}

define i64 @fixed_quotients(i64 %a, i64 %b) {
  %x = trunc i64 %a to i16
  %low = trunc i64 %b to i16
  %amount = and i16 %low, 7
  %power = shl i16 1, %amount
  %negative = sub i16 0, %power
  %signed = call i16 @llvm.sdiv.fix.sat.i16(i16 %x, i16 %negative, i32 7)
  %unsigned = call i16 @llvm.udiv.fix.sat.i16(i16 %x, i16 %power, i32 8)
  %scaled = mul i16 %unsigned, 31
  %both = xor i16 %signed, %scaled
  %result = zext i16 %both to i64
  ret i64 %result
}

define i64 @reverse_and_splice(i64 %a, i64 %b) {
  %x = call <8 x i16> @spread(i64 %a)
  %y = call <8 x i16> @spread(i64 %b)
  %reversed = call <8 x i16> @llvm.vector.reverse.v8i16(<8 x i16> %x)
  %left = call <8 x i16> @llvm.vector.splice.left.v8i16(<8 x i16> %x, <8 x i16> %y, i32 3)
  %right = call <8 x i16> @llvm.vector.splice.right.v8i16(<8 x i16> %x, <8 x i16> %y, i32 2)
  %1 = call i64 @append(i64 0, <8 x i16> %reversed)
  %2 = call i64 @append(i64 %1, <8 x i16> %left)
  %3 = call i64 @append(i64 %2, <8 x i16> %right)
  ret i64 %3
}

define i64 @parts(i64 %a, i64 %b) {
  %x = call <8 x i16> @spread(i64 %a)
  %y = call <8 x i16> @spread(i64 %b)
  %part = call <2 x i16> @llvm.vector.extract.v2i16.v8i16(<8 x i16> %x, i64 6)
  %placed = call <8 x i16> @llvm.vector.insert.v8i16.v2i16(<8 x i16> %y, <2 x i16> %part, i64 2)
  %result = call i64 @append(i64 0, <8 x i16> %placed)
  ret i64 %result
}

define i64 @interleaving(i64 %a, i64 %b) {
  %x = call <8 x i16> @spread(i64 %a)
  %y = call <8 x i16> @spread(i64 %b)
  %woven = call <16 x i16> @llvm.vector.interleave2.v16i16(<8 x i16> %x, <8 x i16> %y)
  %turned = call <16 x i16> @llvm.vector.splice.left.v16i16(<16 x i16> %woven, <16 x i16> %woven, i32 3)
  %apart = call { <8 x i16>, <8 x i16> } @llvm.vector.deinterleave2.v16i16(<16 x i16> %turned)
  %even = extractvalue { <8 x i16>, <8 x i16> } %apart, 0
  %odd = extractvalue { <8 x i16>, <8 x i16> } %apart, 1
  %1 = call i64 @append(i64 0, <8 x i16> %even)
  %2 = call i64 @append(i64 %1, <8 x i16> %odd)
  ret i64 %2
}

define i64 @active_lanes(i64 %a, i64 %b) {
  %start = trunc i64 %a to i32
  %limit = trunc i64 %b to i32
  %active = call <8 x i1> @llvm.get.active.lane.mask.v8i1.i32(i32 %start, i32 %limit)
  %steps = call <8 x i16> @llvm.stepvector.v8i16()
  %chosen = select <8 x i1> %active, <8 x i16> %steps, <8 x i16> splat (i16 99)
  %result = call i64 @append(i64 0, <8 x i16> %chosen)
  ret i64 %result
}

define i64 @masked(i64 %a, i64 %b) {
  %memory = alloca <8 x i16>
  %x = call <8 x i16> @spread(i64 %a)
  %y = call <8 x i16> @spread(i64 %b)
  %stored = icmp slt <8 x i16> %x, %y
  %loaded = icmp sgt <8 x i16> %y, zeroinitializer
  store volatile <8 x i16> %y, ptr %memory
  call void @llvm.masked.store.v8i16.p0(<8 x i16> %x, ptr align 2 %memory, <8 x i1> %stored)
  %found = call <8 x i16> @llvm.masked.load.v8i16.p0(ptr align 2 %memory, <8 x i1> %loaded, <8 x i16> splat (i16 5))
  %result = call i64 @append(i64 0, <8 x i16> %found)
  ret i64 %result
}

define i64 @gathered(i64 %a, i64 %b) {
  %memory = alloca <8 x i16>
  %x = call <8 x i16> @spread(i64 %a)
  %y = call <8 x i16> @spread(i64 %b)
  %chosen = icmp slt <8 x i16> %x, %y
  %others = xor <8 x i1> %chosen, splat (i1 true)
  %indices = and <8 x i16> %y, splat (i16 7)
  %addresses = getelementptr i16, ptr %memory, <8 x i16> %indices
  store volatile <8 x i16> %y, ptr %memory
  call void @llvm.masked.scatter.v8i16.v8p0(<8 x i16> %x, <8 x ptr> align 2 %addresses, <8 x i1> %chosen)
  %found = call <8 x i16> @llvm.masked.gather.v8i16.v8p0(<8 x ptr> align 2 %addresses, <8 x i1> %others, <8 x i16> %x)
  %whole = load volatile <8 x i16>, ptr %memory
  %1 = call i64 @append(i64 0, <8 x i16> %found)
  %2 = call i64 @append(i64 %1, <8 x i16> %whole)
  ret i64 %2
}

define i64 @packed(i64 %a, i64 %b) {
  %memory = alloca <8 x i16>
  %x = call <8 x i16> @spread(i64 %a)
  %y = call <8 x i16> @spread(i64 %b)
  %stored = icmp slt <8 x i16> %x, %y
  %loaded = icmp sgt <8 x i16> %y, zeroinitializer
  store volatile <8 x i16> %y, ptr %memory
  call void @llvm.masked.compressstore.v8i16(<8 x i16> %x, ptr %memory, <8 x i1> %stored)
  %found = call <8 x i16> @llvm.masked.expandload.v8i16(ptr %memory, <8 x i1> %loaded, <8 x i16> %x)
  %front = call <8 x i16> @llvm.experimental.vector.compress.v8i16(<8 x i16> %x, <8 x i1> %loaded, <8 x i16> %y)
  %1 = call i64 @append(i64 0, <8 x i16> %found)
  %2 = call i64 @append(i64 %1, <8 x i16> %front)
  ret i64 %2
}
