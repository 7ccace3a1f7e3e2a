// The callee of such a pointer may lack a landing pad.
int jump(int __attribute__((nocf_check)) (*callee)(void)) { return callee(); }
