//! Pieces of IR of about one operation each, at each type.

/// `%a`, `%b` and `%c` are the operands, `%p` is a predicate, and `%r` is the result. `%cell0`, `%cell1`
/// and `%cell3` point to eight bytes in those address spaces.
pub struct Template {
    pub operand: &'static str,
    pub result: &'static str,
    pub body: String,
}

/// A type, its name in an intrinsic's, and a constant. In the texts below they are `T`, `S` and `K`.
type Kind = (&'static str, &'static str, &'static str);

const INTEGERS: [Kind; 5] = [
    ("i1", "i1", "1"),
    ("i8", "i8", "5"),
    ("i16", "i16", "5"),
    ("i32", "i32", "5"),
    ("i64", "i64", "5"),
];
const FLOATS: [Kind; 3] =
    [("half", "f16", "3.0"), ("float", "f32", "3.0"), ("double", "f64", "3.0")];
const HALF_PAIR: Kind = ("<2 x half>", "v2f16", "splat (half 3.0)");

const ON_ALL: &[&str] = &[
    "%r = select i1 %p, T %a, T %b",
    "%r = select i1 %p, T K, T %b",
    "%r = select i1 %p, T %a, T K",
    "%r = select i1 %p, T K, T zeroinitializer",
    "%r = freeze T K",
];
const ON_INTEGERS: &[&str] = &[
    "%r = sub T 0, %a",
    "%r = xor T %a, -1",
    "%r = call T @llvm.abs.S(T %a, i1 0)",
    "%r = call T @llvm.ctlz.S(T %a, i1 0)",
    "%r = call T @llvm.cttz.S(T %a, i1 0)",
    "%r = call T @llvm.ctpop.S(T %a)",
    "%r = call T @llvm.bitreverse.S(T %a)",
    "%r = call T @llvm.fshl.S(T %a, T %b, T %c)",
    "%r = call T @llvm.fshr.S(T %a, T %b, T %c)",
    "%r = call T @llvm.fshl.S(T %a, T %a, T K)",
    "%r = call T @llvm.fshr.S(T %a, T %b, T K)",
    "%m = mul T %a, %b\n%r = add T %m, %c",
    "%m = mul T %a, K\n%r = add T %m, %c",
    "%m = mul T %a, %b\n%r = add T %m, K",
    "%s = lshr T %a, K\n%r = and T %s, 1",
    "%r = udiv T %a, 7",
    "%r = sdiv T %a, 7",
    "%q = icmp slt T %a, %b\n%r = select i1 %q, T %a, T %c",
    "%q = icmp ugt T %a, K\n%r = select i1 %q, T %a, T %c",
];
const ON_FLOATS: &[&str] = &[
    "%r = fneg T %a",
    "%r = call T @llvm.fma.S(T %a, T %b, T %c)",
    "%r = call T @llvm.fma.S(T %a, T K, T %c)",
    "%r = call T @llvm.fma.S(T %a, T %b, T K)",
    "%r = call T @llvm.fma.S(T %a, T K, T K)",
    "%n = fneg T %a\n%r = call T @llvm.fma.S(T %n, T %b, T %c)",
    "%n = fneg T %c\n%r = call T @llvm.fma.S(T %a, T %b, T %n)",
];

/// NVIDIA's intrinsics that have exact meanings, by their result, their operands' type and number.
const INTRINSICS: &[(&str, &str, usize, &str)] = &[
    ("i16", "i16", 2, "mulhi.s mulhi.us"),
    ("i16", "i16", 3, "sad.s sad.us"),
    ("i32", "i32", 2, "mulhi.i mulhi.ui mul24.i mul24.ui"),
    ("i32", "i32", 3, "sad.i sad.ui prmt idp4a.s.s idp4a.s.u idp4a.u.s idp4a.u.u"),
    ("i64", "i64", 2, "mulhi.ll mulhi.ull"),
    ("i64", "i64", 3, "sad.ll sad.ull"),
    ("half", "half", 3, "fma.rn.f16"),
    ("<2 x half>", "<2 x half>", 3, "fma.rn.f16x2"),
    ("float", "float", 1, "saturate.f round.f trunc.f floor.f ceil.f sqrt.f"),
    ("float", "float", 2, "fmin.f fmax.f fmin.nan.f fmax.nan.f"),
    ("double", "double", 1, "saturate.d round.d trunc.d floor.d ceil.d"),
    ("double", "double", 2, "fmin.d fmax.d"),
    ("double", "i32", 2, "lohi.i2d"),
    ("i32", "double", 1, "d2i.hi d2i.lo"),
];

pub fn all() -> Vec<Template> {
    [
        arithmetic(),
        compares(),
        extensions(),
        conversions(),
        narrow_stores(),
        updates(),
        intrinsics(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn fill((ty, short, constant): Kind, text: &str) -> Template {
    let body = text.replace('T', ty).replace('S', short).replace('K', constant);
    Template { operand: ty, result: ty, body }
}

fn at_each(kinds: &[Kind], texts: &[String]) -> Vec<Template> {
    kinds.iter().flat_map(|&kind| texts.iter().map(move |text| fill(kind, text))).collect()
}

/// Each of the instructions and intrinsics, with and without a constant.
fn binary(instructions: &str, intrinsics: &str) -> Vec<String> {
    let mut texts = Vec::new();
    for (a, b) in [("%a", "%b"), ("%a", "K"), ("K", "%b")] {
        texts.extend(instructions.split(',').map(|name| format!("%r = {name} T {a}, {b}")));
        let call = |name| format!("%r = call T @llvm.{name}.S(T {a}, T {b})");
        texts.extend(intrinsics.split_terminator(',').map(call));
    }
    texts
}

fn arithmetic() -> Vec<Template> {
    let mut integers = binary(
        "add,sub,mul,sdiv,udiv,srem,urem,and,or,xor,shl,lshr,ashr",
        "smin,smax,umin,umax,sadd.sat,uadd.sat,ssub.sat,usub.sat",
    );
    integers.extend(ON_INTEGERS.iter().chain(ON_ALL).map(|&text| text.to_owned()));
    let mut floats = binary(
        "fadd,fsub,fmul,fdiv",
        "minnum,maxnum,minimum,maximum,minimumnum,maximumnum,copysign",
    );
    floats.extend(ON_FLOATS.iter().chain(ON_ALL).map(|&text| text.to_owned()));
    let unary = |name| format!("%r = call T @llvm.{name}.S(T %a)");
    floats.extend("fabs sqrt round roundeven rint trunc floor ceil".split(' ').map(unary));
    let mut all = at_each(&INTEGERS, &integers);
    all.extend(at_each(&INTEGERS[2..], &[unary("bswap")]));
    all.extend(at_each(&FLOATS, &floats).into_iter().chain(at_each(&[HALF_PAIR], &floats)));
    all
}

fn compares() -> Vec<Template> {
    let texts = |instruction: &str, conditions: &str| -> Vec<String> {
        let of = |condition| binary(&format!("{instruction} {condition}"), "");
        conditions.split(' ').flat_map(of).collect()
    };
    let integers = texts("icmp", "eq ne slt sle sgt sge ult ule ugt uge");
    let floats = texts("fcmp", "oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno");
    let all = at_each(&INTEGERS, &integers).into_iter().chain(at_each(&FLOATS, &floats));
    all.map(|template| Template { result: "i1", ..template }).collect()
}

fn extensions() -> Vec<Template> {
    let mut all = Vec::new();
    for (index, wide) in INTEGERS.into_iter().enumerate() {
        for (narrow, ..) in &INTEGERS[..index] {
            for extension in ["zext", "sext"] {
                let [a, b] =
                    ["a", "b"].map(|name| format!("%n{name} = trunc T %{name} to {narrow}\n"));
                let [wide_b, wide_c] = ["b", "c"].map(|name| {
                    let difference = format!("%m{name} = sub {narrow} %n{name}, %na");
                    format!("{difference}\n%w{name} = {extension} {narrow} %m{name} to T\n")
                });
                let both = format!("{a}{b}%nc = mul {narrow} %nb, %nb\n{wide_b}{wide_c}");
                all.push(fill(wide, &format!("{a}%r = {extension} {narrow} %na to T")));
                all.extend(["%wc", "1"].map(|factor| {
                    fill(wide, &format!("{both}%m = mul T %wb, {factor}\n%r = shl T %m, 1"))
                }));
            }
        }
    }
    all
}

fn conversions() -> Vec<Template> {
    let mut all = Vec::new();
    let mut add = |from, to: Kind, text: &str| {
        all.push(Template { result: to.0, ..fill(from, &format!("%r = {text}")) });
    };
    for (index, float) in FLOATS.into_iter().enumerate() {
        for &narrow in &FLOATS[..index] {
            add(narrow, float, &format!("fpext T %a to {}", float.0));
            add(float, narrow, &format!("fptrunc T %a to {}", narrow.0));
        }
        for integer @ (ty, ..) in INTEGERS {
            for sign in ['s', 'u'] {
                add(integer, float, &format!("{sign}itofp T %a to {}", float.0));
                add(float, integer, &format!("fpto{sign}i T %a to {ty}"));
                add(float, integer, &format!("call {ty} @llvm.fpto{sign}i.sat.{ty}.S(T %a)"));
            }
        }
    }
    all
}

/// Each stores the low bits of a float that an instruction has just made, and reads them back.
fn narrow_stores() -> Vec<Template> {
    const CELL: &str = "ptr addrspace(1) %cell1";
    let mut all = Vec::new();
    for (index, (float, ..)) in FLOATS.into_iter().enumerate() {
        let whole = INTEGERS[index + 2].0;
        for &(narrow, ..) in &INTEGERS[1..index + 2] {
            let part = format!(
                "%f = sitofp i32 %a to {float}\n%i = bitcast {float} %f to {whole}\n%n = trunc {whole} %i to {narrow}"
            );
            let stores = [
                format!("store {narrow} %n, {CELL}"),
                format!("store volatile {narrow} %n, {CELL}"),
                format!("store atomic {narrow} %n, {CELL} release, align 8"),
                format!(
                    "%v = insertelement <2 x {narrow}> zeroinitializer, {narrow} %n, i32 0\nstore <2 x {narrow}> %v, {CELL}"
                ),
            ];
            all.extend(stores.map(|store| {
                let body = format!("{part}\n{store}\n%r = load volatile {narrow}, {CELL}");
                Template { operand: "i32", result: narrow, body }
            }));
        }
    }
    all
}

/// Each leaves its result in a cell that held `%a`.
fn updates() -> Vec<Template> {
    let texts = |ordering: &str, names: &str| -> Vec<String> {
        let text = |name, space| {
            let cell = format!("ptr addrspace({space}) %cell{space}");
            let update = format!("%old = atomicrmw {name} {cell}, T %b {ordering}");
            format!("store T %a, {cell}\n{update}\n%r = load T, {cell}")
        };
        names.split(' ').flat_map(|name| [0, 1, 3].map(|space| text(name, space))).collect()
    };
    let integers =
        texts("acquire", "xchg add sub and or xor nand min max umin umax uinc_wrap udec_wrap");
    let floats = texts("monotonic", "fadd");
    at_each(&INTEGERS[3..], &integers).into_iter().chain(at_each(&FLOATS, &floats)).collect()
}

fn intrinsics() -> Vec<Template> {
    let mut all = Vec::new();
    for &(result, operand, count, names) in INTRINSICS {
        let arguments =
            ["a", "b", "c"].map(|name| format!("{operand} %{name}"))[..count].join(", ");
        all.extend(names.split(' ').map(|name| {
            let body = format!("%r = call {result} @llvm.nvvm.{name}({arguments})");
            Template { operand, result, body }
        }));
    }
    all
}
