//! Which of LLVM's nodes are isel's generic operations, and at which types.

use crate::machine::Machine;
use isel_ops::signature::{Relation, Signature, Slot};
use isel_ops::{Op, Type};

/// Those that mean the same, operand for operand.
#[rustfmt::skip]
const SAME: &[(&str, &str)] = &[
    ("ABS", "abs"), ("ADD", "add"), ("AND", "and"), ("ANY_EXTEND", "anyext"), ("BITCAST", "bitcast"),
    ("BITREVERSE", "bitreverse"), ("BR", "br"), ("BRCOND", "brcond"), ("BRIND", "br_indirect"), ("BSWAP", "bswap"),
    ("CONCAT_VECTORS", "concat"), ("CTLZ", "ctlz"), ("CTPOP", "ctpop"), ("CTTZ", "cttz"), ("DEBUGTRAP", "debug_trap"),
    ("FABS", "fabs"), ("FADD", "fadd"), ("FCEIL", "fceil"), ("FCOPYSIGN", "fcopysign"), ("FCOS", "fcos"),
    ("FDIV", "fdiv"), ("FEXP", "fexp"), ("FEXP2", "fexp2"), ("FFLOOR", "ffloor"), ("FLOG", "flog"),
    ("FLOG10", "flog10"), ("FLOG2", "flog2"), ("FMA", "fma"), ("FMAXIMUM", "fmaximum"), ("FMAXNUM", "fmaxnum"),
    ("FMINIMUM", "fminimum"), ("FMINNUM", "fminnum"), ("FMUL", "fmul"), ("FNEARBYINT", "fnearbyint"), ("FNEG", "fneg"),
    ("FPOW", "fpow"), ("FP_EXTEND", "fpext"), ("FP_ROUND", "fptrunc"), ("FP_TO_SINT", "fptosi"),
    ("FP_TO_UINT", "fptoui"), ("FREM", "frem"), ("FRINT", "frint"), ("FROUND", "fround"), ("FROUNDEVEN", "froundeven"),
    ("FSHL", "fshl"), ("FSHR", "fshr"), ("FSIN", "fsin"), ("FSQRT", "fsqrt"), ("FSUB", "fsub"), ("FTRUNC", "ftrunc"),
    ("MUL", "mul"), ("MULHS", "mulhs"), ("MULHU", "mulhu"), ("OR", "or"), ("PREFETCH", "prefetch"), ("ROTL", "rotl"),
    ("ROTR", "rotr"), ("SADDSAT", "sadd_sat"), ("SCALAR_TO_VECTOR", "first_lane"), ("SDIV", "sdiv"),
    ("SELECT", "select"), ("SHL", "shl"), ("SIGN_EXTEND", "sext"), ("SINT_TO_FP", "sitofp"), ("SMAX", "smax"),
    ("SMIN", "smin"), ("SPLAT_VECTOR", "splat"), ("SRA", "sra"), ("SREM", "srem"), ("SRL", "srl"),
    ("SSHLSAT", "sshl_sat"), ("SSUBSAT", "ssub_sat"), ("SUB", "sub"), ("TRAP", "trap"), ("TRUNCATE", "trunc"),
    ("UADDSAT", "uadd_sat"), ("UDIV", "udiv"), ("UINT_TO_FP", "uitofp"), ("UMAX", "umax"), ("UMIN", "umin"),
    ("UREM", "urem"), ("USHLSAT", "ushl_sat"), ("USUBSAT", "usub_sat"), ("VSELECT", "select_lanes"), ("XOR", "xor"),
    ("ZERO_EXTEND", "zext"), ("INSERT_VECTOR_ELT", "insert"),
];

/// LLVM leaves the bits above the lane open, and isel makes them zero.
#[rustfmt::skip]
const LANES: &[(&str, &str)] = &[
    ("EXTRACT_VECTOR_ELT", "extract"), ("VECREDUCE_ADD", "reduce_add"), ("VECREDUCE_SMAX", "reduce_smax"),
    ("VECREDUCE_SMIN", "reduce_smin"), ("VECREDUCE_UMAX", "reduce_umax"), ("VECREDUCE_UMIN", "reduce_umin"),
];

