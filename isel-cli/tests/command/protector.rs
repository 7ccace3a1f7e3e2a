//! Which functions get a stack protector, where it is checked, and when it is refused.

use super::*;

const DECLARATIONS: &str = "declare void @use(ptr) declare void @throw() noreturn \
                            declare void @abort() noreturn nounwind";

fn function(attributes: &str, body: &str) -> String {
    format!("define void @f(ptr %p, i64 %n) {attributes} {{ {body} }} {DECLARATIONS}")
}

fn mir(attributes: &str, body: &str) -> String {
    printed(select(&[], &function(attributes, body)))
}

#[test]
fn each_attribute_protects_what_it_does_in_llvm() {
    const LEVELS: [&str; 4] = ["", "ssp", "sspstrong", "sspreq"];
    let field = "%s = alloca { i32, i32 } %f = getelementptr i8, ptr %s, i64";
    for (least, body) in [
        (1, "%s = alloca [8 x i8]"),
        (1, "%s = alloca { i32, [8 x i8] }"),
        (1, "%s = alloca i8, i64 %n"),
        (2, "%s = alloca [7 x i8]"),
        (2, "%s = alloca [4 x i32]"),
        (2, "%s = alloca i32 call void @use(ptr %s)"),
        (2, "%s = alloca i32 store ptr %s, ptr %p"),
        (2, "%s = alloca i32 store i64 0, ptr %s"),
        (2, &format!("{field} %n store i32 0, ptr %f")),
        (2, &format!("{field} 5 store i32 0, ptr %f")),
        (2, &format!("{field} -4 store i32 0, ptr %f")),
        (2, &format!("{field} 4 call void @use(ptr %f)")),
        (3, &format!("{field} 4 store i32 0, ptr %f")),
        (3, ""),
    ] {
        for (level, attribute) in LEVELS.iter().enumerate() {
            let mir = mir(attribute, &format!("{body} ret void"));
            assert_eq!(mir.contains("&__stack_chk_fail"), level >= least, "{attribute}: {body}");
        }
    }
    let larger = mir("ssp \"stack-protector-buffer-size\"=\"9\"", "%s = alloca [8 x i8] ret void");
    assert!(!larger.contains("stackProtector"), "{larger}");
}

#[test]
fn arrays_lie_next_to_the_guard() {
    let body = "%plain = alloca i8 %taken = alloca i16 %small = alloca [3 x i8] \
                %large = alloca [20 x i8] call void @use(ptr %taken) ret void";
    let mir = mir("sspstrong", body);
    let sizes: Vec<_> = mir.lines().filter_map(|line| Some(line.split_once("size: ")?.1)).collect();
    assert_eq!(sizes, ["40 }", "1 }"]);
    assert_has(&mir, &["stackProtector: '%stack.0'", "%stack.0, 4 :: (volatile store"]);
    for (object, offset) in [("taken", 0), ("small", 2), ("large", 5)] {
        let body = body.replace("ret void", &format!("store i8 1, ptr %{object} ret void"));
        assert_has(
            &self::mir("sspstrong", &body),
            &[&format!("%stack.0, {offset} :: (store (s8)")],
        );
    }
}

#[test]
fn each_way_out_is_checked() {
    for (checks, body) in [
        (2, "%c = icmp eq i64 %n, 0 br i1 %c, label %a, label %b a: ret void b: ret void"),
        (1, "tail call void @use(ptr %p) ret void"),
        (1, "call void @throw() unreachable"),
        (0, "call void @abort() unreachable"),
    ] {
        let mir = mir("sspreq", body);
        assert_eq!(mir.matches("= LDRXui %stack.0").count(), checks, "{mir}");
    }
}

#[test]
fn the_guard_is_declared_once() {
    for own in ["", "@__stack_chk_guard = hidden global i64 7"] {
        let mir = printed(select(&[], &(function("sspreq", "ret void ") + " " + own)));
        assert_eq!(mir.matches("@__stack_chk_guard = ").count(), 1, "{mir}");
    }
}

#[test]
fn a_guard_in_another_place_is_refused() {
    let ir = function("sspreq", "ret void");
    let flag = r#"!llvm.module.flags = !{!0} !0 = !{i32 1, !"stack-protector-guard", !"sysreg"}"#;
    let flagged = format!("{ir} {flag}");
    assert_has(&complaint(select(&[], &flagged)), &["function `f`", "`stack-protector-guard`"]);
    let openbsd = format!("target triple = \"aarch64-unknown-openbsd\" {ir}");
    assert_has(&complaint(select_text(&[], openbsd)), &["a stack protector for", "openbsd"]);
}

#[test]
fn the_evaluator_has_a_secret() {
    let mut child = command().args(["run", "-"]).spawn().unwrap();
    let ir = format!("{TRIPLE}define i32 @main() sspreq {{ ret i32 7 }}");
    child.stdin.take().unwrap().write_all(ir.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(7), "{}", String::from_utf8_lossy(&output.stderr));
}
