//! The verifier accepts a right function, and names each kind of fault that is planted in it.

use crate::cfg::Block;
use crate::machine::*;
use crate::target::convention::ConventionInfo;
use crate::target::tables::{ClassInfo, InstructionInfo, OperandInfo, SubregInfo, Tables};
use crate::target::{Class, Convention, Opcode, Register, Subreg, Target};
use Operand::{Def, Use};

const WORD: Class = Class(0);
const LOW_WORD: Class = Class(1);
const PAIR: Class = Class(2);
const FLAGS: Register = Register(0);
const LOW: Operand = Operand::Subreg(Subreg(0));
const HIGH: Operand = Operand::Subreg(Subreg(1));

const fn declare(
    name: &'static str,
    results: &'static [OperandInfo],
    operands: &'static [OperandInfo],
    kind: InstructionKind,
) -> InstructionInfo {
    InstructionInfo {
        name,
        results,
        operands,
        implicit: &[],
        accesses_memory: false,
        has_effect: false,
        may_trap: false,
        is_float: false,
        kind,
        writing: &[isel_ops::instruction::Writing::Late],
        zeroes: None,
        flags: None,
        loads: false,
        has_fixed_operands: false,
        unnamed: [&[]; 2],
        is_compound: false,
    }
}

const fn class(name: &'static str, bits: u32, parts: &'static [(Subreg, Class)]) -> ClassInfo {
    let (named, lanes) = (parts.len(), bits / 32);
    ClassInfo {
        name,
        bits,
        parts,
        named,
        registers: &[],
        member: None,
        file: WORD,
        lanes,
        is_divergent: false,
    }
}

static TARGET: Target = Target::new(TABLES, &());

const TABLES: Tables = Tables {
    registers: &["flags"],
    subregs: &[
        SubregInfo { name: "low", start: 0, end: 32 },
        SubregInfo { name: "high", start: 32, end: 64 },
    ],
    classes: &[
        class("word", 32, &[]),
        class("low_word", 32, &[]),
        class("pair", 64, &[(Subreg(0), WORD), (Subreg(1), WORD)]),
    ],
    common_subclass: &[
        Some(WORD),
        Some(LOW_WORD),
        None,
        Some(LOW_WORD),
        Some(LOW_WORD),
        None,
        None,
        None,
        Some(PAIR),
    ],
    instructions: &[
        declare(
            "TEST",
            &[OperandInfo::Flags(FLAGS)],
            &[OperandInfo::Register(LOW_WORD)],
            InstructionKind::Ordinary,
        ),
        declare(
            "JUMP_IF",
            &[],
            &[OperandInfo::Label, OperandInfo::Flags(FLAGS)],
            InstructionKind::Branch,
        ),
        declare("JUMP", &[], &[OperandInfo::Label], InstructionKind::Jump),
    ],
    conventions: &[ConventionInfo::DEFAULT],
    ..Tables::EMPTY
};

type Code = Vec<Vec<(Opcode, Vec<Operand>)>>;

fn r(number: u32) -> VirtualRegister {
    VirtualRegister(number)
}

fn to(block: u32) -> Operand {
    Operand::Block(Block(block))
}

/// Block 0 goes to 1 or 2, and 1 goes on to 2.
fn code() -> Code {
    let [test, jump_if, jump] = [0, 1, 2].map(Opcode::of_instruction);
    vec![
        vec![
            (Opcode::IMPLICIT_DEF, vec![Def(r(0))]),
            (test, vec![Use(r(0)), Operand::Physical(FLAGS, Role::ImplicitDef)]),
            (jump_if, vec![to(1), Operand::Physical(FLAGS, Role::ImplicitUse)]),
            (jump, vec![to(2)]),
        ],
        vec![(Opcode::COPY, vec![Def(r(1)), Use(r(0))]), (jump, vec![to(2)])],
        vec![
            (Opcode::PHI, vec![Def(r(2)), Use(r(0)), to(0), Use(r(1)), to(1)]),
            (Opcode::REG_SEQUENCE, vec![Def(r(3)), Use(r(2)), LOW, Use(r(0)), HIGH]),
            (Opcode::COPY, vec![Def(r(4)), Operand::Part(r(3), Subreg(1))]),
        ],
    ]
}

fn verify(code: Code, first_class: Class) -> Result<(), String> {
    let mut function = MachineFunction::new(&TARGET);
    function.classes = vec![first_class, WORD, WORD, PAIR, WORD];
    function.successors =
        [1, 2, 2].map(|block| Successor { block: Block(block), probability: 0 }).to_vec();
    for ((id, instructions), successors) in (0..).zip(code).zip([0..2, 2..3, 3..3]) {
        let start = function.instructions.len() as u32;
        for (opcode, operands) in instructions {
            let first = function.operands.len() as u32;
            function.operands.extend(operands);
            function.instructions.push(InstructionData {
                opcode,
                rule: NO_RULE,
                operands: first..function.operands.len() as u32,
                access: u32::MAX,
                location: 0,
            });
        }
        function.blocks.push(BlockData {
            id: Block(id),
            instructions: start..function.instructions.len() as u32,
            successors,
            address_taken: false,
        });
    }
    function.verify().map_err(|error| error.to_string())
}

#[test]
fn a_right_function_passes() {
    assert_eq!(verify(code(), LOW_WORD), Ok(()));
}

#[test]
fn a_class_that_is_too_large_fails() {
    assert!(verify(code(), WORD).unwrap_err().contains("not within its operand's class"));
}

#[test]
fn each_planted_fault_is_named() {
    type Plant = fn(&mut Code);
    let faults: [(&str, Plant); 15] = [
        ("defined twice", |code| code[1][0].1[0] = Def(r(0))),
        ("does not dominate", |code| code[2][1].1[1] = Use(r(1))),
        ("does not dominate", |code| code[0].swap(0, 1)),
        ("one for each predecessor", |code| code[2][0].1.truncate(3)),
        ("a phi follows", |code| code[2].insert(0, (Opcode::BARRIER, Vec::new()))),
        ("follows a terminator", |code| code[1].swap(0, 1)),
        ("no terminator", |code| drop(code[1].pop())),
        ("not a successor", |code| code[1][1].1[0] = to(1)),
        ("parts overlap", |code| code[2][1].1[4] = LOW),
        ("has no high", |code| code[2][2].1[1] = Operand::Part(r(2), Subreg(1))),
        ("copies between sizes", |code| code[2][2].1[1] = Use(r(3))),
        ("wrong number of operands", |code| code[1][1].1.push(to(2))),
        ("wrong kind", |code| code[0][1].1[0] = to(1)),
        ("`flags`, which is not set", |code| {
            code[0][1].1[1] = Operand::Physical(FLAGS, Role::Clobber)
        }),
        ("a call or a clobber lies between", |code| {
            code[0].insert(2, (Opcode::BARRIER, vec![Operand::Preserved(Convention::default())]))
        }),
    ];
    for (expected, plant) in faults {
        let mut code = code();
        plant(&mut code);
        let error = verify(code, LOW_WORD).unwrap_err();
        assert!(error.contains(expected), "expected `{expected}` in: {error}");
    }
}
