//! Bar charts in SVG.

use crate::in_workspace;
use anyhow::Result;
use std::fmt::Write;
use std::fs;

const WIDTH: usize = 720;
const ROW: usize = 26;
const LABELS: usize = 190;
const LONGEST_BAR: f64 = 430.0;

pub struct Bar {
    pub label: String,
    pub value: f64,
    pub spelled: String,
    pub is_own: bool,
}

/// Writes `docs/charts/NAME.svg`, and gives the Markdown that shows it.
pub fn draw(name: &str, title: &str, bars: &[Bar]) -> Result<String> {
    let height = ROW * (bars.len() + 2);
    let largest = bars.iter().map(|bar| bar.value).fold(0.0, f64::max);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' font-family='sans-serif' font-size='13'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='12' y='22' font-weight='bold'>{title}</text>\n"
    );
    for (index, Bar { label, value, spelled, is_own }) in bars.iter().enumerate() {
        let (top, length) = (ROW * index + 38, (value / largest * LONGEST_BAR) as usize);
        let (line, colour) = (top + 14, if *is_own { "#1f6feb" } else { "#9aa4af" });
        writeln!(svg, "<text x='{}' y='{line}' text-anchor='end'>{label}</text>", LABELS - 8)?;
        writeln!(
            svg,
            "<rect x='{LABELS}' y='{top}' width='{length}' height='18' fill='{colour}'/>"
        )?;
        writeln!(svg, "<text x='{}' y='{line}'>{spelled}</text>", LABELS + length + 6)?;
    }
    let folder = in_workspace("docs/charts");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join(format!("{name}.svg")), svg + "</svg>\n")?;
    Ok(format!("![{title}](charts/{name}.svg)\n"))
}
