//! What each `llvm.` function means. A name is looked up once, where it is declared.

use isel_core::{Op, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    /// Does nothing, and has no result that matters.
    Hint,
    Lifetime {
        starts: bool,
    },
    /// Gives its first argument.
    Identity,
    /// Gives this truth value.
    Truth(bool),
    Arithmetic(Op),
    /// A unary operation, whose second argument only makes some results poison.
    WithPoisonFlag(Op),
    /// An operation, and the test for its overflow.
    WithOverflow(Op, Op),
    /// A minimum or maximum that gives a NaN only if both operands are NaNs.
    IgnoringNan(Op),
    Convert(Op),
    ThreeWay {
        signed: bool,
    },
    /// Combines the lanes of a vector, after a start value if it has one.
    Reduce(Op),
    PartialSums,
    FirstSetLane,
    MaskPointer,
    ObjectSize,
    FloatClass,
    /// The function of libm with this stem. It writes all results but the first through pointers.
    Math(&'static str),
    SineAndCosine,
    IntegerPower,
    Copy {
        may_overlap: bool,
    },
    CopyInline,
    Fill,
    FillInline,
    LoadRelative,
    MaskedLoad,
    MaskedStore,
    /// Like those, but only the chosen lanes take room in memory.
    ExpandingLoad,
    CompressingStore,
    Rearrange(Rearrangement),
    FixedPoint(FixedPoint),
    /// Between a float and the bits of a half.
    FromHalfBits,
    ToHalfBits,
    Canonical,
    /// Gives its argument, which no rule may look into.
    Fence,
    Prefetch,
    ClearCache,
    StackSave,
    StackRestore,
    VaStart,
    VaCopy,
    Trap,
    DebugTrap,
    Frame(FrameQuery),
    /// The selector that stands for a type of exceptions.
    Selector,
    /// An operation on floats that heeds their environment. Its name says which.
    Constrained,
    /// One of the target's own.
    Target(Op),
    Unsupported,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameQuery {
    FrameAddress,
    ReturnAddress,
    ReturnSlot,
    DynamicAreaOffset,
    /// Reads or writes a register that it names.
    Register,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rearrangement {
    Reverse,
    SpliceLeft,
    SpliceRight,
    Part,
    WithPart,
    Interleave,
    Deinterleave,
    Steps,
    ActiveLanes,
    Compress,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FixedPoint {
    pub divides: bool,
    pub signed: bool,
    pub saturates: bool,
}

const MATH: &[&str] = &[
    "acos", "asin", "atan", "atan2", "cosh", "exp10", "frexp", "ldexp", "llrint", "llround",
    "lrint", "lround", "modf", "sinh", "tan", "tanh",
];

impl Intrinsic {
    /// `None` if `name` is that of an ordinary function.
    pub fn named(name: &[u8], target: &Target) -> Option<Intrinsic> {
        let name = str::from_utf8(name).ok().filter(|name| name.starts_with("llvm."))?;
        let own = own_operation(name, target).map(Intrinsic::Target);
        let common = || generic(stem(name).strip_prefix("llvm.")?);
        Some(own.or_else(common).unwrap_or(Intrinsic::Unsupported))
    }
}

/// A name without the types at its end.
fn stem(mut name: &str) -> &str {
    while let Some((front, _)) = name.rsplit_once('.').filter(|(_, last)| is_type(last)) {
        name = front;
    }
    name
}

/// The target's operation for an intrinsic. Each of its synonyms applies on top of the earlier ones.
fn own_operation(name: &str, target: &Target) -> Option<Op> {
    let mut spellings = vec![name.to_owned()];
    for synonym in target.device().synonyms {
        if let ([old, new], Some(last)) = (synonym, spellings.last())
            && last.contains(old)
        {
            spellings.push(last.replace(old, new));
        }
    }
    let general = |name: &String| {
        // A `bfloat` is held as a `half`, which is right only for what moves it to or from memory.
        let is_access = stem(name).contains(".ld") || stem(name).contains(".st");
        let name = (is_access || !name.contains("bf16")).then(|| name.replace("bf16", "f16"))?;
        // Each type that is left out leaves the operation more general.
        let ends = [name.len()].into_iter().chain(name.rmatch_indices('.').map(|dot| dot.0));
        let shortest = stem(&name).len();
        ends.take_while(|&end| end >= shortest).find_map(|end| target.intrinsic(&name[..end]))
    };
    let exact = spellings.iter().find_map(|name| target.intrinsic(name));
    exact.or_else(|| spellings.iter().find_map(general))
}

/// Whether part of a name is a type of an overloaded intrinsic, such as `i32`, `p0` or `v4f32`.
fn is_type(part: &str) -> bool {
    matches!(part.as_bytes(), [b'i' | b'f' | b'p' | b'v', b'0'..=b'9', ..] | b"bf16")
}

fn generic(stem: &str) -> Option<Intrinsic> {
    use Intrinsic::*;
    Some(match stem {
        "assume"
        | "codeview.annotation"
        | "dbg.assign"
        | "dbg.declare"
        | "dbg.label"
        | "dbg.value"
        | "donothing"
        | "experimental.noalias.scope.decl"
        | "fake.use"
        | "invariant.end"
        | "invariant.start"
        | "pseudoprobe"
        | "sideeffect"
        | "va_end"
        | "var.annotation" => Hint,
        // The core finds this thread's copy wherever a thread-local variable is named.
        "threadlocal.address"
        | "annotation"
        | "expect"
        | "expect.with.probability"
        | "launder.invariant.group"
        | "ptr.annotation"
        | "ssa.copy"
        | "strip.invariant.group" => Identity,
        "lifetime.start" => Lifetime { starts: true },
        "lifetime.end" => Lifetime { starts: false },
        "is.constant" => Truth(false),
        "allow.runtime.check" | "allow.ubsan.check" => Truth(true),
        "abs" => WithPoisonFlag(Op::ABS),
        "ctlz" => WithPoisonFlag(Op::CTLZ),
        "cttz" => WithPoisonFlag(Op::CTTZ),
        "sadd.with.overflow" => WithOverflow(Op::ADD, Op::SADD_OVERFLOW),
        "uadd.with.overflow" => WithOverflow(Op::ADD, Op::UADD_OVERFLOW),
        "ssub.with.overflow" => WithOverflow(Op::SUB, Op::SSUB_OVERFLOW),
        "usub.with.overflow" => WithOverflow(Op::SUB, Op::USUB_OVERFLOW),
        "smul.with.overflow" => WithOverflow(Op::MUL, Op::SMUL_OVERFLOW),
        "umul.with.overflow" => WithOverflow(Op::MUL, Op::UMUL_OVERFLOW),
        "fptosi.sat" => Convert(Op::FPTOSI_SAT),
        "fptoui.sat" => Convert(Op::FPTOUI_SAT),
        "scmp" => ThreeWay { signed: true },
        "ucmp" => ThreeWay { signed: false },
        "vector.partial.reduce.add" => PartialSums,
        "experimental.cttz.elts" => FirstSetLane,
        _ if let Some(combining) = stem.strip_prefix("vector.reduce.") => {
            Reduce(reduction(combining)?)
        }
        "ptrmask" => MaskPointer,
        "objectsize" => ObjectSize,
        "is.fpclass" => FloatClass,
        "minimumnum" => IgnoringNan(Op::FMINIMUM),
        "maximumnum" => IgnoringNan(Op::FMAXIMUM),
        "sincos" => SineAndCosine,
        "powi" => IntegerPower,
        "memcpy" => Copy { may_overlap: false },
        "memmove" => Copy { may_overlap: true },
        "memcpy.inline" => CopyInline,
        "memset" => Fill,
        "memset.inline" => FillInline,
        "load.relative" => LoadRelative,
        "masked.load" | "masked.gather" => MaskedLoad,
        "masked.store" | "masked.scatter" => MaskedStore,
        "masked.expandload" => ExpandingLoad,
        "masked.compressstore" => CompressingStore,
        "vector.reverse" => Rearrange(Rearrangement::Reverse),
        "vector.splice.left" => Rearrange(Rearrangement::SpliceLeft),
        "vector.splice.right" => Rearrange(Rearrangement::SpliceRight),
        "vector.extract" => Rearrange(Rearrangement::Part),
        "vector.insert" => Rearrange(Rearrangement::WithPart),
        "stepvector" => Rearrange(Rearrangement::Steps),
        "get.active.lane.mask" => Rearrange(Rearrangement::ActiveLanes),
        "experimental.vector.compress" => Rearrange(Rearrangement::Compress),
        _ if stem.starts_with("vector.interleave") => Rearrange(Rearrangement::Interleave),
        _ if stem.starts_with("vector.deinterleave") => Rearrange(Rearrangement::Deinterleave),
        _ if let Some((name @ ("smul" | "umul" | "sdiv" | "udiv"), rest @ ("" | ".sat"))) =
            stem.split_once(".fix") =>
        {
            let (divides, signed) = (name.ends_with("div"), name.starts_with('s'));
            FixedPoint(self::FixedPoint { divides, signed, saturates: !rest.is_empty() })
        }
        "convert.from.fp16" => FromHalfBits,
        "convert.to.fp16" => ToHalfBits,
        "canonicalize" => Canonical,
        "arithmetic.fence" => Fence,
        "prefetch" => Prefetch,
        "clear_cache" => ClearCache,
        "stacksave" => StackSave,
        "stackrestore" => StackRestore,
        "va_start" => VaStart,
        "va_copy" => VaCopy,
        "trap" | "ubsantrap" => Trap,
        "debugtrap" => DebugTrap,
        "frameaddress" => Frame(FrameQuery::FrameAddress),
        "returnaddress" => Frame(FrameQuery::ReturnAddress),
        "addressofreturnaddress" => Frame(FrameQuery::ReturnSlot),
        "get.dynamic.area.offset" => Frame(FrameQuery::DynamicAreaOffset),
        "read_register" | "write_register" => Frame(FrameQuery::Register),
        "eh.typeid.for" => Selector,
        _ if stem.starts_with("experimental.constrained.") => Constrained,
        _ => match MATH.iter().find(|&&name| name == stem) {
            Some(name) => Math(name),
            None => Arithmetic(arithmetic(stem)?),
        },
    })
}

fn reduction(stem: &str) -> Option<Op> {
    Some(match stem {
        "add" => Op::ADD,
        "mul" => Op::MUL,
        "and" => Op::AND,
        "or" => Op::OR,
        "xor" => Op::XOR,
        "fadd" => Op::FADD,
        "fmul" => Op::FMUL,
        "fmin" => Op::FMINNUM,
        "fmax" => Op::FMAXNUM,
        _ => arithmetic(stem.strip_prefix('f').unwrap_or(stem))?,
    })
}

fn arithmetic(stem: &str) -> Option<Op> {
    Some(match stem {
        "smin" => Op::SMIN,
        "smax" => Op::SMAX,
        "umin" => Op::UMIN,
        "umax" => Op::UMAX,
        "fshl" => Op::FSHL,
        "fshr" => Op::FSHR,
        "ctpop" => Op::CTPOP,
        "clmul" => Op::CLMUL,
        "bswap" => Op::BSWAP,
        "bitreverse" => Op::BITREVERSE,
        "sadd.sat" => Op::SADD_SAT,
        "uadd.sat" => Op::UADD_SAT,
        "ssub.sat" => Op::SSUB_SAT,
        "usub.sat" => Op::USUB_SAT,
        "sshl.sat" => Op::SSHL_SAT,
        "ushl.sat" => Op::USHL_SAT,
        "fma" => Op::FMA,
        "fmuladd" => Op::FMULADD,
        "fabs" => Op::FABS,
        "copysign" => Op::FCOPYSIGN,
        "sqrt" => Op::FSQRT,
        "minnum" => Op::FMINNUM,
        "maxnum" => Op::FMAXNUM,
        "minimum" => Op::FMINIMUM,
        "maximum" => Op::FMAXIMUM,
        "floor" => Op::FFLOOR,
        "ceil" => Op::FCEIL,
        "trunc" => Op::FTRUNC,
        "round" => Op::FROUND,
        "roundeven" => Op::FROUNDEVEN,
        "rint" => Op::FRINT,
        "nearbyint" => Op::FNEARBYINT,
        "sin" => Op::FSIN,
        "cos" => Op::FCOS,
        "exp" => Op::FEXP,
        "exp2" => Op::FEXP2,
        "log" => Op::FLOG,
        "log2" => Op::FLOG2,
        "log10" => Op::FLOG10,
        "pow" => Op::FPOW,
        _ => return None,
    })
}
