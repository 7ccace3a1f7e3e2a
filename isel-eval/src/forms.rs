//! Builds each form of each operation through the public builder, and selects and verifies it.

use isel_core::__private::{Attributes, Effect, Slot, Tables};
use isel_core::{
    Access, Builder, Case, Cond, Dag, Global, Op, Ordering, Selector, Signature, Subtarget, Target,
    ThreadModel, Type, Value,
};
use std::collections::{BTreeMap, BTreeSet};

const WIDTHS: [u32; 14] = [1, 2, 7, 8, 13, 16, 24, 32, 33, 48, 64, 65, 128, 192];
const FLOATS: [Type; 4] = [Type::F16, Type::F32, Type::F64, Type::F128];
const EDGES: [i64; 12] =
    [0, 1, -1, 2, 31, 64, 255, -256, 4096, i32::MIN as i64, i64::MAX, i64::MIN];

/// Builds each form of each operation, and selects and verifies it on each CPU of `target`. This
/// finds the gaps and cycles that the compile-time check cannot see.
///
/// ```no_run
/// # fn test(target: &'static isel_core::Target) {
/// isel_eval::test_operations(target, &["there are no threads"]);
/// # }
/// ```
///
/// # Panics
///
/// If a form fails with an error that contains none of the `refusals`.
pub fn test_operations(target: &'static Target, refusals: &[&str]) {
    for (cpu, failures) in failures_by_cpu(target) {
        let unexpected: Vec<String> = (failures.iter())
            .filter(|(error, _)| !refusals.iter().any(|refusal| error.contains(refusal)))
            .map(|(error, failure)| format!("{}: {error}", failure.example))
            .collect();
        assert!(unexpected.is_empty(), "{target:?} on {cpu}:\n{}", unexpected.join("\n"));
    }
}

/// Like [`test_operations`], but it lists each error with the CPUs and the operations that give it.
/// A test that keeps this text as a snapshot notices any refusal that comes or goes.
pub fn try_operations(target: &'static Target) -> String {
    let all = failures_by_cpu(target);
    let mut cpus_of = BTreeMap::<_, Vec<&str>>::new();
    for (cpu, failures) in &all {
        for (error, failure) in failures {
            cpus_of.entry((error, &failure.forms)).or_default().push(cpu);
        }
    }
    let entry = |((error, forms), cpus): ((&String, &BTreeSet<String>), Vec<&str>)| {
        let forms = Vec::from_iter(forms.iter().map(String::as_str)).join(" ");
        match cpus.len() == all.len() {
            true => format!("{error}\n    {forms}\n"),
            false => format!("{error}\n    on {}: {forms}\n", cpus.join(", ")),
        }
    };
    cpus_of.into_iter().map(entry).collect()
}

/// The forms that give one error.
struct Failure {
    /// The first, with where its operands came from.
    example: String,
    /// All, by operation and types.
    forms: BTreeSet<String>,
    count: usize,
}

/// The first CPU with a set of features stands for all that have it.
fn failures_by_cpu(target: &'static Target) -> Vec<(&'static str, BTreeMap<String, Failure>)> {
    let named = target.cpus().map(|cpu| (cpu, Subtarget::for_cpu(target, cpu).unwrap()));
    let mut tried = BTreeSet::new();
    let failures = |(cpu, subtarget)| {
        let mut forms = Forms {
            subtarget,
            random: fastrand::Rng::with_seed(1),
            dag: Dag::new(),
            selector: Selector::new(),
            count: 0,
            failures: BTreeMap::new(),
        };
        Op::generic().filter(|op| !op.is_optional()).for_each(|op| forms.operation(op));
        forms.vectors();
        forms.control();
        forms.intrinsics();
        for failure in forms.failures.values_mut().filter(|own| own.count == forms.count) {
            failure.forms = BTreeSet::from(["everything".into()]);
        }
        (cpu, forms.failures)
    };
    (named.chain([("the default CPU", Subtarget::new(target))]))
        .filter(|(_, subtarget)| tried.insert(subtarget.features().collect::<Vec<_>>()))
        .map(failures)
        .collect()
}

/// `f80` and the integer of its bits are tried only on a target that has it.
fn types(target: &Target) -> impl Iterator<Item = Type> + Clone + use<> {
    let extended = (target.long_double() == Type::F80).then_some([Type::F80.as_int(), Type::F80]);
    WIDTHS.into_iter().filter_map(Type::int).chain(FLOATS).chain(extended.into_iter().flatten())
}

struct Forms {
    subtarget: Subtarget,
    random: fastrand::Rng,
    dag: Dag,
    selector: Selector,
    /// How many functions were tried.
    count: usize,
    /// By the text of the error.
    failures: BTreeMap<String, Failure>,
}

