//! Inline assembly. Its template is only passed on.

use crate::target::{Class, Register, Target};

/// Where a value passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssemblyPlace {
    Class(Class),
    Register(Register),
    /// A register, and its low and its high half, each of which has a value of its own.
    Pair(Register, [Register; 2]),
}

impl AssemblyPlace {
    /// Whether each work item has a value of its own there.
    pub fn is_divergent(self, target: &Target) -> bool {
        let is_divergent = |class| target.class_info(class).is_divergent;
        match self {
            AssemblyPlace::Class(class) => is_divergent(class),
            AssemblyPlace::Register(register) | AssemblyPlace::Pair(register, _) => {
                target.classes().any(|class| {
                    is_divergent(class) && target.class_registers(class).contains(&register)
                })
            }
        }
    }

    /// The physical register of each value that passes there.
    pub(crate) fn registers(&self) -> &[Register] {
        match self {
            AssemblyPlace::Class(_) => &[],
            AssemblyPlace::Register(only) => std::slice::from_ref(only),
            AssemblyPlace::Pair(_, halves) => halves,
        }
    }
}

/// What a template refers to by its position.
#[derive(Clone, Copy, Debug)]
pub enum AssemblyOperand {
    /// If it `is_early`, it may be written before all inputs are read.
    Output {
        place: AssemblyPlace,
        is_early: bool,
    },
    Input(AssemblyPlace),
    /// An input in the place of the operand at this position.
    Tied(usize),
    /// An address in a register of this class, with the operands that follow it in MIR.
    Memory(Class, &'static [&'static str]),
    Number(i64),
    /// A global, and an offset from it.
    Address(u32, i32),
}

/// The instruction has the outputs, the index of this, the inputs and the clobbers, in that order.
#[derive(Clone, Debug, Default)]
pub struct Assembly {
    pub template: Vec<u8>,
    pub operands: Vec<AssemblyOperand>,
    pub clobbers: Vec<Register>,
    /// The bits that LLVM has for side effects, accesses and the dialect.
    pub properties: u32,
}

impl Assembly {
    pub fn outputs(&self) -> impl Iterator<Item = AssemblyPlace> {
        self.operands.iter().filter_map(|operand| match *operand {
            AssemblyOperand::Output { place, .. } => Some(place),
            _ => None,
        })
    }

    pub fn inputs(&self) -> impl Iterator<Item = AssemblyPlace> {
        self.operands.iter().filter_map(|operand| match *operand {
            AssemblyOperand::Input(place) => Some(place),
            AssemblyOperand::Tied(position) => match self.operands[position] {
                AssemblyOperand::Output { place, .. } => Some(place),
                _ => None,
            },
            AssemblyOperand::Memory(class, _) => Some(AssemblyPlace::Class(class)),
            _ => None,
        })
    }
}
