// The callee of such a pointer may lack a landing pad.
typedef int __attribute__((nocf_check)) (*Untracked)(void);
int jump(Untracked callee) { return callee(); }
