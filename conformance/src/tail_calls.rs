//! A matrix of `musttail` calls: each kind of signature, to each kind of callee.
//!
//! In each case, `main` calls `relay`, which jumps to `back` with its arguments in another order.
//! That jumps to `relay` again, which after some rounds jumps to `last`. The arguments and the
//! result must arrive, and the stack must not grow. The list `tail_calls/MACHINE` names the cases
//! that `isel` refuses, and `tail_calls/MACHINE-llc` those of them that llc alone takes.

use std::fmt::Write;

use anyhow::{Result, bail, ensure};

use crate::cargo::own;
use crate::exact::{self, Extent, Outcomes};
use crate::excuses::without_place;
use crate::machine::Machine;
use crate::steps::{Job, Selection};

const ROUNDS: usize = 5;
/// The room of each value in `@in` and `@out`. The result has the first.
const ROOM: usize = 512;
const MAX_VALUES: usize = 48;

/// A type, its bytes, and for a pointer to it the attribute that it passes with.
#[derive(Clone, Copy, PartialEq)]
struct Value(&'static str, usize, Option<&'static str>);

const fn plain(ty: &'static str, bytes: usize) -> Value {
    Value(ty, bytes, None)
}

const fn byval(ty: &'static str, bytes: usize) -> Value {
    Value(ty, bytes, Some("byval"))
}

const VOID: Value = plain("void", 0);
const INT: Value = plain("i32", 4);
const LONG: Value = plain("i64", 8);
const DOUBLE: Value = plain("double", 8);
const VECTOR: Value = plain("<4 x i32>", 16);
const SMALL: Value = byval("[2 x i32]", 8);
const MEDIUM: Value = byval("[12 x i32]", 48);
const SRET: Value = Value("[6 x i32]", 24, Some("sret"));

#[derive(Clone, Copy, PartialEq)]
enum Unnamed {
    None,
    Forwarded,
    /// `relay` first makes a call that overwrites their registers.
    Overwritten,
    /// `relay` also reads them.
    Read,
}

struct Shape {
    name: &'static str,
    /// Runs of parameters. `relay` rotates each run by one.
    runs: &'static [(Value, usize)],
    result: Value,
    unnamed: Unnamed,
    convention: &'static str,
}

const fn shape(name: &'static str, runs: &'static [(Value, usize)], result: Value) -> Shape {
    Shape { name, runs, result, unnamed: Unnamed::None, convention: "" }
}

const FEW: &[(Value, usize)] = &[(INT, 2), (DOUBLE, 2)];
const MANY: &[(Value, usize)] = &[(INT, 7), (LONG, 7), (DOUBLE, 16), (plain("i8", 1), 2)];

