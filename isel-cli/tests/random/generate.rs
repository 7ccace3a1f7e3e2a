//! Random functions over integers of odd and wide types, without undefined behaviour.

use fastrand::Rng;

const WIDTHS: [u32; 24] =
    [1, 2, 3, 7, 8, 8, 9, 16, 17, 24, 31, 32, 32, 32, 33, 48, 63, 64, 64, 64, 65, 128, 129, 200];
const CONDITIONS: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

pub fn constant(random: &mut Rng, width: u32) -> String {
    let bits = width.min(128);
    let value = match random.u32(0..7) {
        0 => random.i128(-1..=1),
        1 => i128::MIN >> (128 - bits),
        2 => i128::MAX >> (128 - bits),
        3 => 1 << random.u32(0..bits),
        4 => (i128::MAX >> random.u32(128 - bits..128)) << random.u32(0..bits),
        5 => random.i128(-300..300),
        _ => random.i128(..),
    };
    if width == 1 {
        (value & 1).to_string()
    } else {
        (value << (128 - bits) >> (128 - bits)).to_string()
    }
}

struct Function<'r> {
    random: &'r mut Rng,
    widths: [u32; 3],
    lines: Vec<String>,
    values: Vec<(String, u32)>,
    block: String,
}

/// The body of `i64 (i64 %a, i64 %b, i32 %c, i8 %d)`.
pub fn body(random: &mut Rng) -> String {
    let widths = [(); 3].map(|()| WIDTHS[random.usize(..WIDTHS.len())]);
    let values = [("%a", 64), ("%b", 64), ("%c", 32), ("%d", 8)]
        .map(|(name, width)| (name.to_owned(), width))
        .to_vec();
    let lines =
        ["entry:", "%memory = alloca i256", "store i256 0, ptr %memory"].map(String::from).to_vec();
    let mut function = Function { random, widths, lines, values, block: "entry".to_owned() };
    for _ in 0..function.random.u32(4..14) {
        let width = function.pick(&widths);
        let value = function.step(width);
        function.values.push((value, width));
    }
    let mut hash = "0".to_owned();
    for (value, width) in function.values.split_off(function.values.len() - 3) {
        for start in (0..width).step_by(64) {
            let word = function.emit(format!("lshr i{width} {value}, {start}"));
            let (word, mixed) = (
                function.resize(word, width, 64),
                function.emit(format!("mul i64 {hash}, 1000003")),
            );
            hash = function.emit(format!("add i64 {mixed}, {word}"));
        }
    }
    format!("{}\nret i64 {hash}", function.lines.join("\n"))
}

