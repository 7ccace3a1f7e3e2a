use super::rust::{condition, transform};

fn range(code: &str) -> Option<(i128, i128, i128)> {
    let range = condition(code, false).expect("it is understood").range?;
    Some((range.first, range.last, range.step))
}

#[test]
fn the_usual_predicates_are_ranges() {
    assert_eq!(range("return isInt<12>(Imm);"), Some((-2048, 2047, 1)));
    assert_eq!(range("return isUInt<5>(Imm);"), Some((0, 31, 1)));
    assert_eq!(range("return isShiftedInt<4, 2>(Imm);"), Some((-32, 28, 4)));
    assert_eq!(range("return Imm > 0 && 16 >= Imm;"), Some((1, 16, 1)));
    assert_eq!(range("return Imm == 3 || Imm == 5;"), None);
}

#[test]
fn a_cast_that_cuts_the_constant_stays_in_the_condition() {
    let rust = condition("return (uint32_t)Imm < 8;", false).unwrap().rust;
    assert_eq!(rust, "(c.signed() as u32) < 8");
}

#[test]
fn an_unsigned_operand_makes_a_compare_unsigned() {
    assert_eq!(condition("return Imm < 8ull;", false).unwrap().rust, "(c.signed() as u64) < 8");
}

#[test]
fn a_transform_wraps_and_keeps_its_width() {
    let code = "return CurDAG->getTargetConstant(32 - N->getZExtValue(), SDLoc(N), MVT::i32);";
    let rust = transform(code).unwrap();
    assert_eq!(rust, "Const::new(32_u64.wrapping_sub(c.unsigned()) as i64, 32)");
}

#[test]
fn other_code_is_not_guessed() {
    let deep = format!("return {}Imm{};", "(".repeat(50_000), ")".repeat(50_000));
    for code in [
        "return isLogicalImmediate(Imm);",
        "return Subtarget->is64Bit() && isInt<8>(Imm);",
        "return Imm / Imm;",
        "Imm += 1; return isInt<8>(Imm);",
        "for (;;) {} return true;",
        "return isInt<8>(Imm",
        "",
        &deep,
    ] {
        assert!(condition(code, false).is_none(), "{code:.40}");
    }
}

#[test]
fn nodes_that_double_with_each_local_are_not_read() {
    let doubling = "SDValue v = true ? v : v;".repeat(40);
    assert_eq!(transform(&format!("SDValue v = getI32Imm(1, dl); {doubling} return v;")), None);
}
