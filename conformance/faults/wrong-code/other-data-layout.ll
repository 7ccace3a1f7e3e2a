; llc lays out the variable by the target's layout, whatever the module says.
target datalayout = "e-m:e-i64:32"
@pair = global { i8, i64 } { i8 1, i64 2 }
