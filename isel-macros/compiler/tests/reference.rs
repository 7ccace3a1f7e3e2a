//! `docs/reference.md` is made from the source. `UPDATE_LISTS=1` writes it anew.

#[allow(dead_code)]
mod support;

use isel_ops::Op;
use isel_ops::signature::{Attributes, Kind, Relation, Signature, Slot};

const INTRODUCTION: &str = "# Reference

What patterns can name without declaring it. A test makes this page from the source.

## Operations

`T` and `U` stand for any type of their kind. An integer or float operation also works on each lane of a vector.
`<..>` marks those that take [attributes](language.md#patterns) besides promises.

| Operation | Types | Gives |
|---|---|---|
";

fn read(file: &str) -> String {
    std::fs::read_to_string(support::in_workspace(file)).unwrap()
}

/// Each line that has a doc comment and is not hidden, with that comment.
fn documented(source: &str) -> Vec<(&str, String)> {
    let (mut found, mut comment, mut is_hidden) = (Vec::new(), Vec::new(), false);
    for line in source.lines().map(str::trim) {
        if let Some(text) = line.strip_prefix("///") {
            comment.push(text.trim());
        } else if line.starts_with("#[") {
            is_hidden |= line == "#[doc(hidden)]";
        } else {
            let text = std::mem::take(&mut comment).join(" ").replace("[`", "`").replace("`]", "`");
            found.extend(
                (!std::mem::take(&mut is_hidden) && !text.is_empty())
                    .then_some((line, text.replace('|', "\\|"))),
            );
        }
    }
    found
}

fn spell(signature: &Signature) -> (String, String) {
    let slot = |slot: &Slot| match *slot {
        Slot::Var(index) => ["T", "U"][index as usize].to_owned(),
        Slot::Fixed(ty) => ty.to_string(),
        Slot::Immediate(ty) => format!("const {ty}"),
        Slot::Pointer => "ptr".to_owned(),
        other => format!("{other:?}").to_lowercase(),
    };
    let list = |slots: &[Slot]| slots.iter().map(slot).collect::<Vec<_>>().join(", ");
    let operands = if signature.name == "build_vector" {
        "U, ..".to_owned()
    } else {
        list(signature.operands)
    };
    let attributes = if signature.attributes == Attributes::None { "" } else { "<..>" };
    let arrow = if signature.results.is_empty() { "" } else { " -> " };
    let kind =
        |(name, kind): (&str, &Kind)| format!("{name}: {}", format!("{kind:?}").to_lowercase());
    let mut types: Vec<String> = ["T", "U"].into_iter().zip(signature.kinds).map(kind).collect();
    types.extend(match signature.relation {
        Relation::Wider => Some("T is wider".to_owned()),
        Relation::Narrower => Some("T is narrower".to_owned()),
        _ => None,
    });
    types.extend(signature.commutative.then(|| "commutes".to_owned()));
    (
        format!("{}{attributes}({operands}){arrow}{}", signature.name, list(signature.results)),
        types.join(", "),
    )
}

fn operations() -> String {
    let source = read("isel-ops/src/op.rs");
    let comments = documented(&source);
    let is_listed = |op: &Op| {
        !op.is_internal()
            && ![Op::CONST, Op::SYMBOL, Op::SLOT].contains(op)
            && (!op.is_build_vector() || *op == Op::BUILD_VECTOR2)
    };
    let row = |op: Op| {
        let start = format!("{} \"", op.constant_name().unwrap());
        let (_, comment) = comments.iter().find(|(line, _)| line.starts_with(&start)).unwrap();
        let (call, types) = spell(op.signature().unwrap());
        format!("| `{call}` | {types} | {comment} |\n")
    };
    Op::generic().filter(is_listed).map(row).collect()
}

fn fragments() -> String {
    let paragraphs = isel_ops::SHARED_PATTERNS.split("\n\n");
    let defining =
        paragraphs.filter(|text| text.lines().any(|line| line.trim().starts_with("fragment ")));
    format!(
        "\n## Shared fragments\n\nEvery target has these, unless it gives their names to something else.\n\n```text\n{}\n```\n",
        defining.collect::<Vec<_>>().join("\n\n")
    )
}

/// The public functions and constants between two marks in a file.
fn items(title: &str, file: &str, [start, end]: [&str; 2]) -> String {
    let source = read(file);
    let part = &source[source.find(start).unwrap()..];
    let part = &part[..part.find(end).unwrap_or(part.len())];
    let row = |(line, comment): (&str, String)| {
        let item = line.strip_prefix("pub ")?.replace("const fn ", "fn ");
        let item = item
            .strip_prefix("fn ")
            .or(item.strip_prefix("const "))?
            .trim_end_matches([' ', '{', ';']);
        Some(format!(
            "| `{}` | {comment} |\n",
            item.replace("(self, ", "(").replace("(self)", "()").replace("&'static ", "&")
        ))
    };
    let rows: String = documented(part).into_iter().filter_map(row).collect();
    assert!(!rows.is_empty(), "{title}");
    format!("\n| {title} | |\n|---|---|\n{rows}")
}

fn guards() -> String {
    let (guard, attributes) = ("isel-core/src/guard.rs", "isel-ops/src/attributes.rs");
    [
        "\n## In guards and transforms\n\n\
         They are Rust, so they can call any function in scope. [The pattern's names](language.md#guards-and-transforms) have\n\
         these methods. A `Const` also has `+ - * & | ^ << >>` with an `i64` or another `Const`, `-` and `!`, which all wrap at\n\
         its width, and `==` with an `i64`.\n"
            .to_owned(),
        items("`Const`", "isel-ops/src/constant.rs", ["impl Const {", "\n}"]),
        items("`guard::Known`", guard, ["impl Known {", "\n}"]),
        items("`guard::Address`", guard, ["impl Address {", "\n}"]),
        items("`guard::Cpu`", guard, ["impl Cpu {", "\n}"]),
        items("`Cond`", attributes, ["impl Cond {", "pub enum Ordering"]),
        items("`Type`", "isel-ops/src/types.rs", ["impl Type {", "\n}"]),
        items("`conditions::nzcv`, and `conditions::orders`", "isel-core/src/conditions.rs", ["pub mod nzcv", "#[cfg(test)]"]),
    ]
    .concat()
}

#[test]
fn the_reference_is_that_of_the_source() {
    let page = [INTRODUCTION, &operations(), &fragments(), &guards()].concat();
    if std::env::var_os("UPDATE_LISTS").is_some_and(|value| value == "1") {
        std::fs::write(support::in_workspace("docs/reference.md"), &page).unwrap();
    }
    assert!(
        read("docs/reference.md") == page,
        "docs/reference.md is out of date; run this test with UPDATE_LISTS=1"
    );
}

#[test]
fn the_manual_has_each_setting() {
    let manual = ["conventions", "devices", "divergence", "encodings", "everyday"]
        .map(|page| read(&format!("docs/{page}.md")))
        .concat();
    let is_missing =
        |word: &&str| !["`", " ", ";"].iter().any(|end| manual.contains(&format!("`{word}{end}")));
    assert_eq!(Vec::from_iter(isel_compiler::setting_words().filter(is_missing)), [""; 0]);
}
