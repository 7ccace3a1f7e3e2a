//! On other hosts there is an error, and nothing worse.

#![cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]

#[test]
fn the_error_names_the_hosts_that_work() {
    let error = isel_jit::Jit::new().err().unwrap();
    assert_eq!(error.kind(), isel_jit::ErrorKind::Unsupported);
    assert!(error.to_string().contains("x86-64 and AArch64 Linux"));
}
