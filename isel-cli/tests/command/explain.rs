//! `isel explain`.

use super::*;
use std::collections::BTreeMap;
use std::path::Path;

fn function(body: &str) -> String {
    format!("define i32 @f(i32 %a, i32 %b, ptr %p) {{\n{body}\n}}\n")
}

fn explain(body: &str, rule: &str) -> String {
    printed(with_ir(
        "explain",
        &["--function", "f", "--value", "%x", "--rule", rule],
        &function(body),
    ))
}

/// For each line of carets: the text that they point at, and the reason for their test.
fn misses(text: &str) -> Vec<(&str, &str)> {
    let (lines, mut reason): (Vec<&str>, _) = (text.lines().collect(), "");
    let pairs = lines.windows(2).filter(|pair| pair[1].trim_start().starts_with('|'));
    pairs
        .map(|pair| {
            let start = pair[1].find('^').unwrap();
            let carets;
            (carets, reason) =
                pair[1][start..].split_once(' ').unwrap_or((&pair[1][start..], reason));
            (&pair[0][start..][..carets.len()], reason)
        })
        .collect()
}

#[track_caller]
fn assert_miss(body: &str, rule: &str, part: &str, reason: &str) {
    let text = explain(body, rule);
    assert!(
        misses(&text).iter().any(|miss| miss.0 == part && miss.1.starts_with(reason)),
        "{text}"
    );
}

const PRODUCT: &str = "%m = mul i32 %a, %b\n%x = add i32 %b, %m\nret i32 %x";

#[test]
fn the_winner_has_its_place_and_the_value_its_line() {
    let text = explain(PRODUCT, "MADDWrrr");
    assert_has(
        &text,
        &["<stdin>:4: in @f: %x = add i32 %b, %m\n", "selected by MADDWrrr at ", "arithmetic.rs:"],
    );
    assert_eq!(misses(&text), []);
}

#[test]
fn each_kind_of_test_points_at_its_part_of_the_rule() {
    let sum = "%s = sub i32 %a, %b\n%x = add i32 %s, %s\nret i32 %x";
    assert_miss(sum, "MADDWrrr", "mul(a, b)", "opcode: `%s` is `sub`, not `mul`");
    assert_miss(sum, "ADDXrr", "add(a, b): i64", "type: `%x` is i32, not i64");
    assert_miss(sum, "SDIVWr", "sdiv(a, b): i32", "opcode: `%x` is `add`, not `sdiv`");
    assert_miss(
        PRODUCT,
        "ADDWrr",
        "ADDWrr",
        "rank: it matches, but `MADDWrrr` covers 2 nodes, against 1",
    );
    let odd = "%x = add i32 %a, 4097\nret i32 %x";
    assert_miss(odd, "ADDWri", "c in ArithmeticW", "constant: 4097 is no `ArithmeticW`");
    let scaled = "%x = mul i32 %a, 1001\nret i32 %x";
    assert_miss(
        scaled,
        "multiply_by_shift",
        "(c - 1).is_power_of_two()",
        "guard: it is false for c = 1001",
    );
    let update = "%x = atomicrmw xor ptr %p, i32 %a seq_cst\nret i32 %x";
    assert_miss(update, "LDEORALW", "#[feature(lse)]", "feature: the function lacks `lse`");
}

#[test]
fn tests_are_shown_in_the_source_of_families_and_fragments() {
    let sum = "%s = sub i32 %a, %b\n%x = add i32 %s, %s\nret i32 %x";
    assert_miss(sum, "ADDW_shl", "SHIFT(b, n)", "opcode: `%s` is `sub`, not `shl`");
    let scaled = "%x = mul i32 %a, 1001\nret i32 %x";
    assert_miss(scaled, "multiply_by_shift", "if (c - 1).is_power_of_two()", "guard:");
    let shift = "%n = and i32 %b, 7\n%x = shl i32 %a, %n\nret i32 %x";
    assert_miss(shift, "shift", "if mask & 31 == 31", "guard:");
    let inverse = "%x = xor i32 %a, %b\nret i32 %x";
    assert_miss(inverse, "not", "not(x)", "opcode:");
}

#[test]
fn each_excerpt_is_the_line_that_it_names() {
    let text = printed(with_ir("explain", &[], &function(PRODUCT)));
    let (lines, mut shown) = (text.lines().collect::<Vec<_>>(), 0);
    for pair in lines.windows(2).filter(|pair| pair[0].starts_with("    not ")) {
        let Some((number, excerpt)) = pair[1].split_once(" | ") else { continue };
        let Ok(number) = number.trim().parse::<usize>() else { continue };
        let file = pair[0].rsplit(' ').next().unwrap().strip_suffix(&format!(":{number}")).unwrap();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(file);
        let source = std::fs::read_to_string(source).unwrap();
        assert_eq!(source.lines().nth(number - 1).unwrap().trim(), excerpt);
        shown += 1;
    }
    assert!(shown > 20);
}

