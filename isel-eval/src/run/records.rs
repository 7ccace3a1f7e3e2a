//! Records: a call passes the address of each, and the callee takes them before it does anything else.

use super::code::Step;
use super::translate::{Translator, cell};
use isel_core::__private::records::{Record, RecordUse};

/// A record's key is its position. That of the results follows all others.
fn key(record: &RecordUse) -> u32 {
    record.position.unwrap_or(u32::MAX)
}

impl Translator {
    /// Puts the address of each record in a cell, from `first` on, and has each call pass its own.
    pub fn open_records(&mut self, records: &[RecordUse], first: usize) {
        let (width, mut own) = (self.pointer.bits(), Vec::new());
        for (index, record) in (first..).zip(records) {
            let to = index as u32;
            self.push(match record.own_bytes {
                Some(size) => {
                    Step::Reserve { to, size: size as u64, align: Record::MAX_ALIGN as u64 }
                }
                None => Step::Receive { to, key: key(record), width },
            });
            own.extend(record.own_bytes.map(|_| (key(record), cell(index, width))));
        }
        self.passed = self.list(own);
    }
}
