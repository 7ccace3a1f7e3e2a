//! The generic operations, each defined once.

use crate::Type;
use crate::signature::{Attributes, Effect, Kind, Relation, Signature, Slot};
use serde::{Deserialize, Serialize};
use std::fmt;

/// An operation: one of the generic ones below, or one that a target declares.
///
/// Operands of an integer or float operation have its result's type unless stated otherwise.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Op(u16);

const T: Slot = Slot::Var(0);
const U: Slot = Slot::Var(1);
const PTR: Slot = Slot::Pointer;
const WORD: Slot = Slot::Word;
const COUNT: Slot = Slot::Immediate(Type::I32);
const INT: &[Kind] = &[Kind::Int];
const FLOAT: &[Kind] = &[Kind::Float];
const ANY: &[Kind] = &[Kind::Any];

const fn shape(
    operands: &'static [Slot],
    results: &'static [Slot],
    kinds: &'static [Kind],
) -> Signature {
    Signature { kinds, ..Signature::new("", operands, results) }
}

const fn effect(operands: &'static [Slot], effect: Effect) -> Signature {
    Signature { effect, ..shape(operands, &[], &[]) }
}

const fn cast(kinds: &'static [Kind], relation: Relation) -> Signature {
    Signature { relation, ..shape(&[U], &[T], kinds) }
}

const fn internal(effect: Effect) -> Signature {
    Signature { effect, internal: true, ..shape(&[], &[], &[]) }
}

const INT_UNARY: Signature = shape(&[T], &[T], INT);
const INT_BINARY: Signature = shape(&[T, T], &[T], INT);
const INT_TERNARY: Signature = shape(&[T, T, T], &[T], INT);
const INT_SYMMETRIC: Signature = Signature { commutative: true, ..INT_BINARY };
const LOGIC: Signature = Signature { bitwise: true, ..INT_SYMMETRIC };
const PRODUCT: Signature = Signature { costly: true, ..INT_SYMMETRIC };
const DIVISION: Signature = Signature { costly: true, effect: Effect::Traps, ..INT_BINARY };
const INT_TEST: Signature = shape(&[T, T], &[Slot::Bool], INT);
const SYMMETRIC_TEST: Signature = Signature { commutative: true, ..INT_TEST };
const FLOAT_UNARY: Signature = shape(&[T], &[T], FLOAT);
const FLOAT_FUNCTION: Signature = Signature { costly: true, ..FLOAT_UNARY };
const FLOAT_BINARY: Signature = Signature { costly: true, ..shape(&[T, T], &[T], FLOAT) };
const FLOAT_SYMMETRIC: Signature = Signature { commutative: true, ..FLOAT_BINARY };
const FUSED: Signature = Signature { operands: &[T, T, T], ..FLOAT_SYMMETRIC };
const EXTENSION: Signature = cast(&[Kind::Int, Kind::Int], Relation::Wider);
const TO_FLOAT: Signature = cast(&[Kind::Float, Kind::Int], Relation::Free);
const TO_INT: Signature = cast(&[Kind::Int, Kind::Float], Relation::Free);
const INDEX: Slot = Slot::Fixed(Type::I32);
const VECTOR: &[Kind] = &[Kind::Vector];
const MERGE: Signature = shape(&[T, T], &[T], VECTOR);
const FROM_LANE: Signature = cast(&[Kind::Vector, Kind::Any], Relation::OfLanes(0));
const TO_LANE: Signature = cast(&[Kind::Any, Kind::Vector], Relation::Lane);
const REDUCTION: Signature = Signature { kinds: &[Kind::Int, Kind::Vector], ..TO_LANE };
const HALF: Signature = cast(&[Kind::Vector, Kind::Vector], Relation::Half);
const LANE_TEST: Signature = Signature { operands: &[U, U], relation: Relation::Mask, ..HALF };
const LOW_EXTENSION: Signature = Signature { relation: Relation::FewerWider, ..EXTENSION };
const PACK: Signature =
    Signature { relation: Relation::Packed, kinds: &[Kind::Int, Kind::Int], ..LANE_TEST };

const fn from_lanes(operands: &'static [Slot]) -> Signature {
    Signature { operands, relation: Relation::OfLanes(operands.len() as u8), ..FROM_LANE }
}

