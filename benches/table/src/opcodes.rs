//! The operations of the table. Each is a byte, and what follows it is listed here.
//!
//! The matcher has a *cursor* on one node, and a list of *recorded* nodes, whose places are
//! *slots*. The root is in slot 0. A *skip* is three bytes, and counts from its own end. A *number*
//! has seven bits in each byte.

/// The most recorded nodes, open scopes, and values of a result.
pub const SLOTS: usize = 128;

/// Each alternative follows its skip. The last one's is 0.
pub const SCOPE: u8 = 0;
/// A slot. It takes the place of any run of LLVM's moves to a parent.
pub const MOVE_TO: u8 = 1;
/// A slot, and an operand of that node.
pub const RECORD_OPERAND: u8 = 2;
/// The same, for a node with more than three operands.
pub const RECORD_POOLED: u8 = 3;
/// Eight opcodes, for the cursor's operands 0 to 7.
pub const RECORD_CHILD: u8 = 4;

// A test has four opcodes: for the cursor, and for its operands 0 to 2. One on an operation also
// records the operand and moves there, which LLVM does in three steps.
/// Two bytes.
pub const CHECK_OPCODE: u8 = 12;
/// A count, and for each case two bytes and a skip.
pub const SWITCH_OPCODE: u8 = 16;
/// Four bytes.
pub const CHECK_TYPE: u8 = 20;
/// A count, and for each case four bytes and a skip.
pub const SWITCH_TYPE: u8 = 24;
/// A signed number.
pub const CHECK_INTEGER: u8 = 28;
/// A count, and for each case a signed number and a skip.
pub const SWITCH_INTEGER: u8 = 32;

// These test the cursor.
/// A mask of four bytes, of conditions or orderings.
pub const CHECK_CODE: u8 = 36;
/// A count, and for each case a mask of four bytes and a skip.
pub const SWITCH_CODE: u8 = 37;
/// As for a type.
pub const CHECK_MEMORY: u8 = 38;
pub const SWITCH_MEMORY: u8 = 39;
pub const CHECK_NARROW: u8 = 40;
pub const SWITCH_NARROW: u8 = 41;
pub const CHECK_SPACE: u8 = 42;
pub const SWITCH_SPACE: u8 = 43;

/// A number.
pub const CHECK_FEATURES: u8 = 44;
/// Two slots.
pub const CHECK_SAME: u8 = 45;
/// A slot.
pub const CHECK_NEAR: u8 = 46;
pub const CHECK_SOLE: u8 = 47;
pub const CHECK_UNSHARED: u8 = 48;
pub const CHECK_MOVABLE: u8 = 49;
/// A number, and a slot for each of its arguments.
pub const CHECK_PREDICATE: u8 = 50;
/// The rule's number, a count, and the slots of its captures.
pub const ACCEPT: u8 = 51;

/// The operations of a result. Most add a value to a list, and name values by their places in it.
pub mod result {
    /// A capture.
    pub const VALUE: u8 = 0;
    pub const BASE: u8 = 1;
    pub const FLAGS: u8 = 2;
    pub const IMMEDIATE: u8 = 3;
    pub const POOLED: u8 = 4;
    /// A signed number.
    pub const INTEGER: u8 = 5;
    /// A number.
    pub const TRANSFORM: u8 = 6;
    pub const REGISTER: u8 = 7;
    pub const NO_REGISTER: u8 = 8;
    /// A number and a value.
    pub const RELOCATE: u8 = 9;
    /// A class, as in all that follow.
    pub const UNDEFINED: u8 = 10;
    /// A value.
    pub const COPY_TO: u8 = 11;
    /// A part and a value.
    pub const EXTRACT: u8 = 12;
    pub const ZEROED: u8 = 13;
    /// A part, its value, and the whole.
    pub const INSERT: u8 = 14;
    /// A count, and for each a part and a value.
    pub const SEQUENCE: u8 = 15;
    /// The instruction's number; a byte with one more than the capture whose access it does, and
    /// the top bit set if its flags are read; a count and the operands; and the count of results.
    pub const EMIT_NODE: u8 = 16;
    /// The same. Its results are the root's, and the program ends.
    pub const MORPH_NODE_TO: u8 = 17;
    /// A count, and the values that are the root's results.
    pub const COMPLETE_MATCH: u8 = 18;
    /// Nothing.
    pub const SCRATCH: u8 = 19;
    /// The capture of an operand of several parts, and their count. It makes each.
    pub const PARTS: u8 = 20;
    /// A count, and the values that are the root's parts. The program ends.
    pub const COMPLETE_PARTS: u8 = 21;
    /// A count, and for each member of a joint rule its capture and its value. The program ends.
    pub const COMPLETE_JOINT: u8 = 22;
    /// A capture, the classes of a whole and of its part, and the length of the `EMIT_NODE` that
    /// follows. If the capture has zeroed the rest already, it is the result of that.
    pub const SKIP_IF_ZEROED: u8 = 23;
}
