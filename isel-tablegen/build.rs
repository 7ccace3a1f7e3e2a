//! Notes the repository that Cargo fetched this crate from, if it did. An imported crate cannot name
//! the checkout by its path, since Cargo deletes those that it has not used for a while.

use std::fs;
use std::path::Path;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if let Some((url, commit)) = repository(env!("CARGO_MANIFEST_DIR").as_ref()) {
        println!("cargo::rustc-env=ISEL_GIT_URL={url}\ncargo::rustc-env=ISEL_GIT_REV={commit}");
    }
}

/// Cargo checks a commit out to `git/checkouts/NAME/COMMIT`, from the clone in `git/db/NAME`.
fn repository(package: &Path) -> Option<(String, String)> {
    let checkout = package.parent().filter(|checkout| checkout.join(".cargo-ok").exists())?;
    let name = checkout.parent()?.file_name()?;
    let clone = checkout.ancestors().nth(3)?.join("db").join(name);
    let fetched = fs::read_to_string(clone.join("FETCH_HEAD")).ok()?;
    let url = fetched.lines().next()?.split_whitespace().next_back()?;
    Some((url.to_owned(), checkout.file_name()?.to_str()?.to_owned()))
}
