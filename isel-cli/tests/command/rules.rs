//! `isel rules`.

use super::{assert_has, command, complaint, printed};
use std::path::Path;

fn listing(options: &[&str]) -> String {
    printed(command().args(["rules", "--target", "aarch64"]).args(options).output().unwrap())
}

#[test]
fn a_rule_has_its_name_pattern_and_result() {
    assert_has(
        &listing(&[]),
        &[
            ": rule zero32: 0: i32 => wzr\n",
            "i32 if n in By_sraW => ADDW_sra(a, b, n)\n",
            "=> LSLVXr(x, gpr64 { sub_32: low, ..undef })\n",
            "=> TBNZX(x, { mask.trailing_zeros() }, to)\n",
            "{ let value = CMP_SWAP_8(address, expected, new); KEEPB(value.0, value.1); value.0 }\n",
            "expand divide_by_constant[udiv]: udiv(x, const d): i32 | i64 if d != 0 => build ",
        ],
    );
}

#[test]
fn names_from_fragments_stay_apart() {
    let all = listing(&[]);
    let line = all.lines().find(|line| line.contains(" count_if#3: ")).unwrap();
    assert_has(line, &["add(x, ", "(x2: ", "=> CSINCWr(x, x, ", "(x2, y, "]);
}

#[test]
fn each_line_starts_with_a_place_in_the_source() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let all = listing(&[]);
    for line in all.lines() {
        let (file, _) = line.split_once(':').unwrap();
        assert!(workspace.join(file).is_file() && line.contains(" => "), "{line}");
    }
    let place = all.lines().find(|line| line.contains("rule zero32:")).unwrap();
    let [file, number, _] = place.splitn(3, ':').collect::<Vec<_>>()[..] else { panic!("{place}") };
    let source = std::fs::read_to_string(workspace.join(file)).unwrap();
    assert_has(source.lines().nth(number.parse::<usize>().unwrap() - 1).unwrap(), &["rule zero32"]);
}

#[test]
fn a_cpu_has_only_the_rules_of_its_features() {
    let has_atomics = |options| listing(options).contains(" rule LDEORALH:");
    assert!(has_atomics(&[]) && has_atomics(&["--cpu", "neoverse-n1"]));
    assert!(!has_atomics(&["--cpu", "cortex-a53"]));
}

#[test]
fn unknown_names_get_the_list() {
    let refusal =
        |options: &[&str]| complaint(command().arg("rules").args(options).output().unwrap());
    assert_has(&refusal(&["--target", "vax"]), &["no target `vax`", "aarch64"]);
    assert_has(&refusal(&["--target", "aarch64", "--cpu", "z80"]), &["no CPU `z80`", "generic"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = command().args(["rules", "--target", "aarch64"]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}
