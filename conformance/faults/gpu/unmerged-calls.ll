; Each call stays apart.
declare void @report()

define void @both() {
  call void @report() nomerge
  call void @report() nomerge
  ret void
}