/// Where an operand comes from.
#[derive(Clone, Copy, Debug)]
enum Source {
    /// A load from a fixed address, which is the same in all work items.
    Uniform,
    /// A load from an address that the caller passes, which is not.
    Varying,
    Constant(i64),
    Undefined,
}

impl Source {
    fn build(self, builder: &mut Builder, target: &Target, ty: Type) -> Value {
        let address = match self {
            Source::Uniform | Source::Varying if has_frame_registers(target) => scratch(builder),
            Source::Uniform => builder.global(Global::new(0).local()),
            Source::Varying => builder.parameters()[0],
            Source::Constant(value) if ty.lane().is_int() => return builder.int(ty, value),
            Source::Constant(bits) => {
                return builder.float(ty, bits as u128 >> (128 - ty.lane().bits()));
            }
            Source::Undefined => return builder.undefined(ty),
        };
        builder.load(ty, address, Access::aligned(32).volatile().in_space(data_space(target)))
    }
}

/// Such a machine may have no other memory, and no addresses of symbols.
fn has_frame_registers(target: &Target) -> bool {
    target.device().frame_registers.is_some()
}

/// Where operands and results lie: in the stack's address space, unless its addresses are narrower.
fn data_space(target: &Target) -> u16 {
    let mut spaces = [target.stack_space()].into_iter().chain(1..10);
    spaces.find(|&space| target.pointer_type(space) == target.pointer_type(0)).unwrap_or(0)
}

fn scratch(builder: &mut Builder) -> Value {
    let slot = builder.stack_slot(32, 32);
    builder.slot_address(slot)
}

impl Forms {
    fn pointer(&self) -> Type {
        self.subtarget.target().pointer_type(0).unwrap()
    }

    /// Tries `build` on operands in registers, and with constants in each position.
    fn each(
        &mut self,
        name: &str,
        types: &[Type],
        build: impl Fn(&mut Builder, &[Value]) -> Vec<Value>,
    ) {
        let mut lists =
            vec![vec![Source::Uniform; types.len()], vec![Source::Varying; types.len()]];
        for position in 0..types.len() {
            let random = self.random.i64(..) >> self.random.u32(..64);
            let constants = EDGES.into_iter().chain([random]).map(Source::Constant);
            for source in constants.chain([Source::Undefined]) {
                let mut list = lists[self.random.usize(..2)].clone();
                list[position] = source;
                lists.push(list);
            }
        }
        lists.push(types.iter().map(|_| Source::Constant(self.random.i64(..))).collect());
        self.try_sources(name, types, lists, build);
    }

    fn try_sources(
        &mut self,
        name: &str,
        types: &[Type],
        lists: impl IntoIterator<Item = Vec<Source>>,
        build: impl Fn(&mut Builder, &[Value]) -> Vec<Value>,
    ) {
        let target = self.subtarget.target();
        for sources in lists {
            let error = self.select(|builder| {
                let operands: Vec<Value> = sources
                    .iter()
                    .zip(types)
                    .map(|(source, &ty)| source.build(builder, target, ty))
                    .collect();
                build(builder, &operands)
            });
            self.count += 1;
            if let Err(error) = error {
                let failure = self.failures.entry(error.to_string()).or_insert_with(|| Failure {
                    example: format!("{name} of {types:?} from {sources:?}"),
                    forms: BTreeSet::new(),
                    count: 0,
                });
                failure.count += 1;
                let operation = name.split(" of ").next().unwrap_or(name).replace(' ', "_");
                let types: Vec<_> = types.iter().map(ToString::to_string).collect();
                failure.forms.insert(format!("{operation}({})", types.join(",")));
            }
        }
    }

    fn select(
        &mut self,
        build: impl Fn(&mut Builder) -> Vec<Value>,
    ) -> Result<(), isel_core::Error> {
        let signature = Signature::new(&[self.pointer()], &[]);
        let mut builder = Builder::new(&mut self.dag, self.subtarget, &signature);
        let target = self.subtarget.target();
        let (address, access) = match has_frame_registers(target) {
            true => (scratch(&mut builder), Access::aligned(32).volatile()),
            false => (builder.parameters()[0], Access::aligned(32)),
        };
        for result in build(&mut builder) {
            builder.store(result, address, access.in_space(data_space(target)));
        }
        builder.ret(&[]);
        builder.finish()?;
        self.selector.select(&mut self.dag)?.verify()
    }

