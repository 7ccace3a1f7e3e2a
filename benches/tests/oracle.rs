//! The byte table and ISLE as oracles for the generated matcher, on the real programs.

use anyhow::Result;
use isel_benches::{MATCHERS, subjects};
use isel_core::__private::{MatchFn, Matcher, NodeId};
use std::cell::Cell;
use std::io;

thread_local! {
    static COMPARED: Cell<Option<[MatchFn; 3]>> = const { Cell::new(None) };
    static NODES: Cell<usize> = const { Cell::new(0) };
}

fn compare(m: &mut Matcher, root: NodeId) -> u32 {
    let matchers = COMPARED.get().unwrap();
    let answers = matchers.map(|select| m.try_out(select, root));
    for (name, answer) in MATCHERS.iter().zip(&answers) {
        assert_eq!(*answer, answers[0], "{name} differs on {:?}", m.op(root));
    }
    NODES.set(NODES.get() + 1);
    matchers[0](m, root)
}

#[test]
fn all_matchers_pick_the_same_rule_and_operands_for_every_node() -> Result<()> {
    for subject in subjects() {
        COMPARED.set(Some(subject.matchers()));
        let comparing = subject.with_matcher(compare);
        for text in subject.corpus()? {
            subject.module(&text, comparing)?.select(&mut io::sink())?;
        }
        assert!(NODES.take() > 0, "the corpus of {} is empty", subject.name);
    }
    Ok(())
}

#[test]
fn the_byte_table_emits_the_same_machine_ir() -> Result<()> {
    for subject in subjects() {
        for (index, text) in subject.corpus()?.iter().enumerate() {
            let (mut compiled, mut interpreted) = (Vec::new(), Vec::new());
            subject.module(text, subject.variants[0])?.select(&mut compiled)?;
            subject.module(text, subject.variants[1])?.select(&mut interpreted)?;
            let (compiled, interpreted) =
                (str::from_utf8(&compiled)?, str::from_utf8(&interpreted)?);
            let difference = compiled.lines().zip(interpreted.lines()).find(|(a, b)| a != b);
            assert_eq!(difference, None, "in module {index} of {}", subject.name);
            assert_eq!(compiled.len(), interpreted.len());
        }
    }
    Ok(())
}
