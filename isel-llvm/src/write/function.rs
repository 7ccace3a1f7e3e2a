//! The document of one function: its properties, frame, constants and jump tables.

use super::body::BodyWriter;
use super::text::{Quoted, put};
use super::{Annotations, Spellings};
use crate::read::FunctionFlags;
use isel_core::__private::{TableEntry, Tables};
use isel_core::machine::{
    InstructionKind, MachineFunction, Operand, Placement, Positions, StackObject,
};
use isel_core::{Register, Type};

/// llc takes a function without an alignment to need none. No target's instructions need more.
const FUNCTION_ALIGN: u32 = 4;

/// Gives the number of instructions.
pub fn write_function(
    name: &str,
    notes: Annotations,
    function: &MachineFunction,
    spellings: &Spellings,
    out: &mut Vec<u8>,
) -> usize {
    put!(out, "---\nname: ", Quoted(name), "\nalignment: ", FUNCTION_ALIGN, "\n");
    // Left to itself, llc concludes from a function without phis that its own passes make none.
    put!(out, "tracksRegLiveness: true\nnoPhis: false\n");
    if notes.body.callee_flags.contains(FunctionFlags::RETURNS_TWICE) {
        put!(out, "exposesReturnsTwice: true\n");
    }
    write_list(out, "liveins", function.live_ins(), |out, &register| {
        put!(out, "reg: '$", function.target().register_name(register), "'");
    });
    put!(out, "frameInfo: { hasCalls: ", truth(function.has_calls()));
    put!(out, ", hasTailCall: ", truth(function.has_tail_calls()));
    if function.takes_frame_address() {
        put!(out, ", isFrameAddressTaken: true");
    }
    if let Some(guard) = function.guard_slot() {
        put!(out, ", stackProtector: '%stack.", guard.index(), "'");
    }
    put!(out, " }\n");
    write_saved_registers(out, function);
    put!(out, function.launch().map_or("", |launch| &launch.mir));
    if let Some(Positions { parameters, result }) = function.positions() {
        // The frame's code has virtual registers here, even in a function that had none.
        put!(out, "noVRegs: false\n");
        // All vectors have one type in a signature, and MIR cannot name those of floats.
        let name = |ty: &Type| if ty.is_vector() { "v16i8".to_owned() } else { ty.to_string() };
        let [parameters, results] = [parameters, result.as_slice()]
            .map(|types| types.iter().map(name).collect::<Vec<_>>().join(", "));
        put!(
            out,
            "machineFunctionInfo: { params: [",
            &*parameters,
            "], results: [",
            &*results,
            "] }\n"
        );
    }
    write_stack(out, function, notes);
    write_list(out, "constants", function.constants().iter().enumerate(), |out, (id, constant)| {
        // An integer has the same bytes, and an exact spelling for any of them.
        let (bits, align) = (constant.ty.bits(), constant.ty.bytes().next_power_of_two());
        put!(out, "id: ", id, ", value: 'i", bits, " ");
        if constant.high_bits.iter().all(|&run| run == 0) {
            put!(out, constant.bits);
        } else {
            let digits: String = constant.runs().rev().map(|run| format!("{run:032x}")).collect();
            put!(out, "u0x", digits.trim_start_matches('0'));
        }
        put!(out, "', alignment: ", align);
    });
    write_jump_tables(out, function);
    put!(out, "body: |\n");
    let count = BodyWriter { function, spellings, out }.blocks(notes);
    put!(out, "...\n");
    count
}

