//! `isel dag`.

use super::*;

const COPY: &str = "define void @f(ptr %p, i64 %a) {
    %v = load volatile i32, ptr %p
    %t = trunc i64 %a to i32
    %s = add i32 %v, %t
    store i32 %s, ptr %p
    ret void
}";

/// The attributes of the edges between the nodes whose labels hold these texts.
fn edges<'a>(picture: &'a str, from: &str, to: &str) -> Vec<&'a str> {
    let id = |text| {
        let line = picture.lines().find(|line| line.contains("fillcolor") && line.contains(text));
        line.unwrap_or_else(|| panic!("no `{text}` in:\n{picture}")).split(' ').next().unwrap()
    };
    let start = format!("{} -> {}", id(from), id(to));
    let rests = picture.lines().filter_map(|line| line.strip_prefix(&start));
    rests.filter(|rest| !rest.starts_with(char::is_numeric)).collect()
}

#[test]
fn values_chains_and_subregisters_look_different() {
    let picture = printed(with_ir("dag", &[], COPY));
    assert_eq!(edges(&picture, "%v = load", "%s = add"), [""]);
    assert_has(edges(&picture, "%v = load", "store")[0], &["dashed"]);
    assert_has(edges(&picture, "= LDRW", "STRW")[0], &["dashed"]);
    assert_has(edges(&picture, "COPY $x1", ".sub_32")[0], &["sub_32", "bold"]);
    assert_has(&picture, &["rule trunc<", "rule ADDWrr<"]);
}

#[test]
fn either_half_can_stand_alone() {
    let [before, after] =
        ["--before", "--after"].map(|half| printed(with_ir("dag", &[half], COPY)));
    assert!(before.contains("%s = add") && !before.contains("ADDWrr"));
    assert!(after.contains("ADDWrr") && !after.contains("%s = add"));
}

#[test]
fn names_stay_intact_and_stay_text() {
    let ir = r#"@"<b>&amp;\FF" = global i32 0
        define i32 @"größe \22\5CN"() {
          br label %"блок}"
        "блок}":
          %"値\0A" = load i32, ptr @"<b>&amp;\FF"
          ret i32 %"値\0A"
        }"#;
    let picture = printed(with_ir("dag", &["--function", r#"@"größe \22\5CN""#], ir));
    let global = r"@&quot;&lt;b&gt;&amp;amp;\\FF&quot;";
    assert_has(&picture, &[r"größe &quot;\\N", "%&quot;блок}&quot;", r"値\\0A", global]);
    assert!(!picture.contains("<b>"));
}

#[test]
fn several_functions_need_a_choice() {
    let ir = format!("{SUM}{COPY}");
    assert_has(&complaint(with_ir("dag", &[], &ir)), &["--function", "@sum, @f"]);
    assert_has(&printed(with_ir("dag", &["--function", "sum"], &ir)), &["@sum on aarch64"]);
}
