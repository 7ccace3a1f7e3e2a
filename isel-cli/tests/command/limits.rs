//! Each limit: what is just within it is selected, and what is past it is refused at little cost.

use super::*;
use std::fs;
use std::path::Path;
use tempfile::tempdir;

/// Runs with 1 GiB of address space and 30 s of processor time, and dies past either.
fn capped(input: &Path) -> Output {
    let script = r#"ulimit -v 1048576 && ulimit -t 30 && exec "$0" select -j 1 "$1""#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_isel")]).arg(input).output().unwrap()
}

/// `module` makes IR of a given size.
#[track_caller]
fn assert_limit(most: u64, past: &[u64], message: &str, module: impl Fn(u64) -> String) {
    let folder = tempdir().unwrap();
    let path = folder.path().join("in.ll");
    let select = |size| {
        fs::write(&path, format!("{TRIPLE}{}", module(size))).unwrap();
        capped(&path)
    };
    printed(select(most));
    for &size in past {
        assert_has(&complaint(select(size)), &["in.ll:2: ", message]);
    }
}

fn function(body: String) -> String {
    format!("define void @f(ptr %p, ptr %q) {{ {body} ret void }}")
}

fn copy(ty: String) -> String {
    function(format!("%v = load {ty}, ptr %p store {ty} %v, ptr %q"))
}

fn sum(ty: String) -> String {
    function(format!("%v = load {ty}, ptr %p %w = add {ty} %v, %v store {ty} %w, ptr %q"))
}

fn nested(open: &str, inner: &str, close: &str, depth: u64) -> String {
    format!("{}{inner}{}", open.repeat(depth as usize), close.repeat(depth as usize))
}

#[test]
fn nesting_of_types() {
    for (open, close) in [("{", "}"), ("[1 x ", "]")] {
        assert_limit(128, &[129, 1 << 20], "more than 128 deep", |depth| {
            copy(nested(open, "i8", close, depth))
        });
    }
}

#[test]
fn nesting_of_named_types() {
    assert_limit(128, &[129, 100_000], "more than 128 deep", |depth| {
        let inner = (1..depth).map(|level| format!("%t{level} = type {{ %t{} }} ", level + 1));
        format!("{}%t{depth} = type {{ i8 }} {}", inner.collect::<String>(), copy("%t1".into()))
    });
}

#[test]
fn nesting_of_constants() {
    let constant = |depth| nested("add (i64 ", "1", ", i64 1)", depth);
    assert_limit(128, &[129, 1 << 20], "more than 128 deep", |depth| {
        format!("@g = global i64 {}", constant(depth))
    });
    assert_limit(128, &[130, 1 << 20], "more than 128 deep", |depth| {
        function(format!("store i64 {}, ptr %p", constant(depth)))
    });
}

#[test]
fn integer_width() {
    assert_limit(16_384, &[16_385, 1 << 23, 1 << 40], "16384 bits", |bits| sum(format!("i{bits}")));
}

#[test]
fn vector_lanes() {
    assert_limit(4096, &[4097, 1 << 40], "4096 lanes", |lanes| sum(format!("<{lanes} x i8>")));
}

#[test]
fn vector_bits() {
    assert_limit(2048, &[2049, 4096], "131072 bits", |lanes| sum(format!("<{lanes} x i64>")));
}

#[test]
fn scalars_in_a_value() {
    assert_limit(1024, &[1025, 1 << 40], "1024 scalars", |count| copy(format!("[{count} x i8]")));
}

#[test]
fn bytes_in_a_value() {
    assert_limit(4, &[5, 1024], "65536 bytes", |count| copy(format!("[{count} x <4096 x i32>]")));
}

#[test]
fn size_of_a_type() {
    let (most, message) = (1 << 60, "at most 1152921504606846976 bytes");
    assert_limit(most, &[most + 1, u64::MAX], message, |size| {
        format!("@g = global [{size} x i8] zeroinitializer")
    });
    assert_limit(most, &[most + 1, u64::MAX], message, |size| {
        function(format!("%s = alloca i8, i64 {size}"))
    });
}

#[test]
fn alignment() {
    assert_limit(1 << 31, &[1 << 32, 1 << 63], "up to 2147483648", |align| {
        function(format!("%s = alloca i8, align {align}"))
    });
    // LLVM gives a null pointer this much.
    assert_limit(1 << 32, &[1 << 33], "up to 4294967296", |align| {
        function(format!(
            "store i8 0, ptr null, align {align} call void %q(ptr align {align} null)"
        ))
    });
}

#[test]
fn inline_copies_and_fills() {
    for call in ["memcpy.inline(ptr %p, ptr %q", "memset.inline(ptr %p, i8 1"] {
        assert_limit(65_536, &[65_537, 1 << 62], "65536 bytes", |length| {
            function(format!("call void @llvm.{call}, i64 {length}, i1 false)"))
        });
    }
}

#[test]
fn copied_arguments() {
    assert_limit(65_536, &[65_537, 1 << 29], "65536 bytes", |size| {
        function(format!("call void %p(ptr byval([{size} x i8]) %q)"))
    });
}

#[test]
fn size_of_the_input() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("in.ll");
    fs::File::create(&path).unwrap().set_len(4 << 30).unwrap();
    assert_has(&complaint(capped(&path)), &["in.ll", "smaller than 4 GiB"]);
}

#[test]
fn code_for_a_mask_as_an_integer_grows_with_its_lanes() {
    for target in isel_cli::TARGETS {
        let lines = |lanes: u32| {
            let (wide, mask) = (format!("<{lanes} x i32>"), format!("<{lanes} x i1>"));
            let ir = format!(
                "define void @f() {{
                    %a = load {wide}, ptr addrspace(SPACE) null
                    %c = icmp ult {wide} %a, splat (i32 9)
                    %bits = bitcast {mask} %c to i{lanes}
                    %next = add i{lanes} %bits, 1
                    %back = bitcast i{lanes} %next to {mask}
                    %w = sext {mask} %back to {wide}
                    store {wide} %w, ptr addrspace(SPACE) null
                    ret void
                }}"
            );
            let space = if target.pointer_type(1).is_some() { "1" } else { "0" };
            let ir = ir.replace("SPACE", space);
            let output = match target.name() {
                "amdgcn" => {
                    select_text(&[], format!("target triple = \"amdgcn-amd-amdhsa\"\n{ir}"))
                }
                "r600" => select_text(&["--target", "r600", "--cpu", "cypress"], ir),
                name => select_text(&["--target", name], ir),
            };
            printed(output).lines().count()
        };
        let lanes = if target.has_encodings() { 1024 } else { 256 };
        let (few, many) = (lines(lanes), lines(4 * lanes));
        assert!(many < 5 * few, "{}: {few} lines become {many}", target.name());
    }
}
