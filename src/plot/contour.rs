//! Where a function on a square grid crosses a level, by marching squares.

use serde::Serialize;
use tsify::Tsify;

/// Line segments, each from (x, y) to (x2, y2).
#[derive(Debug, Default, Serialize, Tsify)]
pub struct Contour {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
    pub x2: Vec<f64>,
    pub y2: Vec<f64>,
}

impl Contour {
    /// `values` has a row for each of the `ticks`, which serve both axes.
    pub fn new(ticks: &[f64], values: &[f64], level: f64) -> Self {
        let mut contour = Self::default();
        let cells = 0..ticks.len() - 1;
        for (across, up) in cells.clone().flat_map(|up| cells.clone().map(move |across| (across, up))) {
            let vertices = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)].map(|(right, above)| {
                let column = across + right;
                let row = up + above;
                (ticks[column], ticks[row], values[row * ticks.len() + column] - level)
            });
            let crossing = |edge: &[(f64, f64, f64)]| {
                let from = edge[0];
                let to = edge[1];
                let fraction = ((from.2 < 0.0) != (to.2 < 0.0)).then(|| from.2 / (from.2 - to.2))?;
                Some((from.0 + fraction * (to.0 - from.0), from.1 + fraction * (to.1 - from.1)))
            };
            let crossings: Vec<(f64, f64)> = vertices.windows(2).filter_map(crossing).collect();
            for [from, to] in crossings.as_chunks().0 {
                contour.x.push(from.0);
                contour.y.push(from.1);
                contour.x2.push(to.0);
                contour.y2.push(to.1);
            }
        }
        contour
    }
}
