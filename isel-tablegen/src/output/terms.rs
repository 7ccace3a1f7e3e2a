//! Patterns and meanings as text, with LLVM's fragments as fragments.

use crate::machine::immediates::condition;
use crate::names::Names;
use crate::own::Own;
use crate::records::Record;
use crate::translate::Rule;
use crate::translate::term::{Form, Term};
use std::collections::HashMap;

/// The operations and fragments that some text names, by their numbers.
#[derive(Clone, Default)]
pub struct Uses {
    pub operations: Vec<usize>,
    pub fragments: Vec<usize>,
}

pub struct Fragment {
    pub item: String,
    name: String,
}

pub struct Speller<'s> {
    pub own: &'s Own,
    pub operations: &'s [String],
    pub callees: &'s mut Names,
    pub fragments: Vec<Fragment>,
    /// By LLVM's name and the text of the body, which may differ with the types.
    pub numbers: HashMap<(String, String), usize>,
}

/// What becomes of a term, other than its usual text.
type Override<'o, 'a> = &'o dyn Fn(&Term<'a>) -> Option<String>;

fn typed(text: String, term: &Term) -> String {
    term.ty.filter(|_| term.shows_type).map_or(text.clone(), |ty| format!("{text}: {ty}"))
}

impl Speller<'_> {
    pub fn pattern(&mut self, term: &Term, uses: &mut Uses) -> String {
        let name = term.name.as_deref();
        let text = match term.form {
            Form::Value | Form::Label | Form::Again => {
                return typed(name.unwrap_or("_").to_owned(), term);
            }
            Form::Symbol => return format!("symbol {}", name.unwrap_or("_")),
            Form::Slot => return format!("slot {}", name.unwrap_or("_")),
            Form::Const => {
                let constant = format!("const {}", name.unwrap_or("_"));
                let checked = term
                    .checks
                    .iter()
                    .fold(constant, |inner, &leaf| format!("{}({inner})", self.leaf(leaf, uses)));
                return typed(checked, term);
            }
            _ => self.fragment(term, uses).unwrap_or_else(|| {
                let operands =
                    Vec::from_iter(term.operands.iter().map(|operand| self.pattern(operand, uses)));
                self.call(term, &term.attributes, operands, uses)
            }),
        };
        name.map_or(String::new(), |name| format!("{name} @ ")) + &typed(text, term)
    }

    fn call(
        &self,
        term: &Term,
        attributes: &[String],
        operands: Vec<String>,
        uses: &mut Uses,
    ) -> String {
        let name = match &term.form {
            Form::Literal(text) => return text.clone(),
            Form::Own(number) => {
                uses.operations.push(*number);
                &self.operations[*number]
            }
            Form::Supplied(name) => name.as_str(),
            Form::Generic(name) => name,
            _ => "_",
        };
        let attributes = if attributes.is_empty() {
            String::new()
        } else {
            format!("<{}>", attributes.join(", "))
        };
        format!("{name}{attributes}({})", operands.join(", "))
    }

    fn declare(
        &mut self,
        record: Record,
        parameters: &[String],
        body: String,
        uses: &mut Uses,
    ) -> String {
        let number =
            *self.numbers.entry((record.name.to_owned(), body)).or_insert_with_key(|(_, body)| {
                let name = self.callees.fresh(record.name);
                self.fragments.push(Fragment {
                    item: format!("fragment {name}({}) = {body};", parameters.join(", ")),
                    name,
                });
                self.fragments.len() - 1
            });
        uses.fragments.push(number);
        self.fragments[number].name.clone()
    }

    fn leaf(&mut self, record: Record, uses: &mut Uses) -> String {
        let condition = condition(record, self.own).map_or("false".to_owned(), |it| it.rust);
        // In a fragment, a bar would start the next alternative.
        let condition =
            if condition.contains(" | ") { format!("({condition})") } else { condition };
        self.declare(record, &["c".to_owned()], format!("const c if {condition}"), uses)
    }

    /// A call of the term's fragment, if that is more than another name for one operation.
    fn fragment<'a>(&mut self, term: &Term<'a>, uses: &mut Uses) -> Option<String> {
        let own = term.fragment.filter(|_| !matches!(term.form, Form::Supplied(_)))?;
        let mut names = Names::default();
        let declared = own.fragment.get("Operands").arguments().iter();
        let parameters = Vec::from_iter(declared.map(|it| names.fresh(it.1.unwrap_or("x"))));
        let position =
            |inner: &Term| inner.argument_of.iter().find(|it| it.0 == own.serial).map(|it| it.1);
        let find = |wanted| term.walk().into_iter().find(|inner| position(inner) == Some(wanted));
        let arguments: Vec<&Term> = (0..parameters.len()).map(find).collect::<Option<_>>()?;
        let is_trivial =
            term.attributes.is_empty() && term.operands.iter().all(|it| position(it).is_some());
        let is_in_order = |pair: &[&Term]| {
            let place =
                |argument: &Term| preorder(term).iter().position(|it| std::ptr::eq(*it, argument));
            place(pair[0]) < place(pair[1])
        };
        if is_trivial || position(term).is_some() || !arguments.windows(2).all(is_in_order) {
            return None;
        }
        let parameter =
            |inner: &Term| position(inner).map(|at| typed(parameters[at].clone(), inner));
        let mut inner_uses = Uses::default();
        let body = self.plain(
            &Term { shows_type: false, name: None, ..term.clone() },
            &parameter,
            false,
            &mut inner_uses,
        )?;
        uses.operations.extend(inner_uses.operations);
        let name = self.declare(own.fragment, &parameters, body, uses);
        let arguments = arguments
            .into_iter()
            .map(|it| self.pattern(&Term { shows_type: false, ..it.clone() }, uses));
        Some(format!("{name}({})", Vec::from_iter(arguments).join(", ")))
    }

    /// Operations and literals alone, down to the terms that `leaf` spells.
    fn plain<'a>(
        &self,
        term: &Term<'a>,
        leaf: Override<'_, 'a>,
        is_meaning: bool,
        uses: &mut Uses,
    ) -> Option<String> {
        if let Some(text) = leaf(term) {
            return Some(text);
        } else if !matches!(term.form, Form::Literal(_) | Form::Generic(_) | Form::Own(_))
            || term.name.is_some()
        {
            return None;
        }
        let mut attributes = term.attributes.clone();
        if is_meaning {
            attributes.retain(|own| !matches!(&**own, "uniform" | "divergent"));
            attributes
                .iter()
                .all(|own| !own.contains(['|', '_']) && own != "unused")
                .then_some(())?;
        }
        let operands =
            term.operands.iter().map(|operand| self.plain(operand, leaf, is_meaning, uses));
        let operands = operands.collect::<Option<_>>()?;
        Some(typed(self.call(term, &attributes, operands, uses), term))
    }

    /// An instruction's own pattern, on its operands. Also says whether that is all of the rule.
    pub fn meaning(
        &self,
        rule: &Rule,
        names: &[String],
        uses: &mut Uses,
    ) -> Option<(String, bool)> {
        let (given, is_whole) = (rule.restates.as_ref()?, std::cell::Cell::new(true));
        let operand = |term: &Term| {
            let is_leaf =
                matches!(term.form, Form::Value | Form::Const | Form::Label | Form::Again)
                    && term.checks.is_empty();
            let is_it =
                |own: &Option<(String, _)>| own.as_ref().map(|it| &it.0) == term.name.as_ref();
            let position =
                given.iter().position(is_it).filter(|_| is_leaf && term.name.is_some())?;
            Some(match (given[position].as_ref()?.1, term.ty) {
                (Some(own), Some(ty)) if own != ty => {
                    is_whole.set(false);
                    format!(
                        "{}({}: {own})",
                        if own > ty { "trunc" } else { "zext" },
                        names[position]
                    )
                }
                _ => typed(names[position].clone(), term),
            })
        };
        let text =
            self.plain(&rule.pattern, &operand, true, uses).filter(|_| rule.guards.is_empty())?;
        let says_more = |term: &&Term| {
            term.attributes.iter().any(|own| matches!(&**own, "uniform" | "divergent"))
        };
        Some((text, is_whole.get() && !rule.pattern.walk().iter().any(says_more)))
    }
}

fn preorder<'t, 'a>(term: &'t Term<'a>) -> Vec<&'t Term<'a>> {
    [term].into_iter().chain(term.operands.iter().flat_map(preorder)).collect()
}
