//! The README's chart: a bar for each contestant, as SVG that suits light and dark pages.

use std::fmt::Write;

const LABELS: f64 = 190.0;
const LONGEST_BAR: f64 = 360.0;
const ROW: usize = 28;

pub struct Bar {
    pub label: &'static str,
    pub micros: f64,
    pub is_ours: bool,
}

pub fn svg(title: &str, bars: &[Bar]) -> String {
    let slowest = bars.iter().map(|bar| bar.micros).fold(0.0, f64::max);
    let height = ROW * (bars.len() + 1) + 8;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='620' height='{height}' \
         font-family='sans-serif' font-size='14' fill='#767e88'>\n<text y='16'>{title}</text>\n"
    );
    for (row, Bar { label, micros, is_ours }) in bars.iter().enumerate() {
        let (top, width) = (ROW * (row + 1), LONGEST_BAR * micros / slowest);
        let (line, end, colour) =
            (top + 15, LABELS + width + 8.0, if *is_ours { "#d9622b" } else { "#9aa2ab" });
        _ = writeln!(
            svg,
            "<text y='{line}'>{label}</text><rect x='{LABELS}' y='{top}' width='{width:.0}' height='20' \
             fill='{colour}'/><text x='{end:.0}' y='{line}'>{:.2} ms</text>",
            micros / 1000.0
        );
    }
    svg + "</svg>\n"
}
