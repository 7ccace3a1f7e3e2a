//! The header of one of piglit's programs: how it is built and launched, and what it must give.

use anyhow::{Context, Result, bail, ensure};

/// The settings of one `[test]`, and after them those of `[config]`.
#[derive(Clone, Default)]
pub struct Section(Vec<(String, String)>);

/// Gives `[config]`, and each `[test]`.
pub fn sections(text: &str) -> (Section, Vec<Section>) {
    let comment = text.split_once("/*!").and_then(|halves| halves.1.split_once("!*/"));
    let (mut config, mut tests) = (Section::default(), Vec::new());
    let lines = comment.map_or(text, |halves| halves.0).lines();
    let lines: Vec<&str> = lines.filter_map(|line| line.split('#').next()).map(str::trim).collect();
    for line in lines.join("\n").replace("\\\n", " ").lines() {
        if line == "[test]" {
            tests.push(Section::default());
        } else if let Some((key, value)) = line.split_once(':') {
            let section = tests.last_mut().unwrap_or(&mut config);
            section.0.push((key.trim().to_owned(), value.trim().to_owned()));
        }
    }
    tests.iter_mut().for_each(|test| test.0.extend_from_slice(&config.0));
    (config, tests)
}

impl Section {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|setting| setting.0 == key).map(|setting| setting.1.as_str())
    }

    /// One number for each dimension.
    pub fn extent(&self, key: &str) -> Result<Option<Vec<u64>>> {
        let dimensions = self.get("dimensions").unwrap_or("1").parse()?;
        let numbers =
            |list: &str| list.split_whitespace().take(dimensions).map(str::parse).collect();
        Ok(self.get(key).map(numbers).transpose()?)
    }

    pub fn has_images(&self) -> bool {
        let is_image = |text: &str| text.split_whitespace().nth(1) == Some("image");
        self.0.iter().any(|setting| setting.0.starts_with("arg_") && is_image(&setting.1))
    }

    /// All `arg_in` or all `arg_out`.
    pub fn arguments(&self, key: &str) -> Result<Vec<Argument>> {
        let texts = self.0.iter().filter(|setting| setting.0 == key).map(|setting| &setting.1);
        texts.map(|text| Argument::parse(text).with_context(|| format!("in `{text}`"))).collect()
    }
}

/// How far a result may be from the expected one.
#[derive(Clone, Copy)]
pub struct Tolerance {
    pub amount: f64,
    /// It counts units in the last place.
    pub is_relative: bool,
}

#[derive(Clone)]
pub struct Argument {
    pub position: usize,
    /// As `isel run` names it.
    pub element: &'static str,
    /// For a buffer, the number of its elements.
    pub length: Option<usize>,
    /// Each element, with `None` for the fourth lane of a vector of three. It is empty for `NULL`.
    values: Vec<Option<String>>,
    pub tolerance: Tolerance,
}

impl Argument {
    fn parse(text: &str) -> Result<Argument> {
        let mut words = text.split_whitespace().peekable();
        let position = words.next().context("no position")?.parse()?;
        words.next_if_eq(&"buffer");
        let ty = words.next().context("no type")?;
        let (ty, count) = match ty.strip_suffix(']').and_then(|ty| ty.split_once('[')) {
            Some((ty, count)) => (ty, Some(count.parse::<usize>()?)),
            None => (ty, None),
        };
        let (name, lanes) = ty.split_at(ty.find(|c: char| c.is_ascii_digit()).unwrap_or(ty.len()));
        let lanes: usize = if lanes.is_empty() { 1 } else { lanes.parse()? };
        let element = match name {
            "char" => "i8",
            "uchar" => "u8",
            "short" => "i16",
            "ushort" => "u16",
            "int" => "i32",
            "uint" => "u32",
            "long" => "i64",
            "ulong" => "u64",
            "half" => "f16",
            "float" => "f32",
            "double" => "f64",
            _ => bail!("unknown type"),
        };
        words.next_if_eq(&"repeat");
        let given: Vec<&str> = words.by_ref().take_while(|&word| word != "tolerance").collect();
        let amount = words.next().map_or(Ok(0.0), float)?;
        let tolerance = Tolerance { amount, is_relative: words.next() == Some("ulp") };
        let (total, stride) =
            (count.unwrap_or(1) * lanes.next_power_of_two(), lanes.next_power_of_two());
        let mut next = given.iter().cycle().map(|&word| word.to_owned());
        let values =
            (0..total).map(|index| (index % stride < lanes).then(|| next.next()).flatten());
        let values = if given == ["NULL"] { Vec::new() } else { values.collect() };
        Ok(Argument { position, element, length: count.map(|_| total), values, tolerance })
    }

    pub fn is_integer(&self) -> bool {
        !self.element.starts_with('f')
    }

    pub fn is_null(&self) -> bool {
        self.values.is_empty()
    }

    pub fn element_bytes(&self) -> usize {
        self.element[1..].parse::<usize>().map_or(1, |bits| bits / 8)
    }

    /// The bits of an integer as C writes it, cut to the element's width.
    pub fn bits(&self, text: &str) -> Result<u64> {
        let text = text.to_lowercase();
        let digits = text.trim_start_matches(['-', '+']);
        let magnitude = match (digits.strip_prefix("0x"), digits.strip_prefix('0')) {
            (Some(hex), _) => u64::from_str_radix(hex, 16),
            (_, Some(_)) => u64::from_str_radix(digits, 8),
            _ => digits.parse(),
        };
        let magnitude = magnitude.with_context(|| format!("`{text}` is no integer"))?;
        let value = if text.starts_with('-') { magnitude.wrapping_neg() } else { magnitude };
        Ok(value & u64::MAX >> (64 - 8 * self.element_bytes()))
    }

    /// The bits of each element, of any type but `half`; `None` for padding.
    pub fn elements(&self) -> Result<Vec<Option<u64>>> {
        let bits = |text: &str| match self.element {
            "f16" => bail!("argument {} has halves", self.position),
            "f32" => Ok((float(text)? as f32).to_bits() as u64),
            "f64" => Ok(float(text)?.to_bits()),
            _ => self.bits(text),
        };
        self.values.iter().map(|text| text.as_deref().map(bits).transpose()).collect()
    }

    /// The bits of each element of an integer type; `None` for padding.
    pub fn integers(&self) -> Result<Vec<Option<u64>>> {
        ensure!(self.is_integer(), "argument {} is no integer", self.position);
        self.elements()
    }
}

/// A float as C writes it, in decimal or hexadecimal.
fn float(text: &str) -> Result<f64> {
    let text = text.to_lowercase();
    let Some((sign, hex)) = text.split_once("0x") else {
        return text.parse().with_context(|| format!("`{text}` is no float"));
    };
    let (digits, exponent) = hex.split_once('p').unwrap_or((hex, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&[whole, fraction].concat(), 16)? as f64;
    let exponent = exponent.parse::<i32>()? - 4 * fraction.len() as i32;
    // In two steps, since a denormal's power of two may be too small for a float.
    let size = mantissa * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2);
    Ok(if sign == "-" { -size } else { size })
}
