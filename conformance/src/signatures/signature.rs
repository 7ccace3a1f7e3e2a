//! One signature, from its seed.

use std::fmt;

use fastrand::Rng;

use super::exclusions::Exclusion;
use super::types::{Scalar, Type};

/// Where a value stands in a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Named,
    Unnamed,
    Result,
}

#[derive(Clone, Debug)]
pub(super) struct Value {
    pub ty: Type,
    pub role: Role,
    /// The signature has a `...`.
    pub is_in_variadic: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Signature {
    pub seed: u64,
    /// The arguments, and then the result if there is one.
    pub values: Vec<Value>,
    pub is_variadic: bool,
    /// The call goes through a pointer.
    pub is_indirect: bool,
}

impl Signature {
    /// `long_vectors` is the width of the machine's vector registers, if that is above 128 bits.
    pub fn generate(seed: u64, long_vectors: Option<u32>, exclusions: &[&Exclusion]) -> Signature {
        let random = &mut Rng::with_seed(seed);
        let (is_variadic, is_indirect) = (random.u32(..3) == 0, random.u32(..4) == 0);
        // A run of values of one kind uses up their registers, so that the others meet the end.
        let (run, kind) = (if random.bool() { random.usize(..=16) } else { 0 }, random.u32(..4));
        let count = run + random.usize(1..=6);
        let named = if is_variadic { random.usize(1..=count) } else { count };
        let roles = (0..count).map(|index| if index < named { Role::Named } else { Role::Unnamed });
        let roles = roles.chain((random.u32(..8) > 0).then_some(Role::Result));

        let mut draw = |is_in_run: bool| {
            let mut ty = match (is_in_run, if kind == 3 { random.u32(..3) } else { kind }) {
                (true, 0) => Type::Scalar(Scalar::random_int(random)),
                (true, 1) => Type::Scalar(Scalar::random_float(random)),
                (true, _) => Type::random_whole_vector(random),
                (false, _) => Type::random(random),
            };
            if let (Type::Vector(..), Some(bits)) = (&ty, long_vectors)
                && random.bool()
            {
                let bits = bits << random.u32(..2);
                ty = Type::random_vector_of(random, bits);
            }
            ty
        };
        let mut values = Vec::new();
        for (index, role) in roles.enumerate() {
            // An exclusion may forbid all that a run is made of.
            let drawn = (0..).map(|attempt| draw(index < run && attempt < 4));
            let mut candidates = drawn.map(|ty| Value { ty, role, is_in_variadic: is_variadic });
            values.extend(
                candidates
                    .find(|value| !exclusions.iter().any(|exclusion| (exclusion.applies)(value))),
            );
        }
        Signature { seed, values, is_variadic, is_indirect }
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = (usize, &Value)> {
        self.values.iter().enumerate().filter(move |(_, value)| value.role == role)
    }
}

impl Value {
    /// The lane and length of a vector, or of one that is all that a struct or union holds.
    pub fn sole_vector(&self) -> Option<(Scalar, u32)> {
        match *self.ty.sole_member() {
            Type::Vector(lane, lanes) => Some((lane, lanes)),
            _ => None,
        }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |role| {
            let types = self.with_role(role).map(|(_, value)| value.ty.to_string());
            types.collect::<Vec<_>>().join(", ")
        };
        write!(f, "({}", list(Role::Named))?;
        if self.is_variadic {
            write!(f, ", ... {}", list(Role::Unnamed))?;
        }
        write!(f, ") -> ({})", list(Role::Result))
    }
}
