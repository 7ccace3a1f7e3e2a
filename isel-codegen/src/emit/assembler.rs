//! Collects a function's bytes, and gives each branch the shortest form that reaches its label.

use crate::code::{Reference, Referent};
use crate::isa::Isa;
use crate::support::{NONE, Result, reset, span, unsupported};
use isel_core::__private::{FixupInfo, Formula, FrameStep, Native};
use isel_core::encode::{Destination, Encoder, Part, Patch};
use smallvec::SmallVec;
use std::ops::Range;

/// Each round may push further branches out of reach. From this one on, all count as long.
const PATIENCE: u32 = 12;
const LONGEST_BRANCH: u32 = 32;
const MAX_BYTES: u64 = i32::MAX as u64;

/// A place in the code, while the sizes of the gaps before it are open.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Position {
    fixed: u32,
    gaps: u32,
}

/// A branch or some padding, between bytes whose size is settled.
#[derive(Clone)]
struct Gap {
    at: u32,
    /// 0 for a branch.
    align: u32,
    instruction: u16,
    parts: Range<u32>,
    short_forms: u8,
    /// No form of it reaches, so it goes through a jump.
    is_far: bool,
    /// Its present form, among those of all branches.
    bytes: Range<u32>,
    patches: Range<u32>,
}

pub struct Assembler {
    isa: &'static Isa,
    native: &'static Native,
    pub out: Encoder,
    branches: Encoder,
    gaps: Vec<Gap>,
    parts: Vec<Part>,
    labels: Vec<Position>,
    /// The size of all gaps before each one, and then of all.
    shifts: Vec<u32>,
    /// For each fixup, a distance below which all fit.
    reach: Vec<u64>,
}

impl Assembler {
    pub fn new(isa: &'static Isa, native: &'static Native) -> Assembler {
        let [out, branches] = [(); 2].map(|()| Encoder::new(isa.subtarget, native));
        let reach = |info: &FixupInfo| {
            (0..62)
                .rev()
                .map(|bit| 1 << bit)
                .find(|&own| info.place(own as i64).is_some())
                .unwrap_or(0)
        };
        Assembler {
            isa,
            native,
            out,
            branches,
            gaps: Vec::new(),
            parts: Vec::new(),
            labels: Vec::new(),
            shifts: Vec::new(),
            reach: native.fixups.iter().map(reach).collect(),
        }
    }

    pub fn is_for(&self, isa: &Isa) -> bool {
        std::ptr::eq(self.isa, isa)
    }

    pub fn restart(&mut self, labels: usize) {
        for encoder in [&mut self.out, &mut self.branches] {
            encoder.code.clear();
            encoder.patches.clear();
        }
        self.gaps.clear();
        self.parts.clear();
        reset(&mut self.labels, labels, Position { fixed: 0, gaps: 0 });
    }

    #[inline]
    pub fn position(&self) -> Position {
        Position { fixed: self.out.code.len() as u32, gaps: self.gaps.len() as u32 }
    }

    #[inline]
    pub fn bind(&mut self, label: u32) {
        self.labels[label as usize] = self.position();
    }

