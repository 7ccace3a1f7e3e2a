//! Control flow, edits, and what the verifier says of them.

use crate::cisc::names::register::*;
use crate::cisc::{CISC, function, run, switch};
use Operand::{Def, Physical, Use};
use isel_core::machine::{
    Edits, Immediate, Instruction, InstructionKind, MachineFunction, Operand, Role,
};
use isel_core::{Builder, Cond, Dag, ErrorKind, Op, Opcode, Selector, Signature, Subtarget, Type};

const I32: Type = Type::I32;

/// Counts the steps of two nested loops, each of which runs as often as its argument says.
fn loops() -> MachineFunction {
    function(Subtarget::new(&CISC), &[I32], |b, values| {
        let [outer, inner, latch, end] = [(); 4].map(|()| b.create_block());
        let [rounds, before] = [(); 2].map(|()| b.phi(outer, I32));
        let [steps, total] = [(); 2].map(|()| b.phi(inner, I32));
        let (zero, one) = (b.int(I32, 0), b.int(I32, 1));
        [rounds, before].into_iter().for_each(|phi| b.feed(phi, zero));
        b.jump(outer);
        b.switch_to(outer);
        b.feed(steps, zero);
        b.feed(total, before);
        b.jump(inner);
        b.switch_to(inner);
        b.set_location(7);
        let [step, sum] = [steps, total].map(|phi| b.op(Op::ADD, &[phi, one]));
        b.set_location(8);
        b.feed(steps, step);
        b.feed(total, sum);
        let goes_on = b.compare(Cond::Ne, step, values[0]);
        b.branch(goes_on, inner, latch, None);
        b.switch_to(latch);
        let round = b.op(Op::ADD, &[rounds, one]);
        b.feed(rounds, round);
        b.feed(before, sum);
        let goes_on = b.compare(Cond::Ne, round, values[0]);
        b.branch(goes_on, outer, end, None);
        b.switch_to(end);
        b.ret(&[sum]);
    })
}

fn first<'f>(function: &'f MachineFunction, name: &str) -> Instruction<'f> {
    function.blocks().flat_map(|block| block.instructions()).find(|it| it.name() == name).unwrap()
}

fn opcode(name: &str) -> Opcode {
    CISC.opcode(name).unwrap()
}

fn split_all_edges(function: &mut MachineFunction) {
    let mut edits = Edits::new(function);
    for block in function.blocks() {
        block.successors().iter().for_each(|edge| _ = edits.split_edge(block.id(), edge.block));
    }
    function.apply(edits).unwrap();
    function.verify().unwrap();
}

#[test]
fn blocks_know_their_predecessors_and_loops() {
    let function = loops();
    let facts = function.blocks().map(|block| (block.predecessors().len(), block.loop_depth()));
    assert_eq!(Vec::from_iter(facts), [(0, 0), (2, 1), (2, 2), (1, 1), (1, 0)]);
}

#[test]
fn instructions_know_their_kinds_and_locations() {
    use InstructionKind::*;
    let function = loops();
    assert_eq!(["INC", "CMP", "BRANCH"].map(|name| first(&function, name).location()), [7, 8, 8]);
    let names =
        ["COPY", "MOVE", "PHI", "INC", "OPEN", "CALL_AT", "BRANCH", "GOTO", "JUMP_AT", "RET"];
    let kinds = [Move, Move, Phi, Ordinary, CallFrame, Call, Branch, Jump, IndirectJump, Return];
    assert_eq!(names.map(|name| CISC.instruction_kind(opcode(name))), kinds);
    assert_eq!(CISC.opcode("Memory"), None);
}

#[test]
fn split_edges_keep_branches_phis_and_tables_right() {
    let mut function = loops();
    split_all_edges(&mut function);
    assert_eq!(
        Vec::from_iter(function.blocks().map(|it| it.loop_depth()))
            .iter()
            .filter(|&&it| it == 2)
            .count(),
        2
    );
    assert_eq!((function.blocks().len(), run(&function, &[6])), (11, 36));

    let mut function = switch(Subtarget::new(&CISC));
    split_all_edges(&mut function);
    assert_eq!((function.blocks().len(), run(&function, &[3])), (13, 30));
}

