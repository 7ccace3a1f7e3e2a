; 64 truth values are one block of words. Something lies on the stack already, so they leave the
; core registers, and the last parameter follows them.
define i32 @last([4 x <2 x double>] %full, double %first, <64 x i1> %mask, i32 %last) #0 {
  ret i32 %last
}

attributes #0 = { "target-cpu"="cortex-a15" }
