//! Interprets the part of the table that matches.

use crate::Table;
use crate::bytes::{Reader, Slots};
use crate::opcodes::*;
use isel_core::__private::{Matcher, NO_RULE, NodeId};

/// Where to go on if an alternative fails.
#[derive(Clone, Copy)]
struct Scope {
    next: Reader,
    cursor: NodeId,
    recorded: u32,
}

/// The nodes that a predicate is given.
pub struct Arguments<'a> {
    reader: Reader,
    recorded: &'a Slots<NodeId>,
}

impl Arguments<'_> {
    #[inline(always)]
    pub fn node(&mut self) -> NodeId {
        self.recorded.get(self.reader.byte() as usize)
    }
}

/// Goes to the first case that `is_case` reads and takes, if there is one.
#[inline(always)]
fn switch(reader: &mut Reader, is_case: impl Fn(&mut Reader) -> bool) -> bool {
    for _ in 0..reader.byte() {
        let (found, skip) = (is_case(reader), reader.skip());
        if found {
            *reader = reader.after(skip);
            return true;
        }
    }
    false
}

/// The opcode `OFFSET` places after `FIRST`, as a pattern.
struct Nth<const FIRST: u8, const OFFSET: u8>;

impl<const FIRST: u8, const OFFSET: u8> Nth<FIRST, OFFSET> {
    const OPCODE: u8 = FIRST + OFFSET;
}