#[test]
fn instructions_are_inserted_and_replaced() {
    let mut function = loops();
    let (mut edits, ret) = (Edits::new(&function), first(&function, "RET"));
    let last = function.blocks().last().unwrap().instructions().next().unwrap();
    let total = ret.constraints().next().unwrap().value.unwrap();
    let [more, twice] = [(); 2].map(|()| edits.new_register(function.class(total)));
    edits.replace(last.id(), Opcode::COPY, &[Physical(EAX, Role::Def), Use(twice)]);
    edits.insert_before(
        last.id(),
        opcode("ADDI"),
        &[Def(more), Use(total), Operand::Immediate(Immediate::new(4))],
    );
    edits.insert_before(last.id(), opcode("ADD"), &[Def(twice), Use(more), Use(more)]);
    function.apply(edits).unwrap();
    function.verify().unwrap();
    assert_eq!(run(&function, &[3]), 26);
    assert!(first(&function, "ADD").to_string().ends_with("$status"));
}

#[test]
fn the_verifier_follows_physical_registers_by_their_units() {
    let wide = || {
        function(Subtarget::new(&CISC), &[Type::I64, I32], |b, values| {
            let results = b.call(&Signature::new(&[Type::I64], &[I32]), values[0], &values[..1]);
            let shifted = b.op(Op::SHL, &[results[0], values[1]]);
            b.ret(&[shifted]);
        })
    };
    type Plant = fn(&MachineFunction, &mut Edits, Operand);
    let faults: [(&str, Plant); 6] = [
        ("it writes `ecx` while `rcx` is live", |function, edits, value| {
            edits.insert_before(
                first(function, "CALL").id(),
                Opcode::COPY,
                &[Physical(ECX, Role::Def), value],
            )
        }),
        ("it reads `rcx`, but `ecx` was written while that was live", |function, edits, _| {
            let entry = first(function, "COPY").id();
            edits.insert_before(entry, Opcode::BARRIER, &[Physical(ECX, Role::ImplicitDef)])
        }),
        ("it calls while `edx` is live", |function, edits, value| {
            edits.insert_before(
                first(function, "OPEN").id(),
                Opcode::COPY,
                &[Physical(EDX, Role::Def), value],
            )
        }),
        ("it reads `eax`, which is not set for it", |function, edits, _| {
            edits.insert_before(first(function, "OPEN").id(), opcode("SPREAD"), &[])
        }),
        ("tied to are different registers", |function, edits, value| {
            let operands = [Physical(EBX, Role::Def), Physical(EDX, Role::Use), value];
            edits.insert_before(first(function, "OPEN").id(), opcode("XOR"), &operands)
        }),
        ("written early overlaps another operand", |function, edits, value| {
            let operands = [
                Physical(EBX, Role::Def),
                Physical(EAX, Role::Def),
                Physical(RBX, Role::Use),
                value,
            ];
            edits.insert_before(first(function, "OPEN").id(), opcode("SWAP"), &operands)
        }),
    ];
    for (expected, plant) in faults {
        let mut function = wide();
        let count = first(&function, "SHL").constraints().last().unwrap().value.unwrap();
        let mut edits = Edits::new(&function);
        plant(&function, &mut edits, Use(count));
        function.apply(edits).unwrap();
        let error = function.verify().unwrap_err();
        assert!(
            error.kind() == ErrorKind::Malformed && error.to_string().contains(expected),
            "{expected}: {error}"
        );
    }
}

#[test]
fn edits_that_do_not_fit_change_nothing() {
    let (mut function, other) = (loops(), switch(Subtarget::new(&CISC)));
    let before = function.to_string();
    let ids = Vec::from_iter(function.blocks().map(|block| block.id()));
    let mut no_edge = Edits::new(&function);
    no_edge.remove(first(&function, "INC").id());
    no_edge.split_edge(ids[0], ids[4]);
    for edits in [no_edge, Edits::new(&other)] {
        assert_eq!(function.apply(edits).unwrap_err().kind(), ErrorKind::Misuse);
        assert_eq!(function.to_string(), before);
    }
}

#[test]
fn an_error_tells_unsupported_input_from_misuse() {
    for (second, op, kind) in
        [(I32, Op::OR, ErrorKind::Unsupported), (Type::I64, Op::ADD, ErrorKind::Misuse)]
    {
        let mut dag = Dag::new();
        let mut builder =
            Builder::new(&mut dag, Subtarget::new(&CISC), &Signature::new(&[I32, second], &[I32]));
        let operands = builder.parameters().to_vec();
        let result = builder.op(op, &operands);
        builder.ret(&[result]);
        let outcome = builder.finish().and_then(|()| Selector::new().select(&mut dag).map(drop));
        assert_eq!(outcome.unwrap_err().kind(), kind);
    }
}
