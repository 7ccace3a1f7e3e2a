//! Where the output goes, and what a failure leaves behind.

use super::*;
use std::fs;
use tempfile::tempdir;

#[test]
fn relative_paths_name_input_and_output() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("in.ll"), format!("{TRIPLE}{SUM}")).unwrap();
    let output = command().current_dir(&folder).args(["select", "in.ll", "-o", "out.mir"]).output();
    assert_eq!(printed(output.unwrap()), "");
    let written = fs::read_to_string(folder.path().join("out.mir")).unwrap();
    assert_eq!(written, printed(select(&[], SUM)));
}

#[test]
fn a_failure_leaves_the_folder_as_it_was() {
    let folder = tempdir().unwrap();
    let [old, new] = ["old.mir", "new.mir"].map(|name| folder.path().join(name));
    fs::write(&old, "precious").unwrap();
    let ir = many_functions() + "define void @late() { nonsense }";
    for path in [&old, &new] {
        complaint(select(&["-o", path.to_str().unwrap()], &ir));
    }
    assert_eq!(fs::read_to_string(old).unwrap(), "precious");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_missing_folder_is_an_error() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("missing/out.mir");
    let message = complaint(select(&["-o", path.to_str().unwrap()], SUM));
    assert_has(&message, &["cannot write", "out.mir"]);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link() {
    let folder = tempdir().unwrap();
    let [link, file] = ["link", "file"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink(&file, &link).unwrap();
    printed(select(&["-o", link.to_str().unwrap()], SUM));
    assert!(link.is_symlink());
    assert_has(&fs::read_to_string(file).unwrap(), &["ADDW"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = command().args(["select", "-"]).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(format!("{TRIPLE}{SUM}").as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}
