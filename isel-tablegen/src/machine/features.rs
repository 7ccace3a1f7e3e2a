//! Subtarget features and CPUs, and the predicates of patterns in terms of them.

use crate::cpp::syntax::{self, Expr, Statement};
use crate::names::{Names, remark, spelled};
use crate::own::Own;
use crate::records::{Record, Records, Value};
use std::collections::{BTreeSet, HashMap};

pub type FeatureSet = BTreeSet<usize>;

struct Feature<'a> {
    name: String,
    record: Record<'a>,
    implies: Vec<usize>,
    /// It stands for a predicate that no feature turns on.
    is_open: bool,
}

pub struct Features<'a> {
    all: Vec<Feature<'a>>,
    /// Of the features and the predicates.
    by_record: HashMap<&'a str, FeatureSet>,
    cpus: Vec<Record<'a>>,
}

/// All of these, each of which is any of some features.
type Clauses = Vec<Vec<usize>>;

impl<'a> Features<'a> {
    pub fn new(records: &'a Records<'a>) -> Features<'a> {
        let mut names = Names(["pic", "absolute", "native"].map(String::from).into());
        let mut features =
            Features { all: Vec::new(), by_record: HashMap::new(), cpus: Vec::new() };
        for record in records.of_class("SubtargetFeature") {
            let own = features.add(record, &mut names, false);
            features.by_record.insert(record.name, [own].into());
        }
        for own in 0..features.all.len() {
            let implied = features.needed_by(features.all[own].record, "Implies");
            features.all[own].implies.extend(implied);
        }
        for record in records.of_class("Predicate") {
            let needed = match features.clauses_of(record) {
                Some(clauses) if clauses.iter().all(|any| any.len() == 1) => clauses.concat(),
                Some(clauses) if clauses.len() == 1 => {
                    let own = features.add(record, &mut names, false);
                    clauses[0].iter().for_each(|&other| features.all[other].implies.push(own));
                    vec![own]
                }
                _ => vec![features.add(record, &mut names, true)],
            };
            features.by_record.insert(record.name, needed.into_iter().collect());
        }
        features.cpus = records.of_class("Processor").collect();
        features.cpus.sort_by_key(|cpu| (!cpu.text("Name").starts_with("generic"), cpu.serial()));
        features
    }

    fn add(&mut self, record: Record<'a>, names: &mut Names, is_open: bool) -> usize {
        self.all.push(Feature {
            name: names.fresh(record.name),
            record,
            implies: Vec::new(),
            is_open,
        });
        self.all.len() - 1
    }

    /// A lone getter that is C++ of the target's own is what the assembler asks for.
    fn clauses_of(&self, predicate: Record) -> Option<Clauses> {
        if predicate.text("CondString").trim().is_empty() {
            return Some(Vec::new());
        }
        let condition = syntax::expression(predicate.text("CondString"))?;
        let is_getter = matches!(&condition, Expr::Method(_, _, arguments) if arguments.is_empty());
        (self.read_condition(&condition))
            .or_else(|| self.read_dag(predicate.get("AssemblerCondDag")).filter(|_| is_getter))
    }

    fn read_condition(&self, condition: &Expr) -> Option<Clauses> {
        match condition {
            Expr::Name("true") => Some(Vec::new()),
            Expr::Binary(operator @ ("&&" | "||"), both) => {
                let parts = both.iter().map(|part| self.read_condition(part));
                join(parts.collect::<Option<_>>()?, *operator == "&&")
            }
            Expr::Binary(">=", both)
                if let (Expr::Method(_, getter, arguments), &Expr::Number(least, _)) =
                    (&both[0], &both[1])
                    && arguments.is_empty() =>
            {
                let enough = self.numbers(getter).into_iter().filter(|it| it.1 >= least);
                Some(vec![enough.map(|it| it.0).collect()]).filter(|it: &Clauses| !it[0].is_empty())
            }
            // TableGen names a feature's getter after its field.
            Expr::Method(object, getter, arguments)
                if arguments.is_empty() && matches!(**object, Expr::Name(_)) =>
            {
                let sets_it = |&own: &usize| {
                    let record = self.all[own].record;
                    record.text("Value") == "true"
                        && record.text("FieldName").eq_ignore_ascii_case(getter)
                };
                Some(vec![(0..self.all.len()).filter(sets_it).collect()])
                    .filter(|it: &Clauses| !it[0].is_empty())
            }
            _ => None,
        }
    }

    /// The features that set the number which a getter reads. The greatest, which wins, is first.
    fn numbers(&self, getter: &str) -> Vec<(usize, i128)> {
        let number = |(own, feature): (usize, &Feature)| {
            let sets_it = getter.strip_prefix("get") == Some(feature.record.text("FieldName"));
            Some((own, feature.record.text("Value").parse().ok().filter(|_| sets_it)?))
        };
        let mut all: Vec<(usize, i128)> = self.all.iter().enumerate().filter_map(number).collect();
        all.sort_by_key(|it| std::cmp::Reverse(it.1));
        all
    }

    /// For a transform that only gives such a number: the features that it reads, and Rust on `cpu`.
    pub fn transform(&self, code: &str) -> Option<(FeatureSet, String)> {
        let [Statement::Return(None, made)] = &syntax::body(code)?[..] else { return None };
        let (Expr::Call("getI32Imm", arguments) | Expr::Method(_, "getTargetConstant", arguments)) =
            made
        else {
            return None;
        };
        let Expr::Method(_, getter, _) = arguments.first()? else { return None };
        let numbers = Some(self.numbers(getter)).filter(|all| !all.is_empty())?;
        let arms = String::from_iter(numbers.iter().map(|&(own, number)| {
            let name = self.all[own].name.to_uppercase();
            format!("        _ if cpu.has_feature(crate::names::feature::{name}) => {number},\n")
        }));
        let rust = format!(
            "let number = match () {{\n{arms}        _ => 0,\n    }};\n    Const::new(number, 32)"
        );
        Some((numbers.into_iter().map(|it| it.0).collect(), rust))
    }

    fn read_dag(&self, value: &Value) -> Option<Clauses> {
        match value {
            Value::Def(name) => {
                Some(self.by_record.get(name)?.iter().map(|&own| vec![own]).collect())
            }
            Value::Dag(dag)
                if matches!(dag.operator, "all_of" | "any_of") && !dag.arguments.is_empty() =>
            {
                let parts = dag.arguments.iter().map(|argument| self.read_dag(&argument.0));
                join(parts.collect::<Option<_>>()?, dag.operator == "all_of")
            }
            _ => None,
        }
    }

    /// What the features or predicates in a field come to.
    pub fn needed_by(&self, record: Record, field: &str) -> FeatureSet {
        record
            .defs(field)
            .filter_map(|own| self.by_record.get(own.name))
            .flatten()
            .copied()
            .collect()
    }

    pub fn closure(&self, features: &FeatureSet) -> FeatureSet {
        let (mut all, mut pending) = (FeatureSet::new(), Vec::from_iter(features.iter().copied()));
        while let Some(own) = pending.pop() {
            if all.insert(own) {
                pending.extend(&self.all[own].implies);
            }
        }
        all
    }

    /// Leaves out the CPUs without these features. Says whether any has them.
    pub fn keep_cpus_with(&mut self, needed: &FeatureSet) -> bool {
        let mut cpus = self.cpus.clone();
        cpus.retain(|&cpu| self.closure(&self.needed_by(cpu, "Features")).is_superset(needed));
        !cpus.is_empty() && {
            self.cpus = cpus;
            true
        }
    }

    /// `#[feature(...)] `, without those that others imply.
    pub fn attribute(&self, features: &FeatureSet) -> String {
        let mut fewest = features.clone();
        for own in features {
            fewest.remove(own);
            if !self.closure(&fewest).contains(own) {
                fewest.insert(*own);
            }
        }
        if fewest.is_empty() {
            String::new()
        } else {
            format!("#[feature({})] ", self.list(fewest))
        }
    }

    fn list(&self, features: impl IntoIterator<Item = usize>) -> String {
        Vec::from_iter(features.into_iter().map(|own| &*self.all[own].name)).join(", ")
    }

    /// The names of the predicates among `used` that are off until the user turns them on.
    pub fn open(&self, used: &FeatureSet) -> Vec<String> {
        let open = used.iter().map(|&own| &self.all[own]).filter(|own| own.is_open);
        open.map(|own| format!("{}: {}", own.name, remark(own.record.text("CondString")))).collect()
    }

    /// Where there are too many, those that nothing needs are left out.
    pub fn items(&self, used: &FeatureSet, own: &Own) -> Vec<String> {
        let all = 0..self.all.len();
        let mut kept = used | &all.clone().filter(|&it| own.mentions(&self.all[it].name)).collect();
        let is_plain = |&it: &usize| self.all[it].record.is("SubtargetFeature");
        let room =
            isel_ops::Features::MAX.saturating_sub(kept.len() + own.names(&["feature"]).count());
        let others: Vec<usize> = all.filter(is_plain).filter(|it| !kept.contains(it)).collect();
        kept.extend(others.into_iter().take(room));
        let listed = |features: FeatureSet| {
            let stays = |own: &usize| kept.contains(own);
            let gone = features.iter().copied().filter(|own| !stays(own)).collect();
            match self.list((&features | &self.closure(&gone)).into_iter().filter(stays)) {
                list if list.is_empty() => list,
                list => format!(": [{list}]"),
            }
        };
        let mut items = Vec::new();
        for Feature { name, record, implies, is_open } in kept.iter().map(|&it| &self.all[it]) {
            let implied = listed(implies.iter().copied().collect());
            items.extend((!own.declares("feature", name)).then(|| match record.text("Name") {
                _ if *is_open => {
                    format!("// {}\nfeature {name};", remark(record.text("CondString")))
                }
                "" => format!("feature {name}{implied};"),
                spelling => format!("feature {name} = {spelling:?}{implied};"),
            }));
        }
        let mut seen = BTreeSet::new();
        for &cpu in &self.cpus {
            let name = cpu.text("Name");
            if !name.is_empty() && seen.insert(name) && !own.declares("cpu", name) {
                items.push(format!(
                    "cpu {}{};",
                    spelled(name),
                    listed(self.needed_by(cpu, "Features"))
                ));
            }
        }
        items
    }
}

/// All or any of these, if that can be said without more clauses.
fn join(parts: Vec<Clauses>, needs_all: bool) -> Option<Clauses> {
    match needs_all {
        true => Some(parts.concat()),
        false => parts.iter().all(|part| part.len() == 1).then(|| vec![parts.concat().concat()]),
    }
}
