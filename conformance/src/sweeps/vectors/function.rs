//! One random function over vectors, without undefined behaviour, evaluated as it is written.

use fastrand::Rng;

use super::model::{self, Shape, low_bits, recut, signed};
use crate::machine::Machine;

pub const MEMORY_BYTES: usize = 1024;
/// No value is larger.
const MOST_BYTES: usize = 512;

const LANES: [usize; 14] = [1, 2, 2, 3, 4, 4, 4, 5, 7, 8, 8, 12, 16, 16];
const LONG_LANES: [usize; 4] = [32, 32, 48, 64];
const WIDTHS: [u32; 17] = [1, 8, 8, 8, 16, 16, 16, 32, 32, 32, 64, 64, 64, 5, 24, 33, 128];
const CONDITIONS: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const PLAIN: [&str; 6] = ["add", "sub", "mul", "and", "or", "xor"];
const EXTREMES: [&str; 4] = ["smin", "smax", "umin", "umax"];
const SATURATING: [&str; 4] = ["sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"];

/// `void (ptr)`, and the memory that it gets and leaves.
pub struct Function {
    pub text: String,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

#[derive(Clone)]
struct Vector {
    name: String,
    shape: Shape,
    lanes: Vec<u128>,
}

impl std::fmt::Display for Vector {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {}", self.shape, self.name)
    }
}

struct Writer<'w> {
    name: &'w str,
    random: &'w mut Rng,
    is_big_endian: bool,
    passes_vectors: bool,
    lines: Vec<String>,
    callees: String,
    block: String,
    memory: Vec<u8>,
    values: Vec<Vector>,
}

impl Function {
    pub fn generate(
        name: &str,
        machine: &Machine,
        has_long_vectors: bool,
        random: &mut Rng,
    ) -> Self {
        let byte = |_| {
            if random.u32(..4) == 0 { [0, 0x80, 0xff][random.usize(..3)] } else { random.u8(..) }
        };
        let before: Vec<u8> = (0..MEMORY_BYTES).map(byte).collect();
        let mut writer = Writer {
            name,
            random,
            is_big_endian: ["sparc", "systemz"].contains(&machine.name),
            passes_vectors: !["hexagon", "sparc"].contains(&machine.name),
            lines: vec!["entry:".into()],
            callees: String::new(),
            block: "entry".into(),
            memory: before.clone(),
            values: Vec::new(),
        };
        writer.body(has_long_vectors);
        let body = writer.lines.join("\n  ");
        let text = format!(
            "define void @{name}(ptr %memory) #0 {{\n{body}\n  ret void\n}}\n{}",
            writer.callees
        );
        Self { text, before, after: writer.memory }
    }
}

