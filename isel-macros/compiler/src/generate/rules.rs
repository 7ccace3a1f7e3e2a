//! What the core does once a rule has matched. Rules that differ only in their instructions share
//! all their code, so that each costs rustc no more than a few numbers.

use super::captures::Captures;
use super::terms::{commas, option_text};
use super::{emitter, expander};
use crate::program::Program;
use crate::spell::{identifier, op_path};
use isel_ops::describe::{Action, Origin, Rule, TermKind};
use std::collections::HashMap;

/// Functions with one signature. Equal bodies share one.
struct Functions {
    prefix: &'static str,
    signature: &'static str,
    /// The number of each body.
    numbers: HashMap<String, usize>,
    names: Vec<String>,
    code: String,
}

impl Functions {
    fn new(prefix: &'static str, signature: &'static str) -> Functions {
        Functions {
            prefix,
            signature,
            numbers: HashMap::new(),
            names: Vec::new(),
            code: String::new(),
        }
    }

    /// The function is named for the first rule that needs it.
    fn number(&mut self, rule: &Rule, body: String) -> usize {
        let number = self.names.len();
        let define = |body: &String| {
            let rule = identifier(rule.name.trim_end_matches(']'));
            let name = format!("{}_{rule}_{number}", self.prefix);
            self.code += &format!("fn {name}{} {{ {body} }}", self.signature);
            self.names.push(name);
            number
        };
        *self.numbers.entry(body).or_insert_with_key(define)
    }

    fn add(&mut self, rule: &Rule, body: String) -> String {
        let number = self.number(rule, body);
        self.names[number].clone()
    }
}

pub struct Generated {
    pub functions: String,
    /// Fields of `RuleTables`.
    pub fields: String,
    pub expansions: String,
}

/// The functions of the rules with these ranks, and the tables that name them.
pub fn generate(program: &Program, kept: &[usize], captures: &[Captures]) -> Generated {
    let machine = program.machine;
    let mut emitters = Functions::new("emit", "(e: &mut Emitter, c: &[NodeId], opcodes: &[u16])");
    let mut preparers = Functions::new("prepare", "(p: &mut Preparer)");
    let mut expanders = Functions::new("build", "(m: &mut Expansion) -> Results");
    let (mut codes, mut numbers, mut any_width) = (Vec::new(), HashMap::new(), Vec::new());
    let (mut code_of, mut first_opcode, mut opcodes) = (Vec::new(), Vec::new(), Vec::new());
    for &rank in kept {
        let (rule, captures) = (&program.rules[rank].rule, &captures[rank]);
        first_opcode.push(opcodes.len());
        let code = match &rule.action {
            Action::Select => {
                let (body, instructions) = emitter::emit(machine, rule, captures);
                opcodes.extend(instructions);
                let (emit, registers) = (emitters.add(rule, body), captures.registers);
                let prepare = emitter::prepare(machine, rule, captures);
                let prepare = option_text(prepare.map(|body| preparers.add(rule, body)));
                format!(
                    "RuleCode::Select {{ registers: {registers}, prepare: {prepare}, emit: {emit} }}"
                )
            }
            Action::Combine if captures.terms == rule.body.results => {
                "RuleCode::Captured".to_owned()
            }
            Action::Expand | Action::Combine => {
                let expansion = expanders.number(rule, expander::expand(machine, rule, captures));
                if let (Origin::AnyWidth, TermKind::Operation { op, .. }) =
                    (rule.origin, &rule.body.terms[rule.root].kind)
                {
                    any_width.push(format!("({}, {expansion})", op_path(machine, *op)));
                }
                format!("RuleCode::Expand({expansion})")
            }
            Action::Unsupported(reason) => format!("RuleCode::Unsupported({reason:?})"),
        };
        code_of.push(*numbers.entry(code).or_insert_with_key(|code| {
            codes.push(code.clone());
            codes.len() - 1
        }));
    }
    let fields = format!(
        "rules: Rules {{ codes: &[{}], code_of: &{code_of:?}, opcodes: &{opcodes:?}, first_opcode: &{first_opcode:?} }},
        any_width: &[{}],",
        commas(codes),
        commas(any_width)
    );
    let functions = emitters.code + &preparers.code + &expanders.code;
    Generated { functions, fields, expansions: commas(expanders.names) }
}
