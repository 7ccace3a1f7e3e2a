//! The checker accepts the allocations of random functions, with most registers taken away.

use fastrand::Rng;
use isel_codegen::Compiler;
use isel_core::{Register, Target};
use isel_llvm::{Module, Options};
use std::fmt::Write;

const FUNCTIONS: usize = 2000;
const TYPES: [&str; 7] = ["i8", "i32", "i64", "i64", "float", "double", "<4 x i32>"];
const PAIR: &str = "{<4 x i32>, <4 x i32>}";

/// A function whose variables all live through random control flow, as phis.
struct Generator<'r> {
    random: &'r mut Rng,
    has_tuples: bool,
    text: String,
    names: usize,
    /// The type and the present value of each.
    variables: Vec<(&'static str, String)>,
}

impl Generator<'_> {
    fn value(&mut self, instruction: String) -> String {
        self.names += 1;
        _ = writeln!(self.text, "  %v{} = {instruction}", self.names);
        format!("%v{}", self.names)
    }

    fn operand(&mut self, ty: &str) -> String {
        let alike: Vec<_> =
            self.variables.iter().filter(|own| own.0 == ty).map(|own| own.1.clone()).collect();
        match self.random.u32(0..12) {
            0 if ty.starts_with('i') => self.random.i8(..).to_string(),
            0 => "zeroinitializer".into(),
            1 if self.random.u32(0..4) == 0 => "undef".into(),
            _ => self
                .random
                .choice(alike)
                .unwrap_or_else(|| self.value(format!("load volatile {ty}, ptr %p"))),
        }
    }

    fn condition(&mut self) -> String {
        let (a, b) = (self.operand("i32"), self.value("load volatile i32, ptr %p".into()));
        self.value(format!("icmp slt i32 {a}, {b}"))
    }

    fn statement(&mut self) {
        let variable = self.random.usize(..self.variables.len());
        let ty = self.variables[variable].0;
        let (a, b, is_integer) = (self.operand(ty), self.operand(ty), ty.starts_with('i'));
        let operations: &[_] = if is_integer {
            &["add", "sub", "mul", "xor", "shl", "udiv"]
        } else if ty.starts_with('<') {
            &["add", "sub", "xor"]
        } else {
            &["fadd", "fsub", "fmul"]
        };
        let instruction = match self.random.u32(0..12) {
            0 | 1 => return self.variables[variable].1 = a,
            2 => {
                let types: Vec<_> = (0..self.random.usize(0..10))
                    .map(|_| TYPES[self.random.usize(..TYPES.len())])
                    .collect();
                let arguments: Vec<_> =
                    types.into_iter().map(|ty| format!("{ty} {}", self.operand(ty))).collect();
                format!("call {ty} @g({})", arguments.join(", "))
            }
            3 => format!("select i1 {}, {ty} {a}, {ty} {b}", self.condition()),
            4 if ty == "i32" => format!("trunc i64 {} to i32", self.operand("i64")),
            4 if ty == "i64" => format!("zext i32 {} to i64", self.operand("i32")),
            4 if ty == "double" => format!("fpext float {} to double", self.operand("float")),
            5 if ty == "i32" => format!("atomicrmw nand ptr %p, i32 {a} monotonic"),
            5 if ty == "i64" => format!("bitcast double {} to i64", self.operand("double")),
            4 if ty.starts_with('<') => format!(
                "insertelement {ty} {a}, i32 {}, i32 {}",
                self.operand("i32"),
                self.random.u32(0..4)
            ),
            5..=7 if ty.starts_with('<') && self.has_tuples => {
                _ = writeln!(
                    self.text,
                    "  call void @llvm.aarch64.neon.st3.v4i32.p0({ty} {a}, {ty} {b}, {ty} {a}, ptr %p)"
                );
                format!(
                    "extractvalue {PAIR} {}, {}",
                    self.value(format!("call {PAIR} @llvm.aarch64.neon.ld2.v4i32.p0(ptr %p)")),
                    self.random.u32(0..2)
                )
            }
            _ => format!("{} {ty} {a}, {b}", operations[self.random.usize(..operations.len())]),
        };
        self.variables[variable].1 = self.value(instruction);
    }

    fn function(&mut self, name: usize) -> String {
        let types: Vec<_> = (0..self.random.usize(2..20))
            .map(|_| TYPES[self.random.usize(..TYPES.len())])
            .collect();
        let (count, mut bodies) = (self.random.usize(1..9), Vec::new());
        let named = |block: usize| {
            (0..)
                .zip(&types)
                .map(|(index, &ty)| (ty, format!("%x{block}.{index}")))
                .collect::<Vec<_>>()
        };
        let mut incoming = vec![Vec::new(); count + 2];
        for block in 0..=count {
            self.variables = named(block);
            (0..self.random.usize(0..7)).for_each(|_| self.statement());
            let others: Vec<_> = (0..[0, 1, 1, 1, 8][self.random.usize(..5)])
                .map(|_| self.random.usize(1..=count + 1))
                .collect();
            let last = match others[..] {
                [] => format!("br label %b{}", block + 1),
                [other] => {
                    format!("br i1 {}, label %b{other}, label %b{}", self.condition(), block + 1)
                }
                _ => {
                    let cases: String = others
                        .iter()
                        .enumerate()
                        .map(|(case, to)| format!(" i32 {case}, label %b{to}"))
                        .collect();
                    format!(
                        "switch i32 {}, label %b{} [{cases} ]",
                        self.value("load volatile i32, ptr %p".into()),
                        block + 1
                    )
                }
            };
            others
                .into_iter()
                .chain([block + 1])
                .for_each(|to| incoming[to].push((block, self.variables.clone())));
            bodies.push(std::mem::take(&mut self.text) + "  " + &last);
        }
        bodies.push(
            named(count + 1)
                .iter()
                .map(|(ty, value)| format!("  store volatile {ty} {value}, ptr %p\n"))
                .collect::<String>()
                + "  ret void",
        );
        let parameters: String =
            named(0).iter().map(|(ty, value)| format!(", {ty} {value}")).collect();
        let mut text = format!("define void @f{name}(ptr %p{parameters}) {{\n");
        for (block, body) in bodies.iter().enumerate() {
            _ = writeln!(text, "b{block}:");
            for (index, (ty, phi)) in named(block).iter().enumerate().filter(|_| block > 0) {
                let inputs: Vec<_> = incoming[block]
                    .iter()
                    .map(|(from, values)| format!("[{}, %b{from}]", values[index].1))
                    .collect();
                _ = writeln!(text, "  {phi} = phi {ty} {}", inputs.join(", "));
            }
            _ = writeln!(text, "{body}");
        }
        text + "}\n"
    }
}

