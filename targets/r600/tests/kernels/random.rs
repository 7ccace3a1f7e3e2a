//! Seeded random kernels leave the same bytes before and after selection. They move values of many
//! types through each address space at any alignment, and compute with them.

use crate::{CPUS, MAX_STEPS, launch, program, word, words};
use fastrand::Rng;
use std::fmt::Write;

const KERNELS: u64 = 150;
/// The size of each piece of memory.
const BYTES: u32 = 64;
/// Each type's lanes and the bits of a lane.
const SHAPES: [(u32, u32); 13] = [
    (1, 8),
    (1, 16),
    (1, 24),
    (1, 32),
    (1, 32),
    (1, 64),
    (1, 96),
    (2, 32),
    (3, 32),
    (4, 32),
    (4, 8),
    (2, 16),
    (2, 64),
];
const WRITABLE: [(&str, u32); 3] = [("%global", 1), ("@local", 3), ("%private", 5)];
const READ_ONLY: [(&str, u32); 2] = [("%constant", 4), ("%buffer", 9)];

struct Generator {
    random: Rng,
    text: String,
    count: u32,
}

impl Generator {
    fn define(&mut self, instruction: String) -> String {
        self.count += 1;
        writeln!(self.text, "  %v{} = {instruction}", self.count).unwrap();
        format!("%v{}", self.count)
    }

    /// A pointer with its alignment, at an offset that selection knows or does not know.
    fn place(&mut self, (base, space): (&str, u32), size: u32) -> (String, u32) {
        let align = 1 << self.random.u32(..5);
        let mut offset = (self.random.u32(..=BYTES - size) / align * align).to_string();
        if self.random.bool() {
            offset = self.define(format!("add i32 %zero, {offset}"));
        }
        let pointer =
            self.define(format!("getelementptr i8, ptr addrspace({space}) {base}, i32 {offset}"));
        (format!("ptr addrspace({space}) {pointer}"), align)
    }

    fn source(&mut self, size: u32) -> (String, u32) {
        let memory = self.random.choice([&WRITABLE[..], &READ_ONLY].concat()).unwrap();
        self.place(memory, size)
    }

    fn destination(&mut self, size: u32) -> (String, u32) {
        let memory = self.random.choice(WRITABLE).unwrap();
        self.place(memory, size)
    }

    fn load(&mut self, ty: &str, size: u32) -> String {
        let (pointer, align) = self.source(size);
        self.define(format!("load {ty}, {pointer}, align {align}"))
    }

