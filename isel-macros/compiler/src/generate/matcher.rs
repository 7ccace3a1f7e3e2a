//! Turns a decision tree into nested `match` statements, cut into functions of bounded size.

use super::captures::Captures;
use super::conditions::{Condition, conditions};
use super::shortcuts::{
    by_operation, by_type, common_features, plain_and_atomic, rare_operations, with_constants_apart,
};
use super::tail::{self, Nodes};
use crate::forms::{INLINE_OPERANDS, Key, Path, Property};
use crate::program::Program;
use crate::spell::{op_path, type_name};
use crate::tree::{Arm, Step, Tree};
use isel_ops::describe::Action;
use isel_ops::{Features, Op, Type};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The most tests and rules in one function. Compile time grows faster than a function's size.
const BUDGET: usize = 160;

/// The most functions in one unit of code generation. rustc optimizes units side by side.
const UNIT: usize = 64;

/// How often equal tails are written out before they share a function.
const TAIL_COPIES: usize = 2;

/// Rare steps that weigh more get a function of their own, which keeps that of the others small.
const RARE_WEIGHT: usize = 12;

enum Tail {
    /// It has been written out this many times.
    Copied(usize),
    Shared(String),
}

/// Statements that return a rule or fall through.
#[derive(Default)]
struct Piece {
    code: String,
    weight: usize,
    /// The nodes that it reads but does not declare.
    free: BTreeSet<Path>,
}

impl Piece {
    fn join(pieces: impl IntoIterator<Item = Piece>) -> Piece {
        pieces.into_iter().fold(Piece::default(), |mut all, piece| {
            all.code += &piece.code;
            all.weight += piece.weight;
            all.free.extend(piece.free);
            all
        })
    }
}

/// Consecutive items in groups that each fit the budget.
fn chunks<T>(items: Vec<T>, weight: impl Fn(&T) -> usize) -> Vec<Vec<T>> {
    let (mut groups, mut total) = (Vec::<Vec<T>>::new(), 0);
    for item in items {
        total += weight(&item);
        match groups.last_mut().filter(|_| total <= BUDGET) {
            Some(group) => group.push(item),
            None => {
                total = weight(&item);
                groups.push(vec![item]);
            }
        }
    }
    groups
}

pub struct Generator<'a> {
    program: &'a Program<'a>,
    captures: &'a [Captures],
    /// The rank of each rule, by its number.
    kept: &'a [usize],
    name: &'a str,
    /// The builder's matcher runs before uses are known, and asks about no fold.
    checks_folds: bool,
    /// The variable of each path: `n` for the root, `n0` for its first operand, `n0_1` for that
    /// one's second.
    nodes: Vec<String>,
    /// Those that the code around the present step has tested.
    features: Features,
    functions: Vec<String>,
    /// By the body of the function that would stand for them.
    tails: HashMap<String, Tail>,
}

/// The function `name`, and those that it calls.
pub fn generate(
    program: &Program,
    tree: &Tree,
    name: &str,
    checks_folds: bool,
    captures: &[Captures],
    kept: &[usize],
) -> String {
    let mut nodes = vec!["n".to_owned()];
    for hop in program.paths.hops() {
        let separator = if hop.parent == 0 { "" } else { "_" };
        nodes.push(format!("{}{separator}{}", nodes[hop.parent], hop.operand));
    }
    let mut generator = Generator {
        program,
        captures,
        kept,
        name,
        checks_folds,
        nodes,
        features: Features::NONE,
        functions: Vec::new(),
        tails: HashMap::new(),
    };
    let none = generator.define("_: NodeId,", "u32", "NO_RULE");
    let mut roots =
        vec![[(); 3].map(|()| none.clone()); Op::GENERIC + program.machine.operations.len()];
    for (op, tree) in by_operation(tree) {
        roots[op] = match by_type(&tree) {
            Some(trees) => trees
                .map(|own| if own.is_empty() { none.clone() } else { generator.root(op, &own) }),
            None => {
                let shared = generator.root(op, &tree);
                [(); 3].map(|()| shared.clone())
            }
        };
    }
    let (roots, functions) = (roots.as_flattened(), generator.functions.concat());
    format!(
        "fn {name}(m: &mut Matcher, n: NodeId) -> u32 {{ static ROOTS: [MatchFn; {}] = [{}]; ROOTS[m.root(n)](m, n) }} {functions}",
        roots.len(),
        roots.join(",")
    )
}

