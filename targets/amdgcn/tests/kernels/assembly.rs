//! Inline assembly, whose constraints say which values are uniform.

use crate::mir;

#[test]
fn only_a_scalar_output_may_decide_a_plain_branch() {
    for (constraint, is_uniform) in
        [("=s", true), ("={s4}", true), ("=v", false), ("={v40}", false)]
    {
        let code = mir(&format!(
            r#"define i32 @f() {{
                 %x = call i32 asm "; $0", "{constraint}"()
                 %c = icmp eq i32 %x, 0
                 br i1 %c, label %a, label %b
               a: ret i32 1
               b: ret i32 2
               }}"#
        ));
        assert_eq!(code.is_ok(), is_uniform, "{constraint}: {code:?}");
    }
}

#[test]
fn each_output_has_its_own_bank() {
    for (constraints, position, opcode) in [
        ("=s,=v", 0, "S_MUL_I32"),
        ("=s,=v", 1, "V_MUL_LO_U32"),
        ("=v,=s", 0, "V_MUL_LO_U32"),
        ("=v,=s", 1, "S_MUL_I32"),
    ] {
        let code = mir(&format!(
            r#"define i32 @f() {{
                 %both = call {{ i32, i32 }} asm "; $0 $1", "{constraints}"()
                 %x = extractvalue {{ i32, i32 }} %both, {position}
                 %square = mul i32 %x, %x
                 ret i32 %square
               }}"#
        ));
        assert!(code.unwrap().contains(opcode), "output {position} of {constraints}");
    }
}

#[test]
fn a_scalar_input_is_read_from_the_first_work_item() {
    let function =
        r#"define void @f(double %x) { call void asm sideeffect "; $0", "s"(double %x) ret void }"#;
    assert_eq!(mir(function).unwrap().matches("V_READFIRSTLANE_B32").count(), 2);
}

#[test]
fn a_range_names_each_of_its_registers() {
    let function = r#"define void @f(i64 %x) { call void asm sideeffect "; $0", "{v[2:3]},~{s[43:44]}"(i64 %x) ret void }"#;
    let code = mir(function).unwrap();
    for part in ["$vgpr2_vgpr3 = COPY", "early-clobber $sgpr43", "early-clobber $sgpr44"] {
        assert!(code.contains(part), "{code}");
    }
}
