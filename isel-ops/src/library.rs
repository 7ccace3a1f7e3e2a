//! The names of the functions in libgcc, compiler-rt and libm that stand in for operations.

use crate::{Op, Type};

/// GCC's name for a machine mode.
pub fn mode(ty: Type) -> Option<&'static str> {
    Some(match ty {
        Type::I32 => "si",
        Type::I64 => "di",
        Type::I128 => "ti",
        Type::F16 => "hf",
        Type::F32 => "sf",
        Type::F64 => "df",
        Type::F80 => "xf",
        Type::F128 => "tf",
        _ => return None,
    })
}

/// What libm appends to a function's name for `ty`, where C's widest float is `long_double`.
pub fn math_suffix(ty: Type, long_double: Type) -> Option<&'static str> {
    match ty {
        Type::F32 => Some("f"),
        Type::F64 => Some(""),
        _ if ty == long_double => Some("l"),
        Type::F128 => Some("f128"),
        _ => None,
    }
}

/// The function that computes `op` from operands of type `from` to a result of type `to`.
pub fn function(op: Op, to: Type, from: Type, long_double: Type) -> Option<String> {
    // A machine that has `f80` does its arithmetic itself.
    let binary = |stem| Some(format!("__{stem}{}3", mode(to).filter(|_| to != Type::F80)?));
    let conversion = |stem, end| Some(format!("__{stem}{}{}{end}", mode(from)?, mode(to)?));
    let math = |stem| Some(format!("{stem}{}", math_suffix(to, long_double)?));
    match op {
        Op::MUL | Op::FMUL => binary("mul"),
        Op::SDIV | Op::FDIV => binary("div"),
        Op::UDIV => binary("udiv"),
        Op::SREM => binary("mod"),
        Op::UREM => binary("umod"),
        Op::FADD => binary("add"),
        Op::FSUB => binary("sub"),
        Op::FPEXT => conversion("extend", "2"),
        Op::FPTRUNC => conversion("trunc", "2"),
        Op::SITOFP => conversion("float", ""),
        Op::UITOFP => conversion("floatun", ""),
        Op::FPTOSI => conversion("fix", ""),
        Op::FPTOUI => conversion("fixuns", ""),
        Op::FREM => math("fmod"),
        Op::FMA => math("fma"),
        Op::FSQRT => math("sqrt"),
        Op::FMINNUM => math("fmin"),
        Op::FMAXNUM => math("fmax"),
        Op::FMINIMUM => math("fminimum"),
        Op::FMAXIMUM => math("fmaximum"),
        Op::FFLOOR => math("floor"),
        Op::FCEIL => math("ceil"),
        Op::FTRUNC => math("trunc"),
        Op::FROUND => math("round"),
        Op::FROUNDEVEN => math("roundeven"),
        Op::FRINT => math("rint"),
        Op::FNEARBYINT => math("nearbyint"),
        Op::FSIN => math("sin"),
        Op::FCOS => math("cos"),
        Op::FEXP => math("exp"),
        Op::FEXP2 => math("exp2"),
        Op::FLOG => math("log"),
        Op::FLOG2 => math("log2"),
        Op::FLOG10 => math("log10"),
        Op::FPOW => math("pow"),
        _ => None,
    }
}

/// Whether `op` on these types is done on wider floats, since no function takes a half.
pub fn needs_wider_float(op: Op, to: Type, from: Type) -> bool {
    match op {
        Op::FPTRUNC => false,
        Op::FPEXT => from == Type::F16 && to != Type::F32,
        _ => to == Type::F16 || from == Type::F16,
    }
}

/// Whether the core can turn `op` into a call, for some types.
pub fn covers(op: Op) -> bool {
    exists(op, Type::F64, Type::F64)
}

/// Whether a function computes `op` on these types, on a machine that has them.
pub fn exists(op: Op, to: Type, from: Type) -> bool {
    match op {
        Op::FCMP => from != Type::F80,
        _ => function(op, to, from, Type::F80).is_some(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_follow_libgcc_and_libm() {
        let name = |op, to, from| function(op, to, from, Type::F128).unwrap();
        assert_eq!(name(Op::UREM, Type::I128, Type::I128), "__umodti3");
        assert_eq!(name(Op::UITOFP, Type::F32, Type::I64), "__floatundisf");
        assert_eq!(name(Op::FPTOUI, Type::I32, Type::F128), "__fixunstfsi");
        assert_eq!(name(Op::FPTRUNC, Type::F16, Type::F64), "__truncdfhf2");
        assert_eq!(name(Op::FREM, Type::F32, Type::F32), "fmodf");
        assert!(!exists(Op::ADD, Type::I32, Type::I32));
    }

    #[test]
    fn the_suffix_of_quadruple_precision_depends_on_long_double() {
        let sine = |ty, long_double| function(Op::FSIN, ty, ty, long_double).unwrap();
        assert_eq!(sine(Type::F128, Type::F128), "sinl");
        assert_eq!(sine(Type::F128, Type::F80), "sinf128");
        assert_eq!(sine(Type::F80, Type::F80), "sinl");
        assert!(exists(Op::FPTOSI, Type::I128, Type::F80));
        assert!(!exists(Op::FADD, Type::F80, Type::F80));
    }
}
