; The section is an `a`, a backslash and an e-acute.
target triple = "aarch64-unknown-linux-gnu"
@t = global i8 1, section "a\é"
