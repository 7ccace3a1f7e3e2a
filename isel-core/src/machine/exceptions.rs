//! What a function's landing pads take, as the tables of the Itanium ABI number it.

use super::{Instruction, InstructionKind, MachineBlock, MachineFunction};
use crate::cfg::Block;
use crate::symbol::Global;
use crate::target::Register;
use std::collections::HashMap;
use std::hash::Hash;

/// Which exceptions a [landing pad](crate::Builder::landing_pad) is entered for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Clause<'a> {
    /// Those of the type that this global describes, or any.
    Catch(Option<Global>),
    /// Those of none of these types. The selector is then negative.
    Filter(&'a [Global]),
    /// All others, if some caller catches them. The selector is then zero.
    Cleanup,
}

/// A clause, by the numbers of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// A type's number, from one.
    Catch(u32),
    /// An index among the filters.
    Filter(u32),
    Cleanup,
}

/// Things in the order of their first mention.
#[derive(Clone)]
pub struct Numbered<T> {
    pub all: Vec<T>,
    indices: HashMap<T, u32>,
}

/// Globals go by their numbers.
#[derive(Clone, Default)]
pub struct Exceptions {
    pub personality: Option<u32>,
    pub types: Numbered<Option<u32>>,
    /// Each has the numbers of types.
    pub filters: Numbered<Vec<u32>>,
    pub chains: Numbered<Vec<Action>>,
    /// The chain of each landing pad. One that only cleans up has none.
    pub pads: HashMap<Block, Option<u32>>,
    /// The pad of each call that has one.
    pub(crate) unwind_edges: Vec<Block>,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Numbered { all: Vec::new(), indices: HashMap::new() }
    }
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    fn index(&mut self, thing: T) -> u32 {
        *self.indices.entry(thing).or_insert_with_key(|thing| {
            self.all.push(thing.clone());
            self.all.len() as u32 - 1
        })
    }
}

impl Exceptions {
    pub(crate) fn type_number(&mut self, ty: Option<Global>) -> u32 {
        self.types.index(ty.map(|global| global.id)) + 1
    }

    pub(crate) fn add_pad(&mut self, block: Block, clauses: &[Clause]) {
        let mut chain = Vec::new();
        for clause in clauses {
            match *clause {
                Clause::Catch(ty) => chain.push(Action::Catch(self.type_number(ty))),
                Clause::Filter(types) => {
                    let numbers = types.iter().map(|&ty| self.type_number(Some(ty))).collect();
                    chain.push(Action::Filter(self.filters.index(numbers)))
                }
                Clause::Cleanup => {}
            }
        }
        let catches = !chain.is_empty();
        if clauses.iter().any(|clause| matches!(clause, Clause::Cleanup)) {
            chain.push(Action::Cleanup);
        }
        let chain = catches.then(|| self.chains.index(chain));
        self.pads.insert(block, chain);
    }
}

impl MachineFunction {
    /// There are none without a landing pad.
    #[doc(hidden)]
    #[inline]
    pub fn exceptions(&self) -> Option<&Exceptions> {
        self.frame.exceptions.as_deref().filter(|own| !own.pads.is_empty())
    }
}

impl<'a> MachineBlock<'a> {
    /// Whether it is entered by an exception, and in no other way.
    #[inline]
    pub fn is_landing_pad(self) -> bool {
        self.function.exceptions().is_some_and(|own| own.pads.contains_key(&self.id()))
    }

    /// The physical registers that hold values at its start: the arguments in the entry, and the
    /// exception and its selector in a landing pad.
    pub fn live_ins(self) -> &'a [Register] {
        match self.id() {
            Block::ENTRY => self.function.live_ins(),
            _ if self.is_landing_pad() => self.function.target.tables.runtime.exception_registers,
            _ => &[],
        }
    }

    /// Its last call and the successor that this unwinds to, if it has a landing pad. Nothing from
    /// the call on happens on that edge. Only copies of the results and a jump follow the call.
    #[inline]
    pub fn unwind_edge(self) -> Option<(Instruction<'a>, Block)> {
        let pads = &self.function.exceptions()?.pads;
        let [a, b] = self.successors() else { return None };
        let pad = [a.block, b.block].into_iter().find(|block| pads.contains_key(block))?;
        Some((self.instructions().rfind(|own| own.kind() == InstructionKind::Call)?, pad))
    }
}