    fn operation(&mut self, op: Op) {
        let signature = op.signature().unwrap();
        let Some(kind) = signature.kinds.first() else { return };
        let name = signature.name;
        for ty in types(self.subtarget.target()).filter(|&ty| kind.admits(ty)) {
            match (signature.attributes, signature.operands) {
                (Attributes::IntCond | Attributes::FloatCond, _) => self.comparisons(ty),
                (attributes, _) if attributes.is_access() => self.accesses(op, ty),
                (Attributes::Narrow, _) => self.extensions_in_place(ty),
                _ if op == Op::BSWAP && ty.bits() % 16 != 0 => {}
                _ if op == Op::SELECT => {
                    self.each(name, &[Type::I1, ty, ty], |b, x| vec![b.select(x[0], x[1], x[2])])
                }
                (_, [Slot::Var(1)]) => {
                    let converts = |&from: &Type| {
                        signature.kinds[1].admits(from) && signature.relation.admits(ty, from)
                    };
                    for from in types(self.subtarget.target()).filter(converts) {
                        let name = format!("{name} to {ty}");
                        self.each(&name, &[from], |b, x| vec![b.convert(op, ty, x[0])]);
                    }
                }
                (_, operands) if signature.effect != Effect::Floating => {
                    self.each(name, &vec![ty; operands.len()], |b, x| vec![b.op(op, x)])
                }
                _ => {}
            }
        }
    }

    /// Each type with a class, and some without.
    fn vectors(&mut self) {
        let legal = Tables::of(self.subtarget.target()).homes.iter().map(|home| home.ty);
        let others = ["v3i1", "v4i8", "v3f32", "v4i64"].into_iter().filter_map(Type::from_name);
        for ty in legal.filter(|ty| ty.is_vector()).chain(others) {
            let is_lanewise = |op: &Op| {
                let signature = op.signature().unwrap();
                (Op::ADD..=Op::FPOW).contains(op)
                    && signature.attributes == Attributes::None
                    && signature.operands[0] == Slot::Var(0)
                    && signature.kinds[0].admits(ty)
                    && (*op != Op::BSWAP || ty.lane().bits() % 16 == 0)
            };
            for op in Op::generic().filter(is_lanewise) {
                let types = vec![ty; op.signature().unwrap().operands.len()];
                self.try_sources(&format!("{op:?}"), &types, [vec![Source::Varying; 3]], |b, x| {
                    vec![b.op(op, x)]
                });
            }
            let sources =
                [Source::Uniform, Source::Varying, Source::Constant(1), Source::Undefined];
            self.try_sources("lanes", &[ty, Type::I32], sources.map(|own| vec![own; 2]), |b, x| {
                let (lane, last) = (b.extract(x[0], x[1]), b.int(Type::I32, ty.lanes() as i64 - 1));
                let mask: Vec<_> = (0..ty.lanes()).rev().map(|lane| Some(2 * lane)).collect();
                let (splat, changed) = (b.splat(ty.lanes(), lane), b.insert(x[0], lane, last));
                let is_float = ty.lane().is_float();
                let holds =
                    b.compare(if is_float { Cond::FUlt } else { Cond::Ult }, splat, changed);
                vec![
                    b.insert(changed, lane, x[1]),
                    b.shuffle(x[0], splat, &mask),
                    b.select(holds, x[0], splat),
                    b.reduce(if is_float { Op::FADD } else { Op::UMAX }, x[0]),
                    b.convert(Op::BITCAST, Type::int(ty.bits()).unwrap(), x[0]),
                ]
            });
        }
    }

    fn comparisons(&mut self, ty: Type) {
        for &cond in Cond::ALL.iter().filter(|cond| cond.is_float() == ty.is_float()) {
            // A wave refuses a plain branch that is divergent, which would hide the other uses.
            if self.subtarget.target().device().wave_size.is_some() {
                self.try_sources(cond.name(), &[ty, ty], [vec![Source::Varying; 2]], |b, x| {
                    let truth = b.compare(cond, x[0], x[1]);
                    vec![truth, b.select(truth, x[0], x[1])]
                });
            }
            self.each(cond.name(), &[ty, ty], |b, x| {
                // One compare each for a value, a choice and a branch.
                let truth = b.compare(cond, x[0], x[1]);
                let choice = b.select(truth, x[0], x[1]);
                let (then, after) = (b.create_block(), b.create_block());
                b.branch(truth, then, after, None);
                b.switch_to(then);
                b.jump(after);
                b.switch_to(after);
                vec![truth, choice]
            });
        }
    }

    fn extensions_in_place(&mut self, ty: Type) {
        for narrow in [Type::I8, Type::I16, Type::I32].into_iter().filter(|&narrow| narrow < ty) {
            self.each("sext_in", &[ty], |b, x| {
                let low = b.convert(Op::TRUNC, narrow, x[0]);
                vec![b.convert(Op::SEXT, ty, low)]
            });
        }
    }

