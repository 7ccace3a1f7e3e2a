//! The Rust files of a target's crate.

use anyhow::{Context, Error, Result, anyhow};
use isel_compiler::export::{Export, export};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use std::fs;
use std::path::{Path, PathBuf};

/// Each file's path within the `src` folder, and its text.
pub struct Sources(Vec<(PathBuf, String)>);

impl Sources {
    pub fn read(src: &Path) -> Result<Sources> {
        let (mut files, mut folders) = (Vec::new(), vec![src.to_owned()]);
        while let Some(folder) = folders.pop() {
            let entries = folder.read_dir();
            for entry in entries.with_context(|| format!("cannot list {}", folder.display()))? {
                let path = entry?.path();
                if path.is_dir() {
                    folders.push(path);
                } else {
                    files.push((path.strip_prefix(src)?.to_owned(), fs::read_to_string(&path)?));
                }
            }
        }
        Ok(Sources(files))
    }

    /// Runs the pattern compiler on the macros in the files.
    pub fn compile(&self) -> Result<Export> {
        let (mut sets, mut headers) = (Vec::new(), Vec::new());
        let is_rust = |path: &Path| path.extension().is_some_and(|ending| ending == "rs");
        for (path, text) in self.0.iter().filter(|file| is_rust(&file.0)) {
            let tokens = text.parse::<TokenStream>();
            let tokens = tokens.map_err(|error| anyhow!("{}: {error}", path.display()))?;
            let tokens: Vec<TokenTree> = tokens.into_iter().collect();
            sets.extend(inputs_of("patterns", &tokens).map(|set| (module_of(path), set)));
            headers.extend(inputs_of("target", &tokens).filter(|_| path == Path::new("lib.rs")));
        }
        export(headers.pop().context("lib.rs has no `target!`")?, sets, join_names)
            .map_err(Error::msg)
    }

    /// Writes the files, changed by `edit`, with `appendix` at the end of `lib.rs`.
    pub fn copy_to(&self, src: &Path, edit: impl Fn(&str) -> String, appendix: &str) -> Result<()> {
        for (path, text) in &self.0 {
            let end = if path == Path::new("lib.rs") { appendix } else { "" };
            let copy = src.join(path);
            fs::create_dir_all(copy.parent().unwrap_or(src))?;
            fs::write(copy, edit(text) + end)?;
        }
        Ok(())
    }
}

fn module_of(file: &Path) -> Vec<String> {
    let file = file.with_extension("");
    let names = file.iter().filter(|&name| name != "lib" && name != "mod");
    names.map(|name| name.to_string_lossy().into_owned()).collect()
}

fn inputs_of(name: &str, tokens: &[TokenTree]) -> impl Iterator<Item = TokenStream> {
    tokens.windows(3).filter_map(move |window| match window {
        [TokenTree::Ident(called), TokenTree::Punct(bang), TokenTree::Group(input)]
            if called == name && bang.as_char() == '!' =>
        {
            Some(input.stream())
        }
        _ => None,
    })
}

/// Stands in for `paste`, which runs only as a macro.
fn join_names(stream: TokenStream) -> TokenStream {
    let join = |token: TokenTree| -> TokenTree {
        let TokenTree::Group(group) = &token else { return token };
        let inner = join_names(group.stream());
        if let Some(name) =
            (group.delimiter() == Delimiter::Bracket).then(|| joined(&inner)).flatten()
        {
            return Ident::new(&name, group.span()).into();
        }
        let mut copy = Group::new(group.delimiter(), inner);
        copy.set_span(group.span());
        copy.into()
    };
    stream.into_iter().map(join).collect()
}

/// The name that `< pieces >` stands for.
fn joined(inner: &TokenStream) -> Option<String> {
    let words: Vec<String> = inner.clone().into_iter().map(|piece| piece.to_string()).collect();
    let words: Vec<&str> = words.iter().map(|word| word.trim_matches('"')).collect();
    let ["<", ref pieces @ .., ">"] = words[..] else { return None };
    let (mut name, mut rest) = (String::new(), pieces);
    loop {
        let (piece, length) = match rest {
            [] => return Some(name),
            [piece, ":", "lower", ..] => (piece.to_lowercase(), 3),
            [piece, ":", "upper", ..] => (piece.to_uppercase(), 3),
            [piece, ..] => (piece.to_string(), 1),
        };
        name += &piece;
        rest = &rest[length..];
    }
}