const ADDRESS: Signature = Signature { effect: Effect::Floating, ..shape(&[], &[T], INT) };
const UPDATE: Signature = Signature {
    attributes: Attributes::Update,
    effect: Effect::Writes,
    ..shape(&[PTR, T], &[T], INT)
};

macro_rules! operations {
    ($($(#[$doc:meta])* $constant:ident $name:literal $signature:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($constant,)* }

        impl Op {
            $($(#[$doc])* pub const $constant: Op = Op(Index::$constant as u16);)*
        }

        const SIGNATURES: &[Signature] = &[$(Signature { name: $name, ..$signature },)*];
        const CONSTANT_NAMES: &[&str] = &[$(stringify!($constant),)*];
    };
}

operations! {
    /// An integer or float constant of up to 64 bits.
    CONST "const" Signature { kinds: ANY, bitwise: true, ..ADDRESS };
    /// The address of a global, a library function, a block, a pooled constant or a jump table.
    SYMBOL "symbol" ADDRESS;
    /// The address of a stack object.
    SLOT "slot" ADDRESS;
    /// The address of this thread's copy of a variable.
    THREAD_LOCAL "thread_local" Signature { effect: Effect::Reads, ..shape(&[Slot::Symbol], &[PTR], &[]) };

    /// Wrapping addition.
    ADD "add" INT_SYMMETRIC;
    /// Wrapping subtraction.
    SUB "sub" INT_BINARY;
    /// The low half of a product.
    MUL "mul" PRODUCT;
    /// The high half of a signed product.
    MULHS "mulhs" PRODUCT;
    /// The high half of an unsigned product.
    MULHU "mulhu" PRODUCT;
    /// Signed division, towards zero. Undefined for a zero divisor and on overflow.
    SDIV "sdiv" DIVISION;
    /// Unsigned division. Undefined for a zero divisor.
    UDIV "udiv" DIVISION;
    /// The remainder of `sdiv`.
    SREM "srem" DIVISION;
    /// The remainder of `udiv`.
    UREM "urem" DIVISION;
    /// Bitwise and.
    AND "and" LOGIC;
    /// Bitwise or.
    OR "or" LOGIC;
    /// Bitwise exclusive or.
    XOR "xor" LOGIC;
    /// Shift left. Poison if the amount is the width or more.
    SHL "shl" INT_BINARY;
    /// Shift right, filling with zeros. Poison if the amount is the width or more.
    SRL "srl" INT_BINARY;
    /// Shift right, filling with the sign. Poison if the amount is the width or more.
    SRA "sra" INT_BINARY;
    /// Rotate left, modulo the width.
    ROTL "rotl" INT_BINARY;
    /// Rotate right, modulo the width.
    ROTR "rotr" INT_BINARY;
    /// `fshl(high, low, n)`: the high half of the pair shifted left, modulo the width.
    FSHL "fshl" INT_TERNARY;
    /// `fshr(high, low, n)`: the low half of the pair shifted right, modulo the width.
    FSHR "fshr" INT_TERNARY;
    /// Signed minimum.
    SMIN "smin" INT_SYMMETRIC;
    /// Signed maximum.
    SMAX "smax" INT_SYMMETRIC;
    /// Unsigned minimum.
    UMIN "umin" INT_SYMMETRIC;
    /// Unsigned maximum.
    UMAX "umax" INT_SYMMETRIC;
    /// Absolute value; the most negative number stays as it is.
    ABS "abs" INT_UNARY;
    /// The number of ones.
    CTPOP "ctpop" INT_UNARY;
    /// The number of leading zeros; the width for zero.
    CTLZ "ctlz" INT_UNARY;
    /// The number of trailing zeros; the width for zero.
    CTTZ "cttz" INT_UNARY;
    /// Reverses the bytes.
    BSWAP "bswap" INT_UNARY;
    /// Reverses the bits.
    BITREVERSE "bitreverse" INT_UNARY;
    /// The low half of a product without carries.
    CLMUL "clmul" PRODUCT;
    /// Signed saturating addition.
    SADD_SAT "sadd_sat" INT_SYMMETRIC;
    /// Unsigned saturating addition.
    UADD_SAT "uadd_sat" INT_SYMMETRIC;
    /// Signed saturating subtraction.
    SSUB_SAT "ssub_sat" INT_BINARY;
    /// Unsigned saturating subtraction.
    USUB_SAT "usub_sat" INT_BINARY;
    /// Signed saturating shift left.
    SSHL_SAT "sshl_sat" INT_BINARY;
    /// Unsigned saturating shift left.
    USHL_SAT "ushl_sat" INT_BINARY;
    /// Whether a signed addition overflows.
    SADD_OVERFLOW "sadd_overflow" SYMMETRIC_TEST;
    /// Whether an unsigned addition carries.
    UADD_OVERFLOW "uadd_overflow" SYMMETRIC_TEST;
    /// Whether a signed subtraction overflows.
    SSUB_OVERFLOW "ssub_overflow" INT_TEST;
    /// Whether an unsigned subtraction borrows.
    USUB_OVERFLOW "usub_overflow" INT_TEST;
    /// Whether a signed multiplication overflows.
    SMUL_OVERFLOW "smul_overflow" SYMMETRIC_TEST;
    /// Whether an unsigned multiplication overflows.
    UMUL_OVERFLOW "umul_overflow" SYMMETRIC_TEST;

    /// Compares integers.
    ICMP "icmp" Signature { attributes: Attributes::IntCond, ..INT_TEST };
    /// Compares floats.
    FCMP "fcmp" Signature { attributes: Attributes::FloatCond, kinds: FLOAT, ..INT_TEST };
    /// `select(condition, then, otherwise)`.
    SELECT "select" Signature { bitwise: true, ..shape(&[Slot::Bool, T, T], &[T], ANY) };

    /// Widens an integer with zeros.
    ZEXT "zext" EXTENSION;
    /// Widens an integer with its sign.
    SEXT "sext" EXTENSION;
    /// Widens an integer with unspecified bits.
    ANYEXT "anyext" EXTENSION;
    /// Narrows an integer.
    TRUNC "trunc" Signature { relation: Relation::Narrower, ..EXTENSION };
    /// Copies the sign of the low 8, 16 or 32 bits into the bits above them.
    SEXT_IN "sext_in" Signature { attributes: Attributes::Narrow, ..INT_UNARY };
    /// The same bits as another type.
    BITCAST "bitcast" Signature { bitwise: true, ..cast(&[Kind::Any, Kind::Any], Relation::SameSize) };
    /// Widens a float.
    FPEXT "fpext" cast(&[Kind::Float, Kind::Float], Relation::Wider);
    /// Rounds a float to a narrower one.
    FPTRUNC "fptrunc" cast(&[Kind::Float, Kind::Float], Relation::Narrower);
    /// Rounds a signed integer to a float.
    SITOFP "sitofp" TO_FLOAT;
    /// Rounds an unsigned integer to a float.
    UITOFP "uitofp" TO_FLOAT;
    /// Converts a float to a signed integer, towards zero. Poison if it does not fit.
    FPTOSI "fptosi" TO_INT;
    /// Converts a float to an unsigned integer, towards zero. Poison if it does not fit.
    FPTOUI "fptoui" TO_INT;
    /// `fptosi` that saturates, and gives 0 for a NaN.
    FPTOSI_SAT "fptosi_sat" TO_INT;
    /// `fptoui` that saturates, and gives 0 for a NaN.
    FPTOUI_SAT "fptoui_sat" TO_INT;

    /// Float addition.
    FADD "fadd" FLOAT_SYMMETRIC;
    /// Float subtraction.
    FSUB "fsub" FLOAT_BINARY;
    /// Float multiplication.
    FMUL "fmul" FLOAT_SYMMETRIC;
    /// Float division.
    FDIV "fdiv" FLOAT_BINARY;
    /// C's `fmod`.
    FREM "frem" FLOAT_BINARY;
    /// `a * b + c`, rounded once.
    FMA "fma" FUSED;
    /// `a * b + c`, rounded once or twice.
    FMULADD "fmuladd" FUSED;
    /// Flips the sign bit.
    FNEG "fneg" FLOAT_UNARY;
    /// Clears the sign bit.
    FABS "fabs" FLOAT_UNARY;
    /// The first operand with the sign bit of the second.
    FCOPYSIGN "fcopysign" FLOAT_BINARY;
    /// Square root.
    FSQRT "fsqrt" FLOAT_FUNCTION;
    /// C's `fmin`: a NaN loses against a number.
    FMINNUM "fminnum" FLOAT_SYMMETRIC;
    /// C's `fmax`: a NaN loses against a number.
    FMAXNUM "fmaxnum" FLOAT_SYMMETRIC;
    /// The minimum, where a NaN wins and -0 is less than +0.
    FMINIMUM "fminimum" FLOAT_SYMMETRIC;
    /// The maximum, where a NaN wins and -0 is less than +0.
    FMAXIMUM "fmaximum" FLOAT_SYMMETRIC;
    /// Rounds down to an integer.
    FFLOOR "ffloor" FLOAT_UNARY;
    /// Rounds up to an integer.
    FCEIL "fceil" FLOAT_UNARY;
    /// Rounds towards zero to an integer.
    FTRUNC "ftrunc" FLOAT_UNARY;
    /// Rounds to the nearest integer, ties away from zero.
    FROUND "fround" FLOAT_UNARY;
    /// Rounds to the nearest integer, ties to even.
    FROUNDEVEN "froundeven" FLOAT_UNARY;
    /// C's `rint`.
    FRINT "frint" FLOAT_UNARY;
    /// C's `nearbyint`.
    FNEARBYINT "fnearbyint" FLOAT_UNARY;
    /// Sine.
    FSIN "fsin" FLOAT_FUNCTION;
    /// Cosine.
    FCOS "fcos" FLOAT_FUNCTION;
    /// e to a power.
    FEXP "fexp" FLOAT_FUNCTION;
    /// 2 to a power.
    FEXP2 "fexp2" FLOAT_FUNCTION;
    /// Natural logarithm.
    FLOG "flog" FLOAT_FUNCTION;
    /// Logarithm to base 2.
    FLOG2 "flog2" FLOAT_FUNCTION;
    /// Logarithm to base 10.
    FLOG10 "flog10" FLOAT_FUNCTION;
    /// The first operand to the power of the second.
    FPOW "fpow" FLOAT_BINARY;

    /// `build_pair(low, high)`: the integer of twice the width.
    BUILD_PAIR "build_pair" Signature { operands: &[U, U], ..cast(&[Kind::Int, Kind::Int], Relation::Twice) };
    /// A vector with one value in all lanes. A narrow integer lane takes its low bits.
    SPLAT "splat" FROM_LANE;
    /// A vector with this value in lane 0. The other lanes are undefined.
    FIRST_LANE "first_lane" FROM_LANE;
    /// A vector of integers that count up from this one.
    COUNT_FROM "count_from" Signature { kinds: &[Kind::Vector, Kind::Int], ..FROM_LANE };
    /// A vector of two lanes. Patterns write `build_vector` for any number.
    BUILD_VECTOR2 "build_vector" from_lanes(&[U; 2]);
    /// A vector of 3 lanes.
    BUILD_VECTOR3 "build_vector" from_lanes(&[U; 3]);
    /// A vector of 4 lanes.
    BUILD_VECTOR4 "build_vector" from_lanes(&[U; 4]);
    /// A vector of 8 lanes.
    BUILD_VECTOR8 "build_vector" from_lanes(&[U; 8]);
    /// A vector of 16 lanes.
    BUILD_VECTOR16 "build_vector" from_lanes(&[U; 16]);
    /// A vector of 32 lanes.
    BUILD_VECTOR32 "build_vector" from_lanes(&[U; 32]);
    /// `extract(vector, index)`: a lane, extended with zeros. Poison if there is no such lane.
    EXTRACT "extract" Signature { operands: &[U, INDEX], ..TO_LANE };
    /// `insert(vector, value, index)`. Poison if there is no such lane.
    INSERT "insert" Signature { operands: &[T, U, INDEX], ..FROM_LANE };
    /// The lanes of one vector, and then those of another.
    CONCAT "concat" Signature { operands: &[U, U], relation: Relation::Twice, ..HALF };
    /// The first half of the lanes.
    LOW_HALF "low_half" HALF;
    /// The second half of the lanes.
    HIGH_HALF "high_half" HALF;
    /// The first halves of two vectors, interleaved: `a0 b0 a1 b1`.
    ZIP_LOW "zip_low" MERGE;
    /// The second halves of two vectors, interleaved: `a2 b2 a3 b3`.
    ZIP_HIGH "zip_high" MERGE;
    /// The even lanes of two vectors: `a0 a2 b0 b2`.
    UNZIP_EVEN "unzip_even" MERGE;
    /// The odd lanes of two vectors: `a1 a3 b1 b3`.
    UNZIP_ODD "unzip_odd" MERGE;
    /// The even lanes of two vectors, interleaved: `a0 b0 a2 b2`.
    TRANSPOSE_EVEN "transpose_even" MERGE;
    /// The odd lanes of two vectors, interleaved: `a1 b1 a3 b3`.
    TRANSPOSE_ODD "transpose_odd" MERGE;
    /// `slide(a, b, n)`: the lanes of `a` from `n` on, then the first of `b`. Poison if `a` has no lane `n`.
    SLIDE "slide" Signature { operands: &[T, T, COUNT], ..MERGE };
    /// `lookup(a, indices)`: the lanes of `a` that the indices name. Other indices give poison.
    LOOKUP "lookup" MERGE;
    /// `permute(a, b, indices)`: `lookup` in the lanes of both vectors.
    PERMUTE "permute" Signature { operands: &[T, T, T], ..MERGE };
    /// Lane 0 in all lanes.
    SPLAT_FIRST "splat_first" shape(&[T], &[T], VECTOR);
    /// `swizzle(a, b, selectors)`: of each four lanes, two of those of `a` and then two of those of `b`. Lane `i` is named by two bits from bit `i % 8 * 2` on.
    SWIZZLE "swizzle" Signature { operands: &[T, T, COUNT], ..MERGE };
    /// `mix_lanes(a, b, bits)`: lane `i` of `b` if bit `i % 8` is set, and else that of `a`.
    MIX_LANES "mix_lanes" Signature { operands: &[T, T, COUNT], ..MERGE };
    /// `zip_low` within each block of 128 bits.
    BLOCK_ZIP_LOW "block_zip_low" MERGE;
    /// `zip_high` within each block.
    BLOCK_ZIP_HIGH "block_zip_high" MERGE;
    /// `slide` within each block.
    BLOCK_SLIDE "block_slide" Signature { operands: &[T, T, COUNT], ..MERGE };
    /// `lookup` within each block, by the low bits of the indices. A negative one gives zero.
    BLOCK_LOOKUP "block_lookup" MERGE;
    /// Each block has the signed lanes of that of one vector and then of another, saturated to half their width.
    BLOCK_PACK "block_pack" PACK;
    /// `block_pack` of signed lanes into unsigned ones.
    BLOCK_PACK_UNSIGNED "block_pack_unsigned" PACK;
    /// `zext` of the first lanes, as many as the result has.
    ZEXT_LOW "zext_low" LOW_EXTENSION;
    /// `sext` of the first lanes.
    SEXT_LOW "sext_low" LOW_EXTENSION;
    /// `fpext` of the first lanes.
    FPEXT_LOW "fpext_low" cast(&[Kind::Float, Kind::Float], Relation::FewerWider);
    /// `sitofp` of the first lanes.
    SITOFP_LOW "sitofp_low" Signature { relation: Relation::FewerWider, ..TO_FLOAT };
    /// `fptrunc` into the first lanes. The others are undefined.
    FPTRUNC_LOW "fptrunc_low" cast(&[Kind::Float, Kind::Float], Relation::Packed);
    /// `fptosi` into the first lanes. The others are undefined.
    FPTOSI_LOW "fptosi_low" Signature { relation: Relation::Packed, ..TO_INT };
    /// The whole products of the low halves of the lanes, read as unsigned.
    UMUL_HALVES "umul_halves" Signature { kinds: VECTOR, ..PRODUCT };
    /// The whole products of the low halves of the lanes, read as signed.
    SMUL_HALVES "smul_halves" Signature { kinds: VECTOR, ..PRODUCT };
    /// `select_lanes(mask, a, b)`: the lanes of `a` where the mask's are all ones, and of `b` where they are zero. Others are poison.
    SELECT_LANES "select_lanes" Signature { operands: &[T, T, T], ..MERGE };
    /// Bit `i` is the highest bit of lane `i`.
    SIGN_BITS "sign_bits" shape(&[T], &[INDEX], VECTOR);
    /// Compares integer lanes. Each lane of the result is all ones where the condition holds, else zero.
    ICMP_MASK "icmp_mask" Signature { attributes: Attributes::IntCond, kinds: &[Kind::Vector, Kind::Int], ..LANE_TEST };
    /// Compares float lanes, giving integer lanes as `icmp_mask` does.
    FCMP_MASK "fcmp_mask" Signature { attributes: Attributes::FloatCond, kinds: &[Kind::Vector, Kind::Float], ..LANE_TEST };
    /// The wrapping sum of the lanes. Like all reductions, it is extended with zeros.
    REDUCE_ADD "reduce_add" REDUCTION;
    /// The least lane, read as signed.
    REDUCE_SMIN "reduce_smin" REDUCTION;
    /// The greatest lane, read as signed.
    REDUCE_SMAX "reduce_smax" REDUCTION;
    /// The least lane, read as unsigned.
    REDUCE_UMIN "reduce_umin" REDUCTION;
    /// The greatest lane, read as unsigned.
    REDUCE_UMAX "reduce_umax" REDUCTION;

    /// `load(address)`. A narrower memory type is extended with zeros.
    LOAD "load" Signature { attributes: Attributes::Load, effect: Effect::Reads, bitwise: true, ..shape(&[PTR], &[T], ANY) };
    /// `store(value, address)`. A narrower memory type takes the low bits.
    STORE "store" Signature { attributes: Attributes::Store, effect: Effect::Writes, bitwise: true, ..shape(&[T, PTR], &[], ANY) };
    /// `atomic_swap(address, value)`. Like all updates, it gives the old value, extended with zeros.
    ATOMIC_SWAP "atomic_swap" UPDATE;
    /// Adds to memory.
    ATOMIC_ADD "atomic_add" UPDATE;
    /// Subtracts from memory.
    ATOMIC_SUB "atomic_sub" UPDATE;
    /// Ands into memory.
    ATOMIC_AND "atomic_and" UPDATE;
    /// Ors into memory.
    ATOMIC_OR "atomic_or" UPDATE;
    /// Xors into memory.
    ATOMIC_XOR "atomic_xor" UPDATE;
    /// Stores the complement of the and.
    ATOMIC_NAND "atomic_nand" UPDATE;
    /// Stores the signed minimum.
    ATOMIC_SMIN "atomic_smin" UPDATE;
    /// Stores the signed maximum.
    ATOMIC_SMAX "atomic_smax" UPDATE;
    /// Stores the unsigned minimum.
    ATOMIC_UMIN "atomic_umin" UPDATE;
    /// Stores the unsigned maximum.
    ATOMIC_UMAX "atomic_umax" UPDATE;
    /// `cmpxchg(address, expected, new)`: stores `new` if memory holds `expected`.
    CMPXCHG "cmpxchg" Signature { operands: &[PTR, T, T], ..UPDATE };
    /// `cmpxchg` on two words: `(address, expected low, high, new low, high) -> (low, high)`.
    CMPXCHG_PAIR "cmpxchg_pair" Signature { operands: &[PTR, WORD, WORD, WORD, WORD], results: &[WORD, WORD], kinds: &[], ..UPDATE };
    /// Orders the accesses around it.
    FENCE "fence" Signature { attributes: Attributes::Fence, ..effect(&[], Effect::Writes) };
    /// `prefetch(address, write, locality, data)`, as in LLVM IR.
    PREFETCH "prefetch" effect(&[PTR, COUNT, COUNT, COUNT], Effect::Writes);

    /// Jumps to a block.
    BR "br" effect(&[Slot::Label], Effect::Branches);
    /// `brcond(condition, block)`. A `br` follows it.
    BRCOND "brcond" effect(&[Slot::Bool, Slot::Label], Effect::Branches);
    /// `br_table(index, table)`, with an index that is in range.
    BR_TABLE "br_table" effect(&[PTR, Slot::Symbol], Effect::Branches);
    /// Jumps to the address of a block.
    BR_INDIRECT "br_indirect" effect(&[PTR], Effect::Branches);
    /// Opens a call with this many bytes of stack arguments.
    CALL_BEGIN "call_begin" effect(&[COUNT], Effect::Writes);
    /// Calls an address. The core passes arguments and results.
    CALL "call" effect(&[PTR], Effect::Writes);
    /// Closes a call with this many bytes of stack arguments.
    CALL_END "call_end" effect(&[COUNT], Effect::Writes);
    /// Leaves the function by jumping to another.
    TAIL_CALL "tail_call" effect(&[PTR], Effect::Branches);
    /// Returns. The core passes the results.
    RET "ret" effect(&[], Effect::Branches);
    /// Ends the program abnormally.
    TRAP "trap" effect(&[], Effect::Writes);
    /// Stops for a debugger.
    DEBUG_TRAP "debug_trap" effect(&[], Effect::Writes);

    #[doc(hidden)]
    UNDEF "undef" internal(Effect::Floating);
    #[doc(hidden)]
    LABEL "label" internal(Effect::Floating);
    // The second or a later result of the node before it.
    #[doc(hidden)]
    RESULT "result" internal(Effect::Reads);
    // The words of an integer that is too wide for a register. Nothing selects it.
    #[doc(hidden)]
    PARTS "parts" internal(Effect::Reads);
    #[doc(hidden)]
    PHI "phi" internal(Effect::Reads);
    #[doc(hidden)]
    PHI_INPUT "phi_input" internal(Effect::Reads);
    #[doc(hidden)]
    GET_REGISTER "get_register" internal(Effect::Reads);
    #[doc(hidden)]
    SET_REGISTER "set_register" internal(Effect::Writes);
    #[doc(hidden)]
    FREEZE "freeze" internal(Effect::Reads);
    #[doc(hidden)]
    BARRIER "barrier" internal(Effect::Writes);
    #[doc(hidden)]
    ASSEMBLY "assembly" internal(Effect::Writes);
    // These occur only in a function that is built as it is read.
    #[doc(hidden)]
    PARAMETER "parameter" internal(Effect::Reads);
    #[doc(hidden)]
    ALLOCATE "allocate" internal(Effect::Writes);
}

impl Op {
    /// The number of generic operations. A target's own are numbered from here.
    #[doc(hidden)]
    pub const GENERIC: usize = SIGNATURES.len();

    /// All generic operations.
    #[doc(hidden)]
    pub fn generic() -> impl Iterator<Item = Op> {
        (0..Self::GENERIC).map(Op::from_index)
    }

    /// Whether the core emits it itself, so that no rule is asked.
    #[doc(hidden)]
    #[inline]
    pub fn is_internal(self) -> bool {
        self.signature().is_some_and(|signature| signature.internal)
    }

    /// Whether it is on lanes or halves. The builder makes these only where a target can select them.
    #[doc(hidden)]
    #[inline]
    pub fn is_optional(self) -> bool {
        (Op::BUILD_PAIR..=Op::REDUCE_UMAX).contains(&self)
    }

    #[doc(hidden)]
    #[inline]
    pub fn is_build_vector(self) -> bool {
        (Op::BUILD_VECTOR2..=Op::BUILD_VECTOR32).contains(&self)
    }

    /// The `build_vector` of this many lanes, if there is one.
    #[doc(hidden)]
    pub fn build_vector(lanes: usize) -> Option<Op> {
        let mut all = (Op::BUILD_VECTOR2.index()..=Op::BUILD_VECTOR32.index()).map(Op::from_index);
        all.find(|op| SIGNATURES[op.index()].operands.len() == lanes)
    }

    /// The signature of a generic operation.
    #[doc(hidden)]
    #[inline]
    pub fn signature(self) -> Option<&'static Signature> {
        SIGNATURES.get(self.index())
    }

    /// The name of a generic operation's constant, such as `ADD`.
    #[doc(hidden)]
    pub fn constant_name(self) -> Option<&'static str> {
        CONSTANT_NAMES.get(self.index()).copied()
    }

    #[doc(hidden)]
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[doc(hidden)]
    pub const fn from_index(index: usize) -> Op {
        Op(index as u16)
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.signature() {
            Some(signature) => f.write_str(signature.name),
            None => write!(f, "op{}", self.index() - Self::GENERIC),
        }
    }
}
