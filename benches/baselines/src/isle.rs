//! A target's rules in Cranelift's ISLE, with the context that its generated code calls.
//!
//! ISLE builds its own decision tree, and does best with few priorities. So a rule gets a higher
//! one than another only where ISLE could not otherwise tell them apart.

use crate::numbering::Numbering;
use isel_compiler::export::{
    Check, Export, Fold, Form, Key, Path, Property, Step, Test, Tree, accept,
};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

/// ISLE has no or-patterns. A form becomes a rule for each choice among its tests' values, up to
/// this many; the other tests become predicates.
const MAX_CHOICES: usize = 4;

pub struct Isle {
    /// The input for `cranelift-isle`.
    pub source: String,
    /// Rust that implements its `Context`, and defines `select`. It needs the export's scope, and
    /// ISLE's output as the module `generated`.
    pub context: String,
}

/// An expression, and the pattern that it must match.
type Constraint = (String, String);

struct Rule<'a> {
    form: &'a Form,
    /// Parents come before their operands.
    constraints: Vec<Constraint>,
    by_expression: BTreeMap<usize, usize>,
    priority: usize,
}

struct Translator<'a> {
    export: &'a Export,
    /// The code of each predicate, and how many arguments it has.
    predicates: Numbering<(String, usize)>,
    /// Expressions and patterns.
    texts: Numbering<String>,
}

pub fn generate(export: &Export) -> Isle {
    let mut translator =
        Translator { export, predicates: Numbering::default(), texts: Numbering::default() };
    let mut by_root: BTreeMap<i64, Vec<Rule>> = BTreeMap::new();
    for form in in_order(export, &export.tree) {
        let rules = by_root.entry(form.tests[0].values[0]).or_default();
        for rule in translator.rules(form) {
            // ISLE refuses a rule that an earlier one with the same guards hides.
            if !rules.iter().any(|earlier| earlier.hides(&rule)) {
                rules.push(rule);
            }
        }
    }
    let mut source = "(decl partial lower (NodeId) u32)\n".to_owned();
    let mut arities = BTreeSet::new();
    for (op, rules) in &mut by_root {
        for index in (0..rules.len()).rev() {
            let overlapping =
                rules[index + 1..].iter().filter(|later| later.overlaps(&rules[index]));
            rules[index].priority = overlapping.map(|later| later.priority + 1).max().unwrap_or(0);
        }
        _ = writeln!(source, "(decl partial lower_{op} (NodeId) u32)");
        _ = writeln!(source, "(rule (lower n) (if-let {op} (op n)) (lower_{op} n))");
        for Rule { form, constraints, priority, .. } in rules {
            _ = write!(source, "(rule {priority} (lower_{op} n)");
            for (expression, pattern) in constraints {
                _ = write!(source, "\n  (if-let {pattern} {expression})");
            }
            let (count, captures) = (form.captures.len(), translator.nodes(&form.captures));
            _ = writeln!(source, "\n  (accept_{count} {} {captures}))", form.rule);
            arities.insert(count);
        }
    }
    let (declarations, methods) = externals(&translator.predicates.values, &arities);
    let context = format!(
        "impl generated::Context for Matcher<'_> {{ {methods} }}
        pub fn select(m: &mut Matcher, n: NodeId) -> u32 {{
            generated::constructor_lower(m, n).unwrap_or(NO_RULE)
        }}\n"
    );
    Isle { source: declarations + &source, context }
}

/// The forms in the order in which the tree tries them.
fn in_order<'a>(export: &'a Export, tree: &Tree) -> Vec<&'a Form> {
    let forms = |step: &Step| match step {
        Step::Accept(form) => export.forms[*form].iter().collect::<Vec<_>>(),
        Step::Switch { arms, .. } => arms.iter().flat_map(|arm| in_order(export, &arm.1)).collect(),
    };
    tree.iter().flat_map(forms).collect()
}

impl Rule<'_> {
    fn overlaps(&self, other: &Rule) -> bool {
        let agrees = |(key, own)| other.by_expression.get(key).is_none_or(|theirs| theirs == own);
        self.by_expression.iter().all(agrees)
    }

    fn hides(&self, later: &Rule) -> bool {
        self.by_expression.iter().all(|(key, own)| later.by_expression.get(key) == Some(own))
    }
}

/// A property's term in ISLE, and the Rust that reads it from the node `a0`.
fn reading(property: Property) -> (&'static str, &'static str) {
    match property {
        Property::Op => ("op", "m.op(a0).index() as i64"),
        Property::Type => ("ty", "m.ty(a0).to_raw() as i64"),
        Property::Constant => ("constant", "m.constant(a0)"),
        Property::Cond | Property::Ordering => ("code", "m.code(a0) as i64"),
        Property::Narrow => ("narrow", "m.narrow(a0).to_raw() as i64"),
        Property::Memory => ("memory", "m.memory(a0).to_raw() as i64"),
        Property::Space => ("space", "m.space(a0) as i64"),
    }
}