const SHAPES: &[Shape] = &[
    shape("void", &[], VOID),
    shape("registers", FEW, LONG),
    shape("stack", MANY, DOUBLE),
    shape("stack-floats", &[(DOUBLE, 16), (plain("float", 4), 3)], INT),
    shape("vectors", &[(VECTOR, 2)], INT),
    shape("stack-vectors", &[(VECTOR, 14)], INT),
    shape("odd-vectors", &[(plain("<3 x i8>", 3), 2), (plain("<2 x i16>", 4), 2)], INT),
    shape("wide", &[(plain("i128", 16), 2)], INT),
    shape("aggregates", &[(plain("{ double, double }", 16), 6)], plain("{ i32, i32 }", 8)),
    shape("byval-one", &[(MEDIUM, 1)], INT),
    shape("byval-small", &[(SMALL, 2)], INT),
    shape("byval-exchanged", &[(MEDIUM, 2)], INT),
    shape("byval-large", &[(byval("[100 x i32]", 400), 3)], INT),
    shape("byval-and-stack", &[(SMALL, 2), (DOUBLE, 16), (MEDIUM, 2)], INT),
    shape("sret", FEW, SRET),
    shape("sret-and-byval", &[(MEDIUM, 2)], SRET),
    shape("wide-result", FEW, plain("i128", 16)),
    shape("result-in-memory", FEW, plain("[20 x i32]", 80)),
    Shape { unnamed: Unnamed::Forwarded, ..shape("unnamed", &[], INT) },
    Shape { unnamed: Unnamed::Overwritten, ..shape("unnamed-overwritten", FEW, INT) },
    Shape { unnamed: Unnamed::Overwritten, ..shape("unnamed-on-stack", MANY, INT) },
    Shape { unnamed: Unnamed::Overwritten, ..shape("unnamed-sret", &[], SRET) },
    Shape { unnamed: Unnamed::Read, ..shape("unnamed-read", &[], INT) },
    Shape { convention: "fastcc", ..shape("fastcc", FEW, INT) },
    Shape { convention: "fastcc", ..shape("fastcc-stack", MANY, INT) },
    Shape { convention: "coldcc", ..shape("coldcc", FEW, INT) },
    Shape { convention: "tailcc", ..shape("tailcc", FEW, INT) },
    Shape { convention: "tailcc", ..shape("tailcc-stack", MANY, INT) },
    Shape { convention: "preserve_mostcc", ..shape("preserve_mostcc", FEW, INT) },
    Shape { convention: "preserve_nonecc", ..shape("preserve_nonecc", MANY, INT) },
    Shape { convention: "arm_aapcscc", ..shape("arm_aapcscc", MANY, DOUBLE) },
];

#[derive(Clone, Copy, PartialEq)]
enum Callee {
    Local,
    /// Another module may have the definition that counts.
    Preemptible,
    Indirect,
}

struct Case {
    name: String,
    shape: &'static Shape,
    callee: Callee,
}

fn cases() -> Vec<Case> {
    let case = |shape: &'static Shape, callee, suffix: &str| Case {
        name: format!("{}{suffix}", shape.name),
        shape,
        callee,
    };
    let both = |shape| [case(shape, Callee::Local, ""), case(shape, Callee::Indirect, "-indirect")];
    let preemptible = case(&SHAPES[1], Callee::Preemptible, "-preemptible");
    SHAPES.iter().flat_map(both).chain([preemptible]).collect()
}

/// Each case that `isel` takes must run right, with llc at `-O0` and at `-O2`.
pub fn check_selected(machine: &Machine) -> Result<()> {
    let (job, mut outcomes, mut taken) = (Job::new(machine.name)?, Outcomes::new(), Vec::new());
    for case in cases() {
        let refusal = refusal(&job, machine, &[&case])?;
        taken.extend(refusal.is_none().then_some(case.name.clone()));
        outcomes.insert(case.name, refusal);
    }
    let cases = cases();
    let taken: Vec<_> = cases.iter().filter(|case| taken.contains(&case.name)).collect();
    if let Some(refusal) = refusal(&job, machine, &taken)? {
        bail!("together, the cases are refused: {refusal}");
    }
    for level in ["-O0", "-O2"] {
        let object = job.object(&format!("{level} -relocation-model=static"))?;
        let (status, printed) = job.link_and_run(&[object, helper(&job)?])?;
        let passed: Vec<_> = printed.lines().collect();
        let failed = taken.iter().map(|case| &*case.name).filter(|name| !passed.contains(name));
        let failed: Vec<_> = failed.collect();
        ensure!(
            failed.is_empty() && status == Some(0),
            "at {level}, with {status:?}: {failed:?} fail"
        );
    }
    exact::require(&list(machine), Extent::Whole, &outcomes)
}