impl Function<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn emit(&mut self, instruction: String) -> String {
        let name = format!("%v{}", self.lines.len());
        self.lines.push(format!("{name} = {instruction}"));
        name
    }

    fn resize(&mut self, value: String, from: u32, to: u32) -> String {
        let op = if from > to { "trunc" } else { self.pick(&["zext", "sext"]) };
        if from == to { value } else { self.emit(format!("{op} i{from} {value} to i{to}")) }
    }

    /// Mostly a recent value, so that patterns of several operations arise.
    fn value(&mut self, width: u32) -> String {
        let first = if self.random.bool() { self.values.len() - 3 } else { 0 };
        let (value, own) = self.values[self.random.usize(first..self.values.len())].clone();
        self.resize(value, own, width)
    }

    fn operand(&mut self, width: u32) -> String {
        if self.random.u32(0..5) < 2 { constant(self.random, width) } else { self.value(width) }
    }

    fn compare(&mut self) -> String {
        let width = self.pick(&{ self.widths });
        let (cond, a, b) = (self.pick(&CONDITIONS), self.value(width), self.operand(width));
        self.emit(format!("icmp {cond} i{width} {a}, {b}"))
    }

    fn condition(&mut self) -> String {
        let mut all = self.compare();
        while self.random.u32(0..3) == 0 {
            let (op, next) = (
                self.pick(&["and", "or", "xor"]),
                if self.random.bool() { self.compare() } else { self.operand(1) },
            );
            all = self.emit(format!("{op} i1 {all}, {next}"));
        }
        all
    }

    fn step(&mut self, width: u32) -> String {
        let (t, a, b) = (format!("i{width}"), self.value(width), self.operand(width));
        let instruction = match self.random.u32(0..15) {
            0..3 if width > 2 => {
                let amount = self.emit(format!("urem {t} {b}, {width}"));
                format!("{} {t} {a}, {amount}", self.pick(&["shl", "lshr", "ashr"]))
            }
            3 if width > 2 => {
                let is_unsafe = [0, -1].map(|bad| self.emit(format!("icmp eq {t} {b}, {bad}")));
                let is_unsafe = self.emit(format!("or i1 {}", is_unsafe.join(", ")));
                let divisor = self.emit(format!("select i1 {is_unsafe}, {t} 3, {t} {b}"));
                format!("{} {t} {a}, {divisor}", self.pick(&["udiv", "sdiv", "urem", "srem"]))
            }
            4 => format!("select i1 {}, {t} {}, {t} {b}", self.condition(), self.operand(width)),
            5 => {
                let name = self.pick(&[
                    "smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat",
                ]);
                format!("call {t} @llvm.{name}.{t}({t} {a}, {t} {b})")
            }
            6 => match self.pick(&["ctpop", "bitreverse", "ctlz", "cttz", "abs"]) {
                name @ ("ctpop" | "bitreverse") => format!("call {t} @llvm.{name}.{t}({t} {a})"),
                name => format!("call {t} @llvm.{name}.{t}({t} {a}, i1 false)"),
            },
            7 => format!(
                "call {t} @llvm.{}.{t}({t} {a}, {t} {}, {t} {b})",
                self.pick(&["fshl", "fshr"]),
                self.value(width)
            ),
            8 => {
                let name = self.pick(&["sadd", "uadd", "ssub", "usub", "smul", "umul"]);
                let pair = self.emit(format!(
                    "call {{{t}, i1}} @llvm.{name}.with.overflow.{t}({t} {a}, {t} {b})"
                ));
                let overflowed = self.emit(format!("extractvalue {{{t}, i1}} {pair}, 1"));
                return self.resize(overflowed, 1, width);
            }
            9 if width.is_multiple_of(8) => {
                let offsets = [(); 2].map(|()| self.random.u32(0..7));
                let [to, from] = offsets.map(|offset| {
                    self.emit(format!("getelementptr i8, ptr %memory, i64 {offset}"))
                });
                self.lines.push(format!("store {t} {a}, ptr {to}, align 1"));
                format!("load {t}, ptr {from}, align 1")
            }
            10 => {
                let condition = self.condition();
                self.fork(width, 1, |join, arms| {
                    format!("br i1 {condition}, label %{}, label %{join}", arms[0])
                })
            }
            11 if width > 4 && width <= 128 => {
                let (small, arms) =
                    (self.emit(format!("srem {t} {a}, 15")), self.random.usize(1..9));
                let cases: Vec<(i32, usize)> = (-15..15)
                    .filter_map(|case| {
                        self.random.bool().then_some((case, self.random.usize(..arms)))
                    })
                    .collect();
                self.fork(width, arms, |join, arms| {
                    let cases: String = cases
                        .iter()
                        .map(|&(case, arm)| format!("{t} {case}, label %{} ", arms[arm]))
                        .collect();
                    format!("switch {t} {small}, label %{join} [{cases}]")
                })
            }
            _ => format!(
                "{} {t} {a}, {b}",
                self.pick(&["add", "sub", "mul", "and", "and", "or", "xor"])
            ),
        };
        self.emit(instruction)
    }

    /// Ends the block with a branch to some arms and to where they join, and gives a phi for there.
    fn fork(
        &mut self,
        width: u32,
        count: usize,
        branch: impl Fn(&str, &[String]) -> String,
    ) -> String {
        let join = format!("join{}", self.lines.len());
        let arms: Vec<String> = (0..count).map(|arm| format!("{join}.{arm}")).collect();
        let sources = [&arms[..], &[std::mem::replace(&mut self.block, join.clone())]].concat();
        let inputs: Vec<String> =
            sources.iter().map(|source| format!("[{}, %{source}]", self.operand(width))).collect();
        self.lines.push(branch(&join, &arms));
        self.lines.extend(arms.iter().map(|arm| format!("{arm}:\nbr label %{join}")));
        self.lines.push(format!("{join}:"));
        format!("phi i{width} {}", inputs.join(", "))
    }
}
