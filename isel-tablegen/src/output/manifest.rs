//! The crate's `Cargo.toml`, which takes isel's crates from where this one came.

use std::path::Path;

/// The URL and the commit, if Cargo fetched this crate from a repository. `build.rs` finds them.
const GIT: (Option<&str>, Option<&str>) =
    (option_env!("ISEL_GIT_URL"), option_env!("ISEL_GIT_REV"));

/// The keys that say where the crate `name` is, for an importer that was built in the folder `built_in`.
/// There are none for the registry.
fn source(name: &str, built_in: &Path, git: Option<(&str, &str)>) -> String {
    let quoted = |text: &str| serde_json::Value::from(text);
    // A folder of vendored crates has them side by side too, but they take each other from the registry.
    let is_checkout = built_in.with_file_name("Cargo.toml").exists();
    let beside = built_in.with_file_name(name);
    match (git, beside.to_str()) {
        (Some((url, commit)), _) => format!(", git = {}, rev = {}", quoted(url), quoted(commit)),
        (_, Some(path)) if is_checkout && beside.join("Cargo.toml").exists() => {
            format!(", path = {}", quoted(path))
        }
        _ => String::new(),
    }
}

pub fn text(target: &str) -> String {
    let dependency = |name: &str, rest: &str| {
        let source = source(name, env!("CARGO_MANIFEST_DIR").as_ref(), GIT.0.zip(GIT.1));
        format!("{name} = {{ version = \"={}\"{source}{rest} }}\n", env!("CARGO_PKG_VERSION"))
    };
    let dependencies = [
        dependency("isel-cli", ", default-features = false"),
        dependency("isel-core", ""),
        dependency("isel-macros", ""),
    ];
    format!(
        "[package]\nname = \"isel-{target}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n[workspace]\n\n[dependencies]\n{}",
        dependencies.concat()
    )
}

#[test]
fn crates_come_from_where_the_importer_did() {
    let root = tempfile::tempdir().unwrap();
    let core = root.path().join("isel-core");
    let source = |git| source("isel-core", &root.path().join("isel-tablegen"), git);
    assert_eq!(source(None), "");

    std::fs::create_dir(&core).unwrap();
    std::fs::write(core.join("Cargo.toml"), "").unwrap();
    assert_eq!(source(None), "", "they are vendored");

    std::fs::write(root.path().join("Cargo.toml"), "").unwrap();
    assert_eq!(source(None), format!(", path = {core:?}"));
    assert_eq!(
        source(Some(("file:///isel", "de2fd44"))),
        r#", git = "file:///isel", rev = "de2fd44""#
    );
}
