//! Finds the instructions that copy a register, store it in the frame, or load it from there.

use super::arm::is_explicit;
use super::traits::{addends, base_and_displacement, stated};
use crate::generate::moved_operand;
use crate::machine::{Instruction, Machine, OperandKind};
use crate::syntax::ExprKind;
use crate::syntax::encoding::Encoding;
use isel_ops::describe::{Narrow, TermKind};
use isel_ops::instruction::Writing;
use isel_ops::{Op, Ordering};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Move,
    Spill,
    Reload,
}

pub struct Template {
    pub instruction: usize,
    /// That of the register that it writes, and of the one that it reads.
    pub classes: [usize; 2],
    /// A variant of the core's `Filling` for each explicit result and operand.
    pub fillings: Vec<String>,
}

pub fn templates(machine: &Machine, purpose: Purpose) -> Vec<Template> {
    (0..machine.instructions.len()).filter_map(|index| template(machine, index, purpose)).collect()
}

fn class_of(kind: &OperandKind) -> Option<usize> {
    if let &OperandKind::Register { class, .. } = kind { Some(class) } else { None }
}

fn template(machine: &Machine, index: usize, purpose: Purpose) -> Option<Template> {
    let own = &machine.instructions[index];
    let is_plain = matches!(own.syntax.encoding, Some((Encoding::Alternatives(_), _)))
        && own.results.iter().chain(&own.operands).all(is_explicit)
        && own.writing.iter().all(|&writing| writing == Writing::Late)
        && own.results.len() == usize::from(purpose != Purpose::Spill)
        && !machine.overwrites_flags(own);
    is_plain.then_some(())?;
    let (source, address) = match purpose {
        Purpose::Move => (Some(moved_operand(machine, own)?), Vec::new()),
        _ => access(own, purpose)?,
    };
    let to = own.results.first().map(class_of);
    let from = source.map(|source| class_of(own.operands.get(source)?));
    let classes = [to.or(from)??, from.or(to)??];
    let mut fillings = Vec::from_iter(to.map(|_| "To".to_owned()));
    fill(machine, own, source, &address, &mut fillings)?;
    let has = |filling: &str| fillings.iter().any(|own| own == filling);
    (purpose == Purpose::Move || (has("Base") && has("Offset"))).then_some(Template {
        instruction: index,
        classes,
        fillings,
    })
}

/// If all that it does is one plain access to a whole register: what it stores, and the terms that its address adds.
fn access(own: &Instruction, purpose: Purpose) -> Option<(Option<usize>, Vec<usize>)> {
    let body = stated(own)?;
    let wanted = if purpose == Purpose::Spill { Op::STORE } else { Op::LOAD };
    let last = body.terms.iter().rposition(|term| term.kind.op().is_some())?;
    let TermKind::Operation { op, operands, attributes } = &body.terms[last].kind else {
        return None;
    };
    let is_plain = attributes.codes == 0 || attributes.codes & 1 << Ordering::Plain as u32 != 0;
    (*op == wanted
        && is_plain
        && !attributes.aligned
        && attributes.narrow == Narrow::Same
        && own.effects.len() == 1)
        .then_some(())?;
    (purpose == Purpose::Spill || body.results == [last]).then_some(())?;
    let address = addends(body, *operands.last()?);
    address.iter().all(|&term| term < own.operands.len()).then_some(())?;
    Some(((purpose == Purpose::Spill).then_some(operands[0]), address))
}

fn fill(
    machine: &Machine,
    own: &Instruction,
    source: Option<usize>,
    address: &[usize],
    fillings: &mut Vec<String>,
) -> Option<()> {
    let slot = base_and_displacement(own).filter(|_| !address.is_empty());
    for (position, (kind, operand)) in own.operands.iter().zip(&own.syntax.operands).enumerate() {
        fillings.push(match (kind, operand.default.as_ref().map(|default| &default.kind)) {
            _ if source == Some(position) => "From".to_owned(),
            _ if slot.is_some_and(|slot| slot.0 == position) => "Base".to_owned(),
            _ if slot.is_some_and(|slot| slot.1 == position) => "Offset".to_owned(),
            (&OperandKind::Compound(op), _) if address == [position] => {
                fill(
                    machine,
                    &machine.instructions[machine.parts_of(op)?],
                    None,
                    address,
                    fillings,
                )?;
                continue;
            }
            (_, Some(ExprKind::Integer(number))) => format!("Number({number})"),
            (_, Some(ExprKind::Name(name))) if name.text == "noreg" => "Absent".to_owned(),
            (_, Some(ExprKind::Name(name))) => {
                format!("Register(Register({}))", machine.registers.find(&name.text)?)
            }
            _ => return None,
        });
    }
    Some(())
}
