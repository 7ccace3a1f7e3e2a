; llc would divide these through floats, and get -32768 and 1.
; targets: amdgcn nvptx r600
; run: --kernel k --arg i32[3] --arg i32=-32768 --arg i32=-1 --arg i32=16777214 --arg i32=16777215
; prints: 0: 32768 0 16777214
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b, i32 %c, i32 %d) {
  %a16 = trunc i32 %a to i16
  %b16 = trunc i32 %b to i16
  %x = sext i16 %a16 to i32
  %y = sext i16 %b16 to i32
  %signed = sdiv i32 %x, %y
  store i32 %signed, ptr addrspace(1) %out
  %c24 = and i32 %c, 16777215
  %d24 = and i32 %d, 16777215
  %unsigned = udiv i32 %c24, %d24
  %second = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %unsigned, ptr addrspace(1) %second
  %c64 = zext i32 %c24 to i64
  %d64 = zext i32 %d24 to i64
  %long = urem i64 %c64, %d64
  %rest = trunc i64 %long to i32
  %third = getelementptr i32, ptr addrspace(1) %out, i32 2
  store i32 %rest, ptr addrspace(1) %third
  ret void
}
