//! A pattern's dags as trees, with fragments inlined.

use crate::cause::{Outcome, cannot};
use crate::machine::immediates::transform_of;
use crate::machine::types::ValueType;
use crate::records::{Record, Records, Value};

const MAX_ALTERNATIVES: usize = 64;
const MAX_DEPTH: usize = 48;
/// Fragments that use fragments can double a pattern at each level.
const MAX_NODES: usize = 100_000;
/// Bounds what one inlining can make, at its square.
const MAX_SIZE: usize = 1000;
const TOO_DEEP: &str = "fragments that nest too deeply";

#[derive(Clone, Copy, PartialEq)]
pub enum Head<'a> {
    Int(i64),
    /// `$x`, `?` or `node`.
    Any,
    Leaf(Record<'a>),
    Apply(Record<'a>),
}

/// A fragment, as it is used in one place.
#[derive(Clone, Copy, PartialEq)]
pub struct Use<'a> {
    pub fragment: Record<'a>,
    pub serial: usize,
}

#[derive(Clone)]
pub struct Node<'a> {
    pub head: Head<'a>,
    pub children: Vec<Node<'a>>,
    pub names: Vec<String>,
    /// The types and classes that it is said to have.
    pub annotations: Vec<Record<'a>>,
    /// The fragments whose root it is, from the innermost on.
    pub fragments: Vec<Use<'a>>,
    /// The uses of fragments whose argument it is, and at which position.
    pub argument_of: Vec<(usize, usize)>,
    /// As the argument of an instruction's own pattern, the operand that it is for.
    pub group: Option<usize>,
    /// Of each result, where inference settles it.
    pub types: Vec<Option<ValueType<'a>>>,
}

impl<'a> Node<'a> {
    pub fn new(head: Head<'a>, children: Vec<Node<'a>>) -> Node<'a> {
        let (names, annotations, fragments, argument_of, types) = Default::default();
        Node { head, children, names, annotations, fragments, argument_of, group: None, types }
    }

    pub fn record(&self) -> Option<Record<'a>> {
        if let Head::Leaf(record) | Head::Apply(record) = self.head { Some(record) } else { None }
    }

    /// That of one of LLVM's own nodes, without `ISD::`.
    pub fn opcode(&self) -> &'a str {
        let node = self.record().filter(|record| record.is("SDNode"));
        node.and_then(|node| node.text("Opcode").strip_prefix("ISD::")).unwrap_or("")
    }

    pub fn ty(&self) -> Option<ValueType<'a>> {
        self.types.first().copied().flatten()
    }

    pub fn complex(&self) -> Option<Record<'a>> {
        self.record().filter(|record| record.is("ComplexPattern"))
    }

    /// What an instruction's operand gets in place of it.
    pub fn transform(&self) -> Option<Record<'a>> {
        self.fragments.iter().rev().find_map(|own| transform_of(own.fragment))
    }

    /// Itself and all below it.
    pub fn walk(&self) -> Vec<&Node<'a>> {
        let (mut all, mut next) = (vec![self], 0);
        while let Some(&node) = all.get(next) {
            all.extend(&node.children);
            next += 1;
        }
        all
    }

    /// How many of an instruction's operands it stands for, as an operand of several parts.
    pub fn width(&self) -> usize {
        self.record().map_or(0, |own| own.get("MIOperandInfo").arguments().len()).max(1)
    }

    fn height(&self) -> usize {
        self.children.iter().map(|child| child.height() + 1).max().unwrap_or(0)
    }

    pub fn named(&self, name: &str) -> Option<&Node<'a>> {
        self.walk().into_iter().find(|node| node.names.iter().any(|own| own == name))
    }

    /// Whether it needs a node that isel's builder never makes, where a plainer one would do.
    fn is_special(&self) -> bool {
        self.record().is_some_and(|own| own.text("Opcode").contains("::STRICT_"))
            || self.fragments.iter().any(|it| it.fragment.has("IsAnyExtLoad"))
    }

    fn substitute(&mut self, parameters: &[Option<&str>], arguments: &[Node<'a>], serial: usize) {
        let is_parameter =
            |parameter: &Option<&str>| self.names.iter().any(|name| Some(&**name) == *parameter);
        if let (Head::Any, Some(position)) = (self.head, parameters.iter().position(is_parameter)) {
            let formal = std::mem::replace(self, arguments[position].clone());
            self.annotations.extend(formal.annotations);
            self.fragments.extend(formal.fragments);
            self.argument_of.extend(formal.argument_of.into_iter().chain([(serial, position)]));
            return;
        }
        // No name in TableGen has a dot.
        self.names.iter_mut().for_each(|name| *name = format!("{name}.{serial}"));
        self.children.iter_mut().for_each(|child| child.substitute(parameters, arguments, serial));
    }
}

