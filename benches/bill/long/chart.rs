//! Drawing how two bills grow over a story.

use std::fmt::Write;

const LEFT: f64 = 56.0;
const TOP: f64 = 64.0;
const WIDTH: f64 = 490.0;
const HEIGHT: f64 = 250.0;
const TURNS_PER_LABEL: usize = 25;

/// Returns an SVG picture. Each bill is its sum after each turn, and both are shown as shares of the end of `theirs`.
pub fn draw(theirs: &[f64], ours: &[f64]) -> String {
    let whole = theirs[theirs.len() - 1];
    let x = |turn: usize| LEFT + WIDTH * turn as f64 / theirs.len() as f64;
    let y = |share: f64| TOP + HEIGHT * (1.0 - share);
    let mut svg = String::new();
    let mut add = |element: String| writeln!(svg, "{element}").unwrap();
    add(r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 364" font-family="sans-serif" font-size="14" fill="#333">"##.into());
    add(r##"<rect width="720" height="364" rx="8" fill="#fff"/>"##.into());
    add(
        r#"<text x="16" y="28" font-size="17" font-weight="bold">What the prompts of a long story cost, so far</text>"#
            .into(),
    );
    add(r#"<text x="16" y="48" font-size="13">Real cards, a context of 32,000 tokens, cached tokens at a tenth of the price</text>"#.into());
    for percent in (0..=100).step_by(25) {
        let y = y(f64::from(percent) / 100.0);
        add(format!(r##"<path d="M{LEFT} {y}h{WIDTH}" stroke="#ddd"/>"##));
        add(format!(r#"<text x="{}" y="{}" text-anchor="end">{percent}%</text>"#, LEFT - 8.0, y + 5.0));
    }
    for turn in (0..=theirs.len()).step_by(TURNS_PER_LABEL) {
        add(format!(r#"<text x="{:.0}" y="{}" text-anchor="middle">{turn}</text>"#, x(turn), y(0.0) + 20.0));
    }
    add(format!(r#"<text x="{}" y="{}" text-anchor="middle">Turns</text>"#, LEFT + WIDTH / 2.0, y(0.0) + 40.0));
    for (name, colour, sums) in [("SillyTavern", "#b4532a", theirs), ("agentrp-proxy", "#1c6e8c", ours)] {
        let point = |(turn, sum): (usize, &f64)| format!(" {:.1},{:.1}", x(turn + 1), y(sum / whole));
        let points: String = sums.iter().enumerate().map(point).collect();
        add(format!(
            r#"<polyline points="{LEFT},{}{points}" fill="none" stroke="{colour}" stroke-width="3"/>"#,
            y(0.0)
        ));
        let share = sums[sums.len() - 1] / whole;
        let place = format!(r#"x="{}" y="{:.0}""#, x(sums.len()) + 8.0, y(share) + 5.0);
        add(format!(r#"<text {place} fill="{colour}" font-weight="bold">{name} {:.0}%</text>"#, 100.0 * share));
    }
    svg + "</svg>\n"
}
