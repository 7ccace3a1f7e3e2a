//! What is in the folder's place beforehand.

use crate::description::Description;
use isel_tablegen::ImportError;
use std::fs;

#[test]
fn a_file_is_no_folder() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let error = Description::new().import_to(file.path()).unwrap_err();
    assert_eq!(error.to_string(), format!("cannot use {}: not a directory", file.path().display()));
}

#[test]
fn an_import_that_cannot_be_put_in_place_changes_nothing() {
    let (folder, mut toy) = (tempfile::tempdir().unwrap(), Description::new());
    toy.import_to(folder.path()).unwrap();
    let report = folder.path().join("left-out.txt");
    fs::remove_file(&report).unwrap();
    fs::create_dir(&report).unwrap();
    let read = || ["src/lib.rs", "src/llvm/mod.rs"].map(|it| fs::read(folder.path().join(it)).ok());
    let before = read();

    toy.pattern("(add GPR:$x GPR:$y)", "(OP GPR:$x GPR:$y)");
    assert!(matches!(toy.import_to(folder.path()), Err(ImportError::Io { .. })));
    assert!(read() == before && report.is_dir());
}

#[cfg(unix)]
#[test]
fn a_broken_link_to_the_user_s_file_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("src/own.rs");
    fs::create_dir(folder.path().join("src")).unwrap();
    std::os::unix::fs::symlink("moved.rs", &link).unwrap();
    assert!(matches!(Description::new().import_to(folder.path()), Err(ImportError::Io { .. })));
    assert!(link.is_symlink());
}
