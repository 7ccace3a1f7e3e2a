; Uniform loads, the handle of a texture, and inline assembly with each kind of register.
target triple = "nvptx64-nvidia-cuda"

@texture = addrspace(1) global i64 0

define ptx_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %byte = call i8 @llvm.nvvm.ldu.global.i.i8.p1(ptr addrspace(1) %in, i32 1)
  %word = call i32 @llvm.nvvm.ldu.global.i.i32.p1(ptr addrspace(1) %in, i32 4)
  %double = call double @llvm.nvvm.ldu.global.f.f64.p1(ptr addrspace(1) %in, i32 8)
  %handle = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @texture)
  %width = call i32 @llvm.nvvm.txq.width(i64 %handle)
  %short = zext i8 %byte to i16
  %holds = call i1 asm "setp.lt.f64 $0, $1, 0d0000000000000000;", "=b,d"(double %double)
  %chosen = call i32 asm "selp.b32 $0, $1, $2, $3;", "=r,r,n,b"(i32 %word, i32 5, i1 %holds)
  %sum = call i32 asm "mad.wide.u16 $0, $1, $1, $0;", "=r,h,0"(i16 %short, i32 %chosen)
  %all = add i32 %sum, %width
  store i32 %all, ptr addrspace(1) %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @texture, !"texture", i32 1}
