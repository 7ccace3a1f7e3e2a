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

#[cfg(target_os = "linux")]
#[test]
fn a_signal_leaves_the_output_as_it_was() {
    use std::os::unix::process::ExitStatusExt;

    // Selecting all of these takes far longer than a signal does.
    let slow = |number| {
        let body = "%b = call i16384 @llvm.bitreverse(i16384 %a) ret i16384 %b";
        format!("define i16384 @f{number}(i16384 %a) {{ {body} }}\n")
    };
    let ir = format!("{TRIPLE}{}", (0..20_000).map(slow).collect::<String>());
    for (name, number) in [("INT", 2), ("TERM", 15), ("KILL", 9)] {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("in.ll"), &ir).unwrap();
        fs::write(folder.path().join("out.mir"), "precious").unwrap();
        // A shell's background jobs ignore interrupts, and their children inherit that.
        let mut command = Command::new("env");
        command.args(["--default-signal=INT", env!("CARGO_BIN_EXE_isel")]).current_dir(&folder);
        let mut child = command.args(["select", "-j1", "in.ll", "-o", "out.mir"]).spawn().unwrap();
        let is_written = |file: fs::DirEntry| {
            file.file_name() != "in.ll" && file.metadata().is_ok_and(|own| own.len() > 100)
        };
        while !fs::read_dir(&folder).unwrap().flatten().any(is_written) {
            assert_eq!(child.try_wait().unwrap(), None, "it ended before the signal");
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        let kill = format!("kill -s {name} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!(fs::read_to_string(folder.path().join("out.mir")).unwrap(), "precious");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), if name == "KILL" { 3 } else { 2 });
    }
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
