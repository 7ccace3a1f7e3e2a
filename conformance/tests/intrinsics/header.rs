//! The functions and macros of a header of intrinsics, from its preprocessed text.

use regex::Regex;

#[derive(Clone)]
pub enum Parameter {
    /// With its type.
    Value(String),
    Pointer,
    Immediate,
}

#[derive(Clone)]
pub struct Intrinsic {
    pub name: String,
    /// Its type, as far as the header tells it.
    pub result: String,
    pub parameters: Vec<Parameter>,
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Those whose names match. `text` is what `clang -E -dD` prints.
pub fn intrinsics(text: &str, names: &str) -> Vec<Intrinsic> {
    let mut all = [functions(text, names), macros(text, names)].concat();
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all.dedup_by(|a, b| a.name == b.name);
    all
}

fn functions(text: &str, names: &str) -> Vec<Intrinsic> {
    let code: Vec<&str> = text.lines().filter(|line| !line.starts_with('#')).collect();
    let noise = regex(
        r#"__attribute__ ?\(\((?:[^()]|\([^()]*\))*\)\)|\b(?:__inline__|__inline|inline|const|constexpr)\b"#,
    );
    let code = noise.replace_all(&code.join(" "), " ").into_owned();
    let definition = regex(&format!(r"static\s+([\w ]+?)\s+({names})\s*\(([^()]*)\)\s*\{{"));
    let parameter = |text: &str| match text.trim().rsplit_once(' ') {
        _ if text.contains('*') => Some(Parameter::Pointer),
        typed => Some(Parameter::Value(typed?.0.trim().to_owned())),
    };
    let intrinsic = |found: regex::Captures| Intrinsic {
        name: found[2].to_owned(),
        result: found[1].to_owned(),
        parameters: found[3].split(',').filter_map(parameter).collect(),
    };
    definition.captures_iter(&code).map(intrinsic).collect()
}

fn macros(text: &str, names: &str) -> Vec<Intrinsic> {
    // NEON's copy their operands into variables, and x86's cast them.
    let copied = regex(r"(\w+) __s\d\w* = (\w+);");
    let cast = regex(r"\((__m\d+[di]?|[\w ]+\*)\) ?\((\w+)\)");
    let result = regex(r"(\w+) __ret\w*;|^\(+(__m\d+[di]?)\)");
    let intrinsic = |found: regex::Captures| {
        let (name, body) = (&found[1], &found[3]);
        let parameter = |own: &str| {
            let mut typed = copied.captures_iter(body).chain(cast.captures_iter(body));
            match typed.find(|typed| typed[2] == *own).map(|typed| typed[1].to_owned()) {
                Some(ty) if ty.ends_with('*') => Parameter::Pointer,
                Some(ty) => Parameter::Value(ty),
                None if own == "__p0" && (name.starts_with("vld") || name.starts_with("vst")) => {
                    Parameter::Pointer
                }
                None => Parameter::Immediate,
            }
        };
        let told = result.captures(body).and_then(|own| own.get(1).or(own.get(2)));
        Intrinsic {
            name: name.to_owned(),
            result: told
                .map_or(if name.starts_with("vst") { "void" } else { "" }, |own| own.as_str())
                .to_owned(),
            parameters: found[2]
                .split(',')
                .map(str::trim)
                .filter(|own| !own.is_empty())
                .map(parameter)
                .collect(),
        }
    };
    regex(&format!(r"(?m)^#define ({names})\(([^()]*)\) (.*)"))
        .captures_iter(text)
        .map(intrinsic)
        .collect()
}