/// llc alone must fail each case that is refused, but for those that are listed.
pub fn check_refused(machine: &Machine) -> Result<()> {
    let (job, listed) = (Job::new(machine.name)?, exact::names(&list(machine))?);
    let (helper, mut passed) = (helper(&job)?, Outcomes::new());
    for case in cases().into_iter().filter(|case| listed.contains(&case.name)) {
        job.take_ir(module(machine, &[&case])?.as_bytes())?;
        let object = job.object_of_llc("-relocation-model=static");
        let outcome = object.and_then(|object| job.link_and_run(&[object, helper.clone()]));
        let passes = outcome.is_ok_and(|(_, printed)| printed.trim_end() == case.name);
        passed.insert(case.name, passes.then(|| "llc alone takes it".into()));
    }
    exact::require(&format!("{}-llc", list(machine)), Extent::Whole, &passed)
}

fn list(machine: &Machine) -> String {
    format!("tail_calls/{}", machine.name)
}

fn helper(job: &Job) -> Result<std::path::PathBuf> {
    job.peer(&own("support/unnamed.c"), "", "unnamed.o")
}

fn refusal(job: &Job, machine: &Machine, cases: &[&Case]) -> Result<Option<String>> {
    job.take_ir(module(machine, cases)?.as_bytes())?;
    Ok(match job.select()? {
        Selection::Selected { .. } => None,
        Selection::Refused(error) => without_place(&error).map(Into::into),
    })
}

/// Its `main` prints the name of each case that passes.
fn module(machine: &Machine, cases: &[&Case]) -> Result<String> {
    let mut random = fastrand::Rng::with_seed(1);
    // Without bit 6 of any byte, no float is a NaN.
    let bytes: String =
        (0..ROOM * MAX_VALUES).map(|_| format!("\\{:02X}", random.u8(..) & !0x40)).collect();
    let mut text = format!(
        "\n@in = internal global [{size} x i8] c\"{bytes}\", align 16
@out = internal global [{size} x i8] zeroinitializer, align 16
@depths = internal global [{ROUNDS} x ptr] zeroinitializer
@faults = internal global i32 0
declare i32 @puts(ptr)
declare i32 @has_unnamed(ptr)
declare void @overwrite(i32, ...)

define internal void @require(i1 %holds) noinline #0 {{
  %old = load i32, ptr @faults
  %new = select i1 %holds, i32 %old, i32 1
  store i32 %new, ptr @faults
  ret void
}}

define internal void @require_same(ptr %a, ptr %b, i32 %bytes) noinline #0 {{
start:
  br label %next
next:
  %i = phi i32 [0, %start], [%j, %next]
  %p = getelementptr i8, ptr %a, i32 %i
  %q = getelementptr i8, ptr %b, i32 %i
  %x = load volatile i8, ptr %p
  %y = load volatile i8, ptr %q
  %same = icmp eq i8 %x, %y
  call void @require(i1 %same)
  store i8 -1, ptr %p
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, %bytes
  br i1 %more, label %next, label %end
end:
  ret void
}}

define internal void @report(ptr %name) noinline #0 {{
  %faults = load i32, ptr @faults
  store i32 0, ptr @faults
  %passes = icmp eq i32 %faults, 0
  br i1 %passes, label %print, label %end
print:
  call i32 @puts(ptr %name)
  br label %end
end:
  ret void
}}
",
        size = ROOM * MAX_VALUES
    );
    let mut main = String::new();
    for (index, case) in cases.iter().enumerate() {
        text += &case.functions()?.replace('$', &format!("@case{index}."));
        writeln!(main, "  call void @case{index}.start()")?;
    }
    let attributes =
        machine.ir_attributes(if machine.name == "wasm" { &["-mattr=+tail-call"] } else { &[] });
    Ok(format!(
        "{text}\ndefine i32 @main() #0 {{\n{main}  ret i32 0\n}}\nattributes #0 = {{ {attributes} }}\n"
    ))
}

fn room(global: &str, index: usize) -> String {
    format!("getelementptr (i8, ptr @{global}, i32 {})", ROOM * index)
}

impl Value {
    /// As a parameter's type and attributes.
    fn passed(self) -> String {
        match self {
            Value(ty, _, Some(attribute)) => format!("ptr {attribute}({ty}) align 4"),
            Value(ty, _, None) => ty.into(),
        }
    }
}

