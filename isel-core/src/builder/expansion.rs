//! What a compiled `expand` rule calls while it builds its result.

use super::{BuildHook, Builder};
use crate::calls::Entry;
use crate::graph::{Extra, NewAttributes, Node, NodeId, Results, Value};
use crate::guard::hook::Argument;
use crate::legalize::Legalizer;
use isel_ops::signature::Attributes;
use isel_ops::{Const, Flags, Op, Type};
use smallvec::SmallVec;

pub struct Expansion<'b, 'dag> {
    pub(super) legalizer: &'b mut Legalizer<'dag, Entry>,
    /// The node that is being replaced.
    pub(crate) root: Node,
    pub(crate) captures: &'b [Value],
}

impl Expansion<'_, '_> {
    #[inline]
    pub fn capture(&self, index: usize) -> Value {
        self.captures[index]
    }

    #[inline]
    pub fn root_type(&self) -> Type {
        self.root.ty
    }

    /// The operation that is being replaced, and its location.
    pub fn site(&self) -> (Op, u32) {
        (self.root.op, self.legalizer.graph.location)
    }

    pub fn number(&mut self, ty: Type, value: i64) -> Value {
        if ty.is_int() {
            self.legalizer.int(ty, value)
        } else {
            self.legalizer.float(ty, value as u64 as u128)
        }
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.legalizer.undefined(ty)
    }

    /// Builds an operation. One that accesses memory does so as the root did.
    pub fn apply(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Value],
        (flags, code, narrow): NewAttributes,
    ) -> Value {
        let extra = self.extra(op, flags, code, narrow);
        match *operands {
            // What stands for a refused value is no node of its type.
            _ if self.legalizer.graph.has_failed() => Value { node: NodeId(0), ty },
            [low, high] if op == Op::BUILD_PAIR => self.legalizer.build_pair(low, high),
            _ => self.legalizer.apply(op, ty, operands, extra),
        }
    }

    /// Builds an operation that has several results.
    pub fn apply_many(&mut self, op: Op, types: &[Type], operands: &[Value]) -> Results {
        let extra = self.extra(op, 0, -1, None);
        self.legalizer.apply_many(op, types, operands, extra)
    }

    fn extra(&self, op: Op, flags: u16, code: i64, narrow: Option<Type>) -> Extra {
        let root = &self.root;
        let attributes = self.legalizer.target().signature(op).attributes;
        let code = u8::try_from(code).unwrap_or(if attributes == Attributes::None {
            0
        } else {
            root.code
        });
        if attributes.is_access() {
            let payload =
                Node::access_payload(narrow.unwrap_or(root.narrow()), root.space(), root.align());
            Extra { flags: root.flags & (Flags::VOLATILE | Flags::INVARIANT), code, payload }
        } else {
            Extra {
                flags: Flags::from_raw(flags),
                code,
                payload: narrow.map_or(0, |ty| ty.to_raw() as u64),
            }
        }
    }

    /// Replaces the root with a call to the run-time library.
    pub fn library_call(&mut self) -> Value {
        let root = self.root;
        let operands: SmallVec<[Value; 3]> = self
            .legalizer
            .graph
            .dag
            .operands_of(&root)
            .iter()
            .map(|&id| self.legalizer.graph.value(id))
            .collect();
        self.legalizer.library_operation(root.op, root.ty, &operands, root.code)
    }

    /// Runs an expansion that is written in Rust. It may make only the operations in `emits`.
    pub fn build(&mut self, hook: BuildHook, arguments: &[Value], emits: &'static [Op]) -> Value {
        self.legalizer.expanding = Some((self.root, emits));
        let value = hook(Builder::around(self.legalizer), arguments);
        self.legalizer.expanding = None;
        value
    }

    #[inline]
    pub fn const_argument(&self, value: Value) -> Argument {
        Argument::Const(self.legalizer.graph.dag.node(value.node).constant())
    }

    #[inline]
    pub fn cpu_argument(&self) -> Argument {
        Argument::Cpu(crate::guard::Cpu(self.legalizer.legality.subtarget.feature_set()))
    }

    #[inline]
    pub fn cond_argument(&self, value: Value) -> Argument {
        Argument::Cond(self.legalizer.graph.dag.node(value.node).cond())
    }

    #[inline]
    pub fn address_argument(&self, value: Value) -> Argument {
        self.legalizer.graph.dag.address_argument(value.node)
    }

    #[inline]
    pub fn known_argument(&self, value: Value) -> Argument {
        self.legalizer.graph.dag.known_argument(value.node)
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        value.ty
    }

    #[inline]
    pub fn code(&self, value: Value) -> u8 {
        self.legalizer.graph.dag.node(value.node).code
    }
}

/// The value of what a pattern matched as a constant.
#[inline]
pub fn constant_of(builder: &Builder, value: Value) -> Const {
    builder.calls.legalizer.graph.dag.node(value.node).constant()
}
