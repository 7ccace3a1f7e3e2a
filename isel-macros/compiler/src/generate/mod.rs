//! Writes a checked target as Rust.

mod captures;
mod conditions;
mod device;
mod emitter;
mod expander;
pub mod export;
mod matcher;
mod tables;
mod terms;

pub use terms::set_alias;

use crate::program::Program;
use crate::syntax::rust::Hook;
use crate::syntax::{ExprKind, Set};
use captures::Captures;
use isel_ops::describe::{self, Action, Description, Origin, Place, TermKind};
use isel_ops::{Op, Type};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};
use std::collections::{HashMap, HashSet};
use terms::{identifier, int, op_constant, option, tokens, type_constant};

/// Functions with one signature. Equal bodies share one.
struct Functions {
    prefix: &'static str,
    signature: TokenStream,
    names: HashMap<String, Ident>,
    code: TokenStream,
}

impl Functions {
    fn new(prefix: &'static str, signature: TokenStream) -> Functions {
        Functions { prefix, signature, names: HashMap::new(), code: TokenStream::new() }
    }

    /// The function is named for the first rule that needs it.
    fn add(&mut self, rule: &Ident, body: TokenStream) -> Ident {
        let define = || {
            let (name, signature) = (
                format_ident!("{}_{}", self.prefix, &rule.to_string()["RULE_".len()..]),
                &self.signature,
            );
            self.code.extend(quote!(fn #name #signature { #body }));
            name
        };
        self.names.entry(body.to_string()).or_insert_with(define).clone()
    }
}

/// The items and the final expression of the block that defines the target. The sets of patterns
/// are in scope by their aliases.
pub fn target(program: &Program, name: &str, files: Vec<String>, sets: &[Set]) -> TokenStream {
    let machine = program.machine;
    // The legalizer uses an expansion for any width even where no legal type needs it.
    let kept: Vec<usize> = (0..program.rules.len())
        .filter(|&rank| !program.dead[rank] || program.rules[rank].rule.origin == Origin::AnyWidth)
        .collect();
    let rule_names = rule_names(program);
    let captures: Vec<Captures> =
        program.rules.iter().map(|lowered| Captures::of(&lowered.rule)).collect();
    let expansion_tree = program.expansion_tree();
    let select = matcher::generate(
        program,
        &program.selection_tree(),
        "select",
        true,
        &captures,
        &rule_names,
    );
    let expand =
        matcher::generate(program, &expansion_tree, "expand", false, &captures, &rule_names);

    let mut emitters =
        Functions::new("emit", quote!((e: &mut Emitter, c: &[NodeId], opcodes: &[u16])));
    let mut preparers = Functions::new("prepare", quote!((p: &mut Preparer)));
    let mut expanders = Functions::new("build", quote!((m: &mut Expansion) -> Results));
    let (mut rules, mut any_width) = (Vec::new(), Vec::new());
    for &rank in &kept {
        let (rule, name, captures) =
            (&program.rules[rank].rule, &rule_names[rank], &captures[rank]);
        rules.push(match &rule.action {
            Action::Select => {
                let (body, opcodes) = emitter::emit(machine, rule, captures);
                let (emit, opcodes, registers) = (emitters.add(name, body), opcodes.into_iter().map(int), int(captures.registers));
                let prepare = option(emitter::prepare(machine, rule, captures).map(|body| preparers.add(name, body)));
                quote!(RuleCode::Select { registers: #registers, prepare: #prepare, emit: #emit, opcodes: &[#(#opcodes),*] })
            }
            Action::Expand => {
                let function = expanders.add(name, expander::expand(machine, rule, captures));
                if let (Origin::AnyWidth, TermKind::Operation { op, .. }) = (rule.origin, &rule.body.terms[rule.root].kind) {
                    let op = op_constant(machine, *op);
                    any_width.push(quote!((#op, #function)));
                }
                quote!(RuleCode::Expand(#function))
            }
            Action::Unsupported(reason) => quote!(RuleCode::Unsupported(#reason)),
        });
    }

    let live_expansions = program.forms.iter().filter(|form| {
        !program.dead[form.rule] && program.rules[form.rule].rule.action != Action::Select
    });
    let expanded: HashSet<Op> = live_expansions.map(|form| form.root_op()).collect();
    let expandable = (0..Op::GENERIC + machine.operations.len())
        .map(|index| expanded.contains(&Op::from_index(index)));
    let constants = constants(program, &kept, &rule_names);
    let aliases = (0..files.len()).map(set_alias);
    let (fields, description) = (
        tables::machine_fields(machine),
        Literal::byte_string(&describe(program, &kept, files, sets).encode()),
    );
    let (emitters, preparers, expanders) = (emitters.code, preparers.code, expanders.code);
    quote! {
        use ::isel_core::__private::*;
        use ::isel_core::machine::{Operand, Role};
        use ::isel_core::{Class, Cond, Const, Op, Ordering, Register, Subreg, Type};
        #constants
        #select
        #expand
        #emitters
        #preparers
        #expanders
        Tables {
            name: #name,
            #fields
            select,
            expand,
            expandable: &[#(#expandable),*],
            rules: &[#(#rules),*],
            any_width: &[#(#any_width),*],
            description: #description,
            hooks: &[#(#aliases::HOOKS),*],
        }
        .into_target()
    }
}

fn rule_names(program: &Program) -> Vec<Ident> {
    let mut taken = HashSet::new();
    let name = |(rank, lowered): (usize, &crate::lower::Lowered)| {
        let plain = identifier(lowered.rule.name.trim_end_matches(']'));
        if taken.insert(plain.clone()) {
            format_ident!("RULE_{plain}")
        } else {
            format_ident!("RULE_{plain}__{rank}")
        }
    };
    program.rules.iter().enumerate().map(name).collect()
}

fn constants(program: &Program, kept: &[usize], rule_names: &[Ident]) -> TokenStream {
    let machine = program.machine;
    let types = machine.universe.iter().chain([&Type::VOID]).map(|&ty| {
        let (name, raw) = (type_constant(ty), int(ty.to_raw()));
        quote!(const #name: Type = Type::from_raw(#raw);)
    });
    let operations = (Op::GENERIC..Op::GENERIC + machine.operations.len()).map(|index| {
        let (name, own) = (op_constant(machine, Op::from_index(index)), int(index - Op::GENERIC));
        quote!(const #name: Op = Op::from_index(Op::GENERIC + #own);)
    });
    let rule =
        |(number, &rank): (usize, &usize)| format!("const {}: u32 = {number};", rule_names[rank]);
    let rules: String = kept.iter().enumerate().map(rule).collect();
    types.chain(operations).chain([tokens(&rules)]).collect()
}

fn describe(program: &Program, kept: &[usize], files: Vec<String>, sets: &[Set]) -> Description {
    let machine = program.machine;
    let instructions = machine.instructions.iter().map(|instruction| {
        let syntax = instruction.syntax;
        let literal = |default: &crate::syntax::Expr| {
            if let ExprKind::Integer(value) = default.kind { Some(value as i64) } else { None }
        };
        describe::Instruction {
            name: syntax.name.text.clone(),
            place: Place { set: instruction.source.set, line: syntax.name.span.start().line },
            features: instruction.features,
            defaults: syntax
                .operands
                .iter()
                .map(|operand| literal(operand.default.as_ref()?))
                .collect(),
            visible: syntax.results.iter().map(|result| result.1).collect(),
            zeroes: instruction.zeroes,
            meaning: instruction.meaning.clone(),
        }
    });
    let rule = |&rank: &usize| {
        let lowered = &program.rules[rank];
        let mut rule = lowered.rule.clone();
        if lowered.is_shared() {
            // Tokens that a macro makes from text have no lines of their own.
            let start = format!("expand {}:", lowered.name);
            rule.place.line = isel_ops::SHARED_PATTERNS
                .lines()
                .position(|line| line.contains(&start))
                .map_or(0, |index| index + 1);
        }
        rule
    };
    let source = |hook: &Hook| describe::HookSource {
        code: hook.code.to_string().split_whitespace().collect::<Vec<_>>().join(" "),
        parameters: hook.parameters.iter().map(|parameter| parameter.0.to_string()).collect(),
    };
    Description {
        big_endian: machine.big_endian,
        files,
        hooks: sets.iter().map(|set| set.hooks.iter().map(source).collect()).collect(),
        rules: kept.iter().map(rule).collect(),
        instructions: instructions.collect(),
        operations: machine.operations.iter().map(|operation| operation.meaning.clone()).collect(),
        relocations: machine
            .relocations
            .iter()
            .map(|relocation| relocation.meaning.clone())
            .collect(),
        fields: machine.fields.values.iter().map(|field| field.0.clone()).collect(),
        constant_registers: (0..)
            .zip(&machine.registers.values)
            .filter_map(|(index, register)| Some((index, register.value?)))
            .collect(),
    }
}
