//! Vectors whose narrow lanes are packed into several registers of 32 bits. They are accessed and
//! bitcast as vectors of those words, so that no lane is taken out on the way.

use crate::graph::{Access, Value};
use crate::legalize::{Above, Legalizer, Words};
use isel_ops::{Op, Type};

impl<A: Above> Legalizer<'_, A> {
    /// The vector of the words that hold a type, if it fills several.
    fn word_vector(&self, ty: Type) -> Option<Type> {
        let part = self.legality.packed_type(ty).filter(|_| ty.is_vector())?;
        let fills = part.bits() == 32 && part.lanes() > 1 && ty.bits().is_multiple_of(32);
        Type::I32.vector(ty.bits() / 32).filter(|_| fills && ty != part)
    }

    fn as_words(&mut self, vector: Value, words: Type) -> Value {
        let parts = self.parts(vector);
        let word = |part| Some(self.convert(Op::BITCAST, Type::I32, part));
        let lanes: Vec<_> = parts.into_iter().map(word).collect();
        self.vector_from_lanes(words, &lanes)
    }

    fn out_of_words(&mut self, ty: Type, words: Value) -> Option<Value> {
        let packed = self.legality.packed_type(ty)?;
        let part = |index| {
            let word = self.lane(words, index);
            self.convert(Op::BITCAST, packed, word)
        };
        let parts: Words = (0..words.ty.lanes()).map(part).collect();
        Some(self.join(ty, &parts))
    }

    pub(super) fn bitcast_as_words(&mut self, to: Type, value: Value) -> Option<Value> {
        if let Some(words) = self.word_vector(value.ty) {
            let words = self.as_words(value, words);
            return Some(self.convert(Op::BITCAST, to, words));
        }
        let words = self.word_vector(to)?;
        let words = self.convert(Op::BITCAST, words, value);
        self.out_of_words(to, words)
    }

    fn accessed_words(&self, ty: Type, access: Access) -> Option<Type> {
        self.word_vector(ty).filter(|_| self.legality.subtarget.moves_words(access.align))
    }

    pub(super) fn load_as_words(&mut self, ty: Type, at: Value, access: Access) -> Option<Value> {
        let words = self.accessed_words(ty, access)?;
        let words = self.load(words, at, access);
        self.out_of_words(ty, words)
    }

    pub(super) fn store_as_words(
        &mut self,
        vector: Value,
        at: Value,
        access: Access,
    ) -> Option<()> {
        let words = self.accessed_words(vector.ty, access)?;
        let words = self.as_words(vector, words);
        self.store(words, at, access);
        Some(())
    }
}