/// A convention that preserves nearly all does not preserve the registers of its results.
fn write_saved_registers(out: &mut Vec<u8>, function: &MachineFunction) {
    let (target, convention) = (function.target(), function.convention());
    if convention == Default::default() || target.device().wave_size.is_some() {
        return;
    }
    let mut ends = function.blocks().filter_map(|block| block.instructions().next_back());
    let results = ends
        .find(|own| own.kind() == InstructionKind::Return)
        .map_or(&[][..], |own| own.operands());
    let is_kept = |kept: &&Register| {
        !results.iter().any(|own| matches!(*own, Operand::Physical(result, _) if target.registers_overlap(result, **kept)))
    };
    let preserved = target.preserved_set(convention);
    if !preserved.iter().all(|own| is_kept(&own)) {
        let names = preserved
            .iter()
            .filter(is_kept)
            .map(|&own| format!("'${}'", target.register_name(own)));
        put!(out, "calleeSavedRegisters: [", &*Vec::from_iter(names).join(", "), "]\n");
    }
}

fn truth(holds: bool) -> &'static str {
    if holds { "true" } else { "false" }
}

/// A key and a mapping for each item, or nothing if there are no items.
fn write_list<T>(
    out: &mut Vec<u8>,
    key: &str,
    items: impl IntoIterator<Item = T>,
    write_fields: impl Fn(&mut Vec<u8>, T),
) {
    for (index, item) in items.into_iter().enumerate() {
        if index == 0 {
            put!(out, key, ":\n");
        }
        put!(out, "  - { ");
        write_fields(out, item);
        put!(out, " }\n");
    }
}

pub fn is_fixed(object: &StackObject) -> bool {
    matches!(object.placement, Placement::Argument { .. })
}

/// What llc's frame layout adds to the offsets of incoming arguments.
fn argument_bias(function: &MachineFunction) -> i32 {
    let (tables, index) = (Tables::of(function.target()), function.convention().index());
    let (spelling, start) =
        (&tables.llc.conventions[index], tables.conventions[index].stack_offset);
    let wrapper = spelling.variadic_prologue.filter(|_| function.is_variadic());
    let pushed = wrapper.map_or(0, |wrapper| wrapper.pushed);
    (spelling.incoming_offset.unwrap_or(start) + pushed) as i32 - start as i32
}

/// Both lists keep the core's numbers, so each has gaps.
fn write_stack(out: &mut Vec<u8>, function: &MachineFunction, notes: Annotations) {
    let variables = notes.slot_fields();
    let (objects, argument_bias) = (function.stack_objects(), argument_bias(function));
    for (key, fixed) in [("fixedStack", true), ("stack", false)] {
        let listed = objects.iter().enumerate().filter(|own| is_fixed(own.1) == fixed);
        write_list(out, key, listed, |out, (id, object)| {
            put!(out, "id: ", id, ", alignment: ", object.align);
            match object.placement {
                Placement::Dynamic => put!(out, ", type: variable-sized"),
                Placement::Argument { offset, immutable } => {
                    put!(out, ", size: ", object.size, ", offset: ", offset + argument_bias);
                    put!(out, if immutable { ", isImmutable: true" } else { ", isAliased: true" });
                }
                _ => put!(out, ", size: ", object.size),
            }
            put!(out, variables.get(&id).map_or("", String::as_str));
        });
    }
}

/// Whether the blocks of a jump table are operands of its branch.
pub fn has_tables_in_place(function: &MachineFunction) -> bool {
    function.subtarget().jump_tables().is_some_and(|tables| tables.entry == TableEntry::Operand)
}

fn write_jump_tables(out: &mut Vec<u8>, function: &MachineFunction) {
    let tables = function.jump_tables();
    let used = || tables.iter().enumerate().filter(|(_, blocks)| !blocks.is_empty());
    let Some(kind) = function
        .jump_table_kind()
        .filter(|_| used().next().is_some() && !has_tables_in_place(function))
    else {
        return;
    };
    put!(out, "jumpTable:\n  kind: ", kind, "\n");
    write_list(out, "  entries", used(), |out, (id, blocks)| {
        put!(out, "id: ", id, ", blocks: [");
        for (index, block) in blocks.iter().enumerate() {
            put!(out, if index == 0 { "'%bb." } else { ", '%bb." }, block.index(), "'");
        }
        put!(out, "]");
    });
}