impl<'a> Translator<'a> {
    fn node(&self, path: Path) -> String {
        let Some(hop) = path.checked_sub(1).map(|index| self.export.hops[index]) else {
            return "n".to_owned();
        };
        let term = if hop.pooled { "pooled_operand" } else { "operand" };
        format!("({term} {} {})", self.node(hop.parent), hop.operand)
    }

    fn nodes(&self, paths: &[Path]) -> String {
        paths.iter().map(|&path| self.node(path)).collect::<Vec<_>>().join(" ")
    }

    fn predicate(&mut self, code: String, paths: &[Path]) -> Constraint {
        let number = self.predicates.of((code, paths.len()));
        (format!("(holds_{number} {})", self.nodes(paths)), "true".to_owned())
    }

    /// The alternatives that stand for a test, given how many the form has so far.
    fn test(
        &mut self,
        Test { key: Key { path, property }, values }: &Test,
        choices: usize,
    ) -> Vec<Constraint> {
        let (term, code) = reading(*property);
        let values: Vec<String> = values.iter().map(i64::to_string).collect();
        if values.len() > 1 && choices * values.len() > MAX_CHOICES {
            return vec![
                self.predicate(format!("matches!({code}, {})", values.join("|")), &[*path]),
            ];
        }
        values.into_iter().map(|value| (format!("({term} {})", self.node(*path)), value)).collect()
    }

    fn check(&mut self, check: &Check) -> Constraint {
        let (code, paths) = match *check {
            Check::Features(word, bits) => (format!("m.has_features({word}, {bits})"), vec![]),
            Check::Same(a, b) => ("a0 == a1".into(), vec![a, b]),
            Check::Fold(path, Fold::Free | Fold::Near) => ("m.is_near(a0)".into(), vec![path]),
            Check::Fold(path, Fold::Sole) => ("m.is_sole(a0)".into(), vec![path]),
            Check::Fold(path, Fold::Unshared) => ("m.is_unshared(a0)".into(), vec![path]),
            Check::Fold(path, Fold::Moved) => ("m.can_move(a0, a1)".into(), vec![path, 0]),
            Check::Predicate(ref code, ref paths) => (code.clone(), paths.clone()),
        };
        self.predicate(code, &paths)
    }

    fn rules(&mut self, form: &'a Form) -> Vec<Rule<'a>> {
        let mut lists: Vec<Vec<Constraint>> = vec![Vec::new()];
        // The first test is that of the root's operation.
        for test in &form.tests[1..] {
            let alternatives = self.test(test, lists.len());
            let extended = |list: &Vec<Constraint>| {
                let with = |last: &Constraint| list.iter().chain([last]).cloned().collect();
                alternatives.iter().map(with).collect::<Vec<_>>()
            };
            lists = lists.iter().flat_map(extended).collect();
        }
        let checks: Vec<Constraint> = form.checks.iter().map(|check| self.check(check)).collect();
        let rule = |mut constraints: Vec<Constraint>| {
            constraints.extend(checks.iter().cloned());
            let number = |(a, b): &Constraint| (self.texts.of(a.clone()), self.texts.of(b.clone()));
            let by_expression = constraints.iter().map(number).collect();
            Rule { form, constraints, by_expression, priority: 0 }
        };
        lists.into_iter().map(rule).collect()
    }
}

/// The terms that Rust implements: their declarations, and their methods.
fn externals(predicates: &[(String, usize)], arities: &BTreeSet<usize>) -> (String, String) {
    let mut declarations = "(type NodeId (primitive NodeId))\n".to_owned();
    let mut methods = String::new();
    let mut add = |kind: &str, name: &str, types: &[&str], result: &str, code: &str| {
        let parameter = |(at, ty)| format!("a{at}: {ty},");
        let parameters: String = types.iter().enumerate().map(parameter).collect();
        _ = writeln!(declarations, "(decl {kind} {name} ({}) {result})", types.join(" "));
        _ = writeln!(declarations, "(extern constructor {name} {name}_of)");
        _ = writeln!(
            methods,
            "#[inline(always)] fn {name}_of(&mut self, {parameters}) -> {result} {{ let m = self; {code} }}"
        );
    };
    use Property::*;
    for (term, code) in [Op, Type, Constant, Cond, Narrow, Memory, Space].map(reading) {
        add("pure", term, &["NodeId"], "i64", code);
    }
    for term in ["operand", "pooled_operand"] {
        add("pure", term, &["NodeId", "usize"], "NodeId", &format!("m.{term}(a0, a1)"));
    }
    for (number, (code, count)) in predicates.iter().enumerate() {
        add("pure", &format!("holds_{number}"), &vec!["NodeId"; *count], "bool", code);
    }
    for &count in arities {
        let types = [vec!["u32"], vec!["NodeId"; count]].concat();
        let captures: Vec<String> = (1..=count).map(|at| format!("a{at}")).collect();
        add("", &format!("accept_{count}"), &types, "u32", &accept("a0", &captures));
    }
    (declarations, methods)
}
