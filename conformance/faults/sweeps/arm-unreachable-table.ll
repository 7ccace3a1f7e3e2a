; Two tables are built, but the block of the first turns out to be unreachable.
target triple = "armv7a-unknown-linux-gnueabihf"

define void @choose(i32 %x, ptr %p) "target-cpu"="cortex-a15" {
entry:
  switch i32 9, label %live [ i32 0, label %dead0 ]
dead0:
  switch i32 %x, label %a4 [ i32 0, label %a0 i32 1, label %a1 i32 2, label %a2 i32 3, label %a3 i32 4, label %a0 i32 5, label %a1 i32 6, label %a2 i32 7, label %a3 ]
live:
  br label %a4
a0:
  store volatile i32 0, ptr %p
  br label %a4
a1:
  store volatile i32 1, ptr %p
  br label %a4
a2:
  store volatile i32 2, ptr %p
  br label %a4
a3:
  store volatile i32 3, ptr %p
  br label %a4
a4:
  switch i32 %x, label %end [ i32 0, label %b0 i32 1, label %b1 i32 2, label %b2 i32 3, label %b3 i32 4, label %b0 i32 5, label %b1 i32 6, label %b2 i32 7, label %b3 ]
b0:
  store volatile i32 0, ptr %p
  br label %end
b1:
  store volatile i32 1, ptr %p
  br label %end
b2:
  store volatile i32 2, ptr %p
  br label %end
b3:
  store volatile i32 3, ptr %p
  br label %end
end:
  ret void
}