    fn compute(&mut self, (lanes, bits): (u32, u32), ty: &str, [a, b]: [&str; 2]) -> String {
        let constant =
            |n: u32| if lanes == 1 { n.to_string() } else { format!("splat (i{bits} {n})") };
        let pick = |random: &mut Rng, list: &'static str| {
            random.choice(Vec::from_iter(list.split(' '))).unwrap()
        };
        let instruction = match self.random.u8(..7) {
            0 => format!("{} {ty} {a}, {b}", pick(&mut self.random, "add sub mul and or xor")),
            1 => {
                let amount =
                    self.define(format!("and {ty} {b}, {}", constant((1 << bits.ilog2()) - 1)));
                format!("{} {ty} {a}, {amount}", pick(&mut self.random, "shl lshr ashr"))
            }
            2 => {
                let cond = pick(&mut self.random, "eq ne slt sle sgt sge ult ule ugt uge");
                let holds = self.define(format!("icmp {cond} {ty} {a}, {b}"));
                let mask = if lanes == 1 { "i1".to_owned() } else { format!("<{lanes} x i1>") };
                format!("select {mask} {holds}, {ty} {a}, {ty} {b}")
            }
            3 => {
                let name = pick(&mut self.random, "smin umax uadd.sat ssub.sat");
                format!("call {ty} @llvm.{name}({ty} {a}, {ty} {b})")
            }
            4 => {
                let name = pick(&mut self.random, "fshl fshr");
                format!("call {ty} @llvm.{name}({ty} {a}, {ty} {b}, {ty} {b})")
            }
            5 if lanes > 1 => {
                let [from, to] = [(); 2].map(|()| {
                    let lane = self.random.u32(..lanes);
                    self.define(format!("add i32 %zero, {lane}"))
                });
                let lane = self.define(format!("extractelement {ty} {b}, i32 {from}"));
                format!("insertelement {ty} {a}, i{bits} {lane}, i32 {to}")
            }
            5 if bits <= 64 => {
                let divisor = constant(self.random.u32(1..128));
                format!("{} {ty} {a}, {divisor}", pick(&mut self.random, "udiv urem sdiv srem"))
            }
            _ => format!(
                "call {ty} @llvm.{}({ty} {a}, i1 false)",
                pick(&mut self.random, "ctlz cttz abs")
            ),
        };
        self.define(instruction)
    }

    fn statement(&mut self) {
        if self.random.u8(..8) == 0 {
            let size = self.random.u32(..24);
            let [(to, to_align), (from, from_align)] = [self.destination(size), self.source(size)];
            let aligned =
                |pointer: String, align| pointer.replace(") ", &format!(") align {align} "));
            let (to, from) = (aligned(to, to_align), aligned(from, from_align));
            let call = match self.random.bool() {
                true => format!("memmove({to}, {from}"),
                false => format!("memset({to}, i8 {}", self.random.i8(..)),
            };
            return writeln!(self.text, "  call void @llvm.{call}, i32 {size}, i1 false)").unwrap();
        }
        let (lanes, bits) = self.random.choice(SHAPES).unwrap();
        let ty = if lanes == 1 { format!("i{bits}") } else { format!("<{lanes} x i{bits}>") };
        let size = lanes * bits / 8;
        let [a, b] = [(); 2].map(|()| self.load(&ty, size));
        let result = self.compute((lanes, bits), &ty, [&a, &b]);
        let (pointer, align) = self.destination(size);
        writeln!(self.text, "  store {ty} {result}, {pointer}, align {align}").unwrap();
    }
}

fn kernel(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), text: String::new(), count: 0 };
    (0..8).for_each(|_| generator.statement());
    let copy = |to, from| format!("call void @llvm.memcpy({to}, {from}, i32 {BYTES}, i1 false)");
    let [global, local, private] =
        WRITABLE.map(|(name, space)| format!("ptr addrspace({space}) align 16 {name}"));
    format!(
        "@local = internal addrspace(3) global [{BYTES} x i8] poison, !absolute_symbol !0
         !0 = !{{i32 0, i32 1}}
         define amdgpu_kernel void @k(ptr addrspace(1) %global, ptr addrspace(1) %first, ptr addrspace(1) %second,
                                      ptr addrspace(4) %constant, ptr addrspace(9) %buffer, i32 %zero) {{
           %private = alloca [{BYTES} x i8], align 16, addrspace(5)
           {}\n{}\n{}{}\n{}
           ret void
         }}",
        copy(local.as_str(), global.as_str()),
        copy(&private, "ptr addrspace(4) align 16 %constant"),
        generator.text,
        copy("ptr addrspace(1) align 16 %first", &local),
        copy("ptr addrspace(1) align 16 %second", &private),
    )
}

#[test]
fn selection_keeps_what_random_kernels_do() {
    for seed in 0..KERNELS {
        let (kernel, mut random) = (kernel(seed), Rng::with_seed(seed));
        let buffers = [(); 5].map(|()| words((0..BYTES / 4).map(|_| random.u32(..))));
        let launch = launch(&[1], &[], &[&buffers[..], &[word(0)]].concat());
        let run = |cpu| {
            let program = program(&kernel, cpu).unwrap_or_else(|error| panic!("{error}\n{kernel}"));
            program.launch(&launch, MAX_STEPS).unwrap_or_else(|error| panic!("{error}\n{kernel}"))
        };
        let expected = run(None);
        assert!(expected.iter().flatten().all(Option::is_some), "seed {seed}:\n{kernel}");
        for cpu in CPUS {
            assert_eq!(run(Some(cpu)), expected, "seed {seed} on {cpu}:\n{kernel}");
        }
    }
}