    /// Writes an instruction or a step, or says why that cannot be done.
    #[inline]
    pub fn encode(&mut self, index: u16, parts: &[Part]) -> Option<&'static str> {
        let mark = self.out.mark();
        (self.native.encode)(&mut self.out, index, parts);
        self.out.undo_failed(mark)
    }

    /// Puts an instruction in the place of all from `start` on, if it can be encoded. None of them may have a fixup.
    pub fn replace(&mut self, start: Position, index: u16, parts: &[Part]) -> bool {
        let end = self.out.code.len();
        self.encode(index, parts)
            .is_none()
            .then(|| _ = self.out.code.drain(start.fixed as usize..end))
            .is_some()
    }

    pub fn align(&mut self, align: u32) {
        self.gaps.push(Gap {
            at: self.out.code.len() as u32,
            align,
            instruction: 0,
            parts: 0..0,
            short_forms: 0,
            is_far: false,
            bytes: 0..0,
            patches: 0..0,
        });
    }

    pub fn branch(&mut self, instruction: u16, parts: &[Part]) -> Result<()> {
        let first = self.parts.len() as u32;
        self.parts.extend_from_slice(parts);
        self.align(0);
        let index = self.gaps.len() - 1;
        (self.gaps[index].instruction, self.gaps[index].parts) =
            (instruction, first..self.parts.len() as u32);
        self.encode_branch(index)
    }

    fn encode_branch(&mut self, index: usize) -> Result<()> {
        let (gap, out) = (&mut self.gaps[index], &mut self.branches);
        let (mark, bytes, patches, parts) = (
            out.mark(),
            out.code.len() as u32,
            out.patches.len() as u32,
            &self.parts[span(&gap.parts)],
        );
        if gap.is_far {
            through_jump(self.isa, self.native, out, gap, parts);
        } else {
            out.short_forms = gap.short_forms;
            (self.native.encode)(out, gap.instruction, parts);
        }
        match out.undo_failed(mark) {
            None => {
                (gap.bytes, gap.patches) =
                    (bytes..out.code.len() as u32, patches..out.patches.len() as u32)
            }
            Some(_)
                if gap.short_forms > 0
                    && !gap.is_far
                    && gap.instruction as u32 != self.isa.jump =>
            {
                (gap.is_far, gap.short_forms) = (true, 0);
                return self.encode_branch(index);
            }
            Some(reason) => return Err(self.isa.unencodable(gap.instruction, reason)),
        }
        Ok(())
    }

    /// Valid once the function is finished.
    #[inline]
    pub fn offset(&self, position: Position) -> u32 {
        position.fixed + self.shifts[position.gaps as usize]
    }

    #[inline]
    pub fn label(&self, label: u32) -> u32 {
        self.offset(self.labels[label as usize])
    }

    fn measure(&mut self, least: u32) -> Result<()> {
        self.shifts.clear();
        let mut shift = 0;
        for gap in &self.gaps {
            self.shifts.push(shift as u32);
            let padding = || {
                if least > 0 {
                    gap.align
                } else {
                    gap.at.wrapping_add(shift as u32).wrapping_neg() & (gap.align - 1)
                }
            };
            shift +=
                if gap.align == 0 { (gap.bytes.len() as u32).max(least) } else { padding() } as u64;
        }
        self.shifts.push(shift as u32);
        match shift + self.out.code.len() as u64 {
            ..MAX_BYTES => Ok(()),
            _ => Err(unsupported("a function of 2 GiB or more is not supported")),
        }
    }

    /// What a fixup at this offset holds, if it leads to a label and does not depend on where the function lies.
    #[inline]
    fn distance(&self, patch: &Patch, offset: u32) -> Option<i64> {
        let (Destination::Block(label), info) =
            (patch.destination, &self.native.fixups[patch.fixup.0 as usize])
        else {
            return None;
        };
        (info.formula == Formula::Relative && !info.is_listed)
            .then(|| self.label(label) as i64 + patch.addend - offset as i64)
    }

    fn reaches(&self, index: usize) -> bool {
        let gap = &self.gaps[index];
        self.branches.patches[span(&gap.patches)].iter().all(|patch| {
            let distance =
                self.distance(patch, gap.at + self.shifts[index] + patch.offset - gap.bytes.start);
            distance.is_none_or(|distance| {
                distance.unsigned_abs() < self.reach[patch.fixup.0 as usize]
                    || self.native.fixups[patch.fixup.0 as usize].place(distance).is_some()
            })
        })
    }

    fn relax(&mut self) -> Result<()> {
        let (mut round, mut least) = (0, 0);
        loop {
            self.measure(least)?;
            let mut has_grown = false;
            for index in 0..self.gaps.len() {
                if !self.reaches(index) {
                    self.gaps[index].short_forms += 1;
                    self.encode_branch(index)?;
                    has_grown = true;
                }
            }
            round += 1;
            least = match (has_grown, least) {
                (false, 0) => return Ok(()),
                (true, _) if round >= PATIENCE => LONGEST_BRANCH,
                _ => 0,
            };
        }
    }

    pub fn finish(&mut self) -> Result<(Vec<u8>, Vec<Reference>)> {
        self.relax()?;
        let (mut bytes, mut references) = (
            Vec::with_capacity(self.offset(self.position()) as usize),
            Vec::with_capacity(self.out.patches.len()),
        );
        let (mut done, mut patches) = (0, &self.out.patches[..]);
        for index in 0..=self.gaps.len() {
            let gap = self.gaps.get(index);
            let end = gap.map_or(self.out.code.len() as u32, |gap| gap.at);
            bytes.extend_from_slice(&self.out.code[done as usize..end as usize]);
            while let Some(patch) = patches.first().filter(|patch| patch.offset < end) {
                self.settle(patch, patch.offset + self.shifts[index], &mut bytes, &mut references)?;
                patches = &patches[1..];
            }
            done = end;
            let (Some(gap), start) = (gap, bytes.len() as u32) else { break };
            bytes.extend_from_slice(&self.branches.code[span(&gap.bytes)]);
            for patch in &self.branches.patches[span(&gap.patches)] {
                self.settle(
                    patch,
                    start + patch.offset - gap.bytes.start,
                    &mut bytes,
                    &mut references,
                )?;
            }
            let padding = self.shifts[index + 1] - self.shifts[index] - gap.bytes.len() as u32;
            if let Some(fill) = self.isa.steps(FrameStep::Fill).next().filter(|_| padding > 0) {
                std::mem::swap(&mut self.branches.code, &mut bytes);
                (self.native.encode)(
                    &mut self.branches,
                    fill.index,
                    &[Part::number(padding as i64)],
                );
                std::mem::swap(&mut self.branches.code, &mut bytes);
            }
            if bytes.len() as u32 != end + self.shifts[index + 1] {
                return Err(unsupported(
                    "the step `fill` does not write as many bytes as it is asked to",
                ));
            }
        }
        Ok((bytes, references))
    }

    #[inline]
    fn settle(
        &self,
        patch: &Patch,
        offset: u32,
        bytes: &mut [u8],
        references: &mut Vec<Reference>,
    ) -> Result<()> {
        let (info, is_big_endian) =
            (&self.native.fixups[patch.fixup.0 as usize], self.isa.tables.big_endian);
        if let Some(distance) = self.distance(patch, offset) {
            let fits = Encoder::fill(&mut bytes[offset as usize..], info, distance, is_big_endian);
            return if fits {
                Ok(())
            } else {
                Err(unsupported(format!("a block is out of reach of `{}`", info.name)))
            };
        }
        let (to, start) = match patch.destination {
            Destination::Symbol(symbol) => (Referent::Symbol(symbol), 0),
            Destination::Library(name) => (Referent::Library(name), 0),
            Destination::Block(label) => (Referent::Start, self.label(label)),
            Destination::Label(_) => (Referent::Start, NONE),
        };
        references.push(Reference {
            offset,
            fixup: patch.fixup,
            to,
            addend: patch.addend + start as i64,
        });
        Ok(())
    }
}

/// The inverse branch past a jump, or else the branch itself to a jump that another one passes.
#[cold]
fn through_jump(isa: &Isa, native: &Native, out: &mut Encoder, gap: &Gap, parts: &[Part]) {
    let (mark, first, mut near) =
        (out.mark(), out.open_labels(2), SmallVec::<[Part; 4]>::from_slice(parts));
    let (past, jump) = (Part::of_label(first), isa.jump as u16);
    let Some(at) =
        parts.iter().position(|part| matches!(part.address(), Some((Destination::Block(_), _))))
    else {
        return out.refuse("it has no block");
    };
    out.short_forms = 0;
    if let Some(inverse) = isa.invert(gap.instruction, &mut near) {
        near[at] = past;
        (native.encode)(out, inverse, &near);
    } else {
        near[at] = Part::of_label(first + 1);
        (native.encode)(out, gap.instruction, &near);
        (native.encode)(out, jump, &[past]);
        out.bind(first + 1);
    }
    out.short_forms = gap.short_forms;
    (native.encode)(out, jump, &parts[at..=at]);
    out.bind(first);
    out.close_labels(first, mark);
}
