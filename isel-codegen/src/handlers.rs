//! The table in which a personality routine looks up a call: the language-specific data area.

use crate::code::Handlers;
use crate::unwind::{DISTANCE, DISTANCE_BYTES};
use gimli::leb128::write::Leb128;
use isel_core::machine::{Action, Exceptions};

pub struct HandlerTable {
    pub bytes: Vec<u8>,
    /// Where the distance goes to a word with the address of each global that describes a type.
    pub types: Vec<(usize, u32)>,
}

fn unsigned(out: &mut Vec<u8>, number: usize) {
    out.extend(Leb128::unsigned(number as u64).bytes());
}

impl HandlerTable {
    /// `length` is that of the function.
    pub fn of(Handlers { exceptions, sites }: &Handlers, length: u32) -> HandlerTable {
        let (filters, filter_starts) = filters(exceptions);
        let (actions, chain_starts) = actions(exceptions, &filter_starts);
        // A call that is not listed would end the program, so the stretches between are listed too.
        let (mut calls, mut done) = (Vec::new(), 0);
        let mut list = |start: u32, end: u32, pad: u32, action: usize| {
            if start < end {
                let fields = [start as usize, (end - start) as usize, pad as usize, action];
                fields.into_iter().for_each(|field| unsigned(&mut calls, field));
            }
        };
        for site in sites {
            let action = site.chain.map_or(0, |chain| chain_starts[chain as usize] + 1);
            list(std::mem::replace(&mut done, site.offsets.end), site.offsets.start, 0, 0);
            list(site.offsets.start, site.offsets.end, site.pad, action);
        }
        list(done, length, 0, 0);

        let mut rest = vec![gimli::DW_EH_PE_uleb128.0];
        unsigned(&mut rest, calls.len());
        rest.extend(calls.into_iter().chain(actions));
        let (types, width) = (&exceptions.types.all, DISTANCE_BYTES as usize);
        rest.resize(rest.len() + width * types.len(), 0);
        let mut bytes = vec![gimli::DW_EH_PE_omit.0, (gimli::DW_EH_PE_indirect | DISTANCE).0];
        unsigned(&mut bytes, rest.len());
        bytes.extend(rest);
        // The types are numbered backwards from where the filters start.
        let places = (1..).map(|number| bytes.len() - number * width);
        let types = types.iter().zip(places).filter_map(|(&ty, at)| Some((at, ty?))).collect();
        bytes.extend(filters);
        HandlerTable { bytes, types }
    }
}

/// Their bytes, and where each starts.
fn filters(exceptions: &Exceptions) -> (Vec<u8>, Vec<usize>) {
    let (mut bytes, mut starts) = (Vec::new(), Vec::new());
    for filter in &exceptions.filters.all {
        starts.push(bytes.len());
        filter.iter().chain(&[0]).for_each(|&number| unsigned(&mut bytes, number as usize));
    }
    (bytes, starts)
}

/// The same, for the chains.
fn actions(exceptions: &Exceptions, filter_starts: &[usize]) -> (Vec<u8>, Vec<usize>) {
    let (mut bytes, mut starts) = (Vec::new(), Vec::new());
    for chain in &exceptions.chains.all {
        starts.push(bytes.len());
        for (position, action) in chain.iter().enumerate() {
            let selector = match *action {
                Action::Catch(number) => number as i64,
                Action::Filter(index) => -1 - filter_starts[index as usize] as i64,
                Action::Cleanup => 0,
            };
            bytes.extend(Leb128::signed(selector).bytes());
            // The distance to the next action.
            bytes.push(u8::from(position + 1 < chain.len()));
        }
    }
    (bytes, starts)
}
