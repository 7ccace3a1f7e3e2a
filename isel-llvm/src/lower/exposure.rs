//! Which of a function's stack objects an overflow could start from.

use crate::body::{
    Allocation, Body, Instruction, Kind, LocalId, NONE, Operand, Source, static_count,
};
use crate::error::Result;
use crate::read::{FunctionAttributes, FunctionFlags};
use crate::types::Types;

const DEFAULT_BUFFER_SIZE: u64 = 8;

/// The order in which objects lie below the guard, so that an overflow meets little else.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    Buffer,
    SmallArray,
    AddressTaken,
}

/// A pointer into an `alloca`.
#[derive(Clone, Copy)]
struct Place {
    object: LocalId,
    /// The bytes from there to the object's end.
    room: u64,
}

/// For each local, the exposure of the object that it allocates, as far as the attributes care.
pub fn exposures(
    attributes: &FunctionAttributes,
    body: &Body,
    types: &mut Types,
) -> Result<Vec<Option<Exposure>>> {
    let is_strong =
        attributes.flags.intersects(FunctionFlags::SSP_STRONG | FunctionFlags::SSP_REQUIRED);
    let buffer_size = attributes.guarded_size.unwrap_or(DEFAULT_BUFFER_SIZE);
    let mut exposures = vec![None; body.locals.len()];
    let mut places = vec![None; body.locals.len()];
    for (index, instruction) in (0..).zip(&body.instructions) {
        let (result, operands) = (instruction.result, body.operands_of(instruction));
        match instruction.kind {
            Kind::Alloca(Allocation { element_size, has_array, has_byte_array, .. }) => {
                let count = static_count(&operands[0], index < body.blocks[0].end);
                let room = count.map_or(u64::MAX, |count| count.saturating_mul(element_size));
                let counts = count != Some(1) || has_byte_array || (is_strong && has_array);
                exposures[result as usize] = match counts {
                    true if room >= buffer_size => Some(Exposure::Buffer),
                    true if is_strong => Some(Exposure::SmallArray),
                    _ => None,
                };
                places[result as usize] = Some(Place { object: result, room });
            }
            Kind::Address(offset @ 0.., _) if result != NONE && operands.len() == 1 => {
                let base = place_of(&operands[0], &places).filter(|own| own.room > offset as u64);
                places[result as usize] =
                    base.map(|base| Place { room: base.room - offset as u64, ..base });
            }
            _ => {}
        }
    }
    for instruction in body.instructions.iter().filter(|_| is_strong) {
        for (position, operand) in body.operands_of(instruction).iter().enumerate() {
            if let Some(Place { object, room }) = place_of(operand, &places)
                && reach(instruction, position, body, &places, types)?.is_none_or(|end| end > room)
            {
                exposures[object as usize].get_or_insert(Exposure::AddressTaken);
            }
        }
    }
    Ok(exposures)
}

fn place_of(operand: &Operand, places: &[Option<Place>]) -> Option<Place> {
    if let Source::Local(id) = operand.source { places[id as usize] } else { None }
}

/// How many bytes an instruction touches through one of its operands, if that is known.
fn reach(
    instruction: &Instruction,
    position: usize,
    body: &Body,
    places: &[Option<Place>],
    types: &mut Types,
) -> Result<Option<u64>> {
    let operands = body.operands_of(instruction);
    let accessed = match (instruction.kind, position) {
        (Kind::Load(_), 0) => instruction.ty,
        (Kind::Store(_), 1) => operands[0].ty,
        (Kind::Update(..) | Kind::CompareExchange(_), 0) => operands[1].ty,
        // The uses of the result are judged in their turn.
        (Kind::Address(..), 0) => return Ok(places[instruction.result as usize].map(|_| 0)),
        _ => return Ok(None),
    };
    Ok(Some(types.layout(instruction.at, accessed)?.size))
}
