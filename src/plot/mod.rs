//! Plots, drawn by plotters on any of its backends. A figure describes its chart as axes and marks.

mod axes;
mod chart;
pub(crate) mod contour;
mod histogram;
mod legend;
mod marks;
mod painter;

pub use chart::{Chart, Frame, PlotArea};
pub use histogram::Histogram;

use crate::error::{ErrorCode, Result};
use painter::{Painter, colour};
use plotters::prelude::{DrawingBackend, IntoDrawingArea, SVGBackend};

/// plotters places everything on whole pixels, so an SVG is drawn this much larger than it is shown.
const SVG_DETAIL: f64 = 4.0;
/// plotters' SVG backend divides font sizes by this.
const SVG_FONT_SHRINKAGE: f64 = 1.24;

/// Draws on a backend that has `density` pixels for each of the frame's.
pub fn draw(backend: impl DrawingBackend, chart: &Chart, frame: &Frame, density: f64) -> Result<PlotArea> {
    paint(backend, chart, frame, density, 1.0)
}

pub fn svg(chart: &Chart, frame: &Frame) -> Result<String> {
    let width = (frame.width * SVG_DETAIL) as u32;
    let height = (frame.height * SVG_DETAIL) as u32;
    let mut svg = String::new();
    paint(SVGBackend::with_string(&mut svg, (width, height)), chart, frame, SVG_DETAIL, SVG_FONT_SHRINKAGE)?;
    let shown = format!(r#"width="{}" height="{}" stroke-linejoin="round""#, frame.width, frame.height);
    Ok(svg.replacen(&format!(r#"width="{width}" height="{height}""#), &shown, 1))
}

fn paint(
    backend: impl DrawingBackend,
    chart: &Chart,
    frame: &Frame,
    density: f64,
    font_factor: f64,
) -> Result<PlotArea> {
    let painter = Painter { surface: backend.into_drawing_area(), frame, density, font_factor };
    let all = || {
        painter.surface.fill(&colour(frame.background, 1.0))?;
        let area = axes::draw(&painter, chart, legend::draw(&painter, &chart.marks)?)?;
        chart.marks.iter().try_for_each(|mark| marks::draw(&painter, &area, mark))?;
        painter.surface.present().map(|()| area)
    };
    all().map_err(|_| ErrorCode::CannotCompute.error("The plot could not be drawn."))
}