/// The expression with which a matcher answers.
pub fn accept(rule: &str, captures: &[String]) -> String {
    match (captures.len(), captures.join(",")) {
        (count @ 0..=4, list) => format!("m.accept{count}({rule}, {list})"),
        (_, list) => format!("m.accept_list({rule}, &[{list}])"),
    }
}

/// The method of the matcher whose result is matched.
fn method(property: Property) -> &'static str {
    match property {
        Property::Op => "open",
        Property::Type => "ty",
        Property::Constant => "constant",
        Property::Cond | Property::Ordering => "code",
        Property::Narrow => "narrow",
        Property::Memory => "memory",
        Property::Space => "space",
    }
}

impl Generator<'_> {
    /// The function that the first jump leads to.
    fn root(&mut self, op: usize, steps: &Tree) -> String {
        let body = self.sequence(steps);
        let (mut body, mut names) = (self.declare_pooled_operands(0, body), ["_"; INLINE_OPERANDS]);
        for (position, name) in self.bind_operands(0, false, &mut body) {
            names[position] = name;
        }
        let (op, operands) = (Op::from_index(op), names.join(","));
        let opening = if matches!(op, Op::LOAD | Op::STORE) {
            // This cannot fail, but it lets `m.memory(n)` fold to what this access needs.
            let op = op_path(self.program.machine, op);
            format!("let ({op}, {operands}) = m.open(n) else {{ return NO_RULE }};")
        } else if names == ["_"; INLINE_OPERANDS] {
            String::new()
        } else {
            format!("let (_, {operands}) = m.open(n);")
        };
        self.define("n: NodeId,", "u32", &format!("{opening} {} NO_RULE", body.code))
    }

    /// Tests the features that all forms of some steps need, once and before anything else.
    fn with_features(&mut self, steps: &[Step], write: impl FnOnce(&mut Self) -> Piece) -> Piece {
        let (outer, common) = (self.features, common_features(self.program, steps));
        if outer.contains(common) {
            return write(self);
        }
        self.features = outer | common;
        let body = write(self);
        self.features = outer;
        let tests: Vec<_> =
            common.words().map(|(word, bits)| format!("m.has_features({word}, {bits})")).collect();
        Piece {
            code: format!("if {} {{ {} }}", tests.join(" && "), body.code),
            weight: body.weight + 1,
            ..body
        }
    }

    fn sequence(&mut self, steps: &Tree) -> Piece {
        self.with_features(steps, |this| this.in_turn(&with_constants_apart(steps)))
    }

    fn in_turn(&mut self, steps: &[Step]) -> Piece {
        let runs =
            steps.chunk_by(|a, b| rare_operations(a).is_some() && rare_operations(b).is_some());
        let pieces = runs
            .map(|run| if let [only] = run { self.step(only) } else { self.rare_steps(run) })
            .collect();
        self.within_budget(pieces)
    }

    /// Switches on the operations of operands. One test passes them all if none has an arm to take.
    fn rare_steps(&mut self, steps: &[Step]) -> Piece {
        let mut masks = BTreeMap::<Path, u64>::new();
        steps
            .iter()
            .filter_map(rare_operations)
            .for_each(|(path, mask)| *masks.entry(path).or_default() |= mask);
        let pieces = steps.iter().map(|step| self.step(step)).collect();
        let mut body = self.within_budget(pieces);
        if body.weight > RARE_WEIGHT {
            body = self.outline(body);
        }
        let tests: Vec<_> = masks
            .iter()
            .map(|(&path, mask)| format!("m.may_be({}, {mask})", self.nodes[path]))
            .collect();
        body.free.extend(masks.keys());
        Piece {
            code: format!("if {} {{ {} }}", tests.join(" | "), body.code),
            weight: body.weight + 1,
            free: body.free,
        }
    }

    fn within_budget(&mut self, mut pieces: Vec<Piece>) -> Piece {
        while pieces.len() > 1 && pieces.iter().map(|piece| piece.weight).sum::<usize>() > BUDGET {
            pieces = chunks(pieces, |piece| piece.weight)
                .into_iter()
                .map(|group| self.outline(Piece::join(group)))
                .collect();
        }
        Piece::join(pieces)
    }

    fn step(&mut self, step: &Step) -> Piece {
        self.with_features(std::slice::from_ref(step), |this| {
            this.shared_tail(step).unwrap_or_else(|| match step {
                Step::Accept(form) => this.accept(*form),
                Step::Switch { key, arms } => this.switch(*key, arms),
            })
        })
    }

    /// A call in place of a step that leads to one form, if earlier ones were much the same.
    fn shared_tail(&mut self, step: &Step) -> Option<Piece> {
        let (tests, form) = tail::of(self.program, step)?;
        let nodes = Nodes::new(self.program, &tests);
        let (conditions, captures) = self.ending(form, &|path| nodes.spell(path));
        if tests.is_empty() && conditions.is_empty() {
            return None;
        }
        let (mut parameters, mut arguments, mut all) = (String::new(), String::new(), Vec::new());
        for (number, &(key, values)) in tests.iter().enumerate() {
            let (node, patterns) = (nodes.spell(key.path), self.patterns(key.property, values));
            let method = if key.property == Property::Op { "op" } else { method(key.property) };
            let varying = match key.property {
                Property::Constant => Some("i64"),
                _ => tail::opens_operation(key, values).then_some("Op"),
            };
            all.push(match (values, varying) {
                ([_], Some(ty)) => {
                    parameters += &format!("p{number}: {ty},");
                    arguments += &format!("{patterns},");
                    format!("m.{method}({node}) == p{number}")
                }
                ([_], None) => format!("m.{method}({node}) == {patterns}"),
                _ => format!("matches!(m.{method}({node}), {patterns})"),
            });
        }
        all.extend(conditions);
        // The function only captures. Its caller knows the rule.
        let capture = accept("NO_RULE", &captures);
        let body = format!("if {} {{ {capture}; return true; }} false", all.join(" && "));
        let paths = nodes.into_parameters();
        let function = match self.tails.get_mut(&body) {
            Some(Tail::Shared(function)) => function.clone(),
            Some(Tail::Copied(count)) if *count < TAIL_COPIES => {
                *count += 1;
                return None;
            }
            Some(Tail::Copied(_)) => {
                parameters.extend((0..paths.len()).map(|at| format!("a{at}: NodeId,")));
                let function = self.define(&parameters, "bool", &body);
                self.tails.insert(body, Tail::Shared(function.clone()));
                function
            }
            None => {
                self.tails.insert(body, Tail::Copied(1));
                return None;
            }
        };
        paths.iter().for_each(|&path| arguments.extend([&self.nodes[path], ","]));
        let code = format!("if {function}(m, {arguments}) {{ return {}; }}", self.number(form));
        Some(Piece { code, weight: 1, free: paths.into_iter().collect() })
    }

    /// Gives the path of a new function, which takes the matcher and these parameters.
    fn define(&mut self, parameters: &str, result: &str, body: &str) -> String {
        let (number, unit) = (self.functions.len(), self.functions.len() / UNIT);
        let mut name = format!("{}_{number}", self.name);
        let mut function = format!(
            "#[inline(never)] fn {name}(m: &mut Matcher, {parameters}) -> {result} {{ {body} }}"
        );
        // A unit is a module, but one could not see the items of the block around it. A method
        // belongs to the unit of its type, wherever it is written.
        if unit > 0 {
            let module = format!("{}_unit{unit}", self.name);
            function = format!("impl {module}::Unit {{ {function} }}");
            if number % UNIT == 0 {
                function += &format!("mod {module} {{ pub enum Unit {{}} }}");
            }
            name = format!("{module}::Unit::{name}");
        }
        self.functions.push(function);
        name
    }

    fn outline(&mut self, piece: Piece) -> Piece {
        let nodes: Vec<String> = piece.free.iter().map(|&path| self.nodes[path].clone()).collect();
        let parameters: String = nodes.iter().flat_map(|node| [node, ": NodeId,"]).collect();
        let name = self.define(&parameters, "u32", &(piece.code + " NO_RULE"));
        let code = format!(
            "let rule = {name}(m, {}); if rule != NO_RULE {{ return rule; }}",
            nodes.join(",")
        );
        Piece { code, weight: 1, free: piece.free }
    }

    fn switch(&mut self, key: Key, arms: &[Arm]) -> Piece {
        // Outlined, the atomic arms leave a compare where there would be a jump through a table.
        if let Some([plain, atomic]) = plain_and_atomic(key, arms) {
            let atomic = self.switch(key, &atomic);
            return Piece::join([self.switch(key, &plain), self.outline(atomic)]);
        }
        let mut bodies: Vec<Piece> = Vec::new();
        for (_, tree) in arms {
            let mut body = self.sequence(tree);
            if key.property == Property::Op {
                body = self.declare_pooled_operands(key.path, body);
            }
            bodies.push(body);
        }
        let mut heaviest: Vec<usize> = (0..bodies.len()).collect();
        heaviest.sort_by_key(|&arm| std::cmp::Reverse(bodies[arm].weight));
        let mut total: usize = bodies.iter().map(|body| body.weight).sum();
        for arm in heaviest {
            if total > BUDGET && bodies[arm].weight > 1 {
                total -= bodies[arm].weight - 1;
                bodies[arm] = self.outline(std::mem::take(&mut bodies[arm]));
            }
        }
        let arms = arms.iter().map(|arm| &arm.0[..]).zip(bodies).collect();
        let groups = chunks(arms, |arm: &(&[i64], Piece)| arm.1.weight);
        let mut matches: Vec<Piece> =
            groups.into_iter().map(|group| self.match_statement(key, group)).collect();
        if matches.len() > 1 {
            matches = matches.into_iter().map(|piece| self.outline(piece)).collect();
        }
        Piece::join(matches)
    }

    /// The operands of `parent` that `body` reads, by position. They are no longer free in it.
    fn bind_operands(&self, parent: Path, pooled: bool, body: &mut Piece) -> Vec<(usize, &str)> {
        let mut operands = Vec::new();
        body.free.retain(|&path| {
            let hop = self.program.paths.hop(path);
            let hop = hop.filter(|hop| hop.parent == parent && hop.pooled == pooled);
            operands.extend(hop.map(|hop| (hop.operand, &*self.nodes[path])));
            hop.is_none()
        });
        operands
    }

    fn declare_pooled_operands(&self, parent: Path, mut body: Piece) -> Piece {
        let (node, mut code) = (&self.nodes[parent], String::new());
        for (position, name) in self.bind_operands(parent, true, &mut body) {
            code += &format!("let {name} = m.pooled_operand({node}, {position});");
            body.free.insert(parent);
            body.weight += 1;
        }
        Piece { code: code + &body.code, ..body }
    }

    fn match_statement(&self, key: Key, arms: Vec<(&[i64], Piece)>) -> Piece {
        let method = method(key.property);
        let mut arms = Piece::join(arms.into_iter().map(|(values, mut body)| {
            let mut pattern = self.patterns(key.property, values);
            // Binding operands in the pattern costs rustc less than a call for each.
            if key.property == Property::Op {
                let mut names = ["_"; INLINE_OPERANDS];
                for (position, name) in self.bind_operands(key.path, false, &mut body) {
                    names[position] = name;
                }
                pattern = format!("({pattern}, {})", names.join(","));
            }
            Piece { code: format!("{pattern} => {{ {} }}", body.code), ..body }
        }));
        arms.free.insert(key.path);
        let code =
            format!("match m.{method}({}) {{ {} _ => {{}} }}", self.nodes[key.path], arms.code);
        Piece { code, weight: arms.weight + 1, free: arms.free }
    }

    fn patterns(&self, property: Property, values: &[i64]) -> String {
        let pattern = |&value: &i64| match property {
            Property::Op => op_path(self.program.machine, Op::from_index(value as usize)),
            Property::Type | Property::Narrow | Property::Memory => {
                type_name(Type::from_raw(value as u32))
            }
            Property::Constant | Property::Space | Property::Cond | Property::Ordering => {
                value.to_string()
            }
        };
        values.iter().map(pattern).collect::<Vec<_>>().join(" | ")
    }

    /// What the matcher answers for a form.
    fn number(&self, form: usize) -> usize {
        self.kept.partition_point(|&rank| rank < self.program.forms[form].rule)
    }

    /// A form's conditions and captures. `at` gives the variable of a node.
    fn ending(&self, index: usize, at: &dyn Fn(Path) -> String) -> (Vec<String>, Vec<String>) {
        let (form, rule) = (&self.program.forms[index], &self.program.rule_of(index).rule);
        // The builder only needs to know that a rule which selects has won.
        let is_kept = !self.checks_folds && rule.action == Action::Select;
        let terms = if is_kept { &[][..] } else { &self.captures[form.rule].terms };
        let captures = terms.iter().map(|&term| at(form.places[term].unwrap_or(0))).collect();
        let mut conditions = conditions(self.program, index, self.checks_folds);
        conditions.retain(|own| !matches!(own, Condition::Features(..)));
        (conditions.iter().map(|own| own.spell(self.program, index, at)).collect(), captures)
    }

    fn accept(&self, form: usize) -> Piece {
        let free = RefCell::new(BTreeSet::new());
        let (conditions, captures) = self.ending(form, &|path| {
            free.borrow_mut().insert(path);
            self.nodes[path].clone()
        });
        let accept = format!("return {};", accept(&self.number(form).to_string(), &captures));
        let code = match conditions.is_empty() {
            true => accept,
            false => format!("if {} {{ {accept} }}", conditions.join(" && ")),
        };
        Piece { code, weight: 1 + conditions.len(), free: free.take() }
    }
}
