//! From LLVM's patterns to rules, with the operations and instructions that those need.

mod nodes;
pub mod operations;
mod order;
mod predicates;
mod result;
mod source;
pub mod term;
pub mod variants;

use crate::cause::{Cause, Outcome};
use crate::machine::Machine;
use crate::machine::features::FeatureSet;
use crate::machine::immediates::transform_of;
use crate::machine::types::class_of;
use crate::pattern::infer::Inference;
use crate::pattern::tree::{Head, Node};
use crate::pattern::{Alternative, Pattern};
use crate::records::Record;
use operations::Operations;
use result::{Builder, Needs};
use source::Source;
use std::collections::{BTreeSet, HashMap, HashSet};
use term::{Form, Term};
use variants::{Variant, Variants};

/// The name that an operand gets, and LLVM's type for that.
type Restated = (String, Option<isel_ops::Type>);

pub struct Rule<'a> {
    /// The number of LLVM's pattern.
    pub origin: usize,
    /// The set that it stands in.
    pub set: usize,
    pub pattern: Term<'a>,
    pub guards: Vec<String>,
    pub result: String,
    /// That of the last instruction, or else of the root.
    pub name: &'a str,
    pub features: FeatureSet,
    pub variants: Vec<usize>,
    pub transforms: Vec<Record<'a>>,
    /// The operands, if it is an instruction's own pattern.
    pub restates: Option<Vec<Option<Restated>>>,
    pub priority: u32,
    pub preference: u32,
    rank: order::Rank,
    size: usize,
}

/// What has become of one of LLVM's patterns.
pub struct Fate<'a> {
    pub record: Record<'a>,
    pub is_scalable: bool,
    /// Its types or its predicates suit only another hardware mode.
    pub is_of_other_mode: bool,
    pub causes: BTreeSet<Cause>,
}

pub struct Translation<'a> {
    pub machine: Machine<'a>,
    pub operations: Operations,
    pub variants: Variants<'a>,
    pub rules: Vec<Rule<'a>>,
    pub fates: Vec<Fate<'a>>,
    /// The rule that is each variant's own pattern.
    pub meanings: HashMap<Variant, usize>,
}

impl<'a> Translation<'a> {
    /// The first inference is for the machine's hardware mode, and the others for the other modes.
    /// `set_of` tells the set for a record.
    pub fn new(
        machine: Machine<'a>,
        patterns: Vec<Pattern<'a>>,
        inferences: &[Inference<'a, '_>],
        set_of: impl Fn(Record) -> usize,
    ) -> Self {
        let (variants, (operations, rules, fates, meanings)) =
            (Variants::new(&machine), Default::default());
        let mut all = Translation { machine, operations, variants, rules, fates, meanings };
        let results = patterns
            .iter()
            .flat_map(|it| it.alternatives.iter().flatten())
            .flat_map(|it| it.result.walk());
        let selected: HashSet<&str> =
            results.filter_map(|node| Some(node.record()?.name)).collect();
        for (index, instruction) in all.machine.instructions.all.iter().enumerate() {
            if all.machine.own.mentions(instruction.record.name)
                && !all.machine.own.declares("inst", instruction.record.name)
            {
                _ = all.variants.plain(
                    index,
                    selected.contains(instruction.record.name),
                    &all.machine,
                );
            }
        }
        all.fates = patterns
            .iter()
            .map(|it| Fate {
                record: it.record,
                is_scalable: false,
                is_of_other_mode: false,
                causes: BTreeSet::new(),
            })
            .collect();
        // The variant that an instruction's own pattern needs gets its plain name.
        let (own, written): (Vec<_>, Vec<_>) =
            patterns.into_iter().enumerate().partition(|it| it.1.of.is_some());
        for (origin, pattern) in own.into_iter().chain(written) {
            all.add(origin, set_of(pattern.record), pattern, inferences);
        }
        all.rules.sort_by_key(|rule| rule.origin);
        order::settle(&mut all.rules, &all.fates);
        for (index, rule) in all.rules.iter().enumerate().filter(|it| it.1.restates.is_some()) {
            all.meanings.entry(all.variants.all[rule.variants[0]].clone()).or_insert(index);
        }
        all
    }

    fn add(
        &mut self,
        origin: usize,
        set: usize,
        pattern: Pattern<'a>,
        inferences: &[Inference<'a, '_>],
    ) {
        if pattern.record.defs("Predicates").any(|predicate| self.machine.mode.rules_out(predicate))
        {
            self.fates[origin].is_of_other_mode = true;
            return;
        }
        let alternatives = pattern.alternatives.unwrap_or_else(|cause| {
            self.fates[origin].causes.insert(cause);
            Vec::new()
        });
        for mut alternative in alternatives {
            let inferred = inferences[0].run(&mut alternative);
            if [&alternative.source, &alternative.result]
                .into_iter()
                .flat_map(Node::walk)
                .any(|node| self.is_scalable(node))
            {
                self.fates[origin].is_scalable = true;
                continue;
            } else if inferred.is_err()
                && inferences[1..].iter().any(|other| other.run(&mut alternative.clone()).is_ok())
            {
                self.fates[origin].is_of_other_mode = true;
                continue;
            }
            let mut causes = Vec::from_iter(inferred.err());
            for space in 0.. {
                let (rule, has_more) = match causes.is_empty() {
                    true => self.rule(pattern.record, &alternative, space, &mut causes),
                    false => (None, false),
                };
                self.rules.extend(rule.map(|rule| Rule { origin, set, ..rule }));
                if !has_more {
                    break;
                }
            }
            self.fates[origin].causes.extend(causes);
        }
    }