pub fn select<T: Table>(m: &mut Matcher, root: NodeId) -> u32 {
    let mut reader = match T::ROOTS.get(m.op(root).index()) {
        None | Some(0) => return NO_RULE,
        Some(&start) => Reader::at(T::BYTES, start as usize),
    };
    let (mut recorded, mut count) = (Slots::new(), 1);
    let (mut scopes, mut depth) = (Slots::<Scope>::new(), 0);
    let mut cursor = root;
    recorded.set(0, root);

    macro_rules! record {
        ($node:expr) => {{
            let node = $node;
            recorded.set(count, node);
            count += 1;
            node
        }};
    }
    macro_rules! slot {
        () => {
            recorded.get(reader.byte() as usize)
        };
    }
    macro_rules! check {
        ($is_case:expr) => {
            $is_case(&mut reader)
        };
    }
    // Each compact form has an arm of its own, so that one jump finds both operation and operand.
    macro_rules! dispatch {
        ([$($child:literal)*] [$($pooled:literal)*] $($others:tt)*) => {
            match reader.byte() {
                $(
                    Nth::<RECORD_CHILD, $child>::OPCODE => {
                        record!(m.operand(cursor, $child));
                        true
                    }
                    Nth::<CHECK_OPCODE, { $child + 1 }>::OPCODE => {
                        cursor = record!(m.operand(cursor, $child));
                        check!(is_op(m, cursor))
                    }
                    Nth::<SWITCH_OPCODE, { $child + 1 }>::OPCODE => {
                        cursor = record!(m.operand(cursor, $child));
                        switch(&mut reader, is_op(m, cursor))
                    }
                    Nth::<CHECK_TYPE, { $child + 1 }>::OPCODE => {
                        check!(is(m.ty(m.operand(cursor, $child)).to_raw()))
                    }
                    Nth::<SWITCH_TYPE, { $child + 1 }>::OPCODE => {
                        switch(&mut reader, is(m.ty(m.operand(cursor, $child)).to_raw()))
                    }
                    Nth::<CHECK_INTEGER, { $child + 1 }>::OPCODE => {
                        check!(is_integer(m, m.operand(cursor, $child)))
                    }
                    Nth::<SWITCH_INTEGER, { $child + 1 }>::OPCODE => {
                        switch(&mut reader, is_integer(m, m.operand(cursor, $child)))
                    }
                )*
                $(Nth::<RECORD_CHILD, $pooled>::OPCODE => {
                    record!(m.pooled_operand(cursor, $pooled));
                    true
                })*
                $($others)*
            }
        };
    }

    loop {
        let holds = dispatch! {
            [0 1 2] [3 4 5 6 7]
            SCOPE => {
                let skip = reader.skip();
                scopes.set(depth, Scope { next: reader.after(skip), cursor, recorded: count as u32 });
                depth += 1;
                true
            }
            MOVE_TO => {
                cursor = slot!();
                true
            }
            RECORD_OPERAND => {
                record!(m.operand(slot!(), reader.byte() as usize));
                true
            }
            RECORD_POOLED => {
                record!(m.pooled_operand(slot!(), reader.byte() as usize));
                true
            }
            CHECK_OPCODE => check!(is_op(m, cursor)),
            SWITCH_OPCODE => switch(&mut reader, is_op(m, cursor)),
            CHECK_TYPE => check!(is(m.ty(cursor).to_raw())),
            SWITCH_TYPE => switch(&mut reader, is(m.ty(cursor).to_raw())),
            CHECK_INTEGER => check!(is_integer(m, cursor)),
            SWITCH_INTEGER => switch(&mut reader, is_integer(m, cursor)),
            CHECK_CODE => check!(is_among(m.code(cursor))),
            SWITCH_CODE => switch(&mut reader, is_among(m.code(cursor))),
            CHECK_MEMORY => check!(is(m.memory(cursor).to_raw())),
            SWITCH_MEMORY => switch(&mut reader, is(m.memory(cursor).to_raw())),
            CHECK_NARROW => check!(is(m.narrow(cursor).to_raw())),
            SWITCH_NARROW => switch(&mut reader, is(m.narrow(cursor).to_raw())),
            CHECK_SPACE => check!(is(m.space(cursor) as u32)),
            SWITCH_SPACE => switch(&mut reader, is(m.space(cursor) as u32)),
            CHECK_FEATURES => m.has_features(0, reader.number().into()),
            CHECK_SAME => slot!() == slot!(),
            CHECK_NEAR => m.is_near(slot!()),
            CHECK_SOLE => m.is_sole(slot!()),
            CHECK_UNSHARED => m.is_unshared(slot!()),
            CHECK_MOVABLE => m.can_move(slot!(), root),
            CHECK_PREDICATE => {
                let number = reader.number() as u32;
                let mut arguments = Arguments { reader, recorded: &recorded };
                let holds = T::predicate(number, m, &mut arguments);
                reader = arguments.reader;
                holds
            }
            ACCEPT => {
                let rule = reader.number() as u32;
                return m.accept_all(rule, (0..reader.byte()).map(|_| slot!()));
            }
            // SAFETY: the encoder writes no other opcode.
            #[allow(unsafe_code)]
            _ => unsafe { std::hint::unreachable_unchecked() },
        };
        if holds {
            continue;
        }
        let Some(top) = depth.checked_sub(1) else { return NO_RULE };
        let scope = scopes.get(top);
        (reader, cursor, count) = (scope.next, scope.cursor, scope.recorded as usize);
        let skip = reader.skip();
        scopes.set(top, Scope { next: reader.after(skip), ..scope });
        // The last alternative needs no scope.
        depth -= usize::from(skip == 0);
    }
}

#[inline(always)]
fn is_op(m: &Matcher, node: NodeId) -> impl Fn(&mut Reader) -> bool {
    let op = m.op(node).index() as u16;
    move |reader| reader.two_bytes() == op
}

#[inline(always)]
fn is_integer(m: &Matcher, node: NodeId) -> impl Fn(&mut Reader) -> bool {
    let value = m.constant(node);
    move |reader| reader.signed() == value
}

#[inline(always)]
fn is(value: u32) -> impl Fn(&mut Reader) -> bool {
    move |reader| reader.four_bytes() == value
}

#[inline(always)]
fn is_among(code: u8) -> impl Fn(&mut Reader) -> bool {
    move |reader| reader.four_bytes() >> code & 1 == 1
}
