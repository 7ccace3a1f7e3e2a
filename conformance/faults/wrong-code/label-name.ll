; In an assembly template, this name would be the next local label.
@"1f" = dso_local thread_local global i32 41
define i32 @main() {
  %v = load volatile i32, ptr @"1f"
  ret i32 %v
}
