run
backtrace
info locals
print *this
ptype this
print Counted::total
print Counted::most
up
print row
print member
print named.name
whatis row
continue
backtrace
info locals
finish
print add
print legs
continue
backtrace
print both
print first
continue
print size
print most
next
next
next
delete
tbreak zoo::Animal::Animal
run
backtrace
