//! The C types that a signature may have.

use std::fmt;

use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scalar {
    Bool,
    Int { bits: u32, is_signed: bool },
    BitInt { bits: u32, is_signed: bool },
    Pointer,
    Half,
    Float,
    Double,
    LongDouble,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Scalar(Scalar),
    Complex(Scalar),
    Vector(Scalar, u32),
    /// Only as a member.
    Array(Box<Type>, u32),
    Record(Record),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Record {
    pub is_union: bool,
    pub is_packed: bool,
    pub align: Option<u32>,
    /// The alignment stands on the first member, and not on the whole.
    pub aligns_member: bool,
    pub members: Vec<Type>,
}

fn one_of<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

impl Scalar {
    pub fn random_int(random: &mut Rng) -> Scalar {
        Scalar::Int { bits: one_of(random, &[8, 16, 32, 32, 64, 64]), is_signed: random.bool() }
    }

    pub fn random_float(random: &mut Rng) -> Scalar {
        use Scalar::{Double, Float, Half, LongDouble};
        one_of(random, &[Half, Float, Float, Float, Double, Double, Double, LongDouble])
    }

    fn random(random: &mut Rng) -> Scalar {
        let is_signed = random.bool();
        match random.u32(..16) {
            0 => Scalar::Bool,
            1 => Scalar::Pointer,
            2 => Scalar::Int { bits: 128, is_signed },
            3 => Scalar::BitInt { bits: one_of(random, &[3, 17, 37, 128, 128]), is_signed },
            4..10 => Scalar::random_int(random),
            _ => Scalar::random_float(random),
        }
    }

    /// The width and sign of an integer that is narrower than `long long`.
    pub fn narrow(self) -> Option<(u32, bool)> {
        match self {
            Scalar::Bool => Some((1, false)),
            Scalar::Int { bits, is_signed } | Scalar::BitInt { bits, is_signed } => {
                (bits < 64).then_some((bits, is_signed))
            }
            _ => None,
        }
    }

    /// Its size, or the largest that it has on any machine.
    pub fn bits(self) -> u32 {
        match self {
            Scalar::Bool => 1,
            Scalar::Int { bits, .. } | Scalar::BitInt { bits, .. } => bits,
            Scalar::Half => 16,
            Scalar::Float => 32,
            Scalar::Pointer | Scalar::Double => 64,
            Scalar::LongDouble => 128,
        }
    }
}

impl Type {
    pub fn random(random: &mut Rng) -> Type {
        match random.u32(..20) {
            0..6 => Type::Scalar(Scalar::random(random)),
            6 if random.u32(..4) == 0 => Type::Complex(Scalar::random_int(random)),
            6 => Type::Complex(Scalar::random_float(random)),
            7..12 => Type::random_vector(random),
            12..16 => Type::random_homogeneous(random),
            _ => Type::random_record(random, 2),
        }
    }

    /// A vector that fills a register of 8 or 16 bytes.
    pub fn random_whole_vector(random: &mut Rng) -> Type {
        let bits = one_of(random, &[64, 128, 128]);
        Type::random_vector_of(random, bits)
    }

    pub fn random_vector_of(random: &mut Rng, bits: u32) -> Type {
        let lane = Type::random_lane(random);
        Type::Vector(lane, (bits / lane.bits()).max(1))
    }

    fn random_lane(random: &mut Rng) -> Scalar {
        match random.u32(..20) {
            0 => Scalar::Int { bits: 128, is_signed: true },
            1..12 => Scalar::random_int(random),
            _ => Scalar::random_float(random),
        }
    }

    fn random_vector(random: &mut Rng) -> Type {
        let lane = Type::random_lane(random);
        let lanes = match random.u32(..16) {
            0 => return Type::Vector(Scalar::Bool, 8 << random.u32(..4)),
            1..4 => return Type::random_whole_vector(random),
            4..8 => 1 << random.u32(..6),
            8..11 => random.u32(1..=4),
            _ => random.u32(1..=17),
        };
        Type::Vector(lane, lanes.min(1024 / lane.bits()))
    }

    /// Like floats or vectors, which several conventions pass in their own registers.
    fn random_homogeneous(random: &mut Rng) -> Type {
        let base = match random.u32(..6) {
            0..3 => Type::Scalar(Scalar::random_float(random)),
            3 => Type::random_vector(random),
            _ => Type::random_whole_vector(random),
        };
        // Vectors of one size are alike, whatever their lanes.
        let is_mixed = random.u32(..3) == 0;
        let member = |random: &mut Rng| match base {
            Type::Vector(lane, lanes) if is_mixed => {
                Type::random_vector_of(random, lane.bits() * lanes.next_power_of_two())
            }
            _ if random.u32(..6) == 0 => Type::Array(base.clone().into(), random.u32(1..=4)),
            _ => base.clone(),
        };
        let count = one_of(random, &[1, 1, 2, 2, 3, 3, 4, 4, 5, 8]);
        let members = (0..count).map(|_| member(random)).collect();
        Type::with_random_layout(random, members)
    }

    fn random_record(random: &mut Rng, depth: u32) -> Type {
        let member = |random: &mut Rng| {
            let single = match random.u32(..12) {
                0 if depth > 1 => Type::random_record(random, depth - 1),
                1 => Type::random_vector(random),
                // The spare bits of a narrow `_BitInt` in memory are not the test's to choose.
                _ => match Scalar::random(random) {
                    Scalar::BitInt { bits: ..128, .. } => Type::Scalar(Scalar::random_int(random)),
                    scalar => Type::Scalar(scalar),
                },
            };
            match random.u32(..5) {
                0 => Type::Array(single.into(), one_of(random, &[1, 2, 3, 3, 5, 9])),
                _ => single,
            }
        };
        let count = one_of(random, &[0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 6]);
        let members = (0..count).map(|_| member(random)).collect();
        Type::with_random_layout(random, members)
    }

    fn with_random_layout(random: &mut Rng, members: Vec<Type>) -> Type {
        Type::Record(Record {
            is_union: random.u32(..6) == 0,
            is_packed: random.u32(..12) == 0,
            align: (random.u32(..5) == 0).then(|| 8 << random.u32(..4)),
            aligns_member: !members.is_empty() && random.bool(),
            members,
        })
    }

    /// What is left without the records and arrays that only wrap it.
    pub fn sole_member(&self) -> &Type {
        let is_filled = |member: &&Type| member.holds(&|ty| matches!(ty, Type::Scalar(_)));
        match self {
            Type::Array(item, 1) => item.sole_member(),
            Type::Record(record) => {
                match record.members.iter().filter(is_filled).collect::<Vec<_>>()[..] {
                    [member] => member.sole_member(),
                    _ => self,
                }
            }
            _ => self,
        }
    }

    /// Its size and alignment in bytes on Hexagon.
    pub fn hexagon_layout(&self) -> (u32, u32) {
        let bytes = |scalar| match scalar {
            Scalar::Pointer => 4,
            Scalar::LongDouble => 8,
            _ => Scalar::bits(scalar).div_ceil(8).next_power_of_two(),
        };
        match self {
            &Type::Scalar(scalar) => (bytes(scalar), bytes(scalar).min(8)),
            &Type::Complex(part) => (2 * bytes(part), bytes(part)),
            &Type::Vector(lane, lanes) => {
                let bits = if lane == Scalar::Bool { lanes } else { 8 * bytes(lane) * lanes };
                (bits.next_power_of_two() / 8, bits.next_power_of_two() / 8)
            }
            Type::Array(item, length) => {
                let (size, align) = item.hexagon_layout();
                (size * length, align)
            }
            Type::Record(record) => {
                let (mut end, mut most) = (0u32, record.align.unwrap_or(1));
                for (size, align) in record.members.iter().map(Type::hexagon_layout) {
                    let align = if record.is_packed { 1 } else { align };
                    let start = if record.is_union { 0 } else { end.next_multiple_of(align) };
                    (end, most) = (end.max(start + size), most.max(align));
                }
                (end.next_multiple_of(most), most)
            }
        }
    }

    /// Whether this, or any type within it, passes the test.
    pub fn holds(&self, test: &impl Fn(&Type) -> bool) -> bool {
        test(self)
            || match self {
                Type::Scalar(_) => false,
                &Type::Complex(part) | &Type::Vector(part, _) => test(&Type::Scalar(part)),
                Type::Array(item, _) => item.holds(test),
                Type::Record(record) => record.members.iter().any(|member| member.holds(test)),
            }
    }
}

/// As C spells it.
impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = |is_signed| if is_signed { "signed" } else { "unsigned" };
        match *self {
            Scalar::Bool => f.write_str("_Bool"),
            Scalar::Int { bits, is_signed } => {
                let names = ["char", "short", "int", "long long", "__int128"];
                write!(f, "{} {}", sign(is_signed), names[bits.ilog2() as usize - 3])
            }
            Scalar::BitInt { bits, is_signed } => write!(f, "{} _BitInt({bits})", sign(is_signed)),
            Scalar::Pointer => f.write_str("void *"),
            Scalar::Half => f.write_str("_Float16"),
            Scalar::Float => f.write_str("float"),
            Scalar::Double => f.write_str("double"),
            Scalar::LongDouble => f.write_str("long double"),
        }
    }
}

/// In short, for a report.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Scalar(scalar) => scalar.fmt(f),
            Type::Complex(part) => write!(f, "_Complex {part}"),
            Type::Vector(lane, lanes) => write!(f, "<{lanes} x {lane}>"),
            Type::Array(item, length) => write!(f, "{item}[{length}]"),
            Type::Record(record) => {
                let align = record.align.map(|align| format!("aligned({align}) "));
                let (outer, inner) =
                    if record.aligns_member { (None, align) } else { (align, None) };
                let members: Vec<_> = record.members.iter().map(Type::to_string).collect();
                write!(
                    f,
                    "{} {}{}{{ {}{} }}",
                    if record.is_union { "union" } else { "struct" },
                    if record.is_packed { "packed " } else { "" },
                    outer.unwrap_or_default(),
                    inner.unwrap_or_default(),
                    members.join("; ")
                )
            }
        }
    }
}
