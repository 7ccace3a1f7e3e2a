//! Writes a checked target as Rust.

mod captures;
mod conditions;
mod emitter;
mod expander;
pub mod export;
mod instructions;
mod llc;
mod matcher;
pub mod names;
mod native;
mod operations;
mod platform;
mod rules;
mod shortcuts;
mod tables;
mod tail;
mod terms;

pub use instructions::{kinds, moved_operand};
pub use terms::{commas, hook_text, set_alias};

use crate::machine::{Machine, OperandKind};
use crate::native::Native;
use crate::program::Program;
use crate::settings::Settings;
use crate::spell::{int, op_constant, option, tokens, type_constant};
use crate::syntax::rust::Hook;
use crate::syntax::{ExprKind, Name, Set};
use captures::Captures;
use isel_ops::describe::{self, Action, Description, Meaning, Origin, Place, Spot};
use isel_ops::{Op, Type};
use proc_macro2::{LineColumn, Literal, TokenStream};
use quote::quote;
use std::collections::HashSet;

/// The items and the final expression of the block that defines the target. The sets of patterns
/// are in scope by their aliases.
pub fn target(
    program: &Program,
    settings: &Settings,
    native: Option<&Native>,
    name: &str,
    files: Vec<String>,
    sets: &[Set],
) -> TokenStream {
    let (machine, kept) = (program.machine, kept_rules(program));
    let captures: Vec<Captures> =
        program.rules.iter().map(|lowered| Captures::of(&lowered.rule)).collect();
    let select =
        matcher::generate(program, &program.selection_tree(), "select", true, &captures, &kept);
    let expand =
        matcher::generate(program, &program.expansion_tree(), "expand", false, &captures, &kept);
    let combine =
        matcher::generate(program, &program.combine_tree(), "combine", false, &captures, &kept);
    let generated = rules::generate(program, &kept, &captures);
    let functions = tokens(&(select + &expand + &combine + &generated.functions));
    let (rules, expansions) = (tokens(&generated.fields), tokens(&generated.expansions));

    let live_expansions = program.forms.iter().filter(|form| {
        let action = &program.rules[form.rule].rule.action;
        !program.dead[form.rule] && !matches!(action, Action::Select | Action::Combine)
    });
    let expanded: HashSet<Op> = live_expansions.map(|form| form.root_op()).collect();
    let expandable = (0..Op::GENERIC + machine.operations.len())
        .map(|index| expanded.contains(&Op::from_index(index)));
    let (constants, fields) = (constants(machine), tables::machine_fields(program, settings));
    let Settings { convention_hooks, device_hooks, .. } = settings;
    let (aliases, written) =
        ((0..files.len()).map(set_alias), (0..machine.shared_set).map(set_alias));
    let native = option(native.map(|native| native::table(machine, native, &settings.native)));
    let description = Literal::byte_string(&describe(program, &kept, files, sets).encode());
    quote! {
        use ::isel_core::__private::*;
        use ::isel_core::machine::{Operand, Role};
        use ::isel_core::{Class, Cond, Const, Op, Register, Subreg, Type};
        #constants
        #functions
        static COMPILED: Compiled = Compiled {
            tables: RuleTables { select, expand, combine, expandable: &[#(#expandable),*], #rules },
            expansions: &[#expansions],
            hooks: CallHooks { conventions: &[#(#convention_hooks),*], device: #device_hooks },
            native: #native,
        };
        COMPILED.for_machine(Tables {
            name: #name,
            #fields
            description: #description,
            hooks: &[#(#aliases::HOOKS),*],
            sources: &[#(#written::SOURCE),*],
        })
    }
}

/// The rank of each rule, by the number that a matcher returns for it.
fn kept_rules(program: &Program) -> Vec<usize> {
    // The legalizer uses an expansion for any width even where no legal type needs it, and a joint
    // rule gives the values of its other members.
    (0..program.rules.len())
        .filter(|&rank| {
            !program.dead[rank]
                || program.rules[rank].rule.origin == Origin::AnyWidth
                || !program.rules[rank].rule.joint.is_empty()
        })
        .collect()
}

fn constants(machine: &Machine) -> TokenStream {
    let types = machine.universe.iter().chain([&Type::VOID]).map(|&ty| {
        let (name, raw) = (type_constant(ty), int(ty.to_raw()));
        quote!(const #name: Type = Type::from_raw(#raw);)
    });
    let operations = (Op::GENERIC..Op::GENERIC + machine.operations.len()).map(|index| {
        let (name, own) = (op_constant(machine, Op::from_index(index)), int(index - Op::GENERIC));
        quote!(const #name: Op = Op::from_index(Op::GENERIC + #own);)
    });
    types.chain(operations).collect()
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
            default_registers: (syntax.operands.iter())
                .map(|operand| match &operand.default.as_ref()?.kind {
                    crate::syntax::ExprKind::Name(name) => Some(name.text.clone()),
                    _ => None,
                })
                .collect(),
            visible: syntax.results.iter().map(|result| result.is_visible).collect(),
            compounds: (instruction.operands.iter())
                .map(|kind| match *kind {
                    OperandKind::Compound(op) => machine.parts_of(op),
                    _ => None,
                })
                .collect(),
            zeroes: instruction.zeroes,
            flags: instruction.flags.map(|op| op.index() - Op::GENERIC),
            meaning: instruction.meaning.clone(),
        }
    });
    let rule = |&rank: &usize| {
        let lowered = &program.rules[rank];
        let mut rule = lowered.rule.clone();
        if lowered.is_shared() {
            // Tokens that a macro makes from text have no lines of their own.
            let (word, text, set) = match rule.action {
                Action::Combine => ("combine", isel_ops::SHARED_COMBINES, sets.len()),
                _ => ("expand", isel_ops::SHARED_PATTERNS, rule.place.set),
            };
            let start = format!("{word} {}:", lowered.name);
            let before = text.find(&start).map_or("", |at| &text[..at]);
            rule.place = Place { set, line: before.bytes().filter(|&it| it == b'\n').count() + 1 };
        }
        rule
    };
    let mut matching = vec![describe::Matching::default(); kept.len()];
    for form in program.forms.iter().filter(|form| !program.dead[form.rule]) {
        let own = &mut matching[kept.partition_point(|&rank| rank < form.rule)];
        if own.swaps.is_empty() {
            own.novelties = program.novelties[form.rule].clone();
            let term_at = |path| form.places.iter().position(|&place| place == Some(path));
            own.folds
                .extend(form.folds.iter().filter_map(|&(at, fold)| Some((term_at(at)?, fold))));
        }
        own.swaps.push(form.swapped.clone());
    }
    let spots = |&rank: &usize| {
        let written = program.rules[rank].spots.iter().filter(|spot| spot.1 != machine.shared_set);
        let spots = written.map(|&(part, set, span)| {
            let LineColumn { line, column } = span.start();
            Spot { part, place: Place { set, line }, column }
        });
        spots.collect()
    };
    let source = |hook: &Hook| describe::HookSource {
        code: hook.code.to_string().split_whitespace().collect::<Vec<_>>().join(" "),
        parameters: hook.parameters.iter().map(|parameter| parameter.0.to_string()).collect(),
        formula: crate::syntax::formula::of(&hook.code),
    };
    let declared = |name: &Name, set, meaning: &Meaning| describe::Declared {
        name: name.text.clone(),
        place: Place { set, line: name.span.start().line },
        meaning: meaning.clone(),
    };
    Description {
        big_endian: machine.big_endian,
        files: [files, vec![crate::COMBINES_FILE.to_owned()]].concat(),
        hooks: sets.iter().map(|set| set.hooks.iter().map(source).collect()).collect(),
        rules: kept.iter().map(rule).collect(),
        matching,
        spots: kept.iter().map(spots).collect(),
        instructions: instructions.collect(),
        operations: machine
            .operations
            .iter()
            .map(|it| declared(&it.syntax.name, it.source.set, &it.meaning))
            .collect(),
        relocations: machine
            .relocations
            .iter()
            .map(|it| declared(&it.name, it.set, &it.meaning))
            .collect(),
        fields: machine.fields.values.iter().map(|field| field.0.clone()).collect(),
        constant_registers: (0..)
            .zip(&machine.registers.values)
            .filter_map(|(index, register)| Some((index, register.value?)))
            .collect(),
    }
}
