; A tail call, a divergent callee, unaligned copies, a function that flushes all denormals, and a quotient of halves.
target triple = "amdgcn-amd-amdhsa"

declare i32 @other(i32)

define i32 @jump(i32 %x) {
  %y = tail call i32 @other(i32 %x)
  ret i32 %y
}

define i32 @divergent_callee(ptr %callee, i32 %x) {
  %y = call i32 %callee(i32 %x)
  ret i32 %y
}

define void @copy(ptr addrspace(3) %to, ptr addrspace(4) inreg %from, ptr addrspace(6) %low) {
  call void @llvm.memcpy.p3.p4.i32(ptr addrspace(3) %to, ptr addrspace(4) %from, i32 21, i1 false)
  %x = load i16, ptr addrspace(6) %low
  store i16 %x, ptr addrspace(3) %to
  ret void
}

define double @flushed(double %a, double %b) "denormal-fp-math"="preserve-sign" {
  %c = fadd double %a, %b
  ret double %c
}

define half @quotient(half %a, half %b) {
  %c = fdiv half %a, %b
  ret half %c
}
