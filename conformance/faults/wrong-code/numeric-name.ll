; In an assembly template, this name would be a number.
@"123" = global i32 41, align 4
define i32 @main() { %v = load volatile i32, ptr @"123"
 ret i32 %v }
