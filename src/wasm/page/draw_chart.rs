//! Charts on a canvas, or as SVG.

use super::{from_js, to_js};
use crate::error::{ErrorCode, Result};
use crate::plot::{self, Chart, Frame, Histogram, PlotArea};
use js_sys::Float64Array;
use plotters_canvas::CanvasBackend;
use tsify::Ts;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

/// Sizes the canvas to `density` pixels for each of the frame's, and draws on it.
#[wasm_bindgen(js_name = drawChart)]
pub fn draw_chart(
    canvas: HtmlCanvasElement,
    chart: &Ts<Chart>,
    frame: &Ts<Frame>,
    density: f64,
) -> Result<Ts<PlotArea>> {
    let frame = from_js(frame)?;
    canvas.set_width((frame.width * density).round() as u32);
    canvas.set_height((frame.height * density).round() as u32);
    if let Ok(Some(context)) = canvas.get_context("2d") {
        context.unchecked_into::<CanvasRenderingContext2d>().set_line_join("round");
    }
    let backend = CanvasBackend::with_canvas_object(canvas)
        .ok_or_else(|| ErrorCode::CannotCompute.error("The browser gave no canvas to draw on."))?;
    Ok(to_js(&plot::draw(backend, &from_js(chart)?, &frame, density)?))
}

#[wasm_bindgen(js_name = chartSvg)]
pub fn chart_svg(chart: &Ts<Chart>, frame: &Ts<Frame>) -> Result<String> {
    plot::svg(&from_js(chart)?, &from_js(frame)?)
}

#[wasm_bindgen]
pub fn histogram(
    values: &Float64Array,
    bins: usize,
    mark: f64,
    low: Option<f64>,
    high: Option<f64>,
) -> Ts<Histogram> {
    to_js(&Histogram::new(in_chunks(values), bins, low.zip(high), mark))
}

/// The module's memory never shrinks, so a long run's permutations are not copied into it whole.
fn in_chunks(values: &Float64Array) -> impl Iterator<Item = f64> + Clone {
    const PIECE: u32 = 512;
    (0..values.length())
        .step_by(PIECE as usize)
        .flat_map(|start| values.subarray(start, start + PIECE).to_vec())
}
