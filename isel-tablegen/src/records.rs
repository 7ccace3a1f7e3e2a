//! TableGen's records, as `llvm-tblgen --dump-json` writes them.

use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

/// The fields that an import reads, in order. A file has hundreds of others.
#[rustfmt::skip]
const FIELDS: &[&str] = &[
    "!locs", "!superclasses", "AddedComplexity", "AddressSpaces", "ArgNo", "AssemblerCondDag", "BigOperandNum",
    "CodeSize", "Complexity", "CondString", "Constraints", "DefaultOps", "Defs", "ElementType", "EncoderMethod",
    "Features", "FieldName", "Fragments", "HWEncoding", "HasNoUse", "ImmediateCode", "Implies", "InOperandList",
    "Inst", "InstructionSet", "IntrProperties", "IsAPFloat", "IsAPInt", "IsAnyExtLoad", "IsAtomicOrderingAcquire",
    "IsAtomicOrderingAcquireOrStronger", "IsAtomicOrderingAcquireRelease", "IsAtomicOrderingMonotonic",
    "IsAtomicOrderingRelease", "IsAtomicOrderingReleaseOrStronger", "IsAtomicOrderingSequentiallyConsistent",
    "IsNonExtLoad", "IsSignExtLoad", "IsTruncStore", "IsZeroExtLoad", "LLVMName", "MIOperandInfo", "MemberList", "MemoryVT",
    "MinAlignment", "Modes", "Name", "Namespace", "NumOperands", "NumResults", "Objects", "Offset", "Opcode",
    "OperandNum", "OperandTransform", "Operands", "OtherOpNum", "OtherOperandNum", "OutOperandList", "ParamTypes",
    "Pattern", "PatternToMatch", "PostEncoderMethod", "PredicateCode", "Predicates", "Properties", "RegClass",
    "RegInfos", "RegSize", "RegTypes", "ResultInstrs", "RetTypes", "ScalarMemoryVT", "Size", "SubRegIndices",
    "SubRegs", "Ty", "Type", "TypeProfile", "Uses", "VT", "Value", "XFormFunction", "hasSideEffects", "isAllocatable",
    "isBranch", "isCall", "isCodeGenOnly", "isFP", "isInteger", "isLittleEndianEncoding", "isPseudo", "isReturn", "isScalable",
    "isTerminator", "isVector", "mayLoad", "mayStore", "nElem", "usesCustomInserter",
];

#[derive(Clone, Default)]
pub enum Value<'a> {
    #[default]
    Unset,
    Int(i64),
    Text(Cow<'a, str>),
    List(Vec<Value<'a>>),
    Def(&'a str),
    Dag(Box<Dag<'a>>),
    /// A bit of another field of the record.
    Bit(&'a str, u32),
}

#[derive(Clone)]
pub struct Dag<'a> {
    pub operator: &'a str,
    pub name: Option<&'a str>,
    pub arguments: Vec<(Value<'a>, Option<&'a str>)>,
}

impl<'a> Value<'a> {
    pub fn int(&self) -> Option<i64> {
        match self {
            Value::Int(number) => Some(*number),
            Value::List(bits) if (1..=64).contains(&bits.len()) => {
                let bit =
                    |value: &Value| if let Value::Int(bit) = value { Some(bit & 1) } else { None };
                bits.iter().rev().try_fold(0, |all, next| Some(all << 1 | bit(next)?))
            }
            _ => None,
        }
    }

    pub fn text(&self) -> &str {
        if let Value::Text(text) = self { text } else { "" }
    }

    pub fn list(&self) -> &[Value<'a>] {
        if let Value::List(members) = self { members } else { &[] }
    }

    pub fn dag(&self) -> Option<&Dag<'a>> {
        if let Value::Dag(dag) = self { Some(dag) } else { None }
    }

    /// Those of a dag.
    pub fn arguments(&self) -> &[(Value<'a>, Option<&'a str>)] {
        self.dag().map_or(&[], |dag| &dag.arguments)
    }

    /// The first record that it names and that passes `test`.
    fn find(&self, test: &impl Fn(&str) -> bool) -> Option<&'a str> {
        match self {
            Value::Def(name) => test(name).then_some(*name),
            Value::List(members) => members.iter().find_map(|member| member.find(test)),
            Value::Dag(dag) => (test(dag.operator).then_some(dag.operator))
                .or_else(|| dag.arguments.iter().find_map(|argument| argument.0.find(test))),
            _ => None,
        }
    }
}

#[derive(Default)]
struct Fields<'a>(Vec<(&'static str, Value<'a>)>);

pub struct Records<'a> {
    all: HashMap<&'a str, Fields<'a>>,
    /// The records of each class.
    instances: HashMap<&'a str, Vec<&'a str>>,
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub name: &'a str,
    fields: &'a Fields<'a>,
    pub records: &'a Records<'a>,
}

