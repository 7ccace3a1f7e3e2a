//! Shows the Rust that a small target expands into.

mod support;

use syn::{Expr, Item, Stmt};

#[test]
fn patterns_become_nested_matches() {
    let path = support::in_workspace("isel-macros/tests/selection/pairs.rs");
    let sets = support::sets_in(&std::fs::read_to_string(path).unwrap());
    let definition: syn::ItemStatic =
        syn::parse2(support::compile("#[under_construction]", sets).code).unwrap();
    let Expr::Block(body) = *definition.expr else { panic!("the target has errors") };
    // The tables and the shared expansions are long, and much the same in every target.
    let is_shown = |name: String| name.starts_with("select_") || name.starts_with("emit_");
    let shown = |statement| match statement {
        Stmt::Item(Item::Fn(function)) if is_shown(function.sig.ident.to_string()) => {
            Some(Item::Fn(function))
        }
        _ => None,
    };
    let items = body.block.stmts.into_iter().filter_map(shown).collect();
    insta::assert_snapshot!(prettyplease::unparse(&syn::File {
        shebang: None,
        attrs: Vec::new(),
        items
    }));
}
