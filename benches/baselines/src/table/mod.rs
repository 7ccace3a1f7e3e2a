//! Writes the byte table that `isel-byte-table` interprets.

mod results;
mod tree;

use crate::numbering::Numbering;
use isel_compiler::export::Export;
use proc_macro2::Literal;
use std::collections::HashMap;

pub struct ByteTable {
    /// Rust that defines `interpreted`, from a target to the same with the table in it. It needs
    /// the export's scope.
    pub code: String,
    /// The size of the table and its index.
    pub bytes: usize,
}

pub fn generate(export: &Export) -> ByteTable {
    let (mut predicates, mut transforms) = (Numbering::default(), Numbering::default());
    let (mut bytes, roots) = tree::encode(export, &mut predicates);
    let mut starts = HashMap::new();
    let results = export.rules.iter().map(|selection| {
        let Some(selection) = selection else { return [0, 0] };
        let program = results::encode(export, selection, &mut transforms);
        let start = *starts.entry(program).or_insert_with_key(|program| {
            bytes.extend(program);
            bytes.len() - program.len()
        });
        [start as u16, (start >> 16) as u16]
    });
    let results: Vec<[u16; 2]> = results.collect();
    // An offset of three bytes is read as four.
    bytes.push(0);
    let predicates = predicates.arms(|(code, count): &(String, usize)| {
        let reads: String =
            (0..*count).map(|at| format!("let a{at} = arguments.node();")).collect();
        format!("{reads} {code}")
    });
    let (transforms, literal) = (transforms.arms(String::clone), Literal::byte_string(&bytes));
    let code = format!(
        "#[inline(never)]
        pub fn interpreted(target: &'static ::isel_core::Target) -> ::isel_core::Target {{
            ::isel_byte_table::interpreted::<ByteTable>(target)
        }}
        struct ByteTable;
        #[allow(unsafe_code)]
        unsafe impl ::isel_byte_table::Table for ByteTable {{
            const BYTES: &[u8] = {literal};
            const ROOTS: &[u32] = &{roots:?};
            const RESULTS: &[[u16; 2]] = &{results:?};
            #[inline(always)]
            fn predicate(number: u32, m: &Matcher, arguments: &mut ::isel_byte_table::Arguments) -> bool {{
                match number {{ {predicates} _ => false }}
            }}
            fn transform(number: u32, m: &Matcher, c: &[NodeId]) -> i64 {{
                match number {{ {transforms} _ => 0 }}
            }}
        }}\n"
    );
    ByteTable { code, bytes: bytes.len() + size_of_val(&roots[..]) }
}
