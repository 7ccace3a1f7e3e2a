//! `isel prepare`, as far as it goes without LLVM. The conformance tests run it with llc.

use super::*;

fn prepare_with(llc: &str, more: &[&str]) -> Output {
    with_ir("prepare", &[&["--target", "r600", "--llc", llc], more].concat(), SUM)
}

#[test]
fn a_cpu_needs_no_preparation() {
    assert_has(&complaint(with_ir("prepare", &[], SUM)), &["aarch64 needs no preparation"]);
}

#[test]
fn a_missing_llc_is_named() {
    let message = complaint(prepare_with("no-such-llc", &[]));
    assert_has(&message, &["cannot find `no-such-llc`", "`--llc`"]);
}

#[test]
fn a_failure_of_llc_leaves_the_output_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("prepared.ll");
    std::fs::write(&path, "before").unwrap();
    for (llc, cause) in [("false", "cannot prepare <stdin>"), ("true", "printed no module")] {
        assert_has(&complaint(prepare_with(llc, &["-o", path.to_str().unwrap()])), &[cause]);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "before");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
#[cfg(feature = "amdgcn")]
fn a_prepared_module_is_left_as_it_is() {
    let ir = "target triple = \"amdgcn-amd-amdhsa\"\ndeclare { i1, i64 } @llvm.amdgcn.if.i64(i1)\n";
    let mut child = command().args(["prepare", "--llc", "no-such-llc", "-"]).spawn().unwrap();
    child.stdin.take().unwrap().write_all(ir.as_bytes()).unwrap();
    assert_eq!(printed(child.wait_with_output().unwrap()), ir);
}

#[test]
fn an_unknown_cpu_is_refused_before_llc_runs() {
    assert_has(&complaint(prepare_with("no-such-llc", &["--cpu", "vax"])), &["`vax`"]);
}
