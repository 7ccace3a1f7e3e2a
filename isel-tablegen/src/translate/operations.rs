//! The nodes and intrinsics that become operations of the target's own, one for each set of types.

use crate::machine::types::ValueType;
use crate::names::Names;
use crate::records::Record;
use isel_ops::Type;
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot {
    Value(Type),
    Const(Type),
    Label,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Operation {
    /// LLVM's name, with the conditions and types that stand among its operands.
    pub name: String,
    pub operands: Vec<Slot>,
    pub results: Vec<Type>,
    pub effects: Vec<&'static str>,
    pub commutes: bool,
    pub intrinsic: Option<String>,
}

#[derive(Default)]
pub struct Operations {
    pub all: Vec<Operation>,
    numbers: HashMap<Operation, usize>,
}

impl Operations {
    pub fn number(&mut self, operation: Operation) -> usize {
        *self.numbers.entry(operation).or_insert_with_key(|operation| {
            self.all.push(operation.clone());
            self.all.len() - 1
        })
    }

    /// Where one of LLVM's names stands for several that are `used`, each gets the types that tell it apart.
    pub fn names(&self, used: impl Fn(usize) -> bool, names: &mut Names) -> Vec<String> {
        let mut namesakes = HashMap::<&str, Vec<Vec<Type>>>::new();
        for (_, operation) in self.all.iter().enumerate().filter(|it| used(it.0)) {
            namesakes.entry(&operation.name).or_default().push(operation.types());
        }
        let name = |(index, operation): (usize, &Operation)| {
            let Some(others) = namesakes.get(&*operation.name).filter(|_| used(index)) else {
                return String::new();
            };
            let varies =
                |&(at, ty): &(usize, Type)| others.iter().any(|other| other.get(at) != Some(&ty));
            let mut types = Vec::from_iter(
                operation.types().into_iter().enumerate().filter(varies).map(|it| it.1),
            );
            types.dedup();
            names.fresh(
                &types
                    .iter()
                    .take(4)
                    .fold(operation.name.clone(), |name, ty| format!("{name}_{ty}")),
            )
        };
        self.all.iter().enumerate().map(name).collect()
    }
}

impl Operation {
    fn types(&self) -> Vec<Type> {
        let of_slot = |slot: &Slot| {
            if let Slot::Value(ty) | Slot::Const(ty) = slot { Some(*ty) } else { None }
        };
        self.results.iter().copied().chain(self.operands.iter().filter_map(of_slot)).collect()
    }

    pub fn item(&self, name: &str) -> String {
        let operand = |(position, slot): (usize, &Slot)| match slot {
            Slot::Value(ty) => format!("x{position}: {ty}"),
            Slot::Const(ty) => format!("x{position}: const {ty}"),
            Slot::Label => format!("x{position}: label"),
        };
        let operands = Vec::from_iter(self.operands.iter().enumerate().map(operand)).join(", ");
        let attributes = [
            self.intrinsic.as_ref().map(|name| format!("#[intrinsic({name:?})] ")),
            (!self.effects.is_empty()).then(|| format!("#[effect({})] ", self.effects.join(", "))),
            self.commutes.then(|| "#[commutative] ".to_owned()),
        ];
        let results = spell_results(self.results.iter().map(Type::to_string).collect());
        format!(
            "{}op {name}({operands}){results};",
            String::from_iter(attributes.into_iter().flatten())
        )
    }
}

pub fn spell_results(results: Vec<String>) -> String {
    match &results[..] {
        [] => String::new(),
        [only] => format!(" -> {only}"),
        _ => format!(" -> ({})", results.join(", ")),
    }
}

/// An intrinsic's name in IR, for these types of its results and operands, unless no name tells
/// its address spaces. Pointers at the end are left off where any will do, since a name also
/// stands for itself with more types.
pub fn intrinsic_name(
    record: Record,
    types: &[Option<ValueType>],
    spaces: Option<&[u16]>,
) -> Option<String> {
    let mut name = match record.text("LLVMName") {
        "" => format!("llvm.{}", record.name.trim_start_matches("int_").replace('_', ".")),
        stated => stated.to_owned(),
    };
    let (mut pointers, mut is_told) = (0, spaces.is_none());
    for (declared, ty) in record.defs("RetTypes").chain(record.defs("ParamTypes")).zip(types) {
        match (declared.def("VT").map_or("", |ty| ty.name), ty, spaces) {
            ("iPTRAny" | "pAny", _, Some([space])) => {
                (name, is_told) = (format!("{name}.p{space}"), true)
            }
            ("iPTRAny" | "pAny", ..) => pointers += 1,
            ("iAny" | "fAny" | "vAny" | "Any", Some(ty), _) => {
                name += &format!("{}.{}", ".p0".repeat(std::mem::take(&mut pointers)), ty.name)
            }
            _ => {}
        }
    }
    is_told.then_some(name)
}
