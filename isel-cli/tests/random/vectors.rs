//! Random functions over vectors of common and odd shapes, without undefined behaviour.

use crate::generate::constant;
use fastrand::Rng;

const LANES: [u32; 14] = [1, 2, 2, 3, 4, 4, 4, 5, 6, 8, 8, 12, 16, 32];
const WIDTHS: [u32; 16] = [1, 8, 8, 8, 16, 16, 16, 32, 32, 32, 64, 64, 64, 5, 24, 128];
const CONDITIONS: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const FLOAT_CONDITIONS: [&str; 14] = [
    "oeq", "one", "olt", "ole", "ogt", "oge", "ord", "uno", "ueq", "une", "ult", "ule", "ugt",
    "uge",
];

/// The number of lanes, and their width.
#[derive(Clone, Copy, PartialEq)]
struct Shape(u32, u32);

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "<{} x i{}>", self.0, self.1)
    }
}

struct Function<'r> {
    random: &'r mut Rng,
    lines: Vec<String>,
    values: Vec<(String, Shape)>,
    block: String,
}

/// The body of `i64 (i64 %a, i64 %b, i32 %c, i8 %d)`.
pub fn body(random: &mut Rng) -> String {
    let mut lines = vec!["entry:".to_owned(), "%memory = alloca [80 x i64]".to_owned()];
    lines.push("call void @fill(ptr %memory, i64 %a, i64 %b)".to_owned());
    let mut function = Function { random, lines, values: Vec::new(), block: "entry".to_owned() };
    let mut shape = function.shape();
    let first = function.load(shape);
    function.values.push((first, shape));
    for _ in 0..function.random.u32(2..7) {
        let other = function.shape();
        shape = function.pick(&[shape, shape, Shape(shape.0, other.1), Shape(other.0, shape.1)]);
        let value = function.step(shape);
        function.values.push((value, shape));
    }
    for (value, shape) in function.values.split_off(function.values.len() - 2) {
        function.store(&value, shape);
    }
    function.lines.join("\n") + "\n%hash = call i64 @hash(ptr %memory)\nret i64 %hash"
}

/// What the bodies call.
pub const SUPPORT: &str = "
define void @fill(ptr %memory, i64 %a, i64 %b) {
entry:
  br label %word
word:
  %index = phi i64 [0, %entry], [%next, %word]
  %value = phi i64 [%a, %entry], [%mixed, %word]
  %at = getelementptr i64, ptr %memory, i64 %index
  store i64 %value, ptr %at
  %product = mul i64 %value, 1125899906842597
  %mixed = add i64 %product, %b
  %next = add i64 %index, 1
  %done = icmp eq i64 %next, 80
  br i1 %done, label %end, label %word
end:
  ret void
}
define i64 @hash(ptr %memory) {
entry:
  br label %word
word:
  %index = phi i64 [0, %entry], [%next, %word]
  %hash = phi i64 [0, %entry], [%mixed, %word]
  %at = getelementptr i64, ptr %memory, i64 %index
  %value = load i64, ptr %at
  %turned = call i64 @llvm.fshl.i64(i64 %hash, i64 %hash, i64 7)
  %mixed = add i64 %turned, %value
  %next = add i64 %index, 1
  %done = icmp eq i64 %next, 80
  br i1 %done, label %end, label %word
end:
  ret i64 %mixed
}
define ptr @same(ptr %address) {
  ret ptr %address
}
";

