; Inline assembly with each kind of operand and clobber.
target triple = "amdgcn-amd-amdhsa"

define <4 x i32> @operands(float inreg %a, i64 %b, half %c) {
  %sum = fadd float %a, 1.0
  %scalar = call i32 asm "s_add_u32 $0, $1, $2", "=s,s,i,~{scc}"(float %sum, i32 7)
  %long = call i64 asm "v_lshlrev_b64 $0, $1, $2", "=&v,s,{v[4:5]}"(i32 %scalar, i64 %b)
  %half = call half asm "v_add_f16 $0, $0, $0", "=v,0"(half %c)
  call void asm sideeffect "global_store_short $0, $1, off", "v,v,~{memory},~{vcc},~{s[40:47]},~{v200}"(i64 %long, half %half)
  %words = call <4 x i32> asm sideeffect "global_load_dwordx4 $0, $1, off", "=v,v"(i64 %long)
  ret <4 x i32> %words
}