impl PartialEq for Record<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.fields, other.fields)
    }
}

impl<'a> Records<'a> {
    pub fn read(json: &'a str) -> Result<Records<'a>, String> {
        let records: Records = serde_json::from_str(json).map_err(|error| error.to_string())?;
        let is_missing = |name: &str| !records.all.contains_key(name);
        let listed = records.instances.values().flatten().copied().filter(|name| is_missing(name));
        let values = records.all.values().flat_map(|fields| &fields.0);
        match listed.chain(values.filter_map(|field| field.1.find(&is_missing))).min() {
            Some(name) => Err(format!("it names the record `{name}`, but does not have it")),
            None => Ok(records),
        }
    }

    pub fn find(&'a self, name: &str) -> Option<Record<'a>> {
        self.all.get_key_value(name).map(|(name, fields)| Record { name, fields, records: self })
    }

    /// A record that a value names.
    pub fn get(&'a self, name: &str) -> Record<'a> {
        self.find(name).expect("reading checks each name")
    }

    pub fn of_class(&'a self, class: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
        self.instances.get(class).into_iter().flatten().map(|name| self.get(name))
    }
}

impl<'a> Record<'a> {
    pub fn get(self, field: &str) -> &'a Value<'a> {
        debug_assert!(FIELDS.binary_search(&field).is_ok(), "`{field}` is not read");
        self.fields.0.iter().find(|own| own.0 == field).map_or(&Value::Unset, |own| &own.1)
    }

    pub fn text(self, field: &str) -> &'a str {
        self.get(field).text()
    }

    pub fn int(self, field: &str) -> Option<i64> {
        self.get(field).int()
    }

    /// `None` if the bit is unset.
    pub fn bit(self, field: &str) -> Option<bool> {
        self.int(field).map(|bit| bit != 0)
    }

    pub fn has(self, field: &str) -> bool {
        self.bit(field) == Some(true)
    }

    pub fn def(self, field: &str) -> Option<Record<'a>> {
        self.named_by(self.get(field))
    }

    pub fn defs(self, field: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
        self.get(field).list().iter().filter_map(move |value| self.named_by(value))
    }

    pub fn lists(self, field: &str, name: &str) -> bool {
        self.get(field).list().iter().any(|value| matches!(value, Value::Def(own) if *own == name))
    }

    pub fn named_by(self, value: &Value) -> Option<Record<'a>> {
        if let Value::Def(name) = value { Some(self.records.get(name)) } else { None }
    }

    /// From the most general to the most special.
    pub fn classes(self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.get("!superclasses").list().iter().map(Value::text)
    }

    pub fn is(self, class: &str) -> bool {
        self.classes().any(|own| own == class)
    }

    /// The file and line of its `def`, and then of each `defm` around that.
    pub fn places(self) -> impl DoubleEndedIterator<Item = (&'a str, u32)> {
        self.get("!locs").list().iter().filter_map(|place| {
            let (file, line) = place.text().rsplit_once(':')?;
            Some((file.rsplit(['/', '\\']).next()?, line.parse().ok()?))
        })
    }