pub struct Parser<'a> {
    records: &'a Records<'a>,
    /// In a result, a name stands for what the pattern has matched.
    is_result: bool,
    serial: usize,
    nodes: usize,
}

impl<'a> Parser<'a> {
    pub fn new(records: &'a Records<'a>, is_result: bool) -> Parser<'a> {
        Parser { records, is_result, serial: 0, nodes: 0 }
    }

    /// One tree for each choice of alternatives. There are none with `null_frag`.
    pub fn trees(
        &mut self,
        value: &Value<'a>,
        name: Option<&str>,
        depth: usize,
    ) -> Outcome<Vec<Node<'a>>> {
        self.nodes += 1;
        if depth > MAX_DEPTH || self.nodes > MAX_NODES {
            return cannot(TOO_DEEP);
        }
        let leaf = |head| vec![Node::new(head, Vec::new())];
        let mut trees = match value {
            Value::Unset => leaf(Head::Any),
            Value::Def("null_frag") => Vec::new(),
            Value::Def("node" | "srcvalue") => leaf(Head::Any),
            Value::Def(own) => match self.records.get(own) {
                record if self.is_result && name.is_some() => leaf(Head::Leaf(record)),
                record if record.is("SDNode") || record.is("PatFrags") => {
                    self.apply(record, &[], depth)?
                }
                record => leaf(Head::Leaf(record)),
            },
            Value::Dag(dag) => {
                let mut trees =
                    self.apply(self.records.get(dag.operator), &dag.arguments, depth)?;
                trees.iter_mut().for_each(|tree| tree.names.extend(dag.name.map(str::to_owned)));
                trees
            }
            _ => leaf(Head::Int(value.int().map_or(cannot("a value that is no pattern"), Ok)?)),
        };
        trees.iter_mut().for_each(|tree| tree.names.extend(name.map(str::to_owned)));
        Ok(trees)
    }

    fn apply(
        &mut self,
        operator: Record<'a>,
        arguments: &[(Value<'a>, Option<&'a str>)],
        depth: usize,
    ) -> Outcome<Vec<Node<'a>>> {
        if operator.name == "null_frag" {
            return Ok(Vec::new());
        } else if let ([(inner, name)], true) = (arguments, operator.is("ValueType")) {
            let mut trees = self.trees(inner, *name, depth + 1)?;
            trees.iter_mut().for_each(|tree| tree.annotations.push(operator));
            return Ok(trees);
        }
        let mut choices: Vec<Vec<Node>> = vec![Vec::new()];
        for (value, name) in arguments {
            let trees = self.trees(value, *name, depth + 1)?;
            if let [only] = &trees[..] {
                choices.iter_mut().for_each(|earlier| earlier.push(only.clone()));
                continue;
            } else if choices.len() * trees.len() > MAX_ALTERNATIVES {
                return cannot("too many alternatives");
            }
            let extend = |earlier: &Vec<Node<'a>>| {
                Vec::from_iter(
                    trees.iter().map(|tree| [&earlier[..], std::slice::from_ref(tree)].concat()),
                )
            };
            choices = choices.iter().flat_map(extend).collect();
        }
        if operator.is("PatFrags") {
            return self.inline(operator, &choices, depth);
        }
        Ok(choices.into_iter().map(|children| Node::new(Head::Apply(operator), children)).collect())
    }

    fn inline(
        &mut self,
        fragment: Record<'a>,
        choices: &[Vec<Node<'a>>],
        depth: usize,
    ) -> Outcome<Vec<Node<'a>>> {
        let parameters = Vec::from_iter(fragment.get("Operands").arguments().iter().map(|it| it.1));
        let mut bodies = Vec::new();
        for alternative in fragment.get("Fragments").list() {
            bodies.extend(self.trees(alternative, None, depth + 1)?);
        }
        if !bodies.iter().all(Node::is_special) {
            bodies.retain(|body| !body.is_special());
        }
        if choices.iter().any(|arguments| arguments.len() != parameters.len()) {
            return cannot("a fragment with a wrong number of operands");
        } else if choices.len() * bodies.len() > MAX_ALTERNATIVES {
            return cannot("too many alternatives");
        }
        self.serial += 1;
        let (serial, mut trees) = (self.serial, Vec::new());
        for body in &bodies {
            for arguments in choices {
                let mut tree = body.clone();
                tree.substitute(&parameters, arguments, serial);
                tree.fragments.push(Use { fragment, serial });
                let size = tree.walk().len();
                self.nodes += size;
                if size > MAX_SIZE || tree.height() > MAX_DEPTH {
                    return cannot(TOO_DEEP);
                }
                trees.push(tree);
            }
        }
        Ok(trees)
    }
}
