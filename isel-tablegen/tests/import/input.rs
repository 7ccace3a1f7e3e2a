//! JSON that is odd, or oddly saved.

use crate::description::{Description, value};
use serde_json::json;
use std::fs;

#[test]
fn the_way_that_it_is_saved_makes_no_difference() {
    let json = Description::new().pattern("(add GPR:$x GPR:$y)", "(OP GPR:$x GPR:$y)").json();
    let marked = format!("\u{feff}{}", json.replace('\n', "\r\n"));
    let wide = |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(marked.encode_utf16().flat_map(bytes));
    let import = |json: &[u8]| {
        let folder = tempfile::tempdir().unwrap();
        isel_tablegen::import(json, folder.path(), None).unwrap();
        fs::read_to_string(folder.path().join("src/llvm/toy.rs")).unwrap()
    };
    for saved in [marked.as_bytes(), &wide(u16::to_le_bytes), &wide(u16::to_be_bytes)] {
        assert_eq!(import(saved), import(json.as_bytes()));
    }
}

#[test]
fn a_malformed_byte_is_refused() {
    let json = Description::new().pattern("(add GPR:$x GPR:$y)", "(OP GPR:$x GPR:$y)").json();
    let (before, after) = json.split_once("GPR").unwrap();
    let damaged = [before.as_bytes(), b"\xffPR", after.as_bytes()].concat();
    let folder = tempfile::tempdir().unwrap();
    let error = isel_tablegen::import(&damaged, folder.path(), None).err().unwrap();
    assert!(error.to_string().contains("it is not valid UTF-8"), "{error}");
}

#[test]
fn fragments_that_grow_without_bounds_block() {
    for (first, next) in [
        ("(add node:$x 1)", "(LAST (LAST node:$x))"),
        ("(add node:$x node:$x)", "(LAST (LAST node:$x))"),
        ("(f16 node:$x)", "(LAST node:$x)"),
    ] {
        let mut toy = Description::new();
        toy.fragment("f0", "x", first, "");
        for level in 1..=16 {
            let body = next.replace("LAST", &format!("f{}", level - 1));
            toy.fragment(&format!("f{level}"), "x", &body, "");
        }
        for top in ["f5", "f11", "f16"] {
            toy.pattern(&format!("({top} ({top} GPR:$x))"), "(OP GPR:$x GPR:$x)");
        }
        toy.import("").assert_blocked_by("construct: fragments that nest too deeply");
    }
}

#[test]
fn names_and_strings_stay_text() {
    let (name, text) = ("../x }; compile_error!{} /*", "\\\"] }\ncompile_error!{} /* \\");
    let mut toy = Description::new();
    let target = toy.0.remove("Toy").unwrap();
    toy.0.insert(name.to_owned(), target);
    toy.def("Odd", "SubtargetFeature", json!({ "Name": text }));
    toy.def("cpu", "Processor", json!({ "Name": text }));
    toy.def("Asks", "Predicate", json!({ "CondString": text }));
    toy.pattern("(add GPR:$x GPR:$y)", "(OP GPR:$x GPR:$y)");
    let instruction = &mut toy.0["OP"];
    instruction["Predicates"] = json!([value("Asks")]);
    instruction["!locs"] = json!([format!("{text}..:1")]);

    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("toy");
    assert_eq!(toy.import_to(&folder).unwrap().imported, 1);
    assert_eq!(parent.path().read_dir().unwrap().count(), 1);
    let generated = folder.join("src/llvm").read_dir().unwrap().map(|it| it.unwrap().path());
    for file in generated.chain(["src/lib.rs", "src/main.rs"].map(|it| folder.join(it))) {
        let tokens = fs::read_to_string(&file).unwrap().parse().unwrap();
        assert!(!has_word(tokens, "compile_error"), "{}", file.display());
    }
}

fn has_word(tokens: proc_macro2::TokenStream, word: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        proc_macro2::TokenTree::Group(group) => has_word(group.stream(), word),
        token => token.to_string() == word,
    })
}
