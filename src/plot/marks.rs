//! Draws each kind of mark.

use super::chart::{Mark, MarkKind, PlotArea, Symbol};
use super::painter::{LabelStyle, Painted, Painter, Point, colour, shortened, text_width};
use plotters::prelude::{DrawingBackend, RGBAColor};

const LINE_WIDTH: f64 = 2.0;
const SYMBOL_RADIUS: f64 = 4.0;

pub fn draw<B: DrawingBackend>(painter: &Painter<B>, area: &PlotArea, mark: &Mark) -> Painted<B> {
    let place = |xs: &[f64], ys: &[f64]| -> Vec<Point> {
        xs.iter().zip(ys).map(|(&x, &y)| (area.x.pixel(x), area.y.pixel(y))).collect()
    };
    let points = place(&mark.x, &mark.y);
    let ink = colour(mark.colour, mark.opacity.unwrap_or(1.0));
    let width = mark.size.unwrap_or(LINE_WIDTH);
    let line = |points: &[Point]| {
        if mark.open { painter.dashed_path(points, ink, width) } else { painter.path(points, ink, width) }
    };
    let mut pairs = points.iter().copied().zip(place(&mark.x2, &mark.y2));
    match mark.kind {
        MarkKind::Points => points.iter().try_for_each(|&at| symbol(painter, mark, at, ink)),
        MarkKind::Line => line(&points),
        MarkKind::Area => {
            let outline: Vec<Point> =
                points.iter().copied().chain(place(&mark.x, &mark.y2).into_iter().rev()).collect();
            painter.polygon(&outline, ink)
        }
        MarkKind::Bars => {
            pairs.filter(|(from, to)| from.1 != to.1).try_for_each(|((left, base), (right, top))| {
                // A hairline between neighbours, and at least a line for a bar of next to nothing.
                let right = if right - left > 4.0 { right - 1.0 } else { right };
                let top = if (base - top).abs() < 1.5 { base - 1.5 } else { top };
                painter.polygon(&[(left, base), (left, top), (right, top), (right, base)], ink)
            })
        }
        MarkKind::Pixels => mark.x.iter().zip(&mark.y).zip(&mark.colours).try_for_each(|((&x, &y), &rgb)| {
            let vertices = place(&[x, x, x + 1.0, x + 1.0], &[y, y + 1.0, y + 1.0, y]);
            painter.polygon(&vertices, colour(rgb, 1.0))
        }),
        MarkKind::Segments => pairs.try_for_each(|(from, to)| line(&[from, to])),
        MarkKind::Arrows => pairs.try_for_each(|(from, to)| {
            let length = libm::hypot(to.0 - from.0, to.1 - from.1).max(1e-9);
            let head = 4.0 + 2.5 * width;
            let dx = (to.0 - from.0) / length * head;
            let dy = (to.1 - from.1) / length * head;
            let neck = (to.0 - dx, to.1 - dy);
            line(&[from, neck])?;
            painter.polygon(
                &[to, (neck.0 - dy / 2.0, neck.1 + dx / 2.0), (neck.0 + dy / 2.0, neck.1 - dx / 2.0)],
                ink,
            )
        }),
        MarkKind::Text => points.first().map_or(Ok(()), |&at| text(painter, mark, at, ink)),
    }
}

fn symbol<B: DrawingBackend>(painter: &Painter<B>, mark: &Mark, (x, y): Point, ink: RGBAColor) -> Painted<B> {
    let radius = mark.size.unwrap_or(SYMBOL_RADIUS);
    // Each has about the area of the circle.
    let vertices: &[Point] = match mark.symbol {
        Symbol::Circle => return painter.circle((x, y), radius, ink, mark.open.then_some(LINE_WIDTH)),
        Symbol::Square => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
        Symbol::Triangle => &[(0.0, -1.3), (1.25, 0.9), (-1.25, 0.9)],
        Symbol::Diamond => &[(0.0, -1.3), (1.2, 0.0), (0.0, 1.3), (-1.2, 0.0)],
        Symbol::Wedge => &[(0.0, 1.3), (1.25, -0.9), (-1.25, -0.9)],
        Symbol::Cross => &[
            (-0.4, -1.2),
            (0.4, -1.2),
            (0.4, -0.4),
            (1.2, -0.4),
            (1.2, 0.4),
            (0.4, 0.4),
            (0.4, 1.2),
            (-0.4, 1.2),
            (-0.4, 0.4),
            (-1.2, 0.4),
            (-1.2, -0.4),
            (-0.4, -0.4),
        ],
    };
    let outline: Vec<Point> =
        vertices.iter().chain(&vertices[..2]).map(|(dx, dy)| (x + dx * radius, y + dy * radius)).collect();
    if mark.open {
        painter.path(&outline, ink, LINE_WIDTH)
    } else {
        painter.polygon(&outline[..vertices.len()], ink)
    }
}

fn text<B: DrawingBackend>(painter: &Painter<B>, mark: &Mark, (x, y): Point, ink: RGBAColor) -> Painted<B> {
    let size = painter.frame.font_size * mark.size.unwrap_or(1.0);
    let room = painter.frame.width;
    let text = shortened(&mark.text, size, room);
    let width = text_width(&text, size);
    let gap = 0.4 * size;
    // A label that would run off the plot changes sides, or else slides back onto it.
    let fits = |side: i8| (0.0..=room).contains(&(x + f64::from(side) * (gap + width)));
    let across = [mark.side.0, -mark.side.0].into_iter().find(|&side| fits(side)).unwrap_or(0);
    let x =
        if across == 0 { x.min(room - width / 2.0).max(width / 2.0) } else { x + f64::from(across) * gap };
    let style =
        LabelStyle { colour: ink, size, bold: mark.bold, vertical: false, side: (across, mark.side.1) };
    painter.text(&text, (x, y - f64::from(mark.side.1) * gap / 2.0), style)
}
