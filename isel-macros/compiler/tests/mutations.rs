//! Deletes, swaps and replaces tokens in the AArch64 patterns. `ISEL_MUTATIONS` sets how often.

mod support;

use fastrand::Rng;
use proc_macro2::{Group, Span, TokenStream, TokenTree};
use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

const DEFAULT_MUTATIONS: u64 = 24;

fn aarch64_sets() -> Vec<TokenStream> {
    let directory = std::fs::read_dir(support::in_workspace("targets/aarch64/src")).unwrap();
    let mut paths: Vec<_> = directory.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.is_file());
    // Scalar instructions use some of these.
    paths.push(support::in_workspace("targets/aarch64/src/neon/formats.rs"));
    paths.sort();
    paths
        .iter()
        .flat_map(|path| support::sets_in(&std::fs::read_to_string(path).unwrap()))
        .collect()
}

/// All tokens, each group before its contents.
fn flatten(stream: TokenStream, tokens: &mut Vec<TokenTree>) {
    for token in stream {
        tokens.push(token.clone());
        if let TokenTree::Group(group) = token {
            flatten(group.stream(), tokens);
        }
    }
}

/// Changes the token that `flatten` puts at `position`.
fn mutate(
    stream: TokenStream,
    position: &mut isize,
    change: &mut impl FnMut(&mut Vec<TokenTree>, usize),
) -> TokenStream {
    let mut tokens: Vec<TokenTree> = stream.into_iter().collect();
    for index in 0..tokens.len() {
        *position -= 1;
        if *position == -1 {
            change(&mut tokens, index);
        } else if let TokenTree::Group(group) = &tokens[index] {
            tokens[index] = with_stream(group, mutate(group.stream(), position, change));
        }
        if *position < 0 {
            break;
        }
    }
    tokens.into_iter().collect()
}

fn mutate_at_random(set: TokenStream, random: &mut Rng) -> TokenStream {
    let mut all = Vec::new();
    flatten(set.clone(), &mut all);
    // The set keeps its name and the colon. Most changes go to words and numbers and put in their
    // like, so that they get past the parser.
    let keeps_syntax = random.u32(..4) > 0;
    let is_eligible = |&position: &usize| {
        !keeps_syntax || matches!(all[position], TokenTree::Ident(_) | TokenTree::Literal(_))
    };
    let eligible: Vec<usize> = (2..all.len()).filter(is_eligible).collect();
    let mut position = eligible[random.usize(..eligible.len())] as isize;
    mutate(set, &mut position, &mut |tokens, index| match random.u32(..3) {
        0 if !keeps_syntax => _ = tokens.remove(index),
        1 if !keeps_syntax => {
            let next = (index + 1).min(tokens.len() - 1);
            tokens.swap(index, next);
        }
        _ => {
            let mut other = all[eligible[random.usize(..eligible.len())]].clone();
            other.set_span(tokens[index].span());
            tokens[index] = other;
        }
    })
}

fn with_stream(group: &Group, stream: TokenStream) -> TokenTree {
    let mut changed = Group::new(group.delimiter(), stream);
    changed.set_span(group.span());
    changed.into()
}

#[test]
fn the_compiler_survives_and_points_into_its_input() {
    let original = aarch64_sets();
    let messages = support::compile("", original.clone()).messages;
    assert!(messages.is_empty(), "{messages:?}");
    let files: HashSet<String> =
        original.iter().flat_map(|set| set.clone()).map(|token| token.span().file()).collect();
    let is_in_input =
        |span: &Span| files.contains(&span.file()) || span.source_text().as_deref() == Some("TEST");

    let count =
        std::env::var("ISEL_MUTATIONS").map_or(DEFAULT_MUTATIONS, |count| count.parse().unwrap());
    let (mut refused, mut failures) = (0, Vec::new());
    for seed in 0..count {
        let (mut random, mut sets) = (Rng::with_seed(seed), original.clone());
        // A compilation costs far more than a change, and goes on after an error.
        for _ in 0..1 << random.u32(..7) {
            let set = random.usize(..sets.len());
            sets[set] = mutate_at_random(sets[set].clone(), &mut random);
        }
        let Ok(compiled) = catch_unwind(AssertUnwindSafe(|| support::compile("", sets))) else {
            failures.push(format!("seed {seed}: the compiler panics"));
            continue;
        };
        let stray = compiled.messages.iter().filter(|(span, _)| !is_in_input(span));
        failures.extend(stray.map(|(_, message)| format!("seed {seed}: no place for: {message}")));
        if compiled.messages.is_empty() && compiled.code.to_string().contains("Tables :: EMPTY") {
            failures.push(format!("seed {seed}: the compiler fails without an error"));
        }
        refused += !compiled.messages.is_empty() as u64;
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(refused > count / 2, "only {refused} of {count} mutants have an error");
}