impl Writer<'_> {
    fn body(&mut self, has_long_vectors: bool) {
        let mut shape = Shape { lanes: self.pick(&LANES), width: self.pick(&WIDTHS) };
        if has_long_vectors && self.random.u32(..3) == 0 {
            shape = Shape { lanes: self.pick(&LONG_LANES), width: self.pick(&[8, 16, 32]) };
        }
        let first = self.load(shape);
        self.values.push(first);
        for _ in 0..self.random.u32(2..6) {
            match self.random.u32(..5) {
                0 => shape.lanes = self.pick(&LANES),
                1 => shape.width = self.width_for(shape.lanes),
                _ => {}
            }
            let value = self.step(shape);
            // Each result is stored or used again, so that a wrong lane shows.
            if self.random.bool() {
                self.store(&value);
            }
            self.values.push(value);
        }
        for value in self.values.split_off(self.values.len() - 2) {
            self.store(&value);
        }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn width_for(&mut self, lanes: usize) -> u32 {
        self.pick(&WIDTHS).min(if lanes > 16 { 32 } else { 128 })
    }

    fn emit(&mut self, instruction: String) -> String {
        let name = format!("%v{}", self.lines.len());
        self.lines.push(format!("{name} = {instruction}"));
        name
    }

    fn vector(
        &mut self,
        shape: Shape,
        instruction: String,
        lane: impl Fn(usize) -> u128,
    ) -> Vector {
        let lanes = (0..shape.lanes).map(|index| low_bits(lane(index), shape.width)).collect();
        Vector { name: self.emit(instruction), shape, lanes }
    }

    /// An address with its alignment, and its offset.
    fn place(&mut self) -> (String, usize) {
        let align = self.pick(&[1, 1, 2, 4, 8, 16, 128]);
        let offset = self.random.usize(..=MEMORY_BYTES - MOST_BYTES) / align * align;
        let address = self.emit(format!("getelementptr i8, ptr %memory, i32 {offset}"));
        (format!("ptr {address}, align {align}"), offset)
    }

    /// The spare bits of a last byte would be undefined, so such a vector has wider lanes in memory.
    fn in_memory(shape: Shape) -> Shape {
        let fills_bytes = shape.bits().is_multiple_of(8);
        if fills_bytes { shape } else { shape.with_width(shape.width.next_multiple_of(8)) }
    }

    fn load(&mut self, shape: Shape) -> Vector {
        let (stored, (address, offset)) = (Self::in_memory(shape), self.place());
        let bytes = self.memory[offset..][..stored.bits() / 8].iter().map(|&byte| byte.into());
        let lanes = recut(&bytes.collect::<Vec<_>>(), 8, stored.width, self.is_big_endian);
        let loaded = self.vector(stored, format!("load {stored}, {address}"), |index| lanes[index]);
        self.reshape(loaded, shape)
    }

    fn store(&mut self, value: &Vector) {
        let value = self.reshape(value.clone(), Self::in_memory(value.shape));
        let (address, offset) = self.place();
        let bytes = recut(&value.lanes, value.shape.width, 8, self.is_big_endian);
        self.memory[offset..].iter_mut().zip(bytes).for_each(|(old, new)| *old = new as u8);
        self.lines.push(format!("store {value}, {address}"));
    }

    /// A number below `bound` that is not known until the program runs.
    fn unknown(&mut self, bound: usize) -> (String, usize) {
        let (address, offset) = self.place();
        let byte = self.emit(format!("load i8, {address}"));
        let word = self.emit(format!("zext i8 {byte} to i32"));
        (self.emit(format!("urem i32 {word}, {bound}")), self.memory[offset] as usize % bound)
    }

    fn index(&mut self, lanes: usize) -> (String, usize) {
        let known = self.random.usize(..lanes);
        if self.random.bool() { (known.to_string(), known) } else { self.unknown(lanes) }
    }

    fn truth(&mut self) -> (String, bool) {
        let (name, value) = self.unknown(3);
        (self.emit(format!("icmp ne i32 {name}, 0")), value != 0)
    }

    fn constant(shape: Shape, lanes: Vec<u128>) -> Vector {
        let lane = |&lane: &u128| format!("i{} {}", shape.width, signed(lane, shape.width));
        let name = format!("<{}>", lanes.iter().map(lane).collect::<Vec<_>>().join(", "));
        Vector { name, shape, lanes }
    }

    fn splat(shape: Shape, lane: u128) -> Vector {
        Self::constant(shape, vec![lane; shape.lanes])
    }

    fn number(&mut self, width: u32) -> u128 {
        let (any, bit) = (self.random.u128(..), 1 << self.random.u32(..width));
        low_bits(self.pick(&[0, 1, u128::MAX, bit, bit - 1, any % 200, any, any]), width)
    }

    fn earlier(&mut self, shape: Shape) -> Vector {
        let first = if self.random.bool() { self.values.len() - 1 } else { 0 };
        let value = self.values[self.random.usize(first..self.values.len())].clone();
        self.reshape(value, shape)
    }

    fn operand(&mut self, shape: Shape) -> Vector {
        match self.random.u32(..6) {
            0 => Self::splat(shape, self.number(shape.width)),
            1 => {
                Self::constant(shape, (0..shape.lanes).map(|_| self.number(shape.width)).collect())
            }
            2 | 3 => self.load(shape),
            _ => self.earlier(shape),
        }
    }

    fn reshape(&mut self, mut value: Vector, to: Shape) -> Vector {
        if value.shape.lanes != to.lanes {
            value = self.shuffle(&value, &value, to.lanes);
        }
        let from = value.shape.width;
        if from == to.width {
            return value;
        }
        let op = if from > to.width { "trunc" } else { self.pick(&["zext", "sext"]) };
        self.vector(to, format!("{op} {value} to {to}"), |index| match op {
            "sext" => signed(value.lanes[index], from) as u128,
            _ => value.lanes[index],
        })
    }

    /// Most masks are of the kinds that machines have instructions for.
    fn shuffle(&mut self, a: &Vector, b: &Vector, count: usize) -> Vector {
        let lanes = a.shape.lanes;
        let (start, kind) = (self.random.usize(..lanes), self.random.u32(..10));
        let source = |lane: usize| match kind {
            0 => start,
            1 => lane,
            2 => start + lane,
            3 => lanes / 2 + lane,
            4 => lane % 2 * lanes + lane / 2 + start % 2 * lanes / 2,
            5 => 2 * lane + start % 2,
            6 => lane % 2 * lanes + lane / 2 * 2 + start % 2,
            7 => lane ^ start,
            8 if lane != start => lane,
            _ => self.random.usize(..2 * lanes),
        };
        let sources: Vec<_> = (0..count).map(source).map(|it| (it % (2 * lanes)) as u128).collect();
        let mask = Self::constant(Shape { lanes: count, width: 32 }, sources);
        let (shape, both) = (Shape { lanes: count, ..a.shape }, [&a.lanes[..], &b.lanes].concat());
        let instruction = format!("shufflevector {a}, {b}, {mask}");
        self.vector(shape, instruction, |index| both[mask.lanes[index] as usize])
    }

    fn binary(&mut self, name: &str, a: &Vector, b: &Vector) -> Vector {
        let shape = a.shape;
        let instruction = match EXTREMES.contains(&name) || SATURATING.contains(&name) {
            true => format!("call {shape} @llvm.{name}.{}({a}, {b})", shape.suffix()),
            false => format!("{name} {a}, {}", b.name),
        };
        self.vector(shape, instruction, |it| {
            model::binary(name, a.lanes[it], b.lanes[it], shape.width)
        })
    }

    fn mask(&mut self, lanes: usize) -> Vector {
        let shape = Shape { lanes, width: self.width_for(lanes) };
        let (condition, a, b) = (self.pick(&CONDITIONS), self.earlier(shape), self.operand(shape));
        let mask =
            self.vector(shape.with_width(1), format!("icmp {condition} {a}, {}", b.name), |it| {
                model::holds(condition, a.lanes[it], b.lanes[it], shape.width).into()
            });
        if self.random.u32(..3) > 0 {
            return mask;
        }
        let other = if self.random.bool() { self.mask(lanes) } else { self.operand(mask.shape) };
        let name = self.pick(&["and", "or", "xor"]);
        self.binary(name, &mask, &other)
    }

    fn step(&mut self, shape: Shape) -> Vector {
        let (a, b, width) = (self.earlier(shape), self.operand(shape), shape.width);
        match self.random.u32(..22) {
            0 | 1 if width > 2 => {
                let amount = match self.random.bool() {
                    true => self.binary("urem", &b, &Self::splat(shape, width.into())),
                    false => Self::splat(shape, self.random.u32(..width).into()),
                };
                let name = self.pick(&["shl", "lshr", "ashr"]);
                self.binary(name, &a, &amount)
            }
            2 if width > 2 => {
                let positive = self.binary("lshr", &b, &Self::splat(shape, 1));
                let divisor = self.binary("or", &positive, &Self::splat(shape, 1));
                let name = self.pick(&["udiv", "sdiv", "urem", "srem"]);
                self.binary(name, &a, &divisor)
            }
            3 | 4 => {
                let mask = self.mask(shape.lanes);
                let lane = |it: usize| if mask.lanes[it] == 1 { a.lanes[it] } else { b.lanes[it] };
                self.vector(shape, format!("select {mask}, {a}, {b}"), lane)
            }
            5 => {
                let name = self.pick(&[EXTREMES, SATURATING].concat());
                self.binary(name, &a, &b)
            }
            6 => self.unary(&a),
            7 => {
                let (name, low) = (self.pick(&["fshl", "fshr"]), self.earlier(shape));
                let call = format!("call {shape} @llvm.{name}.{}({a}, {low}, {b})", shape.suffix());
                let lane =
                    |it: usize| model::funnel(name, a.lanes[it], low.lanes[it], b.lanes[it], width);
                self.vector(shape, call, lane)
            }
            8 | 9 => self.shuffle(&a, &b, shape.lanes),
            10 | 11 => self.with_one_lane(&a, &b),
            12 if width <= 64 => self.by_floats(&a, &b),
            13 => self.by_bitcast(&a),
            14 => self.by_bits_of_mask(&a, &b),
            15 => self.by_branch(&a, &b),
            16 => self.by_loop(&a, &b),
            17 if self.passes_vectors => self.by_call(&a, &b),
            18 => {
                let mask = self.mask(shape.lanes);
                self.reshape(mask, shape)
            }
            _ => {
                let name = self.pick(&PLAIN);
                self.binary(name, &a, &b)
            }
        }
    }

    fn unary(&mut self, a: &Vector) -> Vector {
        let (shape, names) = (a.shape, ["abs", "ctlz", "cttz", "ctpop", "bitreverse", "bswap"]);
        let name = self.pick(&names[..if shape.width.is_multiple_of(16) { 6 } else { 5 }]);
        let flag = if names[..3].contains(&name) { ", i1 false" } else { "" };
        let call = format!("call {shape} @llvm.{name}.{}({a}{flag})", shape.suffix());
        self.vector(shape, call, |index| model::unary(name, a.lanes[index], shape.width))
    }

    /// Puts a lane of `b`, or a reduction of it, into `a`.
    fn with_one_lane(&mut self, a: &Vector, b: &Vector) -> Vector {
        let Shape { lanes, width } = a.shape;
        let (instruction, value) = if self.random.bool() {
            let (index, at) = self.index(lanes);
            (format!("extractelement {b}, i32 {index}"), b.lanes[at])
        } else {
            let name = self.pick(&[&EXTREMES[..], &["add", "mul", "and", "or", "xor"]].concat());
            let total =
                b.lanes[1..].iter().fold(b.lanes[0], |x, &y| model::binary(name, x, y, width));
            (format!("call i{width} @llvm.vector.reduce.{name}.{}({b})", b.shape.suffix()), total)
        };
        let (lane, (index, at)) = (self.emit(instruction), self.index(lanes));
        let instruction = format!("insertelement {a}, i{width} {lane}, i32 {index}");
        self.vector(a.shape, instruction, |it| if it == at { value } else { a.lanes[it] })
    }

    fn by_floats(&mut self, a: &Vector, b: &Vector) -> Vector {
        let (shape, is_signed, is_single) = (a.shape, self.random.bool(), self.random.bool());
        let (lane, bits) = if is_single { ("float", 32) } else { ("double", 64) };
        let (ty, sign) = (format!("<{} x {lane}>", shape.lanes), if is_signed { 's' } else { 'u' });
        let [x, y] = [a, b].map(|value| self.emit(format!("{sign}itofp {value} to {ty}")));
        let name = self.pick(&["fadd", "fsub", "fmul", "olt", "ule"]);
        let result = if name.starts_with('f') {
            self.emit(format!("{name} {ty} {x}, {y}"))
        } else {
            let mask = self.emit(format!("fcmp {name} {ty} {x}, {y}"));
            self.emit(format!("select {} {mask}, {ty} {x}, {ty} {y}", shape.with_width(1)))
        };
        let suffix = format!("{}.v{}f{bits}", shape.suffix(), shape.lanes);
        let call = format!("call {shape} @llvm.fpto{sign}i.sat.{suffix}({ty} {result})");
        self.vector(shape, call, |it| {
            model::by_floats(name, [a.lanes[it], b.lanes[it]], shape.width, is_signed, is_single)
        })
    }

    fn bitcast(&mut self, value: &Vector, to: Shape) -> Vector {
        let lanes = recut(&value.lanes, value.shape.width, to.width, self.is_big_endian);
        self.vector(to, format!("bitcast {value} to {to}"), |index| lanes[index])
    }

    /// To other lanes and back, with a change in between.
    fn by_bitcast(&mut self, a: &Vector) -> Vector {
        let bits = a.shape.bits();
        let fits =
            |&width: &u32| bits.is_multiple_of(width as usize) && bits / width as usize <= 128;
        let width = self.pick(&WIDTHS.into_iter().filter(fits).collect::<Vec<_>>());
        let other = Shape { lanes: bits / width as usize, width };
        let (cast, change) = (self.bitcast(a, other), self.load(other));
        let sum = self.binary("add", &cast, &change);
        self.bitcast(&sum, a.shape)
    }

    /// Chooses a whole vector by a mask as an integer.
    fn by_bits_of_mask(&mut self, a: &Vector, b: &Vector) -> Vector {
        let (mask, width) = (self.mask(a.shape.lanes), a.shape.lanes as u32);
        let (number, bound) =
            (recut(&mask.lanes, 1, width, self.is_big_endian)[0], self.number(width));
        let bits = self.emit(format!("bitcast {mask} to i{width}"));
        let holds = self.emit(format!("icmp ult i{width} {bits}, {}", signed(bound, width)));
        let chosen = if number < bound { a } else { b };
        self.vector(a.shape, format!("select i1 {holds}, {a}, {b}"), |index| chosen.lanes[index])
    }

    /// The call on one path makes llc spill what lives across it.
    fn by_branch(&mut self, a: &Vector, b: &Vector) -> Vector {
        let ((truth, is_taken), n) = (self.truth(), self.lines.len());
        let before = std::mem::replace(&mut self.block, format!("join{n}"));
        self.lines.push(format!("br i1 {truth}, label %arm{n}, label %join{n}\narm{n}:"));
        self.lines.push(format!("call void @nothing()\n  br label %join{n}\njoin{n}:"));
        let phi = format!("phi {} [{}, %{before}], [{}, %arm{n}]", a.shape, a.name, b.name);
        self.vector(a.shape, phi, |index| if is_taken { b } else { a }.lanes[index])
    }

    fn by_loop(&mut self, a: &Vector, b: &Vector) -> Vector {
        let ((last, more), name, n) = (self.unknown(4), self.pick(&PLAIN), self.lines.len());
        let (shape, before) = (a.shape, std::mem::replace(&mut self.block, format!("after{n}")));
        self.lines.push(format!(
            "br label %loop{n}
loop{n}:
  %round{n} = phi i32 [0, %{before}], [%next{n}, %loop{n}]
  %old{n} = phi {shape} [{}, %{before}], [%new{n}, %loop{n}]
  %new{n} = {name} {shape} %old{n}, {}
  %next{n} = add i32 %round{n}, 1
  %done{n} = icmp eq i32 %round{n}, {last}
  br i1 %done{n}, label %after{n}, label %loop{n}
after{n}:",
            a.name, b.name
        ));
        let lane = |(&a, &b)| (0..=more).fold(a, |old, _| model::binary(name, old, b, shape.width));
        Vector {
            name: format!("%new{n}"),
            shape,
            lanes: a.lanes.iter().zip(&b.lanes).map(lane).collect(),
        }
    }

    fn by_call(&mut self, a: &Vector, b: &Vector) -> Vector {
        let (shape, callee) = (a.shape, format!("@{}.{}", self.name, self.lines.len()));
        self.callees += &format!(
            "define {shape} {callee}({shape} %a, {shape} %b) #0 {{\n  %c = sub {shape} %a, %b\n  ret {shape} %c\n}}\n"
        );
        let lane = |index: usize| a.lanes[index].wrapping_sub(b.lanes[index]);
        self.vector(shape, format!("call {shape} {callee}({a}, {b})"), lane)
    }
}
