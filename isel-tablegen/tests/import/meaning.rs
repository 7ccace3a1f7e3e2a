//! A rule means what its pattern means, or else the pattern is blocked.

use crate::description::{Description, value};
use serde_json::json;

const UNREAD: &str = "return Subtarget->isLucky(N);";

#[test]
fn a_predicate_on_a_literal_blocks() {
    let mut toy = Description::new();
    toy.fragment("lucky", "", "(i32 7)", UNREAD)
        .pattern("(add GPR:$x lucky)", "(OP GPR:$x GPR:$x)");
    toy.import("").assert_blocked_by("C++ predicate: lucky");
}

#[test]
fn a_predicate_on_the_conversion_of_an_amount_blocks() {
    let mut toy = Description::new();
    toy.fragment("lucky", "n", "(zext node:$n)", UNREAD);
    toy.pattern("(shl GPR:$x (lucky GPR:$y))", "(OP GPR:$x GPR:$y)");
    toy.import("").assert_blocked_by("C++ predicate: lucky");
}

#[test]
fn a_predicate_around_what_is_supplied_blocks() {
    for inner in ["mix", "blend"] {
        let mut toy = Description::new();
        toy.fragment("blend", "a b", "(mix node:$a node:$b)", UNREAD);
        toy.fragment("lucky", "a b", &format!("({inner} node:$a node:$b)"), UNREAD);
        toy.pattern("(lucky GPR:$x GPR:$y)", "(OP GPR:$x GPR:$y)");
        let supplied = |name| format!("fragment {name}(a, b) = xor(a, b);");
        toy.import(&supplied(inner)).assert_blocked_by("C++ predicate: lucky");
        toy.import(&supplied("lucky")).assert_has("lucky(x: i32, y: i32): i32 => OP(x, y)");
    }
}

#[test]
fn a_sum_is_not_taken_for_one_without_carries() {
    let import = |node: &str, test: &str| {
        let mut toy = Description::new();
        let (body, code) = (format!("({node} node:$a node:$b)"), format!("return CurDAG->{test};"));
        toy.fragment("apart", "a b", &body, &code);
        toy.pattern("(apart GPR:$x GPR:$y)", "(OP GPR:$x GPR:$y)").import("")
    };
    let has_no_carries = "haveNoCommonBitsSet(N->getOperand(0), N->getOperand(1))";
    import("add", has_no_carries).assert_blocked_by("C++ predicate: apart");
    import("or", has_no_carries).assert_has("apart(x, y): i32 => OP(x, y)");
    import("add", "isBaseWithConstantOffset(SDValue(N, 0))").assert_has("add(x, y): i32");
}

#[test]
fn a_name_within_a_fragment_is_none_of_the_pattern_s() {
    let mut toy = Description::new();
    toy.fragment("any_sum", "a", "(add node:$a GPR:$x)", "");
    toy.pattern("(or GPR:$x_1 (any_sum GPR:$y))", "(OP GPR:$x_1 GPR:$y)");
    toy.import("").assert_has("or(x_1, add(y, _)): i32");
}

#[test]
fn a_matched_literal_does_not_get_its_operand_s_transform() {
    for number in ["64", "65536"] {
        let mut toy = Description::new();
        toy.pattern(&format!("(add GPR:$x {number}:$c)"), "(OPI GPR:$x node:$c)");
        toy.import("").assert_has("inst OPI(a: GPR, b: any_i32)");
    }
}

#[test]
fn a_rule_for_globals_leaves_the_pool_to_its_own() {
    let mut toy = Description::new();
    toy.pattern("(mix GPR:$x tglobaladdr:$s)", "(OPI GPR:$x node:$s)");
    toy.pattern("(mix GPR:$x tconstpool:$s)", "(OPI (OP GPR:$x GPR:$x) node:$s)");
    let imported = toy.import("");
    imported.assert_has("if s.thread_model().is_none() && !s.is_block() && !s.is_pooled()");
    assert_eq!(imported.summary.imported, 2);
}

#[test]
fn a_vector_of_zeros_ranks_above_any_vector() {
    let mut toy = Description::new();
    toy.pattern("(mix VR:$x VR:$y)", "(VOP VR:$x VR:$y)");
    toy.pattern("(mix VR:$x immAllZerosV)", "(VOP VR:$x VR:$x)");
    assert_eq!(toy.import("").summary.imported, 2);
}

#[test]
fn an_operand_of_two_parts_takes_two_of_a_complex_pattern_s() {
    let mut toy = Description::new();
    let parts = json!({ "Type": value("i32"), "MIOperandInfo": value("(ops GPR GPR)") });
    let operands = json!({
        "OutOperandList": value("(outs GPR:$d)"),
        "InOperandList": value("(ins GPR:$a both:$b)"),
    });
    toy.def("both", "Operand", parts).def("OP3", "Instruction", operands);
    toy.def("three", "ComplexPattern", json!({ "Ty": value("i32"), "NumOperands": 3 }));
    toy.pattern("(three both:$p GPR:$x)", "(OP3 GPR:$x both:$p)");
    toy.import("fragment three(a, b, c) = add(a, xor(b, c));")
        .assert_has("three(p_0, p_1, x): i32 => OP3(x, p_0, p_1)");
}

#[test]
fn the_zeros_of_a_pseudo_instruction_are_no_encoding() {
    for is_pseudo in [false, true] {
        let mut toy = Description::new();
        let fields = &mut toy.0["OP"];
        (fields["Size"], fields["Inst"]) = (json!(1), json!(vec![0; 8]));
        fields["isCodeGenOnly"] = json!(u8::from(is_pseudo));
        let text = toy.pattern("(add GPR:$x GPR:$y)", "(OP GPR:$x GPR:$y)").import("").text;
        assert_eq!(text.contains("encodes"), !is_pseudo, "{text}");
    }
}
