//! Changes of whole words and lines. Unlike those of bytes, many keep the IR valid, and so reach
//! the selector.

use fastrand::Rng;

/// The words of a row can stand for each other. `~` is a space.
const FAMILIES: &[&str] = &[
    "i1 i2 i7 i8 i16 i24 i32 i33 i64 i65 i127 i128 i129 i256 i1000 i16384 ptr half float double \
     fp128 <1~x~i1> <3~x~i1> <16~x~i1> <64~x~i1> <3~x~i8> <8~x~i8> <5~x~i7> <4~x~i32> <1~x~i64> \
     <2~x~i128> <300~x~i16> <2~x~ptr> <4~x~half> <3~x~float> <2~x~fp128> {} {i8,i128} \
     [0~x~i8] [3~x~double] [1024~x~i8] ptr~addrspace(1) void",
    "0 1 -1 2 3 4 7 8 16 31 32 63 64 65 127 128 255 4095 4096 65535 65536 2147483647 2147483648 \
     -2147483648 4294967295 4294967296 1152921504606846976 9223372036854775807 \
     -9223372036854775808 18446744073709551616 undef poison zeroinitializer null true false",
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor nand xchg max min umax umin \
     uinc_wrap udec_wrap usub_cond usub_sat fadd fsub fmul fdiv frem fmax fmin",
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast",
    "eq ne ugt uge ult ule sgt sge slt sle oeq one olt ole ord uno ueq une",
    "unordered monotonic acquire release acq_rel seq_cst",
    "smin smax umin umax fshl fshr ctpop ctlz cttz abs bswap bitreverse scmp ucmp ptrmask fma \
     fabs sqrt copysign minnum maximum floor powi ldexp frexp lround sincos memcpy memmove memset \
     sadd uadd ssub usub smul umul sshl ushl",
    "noundef zeroext signext byval(i128) sret(i8) byval([4000000000~x~i8]) alignstack(16)",
    "nounwind ssp sspstrong sspreq returns_twice noreturn naked",
];

/// Gives the new size of `data`.
pub fn mutate(data: &mut [u8], size: usize, room: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let text = String::from_utf8_lossy(&data[..size]);
    let changed = match rng.u8(..8) {
        0..=3 => replace_word(&text, &mut rng),
        4 => replace_name(&text, &mut rng),
        5 => change_lines(&text, &mut rng),
        _ => None,
    };
    let Some(changed) = changed.filter(|changed| changed.len() <= room) else {
        return libfuzzer_sys::fuzzer_mutate(data, size, room);
    };
    data[..changed.len()].copy_from_slice(changed.as_bytes());
    changed.len()
}

/// Words, and what lies between them.
fn pieces(text: &str) -> Vec<&[u8]> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"%@_-".contains(byte);
    text.as_bytes().chunk_by(|a, b| in_word(a) == in_word(b)).collect()
}

/// Replaces one word, or all like it, as a type needs.
fn replace_word(text: &str, rng: &mut Rng) -> Option<String> {
    let family: Vec<&str> = rng.choice(FAMILIES)?.split(' ').collect();
    let new = rng.choice(&family)?.replace('~', " ");
    let mut pieces = pieces(text);
    let is_member = |&index: &usize| family.iter().any(|word| word.as_bytes() == pieces[index]);
    let place = rng.choice((0..pieces.len()).filter(is_member).collect::<Vec<_>>())?;
    let (old, everywhere) = (pieces[place], rng.bool());
    for (index, piece) in pieces.iter_mut().enumerate() {
        if index == place || (everywhere && *piece == old) {
            *piece = new.as_bytes();
        }
    }
    String::from_utf8(pieces.concat()).ok()
}

/// Puts another name, or a constant, in the place of one.
fn replace_name(text: &str, rng: &mut Rng) -> Option<String> {
    let mut pieces = pieces(text);
    let names: Vec<usize> =
        (0..pieces.len()).filter(|&at| b"%@".contains(&pieces[at][0])).collect();
    let constant = rng.choice(["undef", "zeroinitializer", "1", "-1"])?.as_bytes();
    let other = pieces[*rng.choice(&names)?];
    pieces[*rng.choice(&names)?] = if rng.bool() { other } else { constant };
    String::from_utf8(pieces.concat()).ok()
}

fn change_lines(text: &str, rng: &mut Rng) -> Option<String> {
    let mut lines: Vec<&str> = text.lines().collect();
    let [a, b] = [rng.choice(0..lines.len())?, rng.choice(0..lines.len())?];
    match rng.u8(..3) {
        0 => lines.swap(a, b),
        1 => lines.insert(a, lines[b]),
        _ => _ = lines.remove(a),
    }
    Some(lines.join("\n"))
}