impl Function<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn shape(&mut self) -> Shape {
        Shape(self.pick(&LANES), self.pick(&WIDTHS))
    }

    fn emit(&mut self, instruction: String) -> String {
        let name = format!("%v{}", self.lines.len());
        self.lines.push(format!("{name} = {instruction}"));
        name
    }

    fn address(&mut self) -> String {
        let offset = self.random.u32(..100);
        self.emit(format!("getelementptr i8, ptr %memory, i64 {offset}"))
    }

    fn load(&mut self, shape: Shape) -> String {
        let (stored, address) = (Shape(shape.0, shape.1.next_multiple_of(8)), self.address());
        let loaded = self.emit(format!("load {stored}, ptr {address}, align 1"));
        self.reshape(loaded, stored, shape)
    }

    fn store(&mut self, value: &str, shape: Shape) {
        // The spare bits of the last byte would be undefined.
        let stored = if (shape.0 * shape.1).is_multiple_of(8) { shape } else { Shape(shape.0, 8) };
        let (value, address) = (self.reshape(value.to_owned(), shape, stored), self.address());
        self.lines.push(format!("store {stored} {value}, ptr {address}, align 1"));
    }

    fn shuffle(&mut self, [a, b]: [&str; 2], from: Shape, count: u32) -> String {
        let (lanes, start, kind) = (from.0, self.random.u32(..from.0), self.random.u32(..10));
        let source = |lane: u32| match kind {
            0 => start,
            1 => lane,
            2 => start + lane,
            3 => lanes / 2 + lane,
            4 => lane % 2 * lanes + lane / 2 + start % 2 * lanes / 2,
            5 => 2 * lane + start % 2,
            6 => lane % 2 * lanes + lane / 2 * 2 + start % 2,
            7 => lane ^ start,
            8 if lane != start => lane,
            _ => self.random.u32(..),
        };
        let mask: Vec<_> =
            (0..count).map(source).map(|lane| format!("i32 {}", lane % (2 * lanes))).collect();
        self.emit(format!(
            "shufflevector {from} {a}, {from} {b}, <{count} x i32> <{}>",
            mask.join(", ")
        ))
    }

    fn reshape(&mut self, mut value: String, from: Shape, to: Shape) -> String {
        if from.0 != to.0 {
            value = self.shuffle([&value, &value], from, to.0);
        }
        let op = if from.1 > to.1 { "trunc" } else { self.pick(&["zext", "sext"]) };
        if from.1 == to.1 {
            value
        } else {
            self.emit(format!("{op} {} {value} to {to}", Shape(to.0, from.1)))
        }
    }

    fn value(&mut self, shape: Shape) -> String {
        let first = if self.random.bool() { self.values.len() - 1 } else { 0 };
        let (value, own) = self.values[self.random.usize(first..self.values.len())].clone();
        self.reshape(value, own, shape)
    }

    fn operand(&mut self, shape: Shape) -> String {
        let (kind, width) = (self.random.u32(..6), shape.1);
        let mut lane = || format!("i{width} {}", constant(self.random, width));
        match kind {
            0 => format!("splat ({})", lane()),
            1 => format!("<{}>", (0..shape.0).map(|_| lane()).collect::<Vec<_>>().join(", ")),
            2 | 3 => self.load(shape),
            _ => self.value(shape),
        }
    }

    fn mask(&mut self, lanes: u32) -> String {
        let shape = Shape(lanes, self.pick(&WIDTHS));
        let (cond, a, b) = (self.pick(&CONDITIONS), self.value(shape), self.operand(shape));
        let mask = self.emit(format!("icmp {cond} {shape} {a}, {b}"));
        if self.random.u32(..3) > 0 {
            return mask;
        }
        let other =
            if self.random.bool() { self.mask(lanes) } else { self.operand(Shape(lanes, 1)) };
        let op = self.pick(&["and", "or", "xor"]);
        self.emit(format!("{op} {} {mask}, {other}", Shape(lanes, 1)))
    }

    fn index(&mut self, lanes: u32) -> String {
        if self.random.bool() {
            return self.random.u32(..lanes).to_string();
        }
        self.emit(format!("urem i32 %c, {lanes}"))
    }

    /// Through floats and back, in ways that make no NaN whose bits could show.
    fn by_floats(&mut self, shape: Shape, a: &str, b: &str) -> String {
        let [(float, name), (other, _)] =
            [(); 2].map(|()| self.pick(&[("float", "f32"), ("double", "f64")]));
        let [f, g] = [float, other].map(|lane| format!("<{} x {lane}>", shape.0));
        let (suffix, to) = (format!("v{}{name}", shape.0), self.pick(&["sitofp", "uitofp"]));
        let [a, b] = [a, b].map(|value| self.emit(format!("{to} {shape} {value} to {f}")));
        let instruction = match self.random.u32(..6) {
            0 => {
                let cond = self.pick(&FLOAT_CONDITIONS);
                let ratio = self.emit(format!("fdiv {f} {a}, {b}"));
                let mask = self.emit(format!("fcmp {cond} {f} {ratio}, {b}"));
                format!("select {} {mask}, {f} {a}, {f} {b}", Shape(shape.0, 1))
            }
            1 => format!("fneg {f} {a}"),
            2 => format!(
                "call {f} @llvm.{}.{suffix}({f} {a}, {f} {b})",
                self.pick(&["minnum", "maximum", "copysign"])
            ),
            3 => format!(
                "call {f} @llvm.{}.{suffix}({f} {a})",
                self.pick(&["fabs", "sqrt", "floor", "round"])
            ),
            4 => format!("call {f} @llvm.fma.{suffix}({f} {a}, {f} {b}, {f} {a})"),
            _ => format!("{} {f} {a}, {b}", self.pick(&["fadd", "fsub", "fmul", "fdiv"])),
        };
        let mut result = self.emit(instruction);
        if float != other {
            let [there, back] =
                if float == "float" { ["fpext", "fptrunc"] } else { ["fptrunc", "fpext"] };
            let converted = self.emit(format!("{there} {f} {result} to {g}"));
            result = self.emit(format!("{back} {g} {converted} to {f}"));
        }
        let sign = self.pick(&["s", "u"]);
        format!(
            "call {shape} @llvm.fpto{sign}i.sat.v{}i{}.{suffix}({f} {result})",
            shape.0, shape.1
        )
    }

    /// To another shape of the same size, or to one integer, and back with a change in between.
    fn by_bitcast(&mut self, shape: Shape, a: &str) -> String {
        let (bits, width) = (shape.0 * shape.1, self.pick(&WIDTHS));
        let (other, changed) = match bits.is_multiple_of(width) && bits / width <= 64 {
            true => {
                (Shape(bits / width, width).to_string(), self.operand(Shape(bits / width, width)))
            }
            false => (format!("i{bits}"), constant(self.random, bits)),
        };
        let cast = self.emit(format!("bitcast {shape} {a} to {other}"));
        let sum = self.emit(format!("add {other} {cast}, {changed}"));
        format!("bitcast {other} {sum} to {shape}")
    }

    fn step(&mut self, t: Shape) -> String {
        let (Shape(lanes, width), a, b) = (t, self.value(t), self.operand(t));
        let (suffix, mask) = (format!("v{lanes}i{width}"), Shape(lanes, 1));
        let instruction = match self.random.u32(..19) {
            0 | 1 if width > 2 => {
                let amount = match self.random.bool() {
                    true => self.emit(format!("urem {t} {b}, splat (i{width} {width})")),
                    false => format!("splat (i{width} {})", self.random.u32(..width)),
                };
                format!("{} {t} {a}, {amount}", self.pick(&["shl", "lshr", "ashr"]))
            }
            2 if width > 2 => {
                let positive = self.emit(format!("lshr {t} {b}, splat (i{width} 1)"));
                let divisor = self.emit(format!("or {t} {positive}, splat (i{width} 1)"));
                format!("{} {t} {a}, {divisor}", self.pick(&["udiv", "sdiv", "urem", "srem"]))
            }
            3 => format!("select {mask} {}, {t} {a}, {t} {b}", self.mask(lanes)),
            4 => {
                let name = self.pick(&[
                    "smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat",
                ]);
                format!("call {t} @llvm.{name}.{suffix}({t} {a}, {t} {b})")
            }
            5 => match self.pick(&["ctpop", "bitreverse", "bswap", "ctlz", "cttz", "abs"]) {
                "bswap" if width % 16 != 0 => format!("freeze {t} {a}"),
                name @ ("ctlz" | "cttz" | "abs") => {
                    format!("call {t} @llvm.{name}.{suffix}({t} {a}, i1 false)")
                }
                name => format!("call {t} @llvm.{name}.{suffix}({t} {a})"),
            },
            6 => format!(
                "call {t} @llvm.{}.{suffix}({t} {a}, {t} {}, {t} {b})",
                self.pick(&["fshl", "fshr"]),
                self.value(t)
            ),
            7 | 8 => return self.shuffle([&a, &b], t, lanes),
            9 | 10 => {
                let instruction = match self.random.bool() {
                    true => format!("extractelement {t} {b}, i32 {}", self.index(lanes)),
                    false => {
                        let name = self.pick(&[
                            "add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax",
                        ]);
                        format!("call i{width} @llvm.vector.reduce.{name}.{suffix}({t} {b})")
                    }
                };
                let lane = self.emit(instruction);
                format!("insertelement {t} {a}, i{width} {lane}, i32 {}", self.index(lanes))
            }
            11 if width <= 64 => self.by_floats(t, &a, &b),
            12 => self.by_bitcast(t, &a),
            13 => {
                let (own, count) = (self.mask(lanes), lanes.min(4));
                let bits = self.emit(format!("bitcast {mask} {own} to i{lanes}"));
                let holds = self.emit(format!("icmp ult i{lanes} {bits}, {}", count - 1));
                format!("select i1 {holds}, {t} {a}, {t} {b}")
            }
            14 => {
                let (holds, at) = (self.emit("icmp slt i8 %d, 0".to_owned()), self.lines.len());
                let before = std::mem::replace(&mut self.block, format!("join{at}"));
                self.lines
                    .push(format!("br i1 {holds}, label %arm{at}, label %join{at}\narm{at}:"));
                self.emit("call ptr @same(ptr %memory)".to_owned());
                self.lines.push(format!("br label %join{at}\njoin{at}:"));
                format!("phi {t} [{a}, %{before}], [{b}, %arm{at}]")
            }
            15 => {
                let own = self.mask(lanes);
                return self.reshape(own, mask, t);
            }
            _ => format!("{} {t} {a}, {b}", self.pick(&["add", "sub", "mul", "and", "or", "xor"])),
        };
        self.emit(instruction)
    }
}