impl Case {
    fn parameters(&self) -> Vec<Value> {
        self.shape.runs.iter().flat_map(|&(value, count)| [value].repeat(count)).collect()
    }

    /// For each argument, the parameter that it is after so many rotations.
    fn rotated(&self, rotations: usize) -> Vec<usize> {
        let mut order = Vec::new();
        for &(_, count) in self.shape.runs {
            let start = order.len();
            order.extend((0..count).map(|index| start + (index + rotations) % count));
        }
        order
    }

    /// The type of the functions' result.
    fn returned(&self) -> &'static str {
        if self.shape.result.2.is_some() { "void" } else { self.shape.result.0 }
    }

    /// A list of arguments or parameters, with `sret` and `round` for the first two.
    fn list(&self, [sret, round]: [&str; 2], values: &[String], unnamed: &str) -> String {
        let result = self.shape.result;
        let sret = result.2.map(|_| format!("{} {sret}", result.passed()));
        let values = self.parameters().into_iter().zip(values);
        let values = values.map(|(value, name)| format!("{} {name}", value.passed()));
        let unnamed = (self.shape.unnamed != Unnamed::None).then(|| unnamed.to_owned());
        let all = sret.into_iter().chain([format!("i32 {round}")]).chain(values).chain(unnamed);
        all.collect::<Vec<_>>().join(", ")
    }

    /// A call, whose result is `%{name}`.
    fn call(&self, name: &str, callee: &str, arguments: &str) -> String {
        let (Shape { convention, result, unnamed, .. }, returned) = (self.shape, self.returned());
        let types =
            self.parameters().into_iter().map(|it| if it.2.is_some() { "ptr" } else { it.0 });
        let types = result.2.map(|_| "ptr").into_iter().chain(["i32"]).chain(types);
        let types: Vec<_> = types.chain((*unnamed != Unnamed::None).then_some("...")).collect();
        let name = if returned == "void" { String::new() } else { format!("%{name} = ") };
        format!(
            "  {name}MARK call {convention} {returned} ({}) {callee}({arguments})\n",
            types.join(", ")
        )
    }

    fn jump(&self, callee: &str, round: &str, rotations: usize) -> String {
        let (mut text, mut target) = (String::new(), format!("${callee}"));
        if self.callee == Callee::Indirect {
            // The address must outlive a call, and so lies in a register that the epilogue restores.
            text = format!("  %{callee}.address = load volatile ptr, ptr ${callee}.address\n");
            target = format!("%{callee}.address");
            if self.shape.unnamed != Unnamed::Forwarded {
                text += "  call void @require(i1 true)\n";
            }
        }
        let values: Vec<_> = self.rotated(rotations).iter().map(|it| format!("%v{it}")).collect();
        let arguments = self.list(["%result", round], &values, "...");
        text += &self
            .call(&format!("{callee}.result"), &target, &arguments)
            .replace("MARK", "musttail");
        match self.returned() {
            "void" => text + "  ret void\n",
            ty => text + &format!("  ret {ty} %{callee}.result\n"),
        }
    }

    /// The case's functions, with `$` for the start of each name.
    fn functions(&self) -> Result<String> {
        let Shape { convention, result, unnamed, .. } = *self.shape;
        let names: Vec<_> = (0..self.parameters().len()).map(|it| format!("%v{it}")).collect();
        let linkage = if self.callee == Callee::Preemptible { "" } else { "internal" };
        let define = |name: &str| {
            let (returned, parameters) =
                (self.returned(), self.list(["%result", "%round"], &names, "..."));
            format!(
                "${name}.address = internal global ptr ${name}\ndefine {linkage} {convention} {returned} ${name}({parameters}) noinline #0 {{\n"
            )
        };
        let read_unnamed = "  %list = alloca [4 x i64]\n  call void @llvm.va_start.p0(ptr %list)
  %found = call i32 @has_unnamed(ptr %list)\n  %has = icmp ne i32 %found, 0\n  call void @require(i1 %has)\n";

        let mut text = define("relay");
        if unnamed == Unnamed::Read {
            text += read_unnamed;
        } else if unnamed == Unnamed::Overwritten {
            writeln!(text, "  call void (i32, ...) @overwrite(i32 0, {})", unnamed_arguments(100))?;
        }
        write!(
            text,
            "  %here = alloca i32
  %depth = getelementptr ptr, ptr @depths, i32 %round
  store volatile ptr %here, ptr %depth
  %next = add i32 %round, 1
  %is_last = icmp eq i32 %next, {ROUNDS}
  br i1 %is_last, label %leave, label %again
again:\n{}leave:\n{}}}\n{}{}}}\n",
            self.jump("back", "%next", 1),
            self.jump("last", "%next", 1),
            define("back"),
            self.jump("relay", "%round", 0)
        )?;

        let copy = |to: &str, from: &str, bytes: usize| {
            format!(
                "  call void @llvm.memcpy.p0.p0.i32(ptr {to}, ptr {from}, i32 {bytes}, i1 false)\n"
            )
        };
        text += &define("last");
        text += if unnamed == Unnamed::None { "" } else { read_unnamed };
        for (index, Value(ty, bytes, attribute)) in self.parameters().into_iter().enumerate() {
            text += &match attribute {
                Some(_) => copy(&room("out", index + 1), &names[index], bytes),
                None => {
                    format!("  store {ty} %v{index}, ptr {}, align 4\n", room("out", index + 1))
                }
            };
        }
        text += &match result {
            VOID => "  ret void\n".into(),
            Value(_, bytes, Some(_)) => copy("%result", "@in", bytes) + "  ret void\n",
            Value(ty, ..) => format!("  %value = load {ty}, ptr @in\n  ret {ty} %value\n"),
        };
        Ok(text + "}\n" + &self.start()?)
    }

    fn start(&self) -> Result<String> {
        let (name, result, parameters) = (&self.name, self.shape.result, self.parameters());
        let mut text =
            format!("$name = internal constant [{} x i8] c\"{name}\\00\"\n", name.len() + 1);
        text += "define internal void $start() noinline #0 {\n";
        let mut values = Vec::new();
        for (index, &Value(ty, _, attribute)) in parameters.iter().enumerate() {
            values.push(attribute.map_or(format!("%v{index}"), |_| room("in", index + 1)));
            if attribute.is_none() {
                writeln!(text, "  %v{index} = load {ty}, ptr {}, align 4", room("in", index + 1))?;
            }
        }
        let arguments = self.list(["@out", "0"], &values, &unnamed_arguments(0));
        text += &self.call("result", "$relay", &arguments).replace("MARK", "notail");
        if self.returned() != "void" {
            writeln!(text, "  store {} %result, ptr @out", result.0)?;
        }
        let origins = self.rotated(ROUNDS).into_iter().map(|origin| origin + 1);
        let values = [result].into_iter().chain(parameters).zip([0].into_iter().chain(origins));
        for (index, (Value(_, bytes, _), origin)) in values.enumerate().filter(|it| it.1.0 != VOID)
        {
            let (out, origin) = (room("out", index), room("in", origin));
            writeln!(text, "  call void @require_same(ptr {out}, ptr {origin}, i32 {bytes})")?;
        }
        Ok(format!(
            "{text}  %first = load volatile ptr, ptr @depths
  %last = load volatile ptr, ptr getelementptr (ptr, ptr @depths, i32 {})
  %is_level = icmp eq ptr %first, %last
  call void @require(i1 %is_level)
  call void @report(ptr $name)
  ret void\n}}\n",
            ROUNDS - 1
        ))
    }
}

/// With 0, those that `has_unnamed` looks for.
fn unnamed_arguments(above: usize) -> String {
    let pairs = (above + 1..=above + 14).map(|number| format!("i32 {number}, double {number}.5"));
    pairs.collect::<Vec<_>>().join(", ")
}
