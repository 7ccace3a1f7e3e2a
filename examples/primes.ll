; Prints the primes below its argument, or below 100. It has no triple, so it runs on any host of the JIT.

@format = private constant [4 x i8] c"%d\0A\00"

declare i32 @atoi(ptr)
declare i32 @printf(ptr, ...)

define internal i1 @is_prime(i32 %number) {
entry:
  br label %test

test:
  %divisor = phi i32 [ 2, %entry ], [ %next, %divide ]
  %quotient = udiv i32 %number, %divisor
  %is_past_root = icmp ult i32 %quotient, %divisor
  br i1 %is_past_root, label %done, label %divide

divide:
  %remainder = urem i32 %number, %divisor
  %next = add i32 %divisor, 1
  %divides = icmp eq i32 %remainder, 0
  br i1 %divides, label %done, label %test

done:
  ret i1 %is_past_root
}

define i32 @main(i32 %count, ptr %arguments) {
entry:
  %has_limit = icmp sgt i32 %count, 1
  br i1 %has_limit, label %parse, label %start

parse:
  %place = getelementptr ptr, ptr %arguments, i64 1
  %text = load ptr, ptr %place
  %given = call i32 @atoi(ptr %text)
  br label %start

start:
  %limit = phi i32 [ 100, %entry ], [ %given, %parse ]
  br label %loop

loop:
  %last = phi i32 [ 1, %start ], [ %number, %test ], [ %number, %print ]
  %number = add i32 %last, 1
  %is_below = icmp slt i32 %number, %limit
  br i1 %is_below, label %test, label %done

test:
  %is_prime = call i1 @is_prime(i32 %number)
  br i1 %is_prime, label %print, label %loop

print:
  call i32 (ptr, ...) @printf(ptr @format, i32 %number)
  br label %loop

done:
  ret i32 0
}
