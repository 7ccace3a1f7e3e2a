//! Inline constants, and the limit of the constant bus.

use crate::mir;
use isel_amdgcn::AMDGCN;
use isel_core::__private::{OperandInfo, Tables};

/// The instructions of a function that applies `operation` to its parameter and a constant.
fn code(operation: &str, ty: &str, constant: &str) -> String {
    let function = format!(
        "define {ty} @f({ty} %x) {{\n %y = {operation} {ty} %x, {constant}\n ret {ty} %y\n }}"
    );
    mir(&function).unwrap().split_once("body: |").unwrap().1.to_owned()
}

#[test]
fn only_inline_constants_stand_in_vector_instructions() {
    let integers = [("-17", false), ("-16", true), ("64", true), ("65", false)];
    for (constant, is_inline) in integers {
        for operation in ["add", "and", "xor"] {
            let code = code(operation, "i32", constant);
            assert_eq!(!code.contains("S_MOV_B32"), is_inline, "{code}");
        }
    }
    for (constant, is_inline) in [("-4.0", true), ("0.5", true), ("3.0", false), ("-0.0", false)] {
        let code = code("fmul", "float", constant);
        assert_eq!(!code.contains("S_MOV_B32"), is_inline, "{code}");
    }
}

/// An operand takes a register only of its declared class, and a constant only within its field.
/// So this holds for all code that can be selected.
#[test]
fn no_vector_instruction_can_exceed_the_constant_bus() {
    let (tables, description) = (Tables::of(&AMDGCN), AMDGCN.description());
    let all = tables.instructions.iter().zip(&description.instructions);
    let vector: Vec<_> = all.filter(|(info, _)| info.name.starts_with("V_")).collect();
    assert!(vector.len() > 100);
    for (info, described) in vector {
        let (name, mut scalars) = (&described.name, 0);
        for (&operand, default) in info.operands.iter().zip(&described.defaults) {
            match operand {
                OperandInfo::Register(class) | OperandInfo::Base(class) => {
                    scalars += usize::from(!tables.classes[class.0 as usize].is_divergent);
                }
                // These have fields of their own.
                OperandInfo::Immediate(_)
                    if name.ends_with("_dpp") || name.starts_with("V_INTERP") => {}
                // Those with defaults are modifiers, or sources that rules leave alone.
                OperandInfo::Immediate(field) => {
                    let field = &description.fields[field as usize].name;
                    let is_inline = match default {
                        Some(value) => (-16..=64).contains(value),
                        None => field.starts_with("Inline"),
                    };
                    assert!(is_inline, "{name} may need a literal, which its encoding lacks");
                }
                _ => scalars += 1,
            }
        }
        assert!(scalars <= 1, "{name} has {scalars} scalar sources");
    }
}
