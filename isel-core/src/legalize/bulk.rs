//! `memcpy`, `memmove` and `memset`: inline when short, else calls.

use super::{Above, Legalizer, int_type};
use crate::graph::{Access, Value};
use crate::target::Signature;
use isel_ops::convention::Duty;
use isel_ops::{Flags, Op, Type};
use smallvec::SmallVec;

/// The most accesses that stand in for a call.
const MAX_COPY_PIECES: usize = 8;
const MAX_FILL_PIECES: usize = 16;
const MAX_COPIED_ARGUMENT: u64 = 1 << 16;
/// The most bytes that are copied or filled in straight-line code where there is no library.
const MAX_UNROLLED: u64 = 4096;

const BYTES: Type = Type::I8.vector(16).unwrap();
const WORDS: Type = Type::I32.vector(4).unwrap();

type Pieces = SmallVec<[(u64, Type); MAX_FILL_PIECES]>;

impl<A: Above> Legalizer<'_, A> {
    pub fn copy_memory(
        &mut self,
        to: (Value, Access),
        from: (Value, Access),
        length: Value,
        may_overlap: bool,
    ) {
        if !self.target().tables.device.has_library {
            return self.copy_unrolled(to, from, length, may_overlap);
        }
        // A quad that has a class apart from vectors may lie in two registers.
        let class = |ty| self.legality.subtarget.home(ty).map(|home| home.uniform);
        let is_apart = class(BYTES).is_some_and(|vectors| class(Type::F128) != Some(vectors));
        let widest = self.widest_piece(&[Type::F128, BYTES][is_apart as usize..]);
        let volatile = (to.1.flags | from.1.flags).contains(Flags::VOLATILE);
        if !may_overlap && !volatile && self.block_operation(Duty::CopyBlock, to, from, length) {
            return;
        }
        let Some(pieces) =
            self.pieces(length, widest, MAX_COPY_PIECES, to.1.align.min(from.1.align), volatile)
        else {
            let name = if may_overlap { "memmove" } else { "memcpy" };
            return self.memory_function(name, [to.1, from.1], to.0, from.0, length);
        };
        // Loads in pairs let a later pass merge them; all at once makes overlap harmless.
        self.copy_pieces(to, from, &pieces, if may_overlap { MAX_COPY_PIECES } else { 2 });
    }

    /// The first of these types that has a class, if copies may use it, or else a word.
    fn widest_piece(&self, types: &[Type]) -> Type {
        let wide = types.iter().find(|&&ty| self.copies_in_floats && self.legality.is_legal(ty));
        wide.copied().unwrap_or(self.legality.word)
    }

    /// Builds the target's operation with this duty, if it has one that takes these operands.
    fn block_operation(
        &mut self,
        duty: Duty,
        to: (Value, Access),
        from: (Value, Access),
        length: Value,
    ) -> bool {
        let Some(index) = self.target().tables.runtime.with_duty(duty).next() else { return false };
        let (op, pointer) = (Op::from_index(Op::GENERIC + index as usize), self.legality.pointer);
        if self.graph.as_read || self.graph.has_failed() || to.1.space != 0 || from.1.space != 0 {
            return false;
        }
        let align = self.int(pointer, to.1.align.min(from.1.align).min(1 << 16) as i64);
        let operands = [to.0, from.0, self.resize(Op::ZEXT, pointer, length), align];
        !self.refuses(op, Type::VOID, &operands) && {
            self.target_op(op, &operands);
            true
        }
    }

    fn copy_pieces(
        &mut self,
        to: (Value, Access),
        from: (Value, Access),
        pieces: &[(u64, Type)],
        at_once: usize,
    ) {
        for group in pieces.chunks(at_once) {
            let loaded: SmallVec<[Value; MAX_COPY_PIECES]> = (group.iter())
                .map(|&(offset, ty)| {
                    let address = self.offset(from.0, offset);
                    self.load(ty, address, from.1.at(offset))
                })
                .collect();
            for (&(offset, _), value) in group.iter().zip(loaded) {
                let address = self.offset(to.0, offset);
                self.store(value, address, to.1.at(offset));
            }
        }
    }

    /// Copies in straight-line code, as a call sequence needs: it can hold no call and no loop.
    pub(crate) fn copy_without_call(
        &mut self,
        to: (Value, Access),
        from: (Value, Access),
        size: u64,
    ) {
        let length = self.int(self.legality.pointer, size as i64);
        if [Duty::CopyArgument, Duty::CopyBlock]
            .into_iter()
            .any(|duty| self.block_operation(duty, to, from, length))
        {
            return;
        } else if size > MAX_COPIED_ARGUMENT {
            return self.graph.unsupported(format!(
                "an argument that is copied may have {MAX_COPIED_ARGUMENT} bytes, not {size}"
            ));
        }
        // Each step stays within the limit of `copy_memory`, in single bytes too.
        let is_strict = self.legality.subtarget.required_alignment(0, self.legality.word) > 1;
        let unit = self.legality.word.bytes() as u64;
        let step = 4 * if is_strict { unit.min(to.1.align).min(from.1.align) } else { unit };
        for offset in (0..size).step_by(step as usize) {
            let [to, from] =
                [to, from].map(|(base, access)| (self.offset(base, offset), access.at(offset)));
            let length = self.int(self.legality.pointer, step.min(size - offset) as i64);
            self.copy_memory(to, from, length, false);
        }
    }

    pub fn fill_memory(&mut self, to: (Value, Access), byte: Value, length: Value) {
        if !self.graph.expect(byte, Type::I8, "the byte to fill with") {
            return;
        }
        let word = self.legality.word;
        if self.target().tables.runtime.with_duty(Duty::FillBlock).next().is_some()
            && !to.1.flags.contains(Flags::VOLATILE)
        {
            let byte = self.convert(Op::ZEXT, Type::I32, byte);
            if self.block_operation(Duty::FillBlock, to, (byte, to.1), length) {
                return;
            }
        }
        let is_long =
            self.constant_of(length).is_some_and(|it| it.unsigned() >= 2 * BYTES.bytes() as u64);
        let widest = if is_long { self.widest_piece(&[BYTES]) } else { word };
        let pieces = match self.target().tables.device.has_library {
            true => self.pieces(
                length,
                widest,
                MAX_FILL_PIECES,
                to.1.align,
                to.1.flags.contains(Flags::VOLATILE),
            ),
            false => Some(self.unrolled_pieces("memset", length, to.1.align)),
        };
        let Some(pieces) = pieces else {
            let byte = self.convert(Op::ZEXT, Type::I32, byte);
            return self.memory_function("memset", [to.1; 2], to.0, byte, length);
        };
        let widest = pieces.iter().map(|piece| piece.1.lane()).max().unwrap_or(Type::I8);
        let wide = self.convert(Op::ZEXT, widest, byte);
        let filled = self.op_constant(Op::MUL, wide, 0x0101_0101_0101_0101);
        for (offset, ty) in pieces {
            let value = if ty == BYTES {
                self.splat(ty.lanes(), byte)
            } else if ty == WORDS {
                let word = self.convert(Op::TRUNC, Type::I32, filled);
                self.splat(ty.lanes(), word)
            } else {
                self.convert(Op::TRUNC, ty, filled)
            };
            let address = self.offset(to.0, offset);
            self.store(value, address, to.1.at(offset));
        }
    }

    /// Covers a constant length with at most `limit` accesses, the widest first. The last may
    /// overlap the one before it, unless each byte must be touched once or each access be aligned.
    fn pieces(
        &self,
        length: Value,
        widest: Type,
        limit: usize,
        align: u64,
        volatile: bool,
    ) -> Option<Pieces> {
        let is_strict = self.legality.subtarget.required_alignment(0, widest) > 1;
        let widest = if is_strict && align < widest.bytes() as u64 {
            int_type(8 * align as u32)
        } else {
            widest
        };
        let length = self.constant_of(length).filter(|_| !self.graph.as_read)?.unsigned();
        let mut pieces = Pieces::new();
        let mut done = 0;
        while done < length {
            let left = length - done;
            let bytes = match left {
                _ if left >= widest.bytes() as u64 => widest.bytes() as u64,
                _ if done > 0 && !volatile && !is_strict => left.next_power_of_two(),
                _ => 1 << left.ilog2(),
            };
            let ty =
                if bytes == widest.bytes() as u64 { widest } else { Type::int(bytes as u32 * 8)? };
            if pieces.len() == limit {
                return None;
            }
            pieces.push((done.min(length - bytes), ty));
            done += bytes;
        }
        Some(pieces)
    }

    /// Covers a length with accesses that are aligned and do not overlap, the widest first.
    fn unrolled_pieces(&mut self, name: &str, length: Value, align: u64) -> Pieces {
        let length = self.constant_of(length).map(|length| length.unsigned());
        let Some(length) = length.filter(|&length| length <= MAX_UNROLLED) else {
            let problem = format!(
                "a long or variable `{name}` must become a loop on {}",
                self.target().name()
            );
            self.graph.unsupported(self.target().unprepared(&problem));
            return Pieces::new();
        };
        let (subtarget, word) = (self.legality.subtarget, self.legality.word.bytes() as u64);
        let has_tuples = subtarget.moves_words(align) && subtarget.home(WORDS).is_some();
        let step = if subtarget.allows_unaligned_access() { word } else { word.min(align) };
        let (mut pieces, mut done) = (Pieces::new(), 0);
        while done < length {
            let ty = match length - done {
                16.. if has_tuples => WORDS,
                left => int_type(8 << left.min(step).ilog2()),
            };
            pieces.push((done, ty));
            done += ty.bytes() as u64;
        }
        pieces
    }

    fn copy_unrolled(
        &mut self,
        to: (Value, Access),
        from: (Value, Access),
        length: Value,
        may_overlap: bool,
    ) {
        let name = if may_overlap { "memmove" } else { "memcpy" };
        let pieces = self.unrolled_pieces(name, length, to.1.align.min(from.1.align));
        self.copy_pieces(to, from, &pieces, if may_overlap { usize::MAX } else { 4 });
    }

    fn memory_function(
        &mut self,
        name: &str,
        accesses: [Access; 2],
        to: Value,
        source: Value,
        length: Value,
    ) {
        if accesses.iter().any(|access| access.space != 0) {
            return self.graph.unsupported(format!(
                "a long or variable `{name}` outside address space 0 is not supported"
            ));
        }
        let arguments = [to, source, self.resize(Op::ZEXT, self.legality.pointer, length)];
        let callee = self.library_function(name);
        A::call(self, &Signature::new(&arguments.map(Value::ty), &[to.ty]), callee, &arguments);
    }
}