#[test]
fn a_refused_fold_has_its_cause() {
    let shared = PRODUCT.replace("ret", "store i32 %m, ptr %p\nret");
    assert_miss(&shared, "MADDWrrr", "mul(a, b)", "fold: `%m` has 2 uses");
    let apart = PRODUCT.replace("%x =", "br label %next\nnext:\n%x =");
    assert_miss(&apart, "MADDWrrr", "mul(a, b)", "fold: `%m` is in another block");
}

#[test]
fn values_without_a_match_of_their_own_are_accounted_for() {
    let folded = explain("%x = mul i32 %a, %b\n%y = add i32 %b, %x\nret i32 %y", "MADDWrrr");
    assert_has(&folded, &["%y = add", "whose match takes in the value", "selected by MADDWrrr"]);
    assert_has(&explain("%x = add i32 %a, 0\nret i32 %x", "ADDWri"), &["combined by by_zero"]);
    assert_has(&explain("%x = add i32 1, 2\nret i32 %a", "ADDWri"), &["no rule was asked"]);
    assert_has(
        &explain("%x = udiv i32 %a, 7\nret i32 %x", "UDIVWr"),
        &["expanded by divide_by_constant"],
    );
}

#[test]
fn every_candidate_is_listed() {
    let text = printed(with_ir("explain", &["--value", "x"], &function(PRODUCT)));
    let rules = printed(command().args(["rules", "--target", "aarch64"]).output().unwrap());
    let lines = rules.lines().filter(|line| !line.contains(" combine "));
    let sums = lines.filter_map(|line| line.split_once(": add(")?.0.rsplit(' ').next());
    let names: Vec<&str> = sums.map(|name| name.split('#').next().unwrap()).collect();
    assert!(names.len() > 20);
    assert_has(&text, &names);
}

/// `explain` finds its winners in the description, and `coverage` counts the compiled matcher's.
fn assert_same_winners(options: &[&str], file: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(file);
    let run = |name| printed(command().arg(name).args(options).arg(&file).output().unwrap());
    let (explained, counted) = (run("explain"), run("coverage"));
    let mut winners: BTreeMap<&str, u64> = BTreeMap::new();
    for words in explained.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()) {
        if let ["selected" | "expanded" | "combined", "by", rule, ..] = words[..] {
            *winners.entry(rule).or_default() += 1;
        }
    }
    assert!(winners.len() > 10);
    assert_eq!(winners, coverage::counts(&counted));
}

#[test]
fn the_winners_are_those_of_the_compiled_matcher() {
    for file in [
        "examples/checksum.ll",
        "conformance/programs/aggregates.ll",
        "conformance/programs/control.ll",
    ] {
        assert_same_winners(&["--target", "aarch64"], file);
    }
}

#[cfg(feature = "r600")]
#[test]
fn so_are_they_with_tuples_and_address_spaces() {
    assert_same_winners(&["--cpu", "cypress"], "conformance/gpu/r600/memory.ll");
}

#[cfg(feature = "r600")]
#[test]
fn a_failure_is_explained_before_its_error() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../conformance/gpu/r600/image.ll");
    let output =
        command().args(["explain", "--rule", "RAT_STORE_TYPED_eg", file]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(&String::from_utf8_lossy(&output.stdout), &["refused by ", "lacks `evergreen`"]);
    assert_has(&String::from_utf8_lossy(&output.stderr), &["does not support `store_image"]);
}

#[test]
fn an_integer_without_a_class_has_its_expansion() {
    let ir = "declare i128 @llvm.smin.i128(i128, i128)
        define i128 @f(i128 %a, i128 %b) {
          %x = call i128 @llvm.smin.i128(i128 %a, i128 %b)
          ret i128 %x
        }";
    let text = printed(with_ir("explain", &["--value", "%x"], ir));
    assert_has(&text, &["node smin(..): i128\n    expanded by ", "have no class"]);
}

#[test]
fn unknown_names_are_errors() {
    let refusal = |options: &[&str]| complaint(with_ir("explain", options, SUM));
    assert_has(&refusal(&["--function", "g"]), &["no function `g`", "@sum"]);
    assert_has(&refusal(&["--function", "@sum", "--value", "%z"]), &["gives the value `%z`"]);
    assert_has(&refusal(&["--rule", "ADDW"]), &["no rule `ADDW`"]);
    assert_has(
        &complaint(with_ir("explain", &[], "define void @f() { nonsense }")),
        &["<stdin>:2"],
    );
}

#[test]
fn a_combine_is_named() {
    let text =
        printed(with_ir("explain", &["--value", "x"], &function("%x = mul i32 %a, 8\nret i32 %x")));
    assert_has(&text, &["combined by multiply_by_power", "combines.isel:", "node shl($w0, 3)"]);
}
