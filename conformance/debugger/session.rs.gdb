run
backtrace 2
info locals
print *shape
print corner
print session::PRIMES
next
next
print found
continue
print *shape
continue
print shapes[1]
print sum
delete
tbreak session::main
run
next
next
next
next
print origin
