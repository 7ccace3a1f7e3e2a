run
backtrace
info args
print width
print calls
print counts
print scale
print per_thread
ptype struct Shape
step
backtrace
step
info locals
step
step
step
print aligned
up
continue
backtrace
info locals
finish
next
next
next
next
print shape
print sum
delete
tbreak main
tbreak measure
run
continue
next
next
next
next
next
next
