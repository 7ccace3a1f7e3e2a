//! `isel run --kernel`: the grid, and arguments and buffers as text.

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use isel_core::Type;
use isel_eval::{Argument, Launch, Program};
use std::io::Write;

const MAX_BUFFER_BYTES: usize = 1 << 26;

#[derive(Args)]
#[command(next_help_heading = "Kernels")]
pub struct Kernel {
    /// Run this kernel in place of `main`, and print each buffer afterwards
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,

    /// The number of work items
    #[arg(
        long,
        value_name = "X,Y,Z",
        value_delimiter = ',',
        requires = "kernel",
        default_value = "1"
    )]
    global_size: Vec<u32>,

    /// The size of a work group [default: 1]
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',', requires = "kernel")]
    local_size: Vec<u32>,

    /// The first global id [default: 0]
    #[arg(long, value_name = "X,Y,Z", value_delimiter = ',', requires = "kernel")]
    global_offset: Vec<u32>,

    /// The next argument: a value `i32=5`, a vector `f32=1,2`, a buffer `u8[3]` or `u8[3]=1,2,3`,
    /// or bytes of local memory `local[64]`
    #[arg(long = "arg", value_name = "ARGUMENT", requires = "kernel")]
    arguments: Vec<String>,
}

/// The type of a number, and how it is written.
#[derive(Clone, Copy)]
struct Element {
    ty: Type,
    is_signed: bool,
    is_big_endian: bool,
}

impl Element {
    fn named(name: &str, is_big_endian: bool) -> Result<Element> {
        let ty = Type::from_name(&name.replacen('u', "i", 1));
        match ty {
            Some(ty @ (Type::I8 | Type::I16 | Type::I32 | Type::I64 | Type::F32 | Type::F64)) => {
                Ok(Element { ty, is_signed: name.starts_with('i'), is_big_endian })
            }
            _ => bail!("the types are i8 to i64, u8 to u64, f32 and f64, and `{name}` is none"),
        }
    }

    fn encode(self, text: &str) -> Result<Vec<u8>> {
        let (size, bits) = (self.ty.bytes() as usize, self.ty.bits());
        let fits = |value: &i128| (-1 << (bits - 1)..1 << bits).contains(value);
        let value = match (self.ty, text.strip_prefix("0x")) {
            (_, Some(digits)) => i128::from_str_radix(digits, 16).ok(),
            (Type::F32, _) => text.parse().ok().map(|value: f32| value.to_bits().into()),
            (Type::F64, _) => text.parse().ok().map(|value: f64| value.to_bits().into()),
            _ => text.parse().ok(),
        };
        let value = value.filter(fits).with_context(|| format!("`{text}` is no {}", self.ty))?;
        Ok(match self.is_big_endian {
            true => value.to_be_bytes()[16 - size..].to_vec(),
            false => value.to_le_bytes()[..size].to_vec(),
        })
    }

    /// A number with an undefined bit is `?`.
    fn decode(self, bytes: &[Option<u8>]) -> String {
        let join = |high: u64, byte: &Option<u8>| Some(high << 8 | u64::from((*byte)?));
        let bits = match self.is_big_endian {
            true => bytes.iter().try_fold(0, join),
            false => bytes.iter().rev().try_fold(0, join),
        };
        let spare = 64 - self.ty.bits();
        match (bits, self.ty) {
            (None, _) => "?".to_owned(),
            (Some(bits), Type::F32) => f32::from_bits(bits as u32).to_string(),
            (Some(bits), Type::F64) => f64::from_bits(bits).to_string(),
            (Some(bits), _) if self.is_signed => ((bits << spare) as i64 >> spare).to_string(),
            (Some(bits), _) => bits.to_string(),
        }
    }
}

/// Also gives the type of a buffer's elements.
fn argument(text: &str, is_big_endian: bool) -> Result<(Argument, Option<Element>)> {
    let (head, values) = text.split_once('=').map_or((text, None), |pair| (pair.0, Some(pair.1)));
    let (name, count) = match head.strip_suffix(']').and_then(|head| head.split_once('[')) {
        Some((name, count)) => (name, Some(count.parse::<u32>().context("expected a length")?)),
        None => (head, None),
    };
    if let ("local", Some(size), None) = (name, count, values) {
        return Ok((Argument::Local(size), None));
    }
    let element = Element::named(name, is_big_endian)?;
    let values = values.into_iter().flat_map(|list| list.split(','));
    let bytes = values.map(|value| element.encode(value)).collect::<Result<Vec<_>>>()?.concat();
    let Some(count) = count else {
        ensure!(!bytes.is_empty(), "a value needs `=` and a number");
        return Ok((Argument::Value(bytes), None));
    };
    let size = count as usize * element.ty.bytes() as usize;
    ensure!(size <= MAX_BUFFER_BYTES, "a buffer may have {MAX_BUFFER_BYTES} bytes");
    ensure!(bytes.len() <= size, "there are more than {count} values");
    // Values repeat to fill the buffer, and without any it is undefined.
    let mut repeated = bytes.iter().copied().cycle();
    Ok((Argument::Buffer((0..size).map(|_| repeated.next()).collect()), Some(element)))
}

impl Kernel {
    pub fn run(
        &self,
        name: &str,
        (program, is_big_endian): (&Program, bool),
        max_steps: u64,
        out: &mut dyn Write,
    ) -> Result<()> {
        let (mut launch, mut elements) = (Launch::new(name), Vec::new());
        launch.global_size = self.global_size.clone();
        launch.local_size = self.local_size.clone();
        launch.global_offset = self.global_offset.clone();
        for (position, text) in self.arguments.iter().enumerate() {
            let (argument, element) =
                argument(text, is_big_endian).with_context(|| format!("in `--arg {text}`"))?;
            launch.arguments.push(argument);
            elements.extend(element.map(|element| (position, element)));
        }
        for ((position, element), bytes) in elements.iter().zip(program.launch(&launch, max_steps)?)
        {
            let numbers = bytes.chunks(element.ty.bytes() as usize).map(|own| element.decode(own));
            let numbers = numbers.collect::<Vec<_>>().join(" ");
            writeln!(out, "{position}: {numbers}").context("cannot write the output")?;
        }
        Ok(())
    }
}