    fn accesses(&mut self, op: Op, ty: Type) {
        let (target, signature) = (self.subtarget.target(), op.signature().unwrap());
        let can_be_atomic =
            ty.bits() >= 8 && ty.bits().is_power_of_two() && ty.bits() <= 2 * self.pointer().bits();
        let spaces = (0..10).filter_map(|space| Some((space, target.pointer_type(space)?)));
        for (space, pointer) in spaces {
            for &ordering in signature.attributes.orderings() {
                let alignments: &[u64] = match ordering {
                    Ordering::Plain => &[1, 32],
                    _ if can_be_atomic => &[32],
                    _ => &[],
                };
                for &align in alignments {
                    let access = Access::aligned(align).ordered(ordering).in_space(space);
                    let operands = &[pointer, ty, ty][..signature.operands.len()];
                    let name = format!("{}<{ty}> of {access:?}", signature.name);
                    self.each(&name, operands, |b, x| build_access(b, op, ty, x, access));
                }
            }
        }
    }

    fn control(&mut self) {
        let pointer = self.pointer();
        for ty in types(self.subtarget.target()) {
            self.each("call", &[pointer, ty], |b, x| {
                b.call(&Signature::new(&[ty; 10], &[]), x[0], &[x[1]; 10])
            });
            self.each("phi", &[ty], |b, x| {
                let next = b.create_block();
                let phi = b.phi(next, ty);
                b.feed(phi, x[0]);
                b.jump(next);
                b.switch_to(next);
                vec![phi]
            });
        }
        for ty in [Type::I8, Type::I32, Type::I64] {
            self.each("switch", &[ty], |b, x| {
                let (blocks, after) = ([(); 12].map(|()| b.create_block()), b.create_block());
                let cases: Vec<Case> = (0..).zip(blocks).map(|(n, to)| Case::new(n, to)).collect();
                b.switch(x[0], &cases, Some(after));
                for block in blocks {
                    b.switch_to(block);
                    b.jump(after);
                }
                b.switch_to(after);
                Vec::new()
            });
        }
        self.each("indirect jumps", &[pointer], |b, x| {
            let (leave, stay) = (b.create_block(), b.create_block());
            b.jump_indirect(x[0], &[leave, stay]);
            b.switch_to(leave);
            if !b.tail_call(&Signature::new(&[], &[]), x[0], &[], false) {
                b.ret(&[]);
            }
            b.switch_to(stay);
            Vec::new()
        });
        self.each("hints and traps", &[pointer], |b, x| {
            (0..4).for_each(|locality| b.prefetch(x[0], locality % 2 == 0, locality, true));
            b.debug_trap();
            b.trap();
            Vec::new()
        });
        for &ordering in Attributes::Fence.orderings() {
            self.each("fence", &[], |b, _| {
                b.fence(ordering);
                Vec::new()
            });
        }
        self.each("stack", &[pointer], |b, x| {
            let slot = b.stack_slot(24, 8);
            vec![b.slot_address(slot), b.allocate(x[0], 64)]
        });
        let models = [ThreadModel::LocalExec, ThreadModel::InitialExec, ThreadModel::Dynamic];
        let global = Global::new(1);
        let plain = [global, global.local(), global.local().weak()];
        for global in plain.into_iter().chain(models.map(|model| global.thread_local(model))) {
            self.each("symbol", &[], |b, _| vec![b.global(global)]);
        }
    }

    fn intrinsics(&mut self) {
        let target = self.subtarget.target();
        for (op, signature) in target.intrinsics().filter(|it| !target.is_branch(it.0)) {
            let type_of = |slot: &Slot| match *slot {
                Slot::Fixed(ty) | Slot::Immediate(ty) => ty,
                Slot::Var(index) if !signature.kinds[index as usize].admits(Type::I32) => Type::F32,
                Slot::Bool => Type::I1,
                Slot::Pointer => self.pointer(),
                _ => Type::I32,
            };
            let types: Vec<Type> = signature.operands.iter().map(type_of).collect();
            self.each(signature.name, &types, |b, x| {
                let operand = |(slot, &value): (&Slot, &Value)| match *slot {
                    Slot::Immediate(ty) if b.constant_of(value).is_none() => b.int(ty, 3),
                    Slot::Symbol => b.global(Global::new(1).local()),
                    _ => value,
                };
                let operands: Vec<Value> = signature.operands.iter().zip(x).map(operand).collect();
                b.target_op(op, &operands)
            });
        }
    }
}

fn build_access(b: &mut Builder, op: Op, ty: Type, x: &[Value], access: Access) -> Vec<Value> {
    match op {
        Op::LOAD => {
            let value = b.load(ty, x[0], access);
            let mut results = vec![value];
            for extension in [Op::ZEXT, Op::SEXT].into_iter().filter(|_| ty < Type::I64) {
                let narrow = b.load(ty, x[0], access);
                results.push(b.convert(extension, Type::I64, narrow));
            }
            results
        }
        Op::STORE => {
            b.store(x[1], x[0], access);
            Vec::new()
        }
        Op::CMPXCHG => vec![b.compare_exchange(x[0], x[1], x[2], access)],
        _ => vec![b.atomic(op, x[0], x[1], access)],
    }
}
