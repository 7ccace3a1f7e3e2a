//! Stack objects share a slot only if they are never alive together.

use super::*;

/// In `code`, `+a` starts the lifetime of `%a`, `-a` ends it, and `?x,y` branches.
fn slots(code: &str) -> usize {
    let statement = |word: &str| match word.split_at(1) {
        ("+", name) => {
            format!("call void @llvm.lifetime.start.p0(ptr %{name})\ncall void @use(ptr %{name})\n")
        }
        ("-", name) => format!("call void @llvm.lifetime.end.p0(ptr %{name})\n"),
        ("?", ways) => format!("br i1 %p, label %{}\n", ways.replace(',', ", label %")),
        (">", block) => format!("br label %{block}\n"),
        ("!", _) => "call void @twice()\n".to_owned(),
        _ => format!("{word}\n"),
    };
    let ir = format!(
        "declare void @use(ptr)\ndeclare void @twice() returns_twice\ndefine void @f(i1 %p) {{
         %a = alloca [64 x i8]\n%b = alloca [32 x i8], align 16\n%inner = getelementptr i8, ptr %a, i64 1
         {}ret void\n}}\n",
        code.split(' ').map(statement).collect::<String>()
    );
    let mir = printed(select(&[], &ir));
    assert_has(&mir, &["size: 64", "alignment: 16"]);
    mir.matches("size: ").count()
}

#[test]
fn objects_one_after_another_share() {
    assert_eq!(slots("+a -a +b -b"), 1);
    assert_eq!(slots("?x,y x: +a -a >z y: +b >z z:"), 1);
    assert_eq!(slots(">x x: +a -a +b -b ?x,y y:"), 1);
}

#[test]
fn objects_that_may_be_alive_together_do_not() {
    assert_eq!(slots("+a +b -b -a"), 2);
    assert_eq!(slots("+b +a -a -b"), 2);
    // On one way, `a` does not end.
    assert_eq!(slots("+a ?x,y x: -a >y y: +b -b"), 2);
    // `b` is still alive in the next round.
    assert_eq!(slots(">x x: +a -a +b ?x,y y: -b"), 2);
    // Without a start, an object lives from the entry on.
    assert_eq!(slots("+b -b -a"), 2);
}

#[test]
fn nothing_is_shared_where_the_markers_do_not_tell_all() {
    assert_eq!(slots("+a -a ! +b -b"), 2);
    assert_eq!(slots("+a -a +inner +b -b"), 2);
}
