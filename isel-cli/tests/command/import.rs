//! What `isel import` refuses. The conformance tests have LLVM's descriptions.

use super::{assert_has, command, complaint};
use std::fs;

#[test]
fn json_that_is_no_target_gets_an_error_and_no_folder() {
    let deep = format!("{{\"!instanceof\": {{}}, \"A\": {{\"x\": {}", "[".repeat(100_000));
    let not_tablegen = "this is not what `llvm-tblgen --dump-json` writes";
    for (json, reason) in [
        (&b""[..], not_tablegen),
        (b"{\"!instanceof\": {", not_tablegen),
        (b"[1, 2]", not_tablegen),
        (b"{\"name\": \"a package\"}", not_tablegen),
        (b"\xff\xfe", not_tablegen),
        (deep.as_bytes(), not_tablegen),
        (b"{\"!instanceof\": {}, \"!tablegen_json_version\": 1}", "it has no `Target`"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("in.json"), json).unwrap();
        let mut isel = command();
        isel.current_dir(&folder).args(["import", "in.json", "-o", "out"]);
        assert_has(&complaint(isel.output().unwrap()), &["in.json: ", reason]);
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
