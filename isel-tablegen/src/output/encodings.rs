//! Instruction words of a fixed width, as formats.

use crate::machine::Machine;
use crate::machine::immediates::Kind;
use crate::names::Names;
use crate::records::Value;
use crate::translate::variants::{OperandKind, Variant, Variants};
use std::collections::HashMap;

pub struct Encoding {
    pub format: usize,
    /// The word's fixed bits, in their places.
    pub opcode: u64,
    /// The position of the operand for each further parameter.
    pub operands: Vec<usize>,
}

pub struct Formats {
    /// The name and the item of each.
    pub all: Vec<(String, String)>,
    /// For each variant.
    pub encodings: Vec<Option<Encoding>>,
}

/// A format's parameters and fields, and how a variant fills them.
fn layout(
    variant: &Variant,
    machine: &Machine,
    kinds: &[Kind],
) -> Option<(String, u64, Vec<usize>)> {
    let instruction = &machine.instructions.all[variant.instruction];
    let (record, mut bits) =
        (instruction.record, Vec::from_iter(instruction.record.get("Inst").list()));
    if machine.target.def("InstructionSet").is_some_and(|set| set.has("isLittleEndianEncoding")) {
        bits.reverse();
    }
    let width = 8 * record.int("Size").filter(|size| (1..=8).contains(size))? as usize;
    // Some targets give their pseudo-instructions a word of zeros in place of the mark.
    let is_blank = record.has("isCodeGenOnly") && bits.iter().all(|bit| bit.int() == Some(0));
    let is_real =
        !record.has("isPseudo") && !is_blank && record.text("PostEncoderMethod").is_empty();
    let bits =
        bits.get(..width).filter(|bits| is_real && bits.iter().any(|bit| bit.int().is_some()))?;
    let (mut opcode, mut sources) = (0, Vec::new());
    for (place, bit) in (0..).zip(bits) {
        sources.push(match **bit {
            Value::Bit(name, index @ ..64) => {
                let group = instruction
                    .groups
                    .iter()
                    .find(|group| group.name == name)
                    .map(|group| group.parts.start);
                (
                    Some(group.or(
                        instruction.operands.iter().position(|operand| operand.name == name),
                    )?),
                    index,
                )
            }
            Value::Int(_) | Value::Unset => {
                opcode |= (bit.int().unwrap_or(0) as u64 & 1) << place;
                (None, place)
            }
            _ => return None,
        });
    }
    let mut operands = Vec::from_iter(sources.iter().filter_map(|source| source.0));
    operands.sort_unstable();
    operands.dedup();
    let (mut parameters, mut fields) = (vec!["op".to_owned()], Vec::new());
    let mut names = Names(parameters.iter().cloned().collect());
    let names: Vec<String> =
        operands.iter().map(|&own| names.fresh(&instruction.operands[own].name)).collect();
    for (&position, name) in operands.iter().zip(&names) {
        let kind = if let OperandKind::Immediate(kind) = variant.kinds[position] {
            Some(&kinds[kind])
        } else {
            None
        };
        let needs_cpp = instruction.operands[position].has_encoder
            && !kind.is_some_and(|kind| kind.is_supplied);
        if needs_cpp || variant.kinds[position] == OperandKind::Label {
            return None;
        }
        parameters.push(format!("{}{name}", kind.map_or("", Kind::sign)));
    }
    for run in sources.chunk_by(|a, b| a.0 == b.0 && a.1 + 1 == b.1).rev() {
        let ((source, start), length) = (run[0], run.len() as u32);
        let name =
            source.and_then(|own| operands.binary_search(&own).ok()).map_or("op", |at| &names[at]);
        fields.push(match (start, length) {
            (0, _) => format!("{name}: {length}"),
            (_, 1) => format!("{name}[{start}]"),
            _ => format!("{name}[{start}..{}]", start + length),
        });
    }
    let word = if width == 32 { String::new() } else { format!(" -> u{width}") };
    Some((
        format!("({}){word} = [{}];", parameters.join(", "), fields.join(", ")),
        opcode,
        operands,
    ))
}

impl Formats {
    /// A format has the name of the most general of LLVM's classes that has no other.
    pub fn new(variants: &mut Variants, machine: &Machine) -> Formats {
        let layouts = Vec::from_iter(
            variants.all.iter().map(|variant| layout(variant, machine, &variants.kinds)),
        );
        let classes = |variant: usize| {
            machine.instructions.all[variants.all[variant].instruction].record.classes()
        };
        let fields = |text: &'_ str| text.rsplit('=').next().unwrap_or_default().to_owned();
        let mut only_layout = HashMap::new();
        for (variant, (text, ..)) in
            layouts.iter().enumerate().filter_map(|(at, own)| Some((at, own.as_ref()?)))
        {
            for class in classes(variant) {
                only_layout
                    .entry(class)
                    .or_insert_with(|| Some(fields(text)))
                    .take_if(|known| !text.ends_with(&**known));
            }
        }
        let (mut all, mut numbers, mut encodings) = (Vec::new(), HashMap::new(), Vec::new());
        for (variant, layout) in layouts.into_iter().enumerate() {
            encodings.push(layout.map(|(text, opcode, operands)| {
                let format = *numbers.entry(text).or_insert_with_key(|text| {
                    let class = classes(variant)
                        .find(|class| only_layout[class].is_some())
                        .or(classes(variant).next_back());
                    let name = variants.callees.fresh(class.unwrap_or("Format"));
                    all.push((name.clone(), format!("format {name}{text}")));
                    all.len() - 1
                });
                Encoding { format, opcode, operands }
            }));
        }
        Formats { all, encodings }
    }
}