/// `kept` are the only registers that are left, with all that they overlap.
fn check(target: &'static Target, cpu: &str, kept: &str) {
    let mut random = Rng::with_seed(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    let has_tuples = target.name() == "aarch64";
    let mut generator = Generator {
        random: &mut random,
        has_tuples,
        text: String::new(),
        names: 0,
        variables: Vec::new(),
    };
    let functions: Vec<String> = (0..FUNCTIONS).map(|name| generator.function(name)).collect();
    let mut text = functions.concat() + "declare void @g()\n";
    if has_tuples {
        text += &format!(
            "declare {PAIR} @llvm.aarch64.neon.ld2.v4i32.p0(ptr)\ndeclare void @llvm.aarch64.neon.st3.v4i32.p0(<4 x i32>, <4 x i32>, <4 x i32>, ptr)\n"
        );
    }
    let kept: Vec<Register> = kept
        .split(' ')
        .map(|name| target.register(name).unwrap_or_else(|| panic!("no {name}")))
        .collect();
    let reserved: Vec<Register> = target
        .registers()
        .filter(|&own| !kept.iter().any(|&other| target.registers_overlap(own, other)))
        .collect();
    let (mut options, mut compiler, mut functions) =
        (Options::default(), Compiler::new(), functions.iter());
    (options.target, options.cpu) = (Some(target.name().into()), Some(cpu.into()));
    let module = Module::scan(text.as_bytes(), &[target], &options).unwrap();
    let visited = module.for_each_function(|selected| {
        let (outcome, text) = (
            compiler.check_allocation(selected.machine_function(), &reserved),
            functions.next().unwrap(),
        );
        outcome.unwrap_or_else(|error| panic!("{error}\n{text}"));
    });
    visited.unwrap();
    assert_eq!(functions.len(), 0);
}

#[test]
fn aarch64() {
    check(&isel_aarch64::AARCH64, "generic", "x0 x1 x2 x9 x19 x20 q0 q1 q2 q7 q8 q9");
}

#[test]
fn x86_64() {
    check(&isel_x86_64::X86_64, "x86-64", "rax rcx rdx rsi rdi rbx xmm0 xmm1 xmm2 xmm9");
}

#[test]
fn arm() {
    check(&isel_arm::ARM, "cortex-a15", "r0 r1 r2 r3 r4 r5 q0 q1 q4");
}

#[test]
fn hexagon() {
    check(&isel_hexagon::HEXAGON, "hexagonv67", "d0 d1 d2 d8 p0 p1");
}

#[test]
fn systemz() {
    check(&isel_systemz::SYSTEMZ, "z13", "r2q r4q r6q v0 v2 v8 v24");
}
