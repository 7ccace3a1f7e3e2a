//! Prologues and epilogues, with what an unwinder must know after each of their instructions.

use super::Emitter;
use crate::frame::Address;
use crate::support::{Result, unsupported};
use gimli::write::CallFrameInstruction as Rule;
use isel_core::__private::FrameStep;
use isel_core::Register;
use isel_core::encode::Part;
use smallvec::SmallVec;

/// Every machine's stores reach this far, so a frame up to this size is made in one step.
const NEAR: u64 = 1024;
/// A function may leave so much of the stack untouched, as the next one expects.
const UNPROBED: u64 = 1024;

/// Where the stack pointer is, and whether the unwinder goes by the frame pointer instead.
#[derive(Clone, Copy)]
struct Stack {
    depth: u64,
    is_anchored: bool,
}

impl Emitter<'_> {
    pub fn scratch(&self) -> Result<Register> {
        self.plan.scratch.ok_or_else(|| {
            unsupported("the frame needs a scratch register, and its convention leaves none")
        })
    }

    /// One that has no operands, if the target has it.
    pub fn plain_step(&mut self, step: FrameStep) -> Result<bool> {
        let found = self.input.isa.steps(step).next();
        found.map_or(Ok(false), |own| self.put(own.index, &[], "frame").map(|()| true))
    }

    /// `number` is the position and the value of the one operand that is no register.
    fn frame_step(
        &mut self,
        step: FrameStep,
        registers: &[Register],
        number: Option<(usize, i64)>,
    ) -> Result<()> {
        let isa = self.input.isa;
        let found = isa.step_for(step, registers).ok_or_else(|| {
            unsupported(format!("{} has no step `{}` for this frame", isa.tables.name, step.name()))
        })?;
        let mut parts: SmallVec<[Part; 4]> = registers.iter().map(|&own| isa.part(own)).collect();
        number
            .into_iter()
            .for_each(|(position, value)| parts.insert(position, Part::number(value)));
        self.put(found.index, &parts, "frame")
    }

    pub fn offset(&mut self, to: Register, Address { base, offset }: Address) -> Result<()> {
        if to == base && offset == 0 {
            return Ok(());
        }
        self.frame_step(FrameStep::Offset, &[to, base, self.scratch()?], Some((2, offset)))
    }

    pub fn align_stack(&mut self) -> Result<()> {
        self.frame_step(FrameStep::Align, &[self.scratch()?], Some((0, -(self.plan.align as i64))))
    }

    pub fn tell(&mut self, rule: Rule) {
        self.last_access = None;
        if self.unwinds {
            self.unwind.push((self.assembler.position(), rule));
        }
    }

    fn tell_of(&mut self, register: Register, rule: impl FnOnce(gimli::Register) -> Rule) {
        if let Some(number) = self.input.isa.dwarf_number(register) {
            self.tell(rule(number));
        }
    }

    fn moved(&mut self, stack: &mut Stack, depth: u64) {
        if std::mem::replace(&mut stack.depth, depth) != depth && !stack.is_anchored {
            self.tell(Rule::CfaOffset(depth as i32));
        }
    }

    fn move_stack(&mut self, stack: &mut Stack, depth: u64) -> Result<()> {
        let base = self.plan.stack_pointer;
        self.offset(base, Address { base, offset: stack.depth as i64 - depth as i64 })?;
        self.moved(stack, depth);
        Ok(())
    }

    /// Where the stack pointer is while the registers are stored that no push takes.
    fn storing_depth(&self) -> u64 {
        let (saves, align) = (&self.frame.saves, self.input.isa.tables.stack_align as u64);
        match () {
            _ if saves.stores.is_empty() => saves.end,
            _ if self.frame.depth <= NEAR => self.frame.depth,
            _ => saves.end.next_multiple_of(align),
        }
    }

    fn signs_return(&self) -> bool {
        let Some(settings) = self.input.isa.native.map(|native| &native.settings) else {
            return false;
        };
        let is_saved = self
            .frame
            .saves
            .all()
            .any(|saved| settings.return_address.is_some_and(|own| own.register == saved.0));
        is_saved || !(self.input.isa.subtarget.feature_set() & settings.signs_leaves).is_empty()
    }

    fn saved(&mut self, stack: &mut Stack, saved: &[(Register, u64)]) -> Result<()> {
        for &(register, depth) in saved {
            self.tell_of(register, |number| Rule::Offset(number, -(depth as i32)));
        }
        if let Some(pointer) =
            self.plan.frame_pointer.filter(|&own| saved.iter().any(|saved| saved.0 == own))
        {
            let depth = self.frame.pointer_depth;
            self.offset(
                pointer,
                Address { base: self.plan.stack_pointer, offset: stack.depth as i64 - depth },
            )?;
            self.tell_of(pointer, |number| Rule::Cfa(number, depth as i32));
            stack.is_anchored = true;
        }
        Ok(())
    }

    /// Tells the unwinder that the code from here on has the frame, or lacks it, unlike that before.
    pub fn assume_frame(&mut self, is_framed: bool) {
        let (frame, base) = (self.frame, self.plan.stack_pointer);
        self.is_framed = is_framed;
        let (register, depth) = match self.plan.frame_pointer {
            _ if !is_framed => (base, frame.entry_depth as i32),
            Some(pointer) => (pointer, frame.pointer_depth as i32),
            None => (base, frame.depth as i32),
        };
        self.tell_of(register, |number| Rule::Cfa(number, depth));
        for (register, depth) in frame.saves.all() {
            self.tell_of(register, |number| {
                if is_framed {
                    Rule::Offset(number, -(depth as i32))
                } else {
                    Rule::Restore(number)
                }
            });
        }
    }

    pub fn prologue(&mut self) -> Result<()> {
        let (frame, base) = (self.frame, self.plan.stack_pointer);
        let mut stack = Stack { depth: frame.entry_depth, is_anchored: false };
        self.assembler.out.flags_are_dead = true;
        self.is_framed = true;
        if self.signs_return() && self.plain_step(FrameStep::SignReturn)? {
            self.tell(Rule::NegateRaState);
        }
        for push in &frame.saves.pushes {
            let start = stack.depth.max(frame.saves.start);
            self.move_stack(&mut stack, start)?;
            self.frame_step(
                FrameStep::Push,
                &push.iter().map(|own| own.0).collect::<SmallVec<[_; 2]>>(),
                None,
            )?;
            self.moved(&mut stack, push[0].1);
            self.saved(&mut stack, push)?;
        }
        for &(register, depth) in &frame.saves.stores {
            self.move_stack(&mut stack, self.storing_depth())?;
            self.transfer(
                register,
                self.input.isa.registers.bits(register),
                Address { base, offset: (stack.depth - depth) as i64 },
                false,
            )?;
            self.saved(&mut stack, &[(register, depth)])?;
        }
        if let Some(page) = self.options.probe {
            self.probe(&mut stack, page as u64)?;
        }
        self.move_stack(&mut stack, frame.depth)?;
        if self.plan.realigns {
            self.align_stack()?;
        }
        self.plan
            .base_pointer
            .map_or(Ok(()), |pointer| self.offset(pointer, Address { base, offset: 0 }))
    }

    /// Touches each page of the frame, and all that realignment may add to it.
    fn probe(&mut self, stack: &mut Stack, page: u64) -> Result<()> {
        let (isa, base) = (self.input.isa, self.plan.stack_pointer);
        let (align, most) = (
            isa.tables.stack_align as u64,
            isa.steps(FrameStep::Probe).next().map_or(i64::MAX, |own| own.most),
        );
        let page = (page.min(most as u64) / align).max(1) * align;
        let bytes =
            self.frame.depth + if self.plan.realigns { self.plan.align } else { 0 } - stack.depth;
        let rest = Some(bytes % page / align * align)
            .filter(|&rest| rest > UNPROBED.min(page / 2))
            .unwrap_or(0);
        for (total, stride) in
            [(bytes / page * page, page), (rest, rest)].into_iter().filter(|own| own.0 > 0)
        {
            let limit = self.scratch()?;
            self.offset(limit, Address { base, offset: -(total as i64) })?;
            stack.depth += total;
            let (depth, is_told) = (stack.depth as i32, !stack.is_anchored);
            is_told.then(|| self.tell_of(limit, |number| Rule::Cfa(number, depth)));
            self.frame_step(FrameStep::Probe, &[limit], Some((1, stride as i64)))?;
            is_told.then(|| self.tell_of(base, Rule::CfaRegister));
        }
        Ok(())
    }

    fn restored(&mut self, stack: &mut Stack, saved: &[(Register, u64)]) {
        for &(register, _) in saved {
            if Some(register) == self.plan.frame_pointer {
                let depth = stack.depth as i32;
                self.tell_of(self.plan.stack_pointer, |number| Rule::Cfa(number, depth));
                stack.is_anchored = false;
            }
            self.tell_of(register, Rule::Restore);
        }
    }

    /// `leave` writes the return or the tail call. More code with the frame follows, unless it `is_last`.
    pub fn epilogue(
        &mut self,
        is_last: bool,
        leave: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (frame, base, told) = (self.frame, self.plan.stack_pointer, self.unwind.len());
        let mut stack =
            Stack { depth: frame.depth, is_anchored: self.plan.frame_pointer.is_some() };
        self.assembler.out.flags_are_dead = true;
        if let Some(pointer) = self.plan.frame_pointer.filter(|_| self.plan.is_adrift) {
            stack.depth = self.storing_depth();
            self.offset(
                base,
                Address { base: pointer, offset: frame.pointer_depth - stack.depth as i64 },
            )?;
        }
        for &(register, depth) in frame.saves.stores.iter().rev() {
            self.move_stack(&mut stack, self.storing_depth())?;
            self.transfer(
                register,
                self.input.isa.registers.bits(register),
                Address { base, offset: (stack.depth - depth) as i64 },
                true,
            )?;
            self.restored(&mut stack, &[(register, depth)]);
        }
        for (index, push) in frame.saves.pushes.iter().enumerate().rev() {
            self.move_stack(&mut stack, push[0].1)?;
            self.frame_step(
                FrameStep::Pop,
                &push.iter().map(|own| own.0).collect::<SmallVec<[_; 2]>>(),
                None,
            )?;
            self.moved(
                &mut stack,
                frame.saves.pushes[..index].last().map_or(frame.saves.start, |above| above[0].1),
            );
            self.restored(&mut stack, push);
        }
        self.move_stack(&mut stack, frame.entry_depth)?;
        if self.signs_return() && self.plain_step(FrameStep::CheckReturn)? {
            self.tell(Rule::NegateRaState);
        }
        leave(self)?;
        if let Some(&(first, _)) = self.unwind.get(told).filter(|_| !is_last) {
            self.unwind.insert(told, (first, Rule::RememberState));
            self.tell(Rule::RestoreState);
        }
        self.is_framed = !is_last;
        Ok(())
    }
}