    /// Where the outermost `def` or `defm` stands.
    pub fn place(self) -> (&'a str, u32) {
        self.places().next_back().unwrap_or(("unknown.td", 0))
    }

    /// Orders the records of one file as TableGen defines them.
    pub fn position(self) -> Vec<(&'a str, u32)> {
        self.places().rev().collect()
    }

    /// TableGen numbers the records without names as it meets them.
    pub fn serial(self) -> Option<u32> {
        let digits = self.name.split_once("anonymous_")?.1;
        digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }
}

/// Says what a map or a value is read as.
struct Reading<T>(std::marker::PhantomData<T>);

macro_rules! deserialize_by_visitor {
    ($($name:ident),*) => {$(
        impl<'a> Deserialize<'a> for $name<'a> {
            fn deserialize<D: Deserializer<'a>>(input: D) -> Result<Self, D::Error> {
                input.deserialize_any(Reading::<Self>(std::marker::PhantomData))
            }
        }
    )*};
}
deserialize_by_visitor!(Records, Fields, Value);

impl<'a> Visitor<'a> for Reading<Records<'a>> {
    type Value = Records<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object of records")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Records<'a>, M::Error> {
        let (mut all, mut instances, mut version) = (HashMap::new(), HashMap::new(), None);
        while let Some(name) = map.next_key()? {
            match name {
                "!instanceof" => instances = map.next_value()?,
                "!tablegen_json_version" => version = Some(map.next_value::<u64>()?),
                _ => _ = all.insert(name, map.next_value()?),
            }
        }
        match version {
            Some(1) => Ok(Records { all, instances }),
            Some(other) => Err(de::Error::custom(format!("its version is {other}, and not 1"))),
            None => Err(de::Error::missing_field("!tablegen_json_version")),
        }
    }
}

impl<'a> Visitor<'a> for Reading<Fields<'a>> {
    type Value = Fields<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a record")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Fields<'a>, M::Error> {
        let mut fields = Vec::new();
        while let Some(name) = map.next_key::<&str>()? {
            match FIELDS.binary_search(&name) {
                Ok(index) => fields.push((FIELDS[index], map.next_value()?)),
                Err(_) => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(Fields(fields))
    }
}

impl<'a> Visitor<'a> for Reading<Value<'a>> {
    type Value = Value<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value of TableGen's")
    }

    fn visit_unit<E>(self) -> Result<Value<'a>, E> {
        Ok(Value::Unset)
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value<'a>, E> {
        Ok(Value::Int(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value<'a>, E> {
        Ok(Value::Int(number as i64))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Value<'a>, E> {
        Ok(Value::Text(text.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value<'a>, E> {
        Ok(Value::Text(text.to_owned().into()))
    }

    fn visit_seq<S: SeqAccess<'a>>(self, mut list: S) -> Result<Value<'a>, S::Error> {
        let members = std::iter::from_fn(|| list.next_element().transpose());
        members.collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Value<'a>, M::Error> {
        let (mut def, mut variable, mut index, mut name) = (None, None, None, None);
        let (mut operator, mut arguments) = (Value::Unset, Vec::new());
        while let Some(key) = map.next_key()? {
            match key {
                "def" => def = map.next_value()?,
                "var" => variable = map.next_value()?,
                "index" => index = map.next_value()?,
                "name" => name = map.next_value()?,
                "operator" => operator = map.next_value()?,
                "args" => arguments = map.next_value()?,
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok(match (def, operator, variable.zip(index)) {
            (Some(def), ..) => Value::Def(def),
            (_, Value::Def(operator), _) => Value::Dag(Box::new(Dag { operator, name, arguments })),
            (.., Some((variable, index))) => Value::Bit(variable, index),
            // What TableGen could not work out.
            (None, ..) => variable.map_or(Value::Text("?".into()), |only| Value::Bit(only, 0)),
        })
    }
}

#[test]
fn fields_are_in_order() {
    assert!(FIELDS.is_sorted());
}
