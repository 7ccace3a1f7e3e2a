//! A launch of a kernel, with what it must leave in its buffers.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub name: String,
    pub kernel: String,
    pub blocks: [u32; 3],
    pub threads: [u32; 3],
    pub arguments: Vec<Argument>,
}

#[derive(Serialize, Deserialize)]
pub enum Argument {
    Value(Vec<u8>),
    Buffer(Vec<u8>, Option<Expected>),
}

/// The first numbers in a buffer.
#[derive(Serialize, Deserialize)]
pub struct Expected {
    pub element_bytes: usize,
    /// The bits of each, or `None` where any will do.
    pub elements: Vec<Option<u64>>,
    pub closeness: Closeness,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Closeness {
    SameBits,
    /// Floats may be this far apart.
    Within(f64),
    /// The same, in units in the last place.
    WithinUlps(f64),
}

pub fn bytes_of(elements: impl IntoIterator<Item = u64>, element_bytes: usize) -> Vec<u8> {
    elements
        .into_iter()
        .flat_map(|bits| bits.to_le_bytes().into_iter().take(element_bytes))
        .collect()
}

impl Expected {
    pub fn exactly(elements: impl IntoIterator<Item = u64>, element_bytes: usize) -> Expected {
        Expected {
            element_bytes,
            elements: elements.into_iter().map(Some).collect(),
            closeness: Closeness::SameBits,
        }
    }

    pub fn compare(&self, buffer: &[u8]) -> Result<()> {
        for (index, (bytes, &expected)) in
            buffer.chunks(self.element_bytes).zip(&self.elements).enumerate()
        {
            let actual = bytes.iter().rev().fold(0, |high, &byte| high << 8 | byte as u64);
            if let Some(expected) = expected {
                ensure!(
                    self.accepts(expected, actual),
                    "element {index}: expected {expected:#x}, got {actual:#x}"
                );
            }
        }
        Ok(())
    }

    fn accepts(&self, expected: u64, actual: u64) -> bool {
        let float = |bits: u64| match self.element_bytes {
            4 => f32::from_bits(bits as u32) as f64,
            _ => f64::from_bits(bits),
        };
        let is_equal = float(expected) == float(actual)
            || (float(expected).is_nan() && float(actual).is_nan());
        match self.closeness {
            Closeness::SameBits => expected == actual,
            Closeness::Within(distance) => {
                is_equal || (float(expected) - float(actual)).abs() <= distance
            }
            Closeness::WithinUlps(units) => is_equal || expected.abs_diff(actual) as f64 <= units,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_floats_have_a_tolerance() {
        let (one, next) = (1f32.to_bits() as u64, bytes_of([1f32.next_up().to_bits() as u64], 4));
        let compare =
            |closeness| Expected { closeness, ..Expected::exactly([one], 4) }.compare(&next);
        assert_eq!(
            compare(Closeness::SameBits).unwrap_err().to_string(),
            "element 0: expected 0x3f800000, got 0x3f800001"
        );
        assert!(
            compare(Closeness::WithinUlps(1.0)).is_ok()
                && compare(Closeness::WithinUlps(0.0)).is_err()
        );
        assert!(
            compare(Closeness::Within(1e-6)).is_ok() && compare(Closeness::Within(1e-8)).is_err()
        );
    }
}
