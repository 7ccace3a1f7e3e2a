//! `!DIExpression`, and the expressions of DWARF that are made of it.

use super::names::number_of;
use crate::error::{Offset, Result};
use crate::read::Metadata;
use gimli::DwOp;
use gimli::write::Expression;

#[derive(Clone, Default)]
pub struct Steps {
    /// Each with its operand, if it takes one.
    operations: Vec<(DwOp, u64)>,
    /// The first bit and the size of the part that it describes, unless that is the whole.
    fragment: Option<(u64, u64)>,
}

impl Steps {
    /// Gives nothing for an operation that only LLVM knows. The variable then has no place.
    pub fn read(metadata: Metadata, at: Offset) -> Result<Option<Steps>> {
        let (mut lexer, mut steps) =
            (metadata.lexer(metadata.referent(at)?.unwrap_or(at)), Steps::default());
        lexer.expect(b'!')?;
        lexer.expect_word("DIExpression")?;
        lexer.expect(b'(')?;
        while !lexer.eat(b')') {
            let name = lexer.word();
            let mut operand = || lexer.expect(b',').and_then(|()| lexer.number::<u64>(0));
            match number_of(name).map(|own| DwOp(own as u8)) {
                _ if name == b"DW_OP_LLVM_fragment" => {
                    steps.fragment = Some((operand()?, operand()?))
                }
                Some(
                    op @ (gimli::DW_OP_constu | gimli::DW_OP_consts | gimli::DW_OP_plus_uconst),
                ) => steps.operations.push((op, operand()?)),
                Some(op) if is_plain(op) => steps.operations.push((op, 0)),
                _ => return Ok(None),
            }
            lexer.eat(b',');
        }
        Ok(Some(steps))
    }

    /// The value that it gives by itself.
    pub fn constant(&self) -> Option<u64> {
        match self.operations[..] {
            [(gimli::DW_OP_constu | gimli::DW_OP_consts, value), (gimli::DW_OP_stack_value, _)] => {
                Some(value)
            }
            _ => None,
        }
    }

    pub fn is_whole(&self) -> bool {
        self.fragment.is_none()
    }

    pub fn append_to(&self, expression: &mut Expression) {
        for &(op, operand) in &self.operations {
            match op {
                gimli::DW_OP_constu => expression.op_constu(operand),
                gimli::DW_OP_consts => expression.op_consts(operand as i64),
                gimli::DW_OP_plus_uconst => expression.op_plus_uconst(operand),
                _ => expression.op(op),
            }
        }
    }
}

/// Whether it takes no operand.
fn is_plain(op: DwOp) -> bool {
    (gimli::DW_OP_swap..=gimli::DW_OP_xor).contains(&op)
        || (gimli::DW_OP_lit0..=gimli::DW_OP_lit31).contains(&op)
        || matches!(
            op,
            gimli::DW_OP_deref | gimli::DW_OP_dup | gimli::DW_OP_over | gimli::DW_OP_stack_value
        )
}

/// A variable from its parts. `start` writes the address that the steps of each start from.
pub fn of_parts<T>(parts: &[(T, Steps)], start: impl Fn(&T, &mut Expression)) -> Expression {
    let piece = |expression: &mut Expression, bits: u64| match bits % 8 {
        0 => expression.op_piece(bits / 8),
        _ => expression.op_bit_piece(bits, 0),
    };
    let (mut sorted, mut expression, mut done) = (Vec::from_iter(parts), Expression::new(), 0);
    sorted.sort_by_key(|own| own.1.fragment);
    for (address, steps) in sorted {
        match steps.fragment {
            Some((first, _)) if first < done => continue,
            Some((first, _)) if first > done => piece(&mut expression, first - done),
            _ => {}
        }
        start(address, &mut expression);
        steps.append_to(&mut expression);
        let Some((first, bits)) = steps.fragment else { break };
        piece(&mut expression, bits);
        done = first.saturating_add(bits);
    }
    expression
}
