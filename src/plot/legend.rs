//! The key to the named marks, in rows above the plot, so that an exported plot explains itself.

use super::chart::{Mark, MarkKind, PlotArea, Span};
use super::marks;
use super::painter::{Painted, Painter, shortened, text_width};
use plotters::prelude::DrawingBackend;

/// Returns the height that it took.
pub fn draw<B: DrawingBackend>(painter: &Painter<B>, marks: &[Mark]) -> Painted<B, f64> {
    let frame = painter.frame;
    let em = painter.frame.font_size;
    let swatch = 1.1 * em;
    let row_height = 1.3 * em;
    let margin = 0.3 * em;
    let mut left = f64::INFINITY;
    let mut bottom = 0.0;
    for mark in marks.iter().filter(|mark| mark.kind != MarkKind::Text && !mark.text.is_empty()) {
        let text = shortened(&mark.text, em, frame.width - swatch - 3.0 * margin);
        let width = swatch + margin + text_width(&text, em);
        if left + width > frame.width {
            (left, bottom) = (margin, bottom + row_height);
        }
        let middle = bottom - row_height / 2.0;
        let unit = |start: f64, end: f64| Span { min: 0.0, max: 1.0, start, end };
        let area = PlotArea { x: unit(left, left + swatch), y: unit(middle + 0.35 * em, middle - 0.35 * em) };
        marks::draw(painter, &area, &sample_of(mark, em))?;
        painter.text(&text, (left + swatch + margin, middle), painter.label_style((1, 0)))?;
        left += width + 0.9 * em;
    }
    Ok(bottom)
}

/// A mark of the same look that fills the unit square.
fn sample_of(mark: &Mark, em: f64) -> Mark {
    let (kind, size, [x, y, x2, y2]) = match mark.kind {
        MarkKind::Points => (MarkKind::Points, Some(0.3 * em), [0.5; 4]),
        MarkKind::Area | MarkKind::Bars => (MarkKind::Bars, None, [0.0, 0.0, 1.0, 1.0]),
        _ => (MarkKind::Segments, mark.size, [0.0, 0.5, 1.0, 0.5]),
    };
    Mark { kind, size, x: vec![x], y: vec![y], x2: vec![x2], y2: vec![y2], ..mark.clone() }
}
