//! One case in `ui/` for each diagnostic. `TRYBUILD=overwrite` writes their expected output anew.

#[test]
fn mistakes_are_reported_where_they_are() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}

#[test]
fn one_mistake_gives_one_error() {
    for entry in std::fs::read_dir("tests/ui").unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "stderr") {
            let text = std::fs::read_to_string(&path).unwrap();
            let is_error =
                |line: &&str| line.starts_with("error") && !line.starts_with("error: note:");
            let mistakes = if path.ends_with("several_mistakes.stderr") { 7 } else { 1 };
            assert_eq!(text.lines().filter(is_error).count(), mistakes, "{}", path.display());
        }
    }
}
