define void @take(ptr %list, ptr %to) {
  %quad = va_arg ptr %list, fp128
  store fp128 %quad, ptr %to
  ret void
}
