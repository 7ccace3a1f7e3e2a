//! Turns matched rules into machine instructions, and keeps register classes consistent.

use super::{Matcher, RuleCode, Rules, Usage};
use crate::cfg::Block;
use crate::graph::{ANYWHERE, Dag, Node, NodeId};
use crate::machine::{
    Immediate, InstructionData, MachineFunction, MemoryAccess, NO_RULE, Operand, PooledConstant,
    StackSlot, VirtualRegister,
};
use crate::symbol::Symbol;
use crate::target::tables::{InstructionInfo, OperandInfo};
use crate::target::{Class, Opcode, Register, Relocation, Role, Subtarget};
use isel_ops::convention::Duty;
use isel_ops::{Const, Flags, Op, Type};

/// The pattern compiler allows no more.
pub(crate) const MAX_PARTS: usize = 8;

const NO_ACCESS: u32 = u32::MAX;

pub struct Emitter<'a> {
    pub(crate) dag: &'a Dag,
    pub(crate) subtarget: Subtarget,
    pub(crate) rules: &'static Rules,
    pub(crate) usage: &'a mut [Usage],
    pub(crate) captures: &'a [NodeId],
    pub(crate) function: &'a mut MachineFunction,
    pub(crate) block: Block,
    /// The position of its first instruction.
    pub(crate) block_start: usize,
    /// The node whose rule is being emitted.
    pub(crate) root: NodeId,
    pub(crate) rule: u32,
    /// What the last rule gave. This is how flags reach their reader.
    pub(crate) last_result: Operand,
    /// What a rule for an operand of several parts gave.
    pub(crate) parts: [Operand; MAX_PARTS],
    /// That of the last node that has a place of its own.
    pub(crate) location: u32,
    /// What the next call or return passes by position, and the last call's result.
    pub(crate) passed: Vec<Operand>,
    pub(crate) returned: Operand,
    /// Only a function that puts tuples together is worth a clean-up by lanes.
    pub(crate) builds_tuples: bool,
}

/// The results of an instruction.
#[derive(Clone, Copy)]
pub struct Outputs(pub(super) u32);

impl Outputs {
    /// The nth result among those that are neither flags nor fixed.
    #[inline]
    pub fn get(self, index: u32) -> Operand {
        Operand::Use(VirtualRegister(self.0 + index))
    }
}

