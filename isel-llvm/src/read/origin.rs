//! Some targets reach the variables of an address space in another way than what the caller passes
//! in it. This follows each pointer to its origin, and moves the accesses of variables.

use crate::body::{Body, Constant, Instruction, Kind, Operand, Source, span};
use crate::error::{Fault, Result};
use crate::intrinsic::Intrinsic;
use crate::types::Ty;
use isel_core::Target;

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// So far nothing but null and undefined pointers.
    Open,
    Passed,
    Variable,
    Unknown,
}

impl Origin {
    fn join(self, other: Origin) -> Origin {
        match (self, other) {
            (Origin::Open, only) | (only, Origin::Open) => only,
            _ if self == other => self,
            _ => Origin::Unknown,
        }
    }
}

#[inline]
pub fn separate_variables(target: &Target, body: &mut Body, parameters: usize) -> Result<()> {
    target.device().spaces.iter().try_for_each(|space| match space.variables {
        Some(through) if through != space.number => {
            move_accesses(body, parameters, space.number, through)
        }
        _ => Ok(()),
    })
}

fn move_accesses(body: &mut Body, parameters: usize, space: u16, through: u16) -> Result<()> {
    let is_variable = |operand: &Operand| {
        operand.ty == Ty::pointer(space) && matches!(operand.source, Source::Global(_))
    };
    if !body.operands.iter().chain(&body.constant_operands).any(is_variable) {
        return Ok(());
    }
    let origins = Origins::find(body, parameters).of_locals;
    for index in 0..body.instructions.len() {
        let instruction = &body.instructions[index];
        let position = match instruction.kind {
            Kind::Load(_) | Kind::Update(..) | Kind::CompareExchange(_) => 0,
            Kind::Store(_) => 1,
            Kind::Call(call) if is_copy(body, call) => 2,
            _ => continue,
        };
        let pointers = body.operands_of(instruction).get(position);
        let Some(pointer) = pointers.filter(|it| it.ty == Ty::pointer(space)) else { continue };
        match origin_of(body, &origins, pointer) {
            Origin::Variable => {}
            Origin::Open | Origin::Passed => continue,
            Origin::Unknown => {
                let what = format!(
                    "a pointer in address space {space} that may or may not lead to a variable"
                );
                return Err(Fault::unsupported(instruction.at, what));
            }
        }
        match &mut body.instructions[index].kind {
            Kind::Load(memory)
            | Kind::Store(memory)
            | Kind::Update(_, memory)
            | Kind::CompareExchange(memory) => memory.space = through,
            Kind::Call(call) => {
                let first = body.calls[*call as usize].arguments.start as usize;
                body.arguments[first + 1].ty = Ty::pointer(through);
            }
            _ => {}
        }
    }
    Ok(())
}

fn is_copy(body: &Body, call: u32) -> bool {
    let intrinsic = body.calls[call as usize].intrinsic;
    matches!(intrinsic, Some((Intrinsic::Copy { .. } | Intrinsic::CopyInline, _)))
}

/// Recursion follows the nesting of constants, which the parser limits.
fn origin_of(body: &Body, locals: &[Origin], operand: &Operand) -> Origin {
    match operand.source {
        Source::Local(id) => locals[id as usize],
        Source::Global(_) => Origin::Variable,
        Source::Int(_) | Source::Zero | Source::Undefined => Origin::Open,
        Source::Constant(index) => match &body.constants[index as usize] {
            Constant::Expression(Kind::Address(_, _), operands) => {
                origin_of(body, locals, &body.constant_operands[span(operands)][0])
            }
            _ => Origin::Unknown,
        },
        _ => Origin::Unknown,
    }
}

struct Origins {
    of_locals: Vec<Origin>,
}

impl Origins {
    fn find(body: &Body, parameters: usize) -> Origins {
        let mut origins = Origins { of_locals: vec![Origin::Open; body.locals.len()] };
        origins.of_locals[..parameters].fill(Origin::Passed);
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for instruction in body.instructions.iter().filter(|it| it.ty.is_value()) {
                let origin = origins.of_result(body, instruction);
                let known = &mut origins.of_locals[instruction.result as usize];
                has_changed |= std::mem::replace(known, origin) != origin;
            }
        }
        origins
    }

    fn of_result(&self, body: &Body, instruction: &Instruction) -> Origin {
        let operands = body.operands_of(instruction);
        let sources = match instruction.kind {
            Kind::Address(_, _) | Kind::Freeze | Kind::Extract(_) => &operands[..1],
            Kind::Select => &operands[1..],
            Kind::Phi => operands,
            Kind::SpaceCast => return Origin::Passed,
            _ => return Origin::Unknown,
        };
        let origins = sources.iter().map(|source| origin_of(body, &self.of_locals, source));
        origins.fold(Origin::Open, Origin::join)
    }
}
