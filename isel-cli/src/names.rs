//! Spells nodes, blocks and symbols with the names that the IR has for them.

use crate::rules::signature;
use anyhow::{Result, bail};
use isel_core::__private::{Attributes, Inspector};
use isel_core::{Block, Const, Flags, Op, Ordering, Register, Symbol, Target, Type};
use isel_llvm::__private::{Outline, Statement, plain_name};
use std::rc::Rc;

#[derive(Clone)]
pub struct Names {
    pub target: &'static Target,
    pub globals: Rc<[String]>,
    pub outline: Rc<Outline>,
}

/// A name as the IR writes it: in quotes, unless it is a word.
pub fn written(sigil: char, name: &str) -> String {
    let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || "_.$-".contains(c));
    if is_word { format!("{sigil}{name}") } else { format!("{sigil}\"{name}\"") }
}

/// Whether an argument means this name. Its sigil and its quotes are optional.
pub fn means(argument: &str, sigil: char, name: &str) -> bool {
    argument == name || plain_name(argument.strip_prefix(sigil).unwrap_or(argument)) == name
}

pub fn find_function(functions: &[String], argument: &str) -> Result<usize> {
    match functions.iter().position(|name| means(argument, '@', name)) {
        Some(index) => Ok(index),
        None => bail!("the module defines no function `{argument}`; {}", listed(functions)),
    }
}

pub fn listed(functions: &[String]) -> String {
    const MOST: usize = 12;
    let first: Vec<String> = functions.iter().take(MOST).map(|name| written('@', name)).collect();
    match functions.len() {
        0 => "it has none".to_owned(),
        count if count > MOST => format!("it has {} and {} more", first.join(", "), count - MOST),
        _ => format!("it has {}", first.join(", ")),
    }
}

pub fn constant(ty: Type, bits: i64) -> String {
    match (ty, Const::new(bits, ty.bits()).signed()) {
        (Type::F32, _) => format!("{:?}", f32::from_bits(bits as u32)),
        (Type::F64, _) => format!("{:?}", f64::from_bits(bits as u64)),
        (_, value) if value > 0xffff => format!("{value:#x}"),
        (_, value) => value.to_string(),
    }
}

impl Names {
    pub fn statement(&self, location: u32) -> Option<&Statement> {
        let all = &self.outline.statements;
        all.binary_search_by_key(&location, |own| own.at).ok().map(|index| &all[index])
    }

    /// The name of the value that a node stands for: it is the last that its instruction made.
    pub fn value(&self, dag: Inspector, node: usize) -> Option<String> {
        let location = dag.location(node);
        let is_value = |node| dag.block(node).is_some() && dag.node(node).ty != Type::VOID;
        let mut later =
            (node + 1..dag.node_count()).take_while(|&own| dag.location(own) == location);
        let name = self.statement(location)?.result.as_ref()?;
        (is_value(node) && !later.any(is_value)).then(|| written('%', name))
    }

    pub fn block(&self, index: usize) -> String {
        self.outline.blocks.get(index).map_or(format!("block{index}"), |name| written('%', name))
    }

    /// The core splits a block for a switch or a loop of its own.
    pub fn block_title(&self, dag: Inspector, block: Block) -> String {
        match (self.block(block.index()), dag.origin(block)) {
            (name, origin) if origin == block => name,
            (name, origin) => format!("{name}, part of {}", self.block(origin.index())),
        }
    }

    pub fn global(&self, id: u32) -> String {
        self.globals.get(id as usize).map_or("blockaddress".to_owned(), |name| written('@', name))
    }

    /// A node without its operands.
    pub fn head(&self, dag: Inspector, index: usize) -> String {
        let node = dag.node(index);
        let signature = signature(self.target, node.op);
        match node.op {
            Op::CONST => constant(node.ty, node.payload as i64),
            Op::SLOT => format!("slot{}", node.payload),
            Op::LABEL => self.block(node.payload as usize),
            Op::SYMBOL => {
                let name = match node.symbol {
                    Symbol::Global(id) => self.global(id),
                    Symbol::Library(at) => dag.library_functions()[at as usize].clone(),
                    Symbol::Constant(at) => format!("constant{at}"),
                    Symbol::JumpTable(at) => format!("table{at}"),
                    other => format!("{other:?}"),
                };
                let offset = (node.payload >> 32) as i32;
                if offset == 0 { name } else { format!("{name}{offset:+}") }
            }
            Op::GET_REGISTER | Op::SET_REGISTER if node.code == 0 => {
                let register = self.target.register_name(Register(node.payload as u16));
                format!("{}${register}", if node.op == Op::SET_REGISTER { "set " } else { "" })
            }
            _ => {
                let (kind, mut words) = (signature.attributes, Vec::new());
                let stored = dag.operands(index).next().filter(|_| node.op == Op::STORE);
                let value = stored.map_or(node.ty, |own| dag.node(own).ty);
                if matches!(kind, Attributes::IntCond | Attributes::FloatCond) {
                    words.push(node.cond.name().to_owned());
                } else if kind == Attributes::Narrow || (kind.is_access() && node.narrow != value) {
                    words.push(node.narrow.to_string());
                }
                if !kind.orderings().is_empty() && node.code != Ordering::Plain as u8 {
                    words.push(Ordering::ALL[node.code as usize].name().to_owned());
                }
                if kind.is_access() && node.space != 0 {
                    words.push(format!("space = {}", node.space));
                }
                let flags = Flags::NAMED.iter().chain(&[("divergent", Flags::DIVERGENT)]);
                words
                    .extend(flags.filter(|it| node.flags.contains(it.1)).map(|it| it.0.to_owned()));
                let brackets = (!words.is_empty()).then(|| format!("<{}>", words.join(", ")));
                format!("{}{}", signature.name, brackets.unwrap_or_default())
            }
        }
    }

    /// A node with `depth` levels of operands, below which names stand in.
    pub fn tree(&self, dag: Inspector, node: usize, depth: u32) -> String {
        let is_leaf = dag.operands(node).next().is_none();
        if let Some(name) = self.value(dag, node).filter(|_| depth == 0 || is_leaf) {
            return name;
        }
        let operands = dag.operands(node).map(|operand| self.tree(dag, operand, depth - 1));
        match self.head(dag, node) {
            head if is_leaf => head,
            head if depth == 0 => format!("{head}(..)"),
            head => format!("{head}({})", operands.collect::<Vec<_>>().join(", ")),
        }
    }
}