    fn is_scalable(&self, node: &Node<'a>) -> bool {
        let mode = self.machine.mode;
        let says_so = |record: Record<'a>| match class_of(record) {
            Some(class) => mode.types_of(class).iter().all(|ty| ty.is_scalable),
            None => record.is("ValueType") && mode.value_type(record).is_scalable,
        };
        let instruction = node.record().and_then(|own| self.machine.instructions.find(own));
        let operands = instruction
            .into_iter()
            .flat_map(|index| &self.machine.instructions.all[index].operands);
        node.types.iter().flatten().any(|ty| ty.is_scalable)
            || node
                .annotations
                .iter()
                .copied()
                .chain(node.record())
                .chain(operands.map(|it| it.kind))
                .any(says_so)
    }

    /// Also says whether the pattern has further address spaces.
    fn rule(
        &mut self,
        record: Record<'a>,
        alternative: &Alternative<'a>,
        space: usize,
        causes: &mut Vec<Cause>,
    ) -> (Option<Rule<'a>>, bool) {
        let Alternative { source: tree, result } = alternative;
        let branches = result.record().is_some_and(variants::leaves_block);
        let mut source = Source::new(&self.machine, &mut self.operations, branches, space);
        let pattern = source.root(tree);
        let Source {
            has_more_spaces,
            mut locals,
            bindings,
            fixed,
            guards,
            effects,
            causes: found,
            ..
        } = source;
        causes.extend(found);
        for node in result.walk() {
            let own = match node.head {
                Head::Leaf(leaf) => transform_of(leaf),
                _ => node.record().filter(|own| own.is("SDNodeXForm")).or(node.transform()),
            };
            causes.extend(own.and_then(|own| self.machine.transforms.get(own).err()));
        }
        let stated: HashMap<_, _> = bindings
            .values()
            .map(|it| (it.locals.concat(), it.types.map(|types| types.1)))
            .collect();
        let (needs, emitted) = Default::default();
        let mut builder = Builder {
            machine: &mut self.machine,
            variants: &mut self.variants,
            source: tree,
            bindings,
            fixed,
            effects,
            needs,
            emitted,
        };
        let outcome: Outcome<_> = match pattern {
            Ok(_) if !causes.is_empty() => return (None, false),
            pattern => {
                pattern.and_then(|pattern| Ok((pattern, builder.root(result, &mut locals)?)))
            }
        };
        let Ok((mut pattern, text)) = outcome.map_err(|cause| causes.push(cause)) else {
            return (None, false);
        };
        let mut needs = builder.needs;
        tidy(&mut pattern, &needs, &guards);
        needs.features.extend(self.machine.features.needed_by(record, "Predicates"));
        let is_own = record.is("Instruction") && needs.variants.len() == 1;
        let operand = |name: Option<String>| {
            name.map(|name| (stated.get(&name).copied().flatten(), name))
                .map(|(ty, name)| (name, ty))
        };
        let instruction = result
            .walk()
            .into_iter()
            .filter_map(Node::record)
            .find(|&own| self.machine.instructions.find(own).is_some());
        let rule = Rule {
            origin: 0,
            set: 0,
            size: pattern.size(),
            rank: order::rank(record, alternative),
            name: instruction.or(tree.record()).map_or("constant", |own| own.name),
            restates: is_own.then(|| needs.operands.into_iter().map(operand).collect()),
            pattern,
            guards,
            result: text,
            features: needs.features,
            variants: needs.variants,
            transforms: needs.transforms,
            priority: 0,
            preference: 0,
        };
        (Some(rule), has_more_spaces)
    }
}

/// Leaves out the names that nothing reads, and the checks that the result makes anyway.
fn tidy<'a>(pattern: &mut Term<'a>, needs: &Needs<'a>, guards: &[String]) {
    let repeated: Vec<String> = pattern
        .walk()
        .iter()
        .filter(|it| it.form == Form::Again)
        .filter_map(|it| it.name.clone())
        .collect();
    pattern.edit(&mut |term| {
        let Some(name) = term.name.clone() else { return };
        term.checks.retain(|&leaf| !needs.implied.contains(&(name.clone(), leaf)));
        if term.form == Form::Value && needs.constants.contains(&name) {
            term.form = Form::Const;
        }
        let is_tested = guards.iter().any(|guard| guard.starts_with(&format!("{name}.")));
        term.name
            .take_if(|name| !needs.used.contains(name) && !repeated.contains(name) && !is_tested);
    });
}
