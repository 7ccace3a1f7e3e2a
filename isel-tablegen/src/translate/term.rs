//! A pattern in isel's terms, before the names of its operations are settled.

use crate::pattern::tree::Use;
use crate::records::Record;
use isel_ops::Type;

#[derive(Clone, PartialEq)]
pub enum Form {
    Value,
    Const,
    Symbol,
    Slot,
    Label,
    /// A name that the pattern has bound before.
    Again,
    Literal(String),
    Generic(&'static str),
    /// One of the target's own operations, by its number.
    Own(usize),
    /// A fragment or an operation of the user's.
    Supplied(String),
}

#[derive(Clone)]
pub struct Term<'a> {
    pub form: Form,
    pub attributes: Vec<String>,
    pub operands: Vec<Term<'a>>,
    pub ty: Option<Type>,
    /// Nothing around it tells its type.
    pub shows_type: bool,
    pub name: Option<String>,
    /// The fragments whose predicates a constant must pass.
    pub checks: Vec<Record<'a>>,
    /// The outermost of the target's own fragments whose root it is.
    pub fragment: Option<Use<'a>>,
    pub argument_of: Vec<(usize, usize)>,
}

impl<'a> Term<'a> {
    pub fn new(form: Form, ty: Option<Type>, operands: Vec<Term<'a>>) -> Term<'a> {
        let (attributes, checks, argument_of) = Default::default();
        Term {
            form,
            attributes,
            operands,
            ty,
            shows_type: false,
            name: None,
            checks,
            fragment: None,
            argument_of,
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.form, Form::Const | Form::Literal(_))
    }

    /// Itself and all below it.
    pub fn walk(&self) -> Vec<&Term<'a>> {
        let (mut all, mut next) = (vec![self], 0);
        while let Some(&term) = all.get(next) {
            all.extend(&term.operands);
            next += 1;
        }
        all
    }

    pub fn edit(&mut self, change: &mut impl FnMut(&mut Term<'a>)) {
        change(self);
        self.operands.iter_mut().for_each(|operand| operand.edit(change));
    }

    /// Whether some input may match both.
    pub fn may_meet(&self, other: &Term) -> bool {
        let is_open =
            |term: &Term| matches!(term.form, Form::Value | Form::Again | Form::Supplied(_));
        let is_compare =
            matches!(self.form, Form::Generic(name) if name.contains("cmp") && name != "cmpxchg");
        let meet = |a: &[Term], b: &[&Term]| {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.may_meet(b))
        };
        if self.ty.zip(other.ty).is_some_and(|(a, b)| a != b) {
            return false;
        } else if is_open(self) || is_open(other) {
            return true;
        } else if self.form != other.form {
            return self.is_constant()
                && other.is_constant()
                && [self, other].iter().any(|it| it.form == Form::Const);
        } else if is_compare
            && !self.attributes[0].split(" | ").any(|own| other.attributes[0].contains(own))
        {
            return false;
        }
        let mut operands = Vec::from_iter(&other.operands);
        meet(&self.operands, &operands)
            || (operands.len() > 1 && {
                operands.swap(0, 1);
                meet(&self.operands, &operands)
            })
    }

    /// The nodes that it covers, as isel ranks rules.
    pub fn size(&self) -> usize {
        let counts = |term: &&Term| {
            !matches!(term.form, Form::Value | Form::Label | Form::Again | Form::Supplied(_))
        };
        self.walk().into_iter().filter(counts).count()
    }
}

pub fn spell_number(value: i64) -> String {
    match value {
        4097.. => format!("{value:#x}"),
        ..-4096 => format!("-{:#x}", value.unsigned_abs()),
        _ => value.to_string(),
    }
}

/// The inverse of [`spell_number`].
pub fn read_number(text: &str) -> Option<i64> {
    let radix = if text.contains("0x") { 16 } else { 10 };
    i64::from_str_radix(&text.replace("0x", ""), radix).ok()
}
