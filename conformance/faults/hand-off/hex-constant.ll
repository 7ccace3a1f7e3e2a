; An integer may be written in hexadecimal.
define i32 @main() {
  %sum = add i32 u0x2B, s0xFFFFFFFF
  ret i32 %sum
}