#[rustfmt::skip]
const ACCESSES: &[(&str, &str)] = &[
    ("LOAD", "load"), ("STORE", "store"), ("ATOMIC_LOAD", "load"), ("ATOMIC_STORE", "store"),
    ("ATOMIC_SWAP", "atomic_swap"), ("ATOMIC_CMP_SWAP", "cmpxchg"), ("ATOMIC_LOAD_ADD", "atomic_add"),
    ("ATOMIC_LOAD_SUB", "atomic_sub"), ("ATOMIC_LOAD_AND", "atomic_and"), ("ATOMIC_LOAD_OR", "atomic_or"),
    ("ATOMIC_LOAD_XOR", "atomic_xor"), ("ATOMIC_LOAD_NAND", "atomic_nand"), ("ATOMIC_LOAD_MIN", "atomic_smin"),
    ("ATOMIC_LOAD_MAX", "atomic_smax"), ("ATOMIC_LOAD_UMIN", "atomic_umin"), ("ATOMIC_LOAD_UMAX", "atomic_umax"),
];

fn find(table: &[(&str, &'static str)], opcode: &str) -> Option<&'static str> {
    table.iter().find(|pair| pair.0 == opcode).map(|pair| pair.1)
}

pub fn same(opcode: &str) -> Option<&'static str> {
    find(SAME, opcode)
}

pub fn of_lanes(opcode: &str) -> Option<&'static str> {
    find(LANES, opcode)
}

pub fn access(opcode: &str) -> Option<&'static str> {
    find(ACCESSES, opcode)
}

/// The attributes of a compare for one of LLVM's `CondCode`s.
pub fn condition(code: &str, is_float: bool) -> Option<Vec<String>> {
    const ORDERS: [&str; 6] = ["eq", "ne", "lt", "le", "gt", "ge"];
    let code = code.strip_prefix("SET")?.to_lowercase();
    let attributes = match (code.split_at_checked(1)?, is_float) {
        _ if is_float && ORDERS.contains(&&*code) => {
            vec![format!("o{code} | u{code}"), "nnan".to_owned()]
        }
        (("o", ""), true) => vec!["ord".to_owned()],
        (("u", "o"), true) => vec!["uno".to_owned()],
        (("o" | "u", order), true) if ORDERS.contains(&order) => vec![code.clone()],
        (("u", order), false) if ORDERS[2..].contains(&order) => vec![code.clone()],
        (_, false) if ORDERS[..2].contains(&&*code) => vec![code.clone()],
        (_, false) if ORDERS.contains(&&*code) => vec![format!("s{code}")],
        _ => return None,
    };
    Some(attributes)
}

pub fn signature(name: &str, operands: usize) -> Option<&'static Signature> {
    match name {
        "build_vector" => Op::build_vector(operands)?.signature(),
        _ => Op::generic().filter_map(Op::signature).find(|own| own.name == name && !own.internal),
    }
}

/// Whether an operation can have these types. A label has none. `pointer` is that of its addresses.
pub fn admits(
    machine: &Machine,
    signature: &Signature,
    result: Option<Type>,
    operands: &[Option<Type>],
    pointer: Type,
) -> bool {
    let mut variables = [None; 2];
    let mut suits = |(slot, ty): (&Slot, &Option<Type>)| match (*slot, *ty) {
        (Slot::Label, ty) => ty.is_none(),
        (Slot::Immediate(wanted), ty) => ty == Some(wanted),
        (_, None) => false,
        (_, Some(ty)) if !machine.is_held(ty) => false,
        (Slot::Var(index), Some(ty)) => {
            signature.kinds[index as usize].admits(ty)
                && *variables[index as usize].get_or_insert(ty) == ty
        }
        (Slot::Fixed(wanted), Some(ty)) => ty == wanted,
        (Slot::Bool, Some(ty)) => ty == machine.facts.boolean,
        (Slot::Pointer, Some(ty)) => ty == pointer,
        (Slot::Word | Slot::Symbol, _) => false,
    };
    let has_shape = signature.operands.len() == operands.len()
        && signature.results.len() == result.iter().count();
    has_shape
        && signature
            .results
            .iter()
            .zip([&result])
            .chain(signature.operands.iter().zip(operands))
            .all(&mut suits)
        && match (variables, signature.relation) {
            ([Some(to), Some(from)], Relation::OfLanes(_)) if machine.lane_register(to) != from => {
                false
            }
            ([Some(to), Some(from)], Relation::Lane) if machine.lane_register(from) != to => false,
            ([Some(to), Some(from)], relation) => relation.admits(to, from),
            ([Some(only), None], _) => !only.is_vector() || signature.results != [Slot::Bool],
            _ => true,
        }
}
