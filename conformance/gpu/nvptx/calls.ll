; Calls, with what the module must declare for them: later and outside functions, and private variables.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%record = type { i32, i8, double }
@"text_$_1" = private addrspace(1) constant [3 x i8] c"%d\00"

declare i32 @vprintf(ptr, ptr)

define ptx_kernel void @start(ptr addrspace(1) %out, ptr byval(%record) align 8 %given, ptr %callee, i1 %stops) {
  %copy = alloca %record, align 8
  %from = call ptr addrspace(101) @llvm.nvvm.internal.addrspace.wrap.p101.p0(ptr %given)
  call void @llvm.memcpy.p0.p101.i64(ptr align 8 %copy, ptr addrspace(101) align 8 %from, i64 16, i1 false)
  %a = call <4 x float> @"later_$_1"(ptr byval(%record) align 8 %copy, i8 signext -1, half 1.0)
  %b = call %record %callee(<4 x float> %a, i1 %stops, i128 5)
  store %record %b, ptr addrspace(1) %out, align 8
  %printed = call i32 @vprintf(ptr addrspacecast (ptr addrspace(1) @"text_$_1" to ptr), ptr %copy)
  call void @"later_$_1"(i32 1)
  br i1 %stops, label %stop, label %end

stop:
  call void @llvm.debugtrap()
  call void @llvm.trap()
  call void asm sideeffect "exit;", ""()
  unreachable

end:
  ret void
}

define internal <4 x float> @"later_$_1"(ptr byval(%record) align 8 %record, i8 signext %index, half %h) {
  %member = getelementptr i32, ptr %record, i8 %index
  %x = load float, ptr %member, align 4
  %local = addrspacecast ptr %record to ptr addrspace(5)
  store half %h, ptr addrspace(5) %local, align 2
  %v = insertelement <4 x float> zeroinitializer, float %x, i32 1
  ret <4 x float> %v
}