impl Emitter<'_> {
    /// Emits a node in its own place, or a floating one where it is needed.
    pub(crate) fn emit_node(&mut self, id: NodeId) {
        let (dag, outer) = (self.dag, (self.root, self.rule));
        let node = dag.node(id);
        (self.root, self.rule) = (id, NO_RULE);
        match node.op {
            Op::PHI | Op::RESULT | Op::LABEL | Op::PARTS => {}
            Op::UNDEF => {
                let value = self.undefined(self.home(id));
                self.define(0, value);
            }
            Op::GET_REGISTER => self.get_register(id, node),
            Op::SET_REGISTER => self.set_register(node),
            Op::PHI_INPUT => {
                let mut value = self.value(node.operands[0]);
                if self.subtarget.target.tables.device.wave_size.is_some()
                    && let Some(home) = self.subtarget.home(dag.node(node.operands[0]).ty)
                {
                    let is_divergent = node.flags.contains(Flags::DIVERGENT);
                    value = self
                        .constrain(value, if is_divergent { home.divergent } else { home.uniform });
                }
                self.define(0, value);
            }
            Op::FREEZE => {
                if let source @ Operand::Use(register) = self.value(node.operands[0]) {
                    let class = self.function.class(register);
                    let frozen = self.generic_value(Opcode::FREEZE, class, &[source]);
                    self.define(0, frozen);
                }
            }
            Op::BARRIER => self.emit_barrier(node),
            Op::ASSEMBLY => self.emit_assembly(node),
            _ => {
                let Usage { rule, captures, .. } = self.usage[id.index()];
                let rules = self.rules;
                if let Some(&RuleCode::Select { emit, .. }) = rules.get(rule) {
                    self.rule = rule;
                    emit(self, &self.captures[captures as usize..], rules.opcodes(rule));
                } else if let Some(plan) = super::tuples::plan(dag, self.subtarget, id) {
                    self.emit_plan(plan);
                }
                if self.subtarget.target.is_transfer(node.op) {
                    self.attach_transfer(node);
                }
            }
        }
        (self.root, self.rule) = outer;
    }

    fn emit_barrier(&mut self, node: &Node) {
        let inputs: Vec<Operand> =
            self.dag.operands_of(node).iter().map(|&operand| self.value(operand)).collect();
        let mut operands = Vec::new();
        for index in 0..node.payload as usize {
            let register = self.new_register(self.home(self.root.result(index)));
            self.usage[self.root.result(index).index()].register = register.0;
            operands.push(Operand::Def(register));
        }
        operands.push(Operand::Immediate(Immediate::new(node.code as i64)));
        operands.extend(inputs);
        self.generic(Opcode::BARRIER, &operands);
    }

    /// The class for a value that nothing else constrains.
    pub(crate) fn home(&self, id: NodeId) -> Class {
        let node = self.dag.node(id);
        match self.subtarget.home(node.ty) {
            Some(home) if node.flags.contains(Flags::DIVERGENT) => home.divergent,
            Some(home) => home.uniform,
            None => Class(0),
        }
    }

    #[inline]
    pub(crate) fn new_register(&mut self, class: Class) -> VirtualRegister {
        self.function.classes.push(class);
        VirtualRegister(self.function.classes.len() as u32 - 1)
    }

    #[inline]
    fn finish_instruction(&mut self, opcode: Opcode, start: usize, access: u32) {
        let function = &mut *self.function;
        let operands = start as u32..function.operands.len() as u32;
        function.instructions.push(InstructionData {
            opcode,
            rule: self.rule,
            operands,
            access,
            location: self.location,
        });
    }

    #[inline(always)]
    pub(crate) fn generic(&mut self, opcode: Opcode, operands: &[Operand]) {
        let start = self.function.operands.len();
        self.function.operands.extend_from_slice(operands);
        self.finish_instruction(opcode, start, NO_ACCESS);
    }

    /// A generic instruction with one new result.
    #[inline(always)]
    pub(crate) fn generic_value(
        &mut self,
        opcode: Opcode,
        class: Class,
        operands: &[Operand],
    ) -> Operand {
        let (start, result) = (self.function.operands.len(), self.new_register(class));
        self.function.operands.push(Operand::Def(result));
        self.function.operands.extend_from_slice(operands);
        self.finish_instruction(opcode, start, NO_ACCESS);
        Operand::Use(result)
    }

    /// The register of a node. A floating node is made on its first use in each block.
    #[inline]
    pub fn value(&mut self, id: NodeId) -> Operand {
        if self.dag.facts[id.index()].block == ANYWHERE
            && self.usage[id.index()].emitted != self.block.0 + 1
        {
            self.usage[id.index()].emitted = self.block.0 + 1;
            self.emit_node(id);
        }
        Operand::Use(VirtualRegister(self.usage[id.index()].register))
    }

    /// Like [`Emitter::value`], for an operand that can be a stack slot.
    #[inline]
    pub fn base(&mut self, id: NodeId) -> Operand {
        match self.dag.node(id).op {
            Op::SLOT => self.immediate(id),
            Op::SYMBOL if self.subtarget.target.device().has_records => self.immediate(id),
            _ => self.value(id),
        }
    }

    /// The parts of an operand that has several. Like flags, they are selected anew for each user.
    #[inline]
    pub fn parts<const N: usize>(&mut self, id: NodeId) -> [Operand; N] {
        self.emit_node(id);
        std::array::from_fn(|part| self.parts[part])
    }

    /// The result of a rule for such an operand.
    #[inline]
    pub fn define_parts(&mut self, parts: &[Operand]) {
        self.parts[..parts.len()].copy_from_slice(parts);
    }

    /// A node's own register, if the instruction that defined it has zeroed the rest of `whole`.
    pub fn already_zeroed(&mut self, id: NodeId, whole: u16, part: u16) -> Option<Outputs> {
        let (target, Usage { register, emitted, .. }) =
            (self.subtarget.target, self.usage[id.index()]);
        let position =
            emitted.checked_sub(1).filter(|_| self.dag.facts[id.index()].block != ANYWHERE)?;
        let last = self.function.instructions.get(position as usize)?;
        target.common_subclass(target.instruction_info(last.opcode)?.zeroes?, Class(whole))?;
        (self.function.operands[last.operands.start as usize]
            == Operand::Def(VirtualRegister(register)))
        .then_some(())?;
        let class = &mut self.function.classes[register as usize];
        *class = target.common_subclass(*class, Class(part))?;
        Some(Outputs(register))
    }

    /// A constant, symbol, slot or label as an operand of its own kind.
    #[inline]
    pub fn immediate(&self, id: NodeId) -> Operand {
        let node = self.dag.node(id);
        match node.op {
            Op::SYMBOL => Operand::Symbol {
                symbol: node.symbol(),
                offset: node.symbol_offset(),
                relocation: None,
            },
            Op::SLOT => Operand::Slot(StackSlot(node.payload as u32)),
            Op::LABEL => Operand::Block(Block(node.payload as u32)),
            _ => self.number(node.constant().signed()),
        }
    }

    #[inline]
    pub fn number(&self, value: i64) -> Operand {
        Operand::Immediate(Immediate::new(value))
    }

    #[inline]
    pub fn physical(&self, register: u16) -> Operand {
        Operand::Physical(Register(register), Role::Use)
    }

    #[inline]
    pub fn relocated(&self, operand: Operand, relocation: u8) -> Operand {
        match operand {
            Operand::Symbol { symbol, offset, .. } => {
                Operand::Symbol { symbol, offset, relocation: Some(Relocation(relocation)) }
            }
            other => other,
        }
    }

    /// The address of a copy of a constant in memory.
    pub fn pooled(&mut self, id: NodeId) -> Operand {
        let node = self.dag.node(id);
        let constant = if node.op == Op::SPLAT {
            let bits = node.ty.lane().bits();
            let lane = Const::new(self.dag.node(node.operands[0]).payload as i64, bits).unsigned();
            let fill = |all: PooledConstant, index| all.with_bits(index * bits, lane);
            (0..node.ty.lanes()).fold(PooledConstant::new(node.ty, 0), fill)
        } else {
            PooledConstant::new(node.ty, node.payload as u128)
        };
        let index = self.function.frame.pool_constant(constant);
        Operand::Symbol { symbol: Symbol::Constant(index), offset: 0, relocation: None }
    }

    /// A stack slot for the rule at hand.
    pub fn scratch(&mut self) -> Operand {
        let size = isel_ops::describe::SCRATCH_BYTES;
        let align = size.min(self.subtarget.target.tables.stack_align);
        Operand::Slot(self.function.frame.scratch(self.rule, size as u64, align as u64))
    }

    /// Answers questions about the captured nodes.
    #[inline]
    pub fn ask<T>(&self, question: impl FnOnce(&Matcher) -> T) -> T {
        question(&Matcher::for_reading(self.dag, &mut Vec::new()))
    }

    /// Emits one of the target's instructions. `access` is the node whose memory access it does;
    /// `keeps_flags` says that a later instruction reads the flags that it sets.
    pub fn instruction(
        &mut self,
        index: u16,
        operands: &[Operand],
        access: Option<NodeId>,
        keeps_flags: bool,
    ) -> Outputs {
        let info = &self.subtarget.target.tables.instructions[index as usize];
        if keeps_flags
            && info.flags.is_some()
            && let Some(outputs) = self.already_computed(index, operands)
        {
            return outputs;
        }
        if info.has_fixed_operands {
            self.fill_fixed_registers(info, operands);
        }
        let MachineFunction { classes, operands: all, .. } = &mut *self.function;
        let (start, outputs) = (all.len(), Outputs(classes.len() as u32));
        for &result in info.results {
            if let OperandInfo::Register(class) = result {
                all.push(Operand::Def(VirtualRegister(classes.len() as u32)));
                classes.push(class);
            }
        }
        // The caller has just written the operands field by field, so to copy one whole would stall.
        for (position, (&kind, operand)) in info.operands.iter().zip(operands).enumerate() {
            match (kind, operand) {
                (
                    OperandInfo::Register(class) | OperandInfo::Base(class),
                    &Operand::Use(register),
                ) => {
                    let own = &mut classes[register.index()];
                    let Some(common) = self.subtarget.target.common_subclass(*own, class) else {
                        all.truncate(start);
                        classes.truncate(outputs.0 as usize);
                        let operands = self.with_copy(info, operands, position, class);
                        return self.instruction(index, &operands, access, keeps_flags);
                    };
                    *own = common;
                    all.push(Operand::Use(register));
                }
                (OperandInfo::Immediate(field), Operand::Immediate(number)) => {
                    all.push(Operand::Immediate(number.in_field(self.subtarget.target, field)));
                }
                (OperandInfo::Flags(_) | OperandInfo::Fixed(..), _) => {}
                (_, &Operand::Block(block)) => all.push(Operand::Block(block)),
                (_, Operand::NoRegister) => all.push(Operand::NoRegister),
                _ => all.push(*operand),
            }
        }
        all.extend(
            info.unnamed[usize::from(keeps_flags)]
                .iter()
                .map(|&(register, role)| Operand::Physical(register, role)),
        );
        let memory =
            if info.accesses_memory { self.note_access(info, access, operands) } else { NO_ACCESS };
        self.finish_instruction(Opcode::of_instruction(index), start, memory);
        outputs
    }

    /// The operands for an instruction that starts again, after a copy of one of them to its class.
    #[cold]
    fn with_copy(
        &mut self,
        info: &InstructionInfo,
        operands: &[Operand],
        position: usize,
        class: Class,
    ) -> Vec<Operand> {
        let mut changed = operands.to_vec();
        for (kind, operand) in info.operands.iter().zip(&mut changed) {
            if let OperandInfo::Fixed(register, _) = *kind {
                *operand = self.physical(register.0);
            }
        }
        changed[position] = self.generic_value(Opcode::COPY, class, &operands[position..=position]);
        changed
    }

    #[inline(never)]
    fn fill_fixed_registers(&mut self, info: &InstructionInfo, operands: &[Operand]) {
        for (&kind, &operand) in info.operands.iter().zip(operands) {
            if let OperandInfo::Fixed(register, class) = kind
                && operand.physical() != Some(register)
            {
                let is_virtual = operand.physical().is_none();
                let value = if is_virtual { self.constrain(operand, class) } else { operand };
                self.generic(Opcode::COPY, &[Operand::Physical(register, Role::Def), value]);
            }
        }
    }

    #[inline]
    fn note_access(
        &mut self,
        info: &InstructionInfo,
        access: Option<NodeId>,
        operands: &[Operand],
    ) -> u32 {
        let index = self.function.accesses.len() as u32;
        if let Some(own) = access.map(|id| self.dag.node(id).memory_access()) {
            // One instruction may load, and then store to the same place.
            self.function.accesses.push(MemoryAccess { reads: own.reads || info.loads, ..own });
        } else if let Some(own) = self.implied_access(operands) {
            self.function.accesses.push(own);
        } else {
            return NO_ACCESS;
        }
        index
    }

    /// That of an instruction which stands for no access in the graph.
    #[inline(never)]
    fn implied_access(&self, operands: &[Operand]) -> Option<MemoryAccess> {
        let root = self.dag.node(self.root);
        match root.op {
            // What a rule loads to make a constant or an address never changes.
            Op::CONST | Op::SYMBOL => Some(MemoryAccess::invariant(root.ty.bytes())),
            _ if self.subtarget.target.tables.device.wave_size.is_some() => self.own_access(root),
            _ => operands.iter().find_map(|operand| match *operand {
                Operand::Symbol { symbol: Symbol::Constant(index), .. } => {
                    let constant = self.function.frame.constants[index as usize];
                    Some(MemoryAccess::invariant(constant.ty.bytes()))
                }
                _ => None,
            }),
        }
    }

    /// Without this, `llc` takes an access by one of the target's own operations to be atomic.
    #[cold]
    fn own_access(&self, root: &Node) -> Option<MemoryAccess> {
        let effect = self.subtarget.target.own_info(root.op)?.signature.effect;
        let (reads, writes) =
            (root.ty != Type::VOID, effect == isel_ops::signature::Effect::Writes);
        let ty =
            if reads { root.ty } else { self.dag.node(*self.dag.operands_of(root).first()?).ty };
        Some(MemoryAccess {
            reads,
            writes,
            align: 1,
            invariant: false,
            ..MemoryAccess::invariant(ty.bytes())
        })
    }

    /// Narrows a register's class to fit `class`, or copies it if no class fits both.
    #[inline]
    fn constrain(&mut self, operand: Operand, class: Class) -> Operand {
        let Operand::Use(register) = operand else { return operand };
        let current = &mut self.function.classes[register.index()];
        match self.subtarget.target.common_subclass(*current, class) {
            Some(common) => {
                *current = common;
                operand
            }
            None => self.generic_value(Opcode::COPY, class, &[operand]),
        }
    }

    /// `value as class`: COPY_TO_REGCLASS.
    pub fn copy_to(&mut self, class: u16, value: Operand) -> Operand {
        match value {
            Operand::Use(_) => self.constrain(value, Class(class)),
            _ => self.generic_value(Opcode::COPY, Class(class), &[value]),
        }
    }

    /// IMPLICIT_DEF, or what stands for it.
    pub fn undefined(&mut self, class: Class) -> Operand {
        self.by_duty(Duty::Undefined, class, 0)
    }

    /// The result of the instruction with this duty for the class; undefined if there is none.
    pub(crate) fn by_duty(&mut self, duty: Duty, class: Class, number: i64) -> Operand {
        let tables = &self.subtarget.target.tables;
        let gives_class = |&own: &u16| {
            tables.instructions[own as usize].results == [OperandInfo::Register(class)]
        };
        match tables.runtime.with_duty(duty).find(gives_class) {
            Some(index) => self.instruction(index, &[self.number(number)], None, false).get(0),
            None => self.generic_value(Opcode::IMPLICIT_DEF, class, &[]),
        }
    }

    /// Makes `value` the nth result of the rule's root.
    #[inline]
    pub fn define(&mut self, index: usize, value: Operand) {
        self.define_node(self.root.result(index), value)
    }

    /// The same, for the node of one member of a joint rule, if there is one.
    #[inline]
    pub fn define_joint(&mut self, id: NodeId, value: Operand) {
        if id != NodeId::NONE {
            self.define_node(id, value)
        }
    }

    #[inline(always)]
    fn define_node(&mut self, id: NodeId, value: Operand) {
        self.last_result = value;
        match value {
            Operand::Use(register) => self.usage[id.index()].register = register.0,
            _ => self.define_from_physical(id, value),
        }
    }

    #[inline(never)]
    fn define_from_physical(&mut self, id: NodeId, value: Operand) {
        if self.dag.node(id).ty != Type::FLAGS
            && let Operand::Use(copy) = self.generic_value(Opcode::COPY, self.home(id), &[value])
        {
            self.usage[id.index()].register = copy.0;
        }
    }
}
