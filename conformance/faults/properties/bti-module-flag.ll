; llc marks the object for BTI, so a tail call must go through x16 or x17.
target triple = "aarch64-unknown-linux-gnu"
define i32 @t(ptr %g, i32 %x) { %r = tail call i32 %g(i32 %x)
 ret i32 %r }
!llvm.module.flags = !{!0}
!0 = !{i32 8, !"branch-target-enforcement", i32 1}
