//! plotters' elements, placed in CSS pixels whatever the backend's density.

use super::Frame;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub type Point = (f64, f64);
pub type Painted<B, T = ()> = Result<T, DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

pub struct Painter<'a, B: DrawingBackend> {
    pub surface: DrawingArea<B, Shift>,
    pub frame: &'a Frame,
    pub density: f64,
    pub font_factor: f64,
}

#[derive(Clone, Copy)]
pub struct LabelStyle {
    pub colour: RGBAColor,
    pub size: f64,
    pub bold: bool,
    pub vertical: bool,
    /// Which side of its point the text lies on, across and up.
    pub side: (i8, i8),
}

pub fn colour(rgb: u32, opacity: f64) -> RGBAColor {
    let [_, red, green, blue] = rgb.to_be_bytes();
    RGBAColor(red, green, blue, opacity)
}

/// Roughly, in ems. Measuring would need the DOM, and an exported SVG may be shown in another font anyway.
fn letter_width(letter: char) -> f64 {
    match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | '’' => 0.26,
        'f' | 'r' | 't' | '-' | '(' | ')' => 0.36,
        'm' | 'w' | 'M' | 'W' | '%' | '…' => 0.84,
        'A'..='Z' => 0.62,
        '\u{2e80}'.. => 1.0,
        _ => 0.53,
    }
}

pub fn text_width(text: &str, size: f64) -> f64 {
    text.chars().map(letter_width).sum::<f64>() * size
}

/// As much of `text` as fits in `width`.
pub fn shortened(text: &str, size: f64, width: f64) -> String {
    if text_width(text, size) <= width + 0.01 {
        return text.to_owned();
    }
    let mut left = width / size - letter_width('…');
    let fits = |letter: &char| {
        left -= letter_width(*letter);
        left >= 0.0
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

impl<B: DrawingBackend> Painter<'_, B> {
    fn pixel(&self, (x, y): Point) -> (i32, i32) {
        ((x * self.density).round() as i32, (y * self.density).round() as i32)
    }

    fn pixels(&self, points: &[Point]) -> Vec<(i32, i32)> {
        points.iter().map(|&point| self.pixel(point)).collect()
    }

    fn stroke(&self, colour: RGBAColor, width: f64) -> ShapeStyle {
        colour.stroke_width((width * self.density).round().max(1.0) as u32)
    }

    /// Plain text in the frame's ink.
    pub fn label_style(&self, side: (i8, i8)) -> LabelStyle {
        let Frame { ink, font_size: size, .. } = *self.frame;
        LabelStyle { colour: colour(ink, 1.0), size, bold: false, vertical: false, side }
    }

    pub fn path(&self, points: &[Point], colour: RGBAColor, width: f64) -> Painted<B> {
        self.surface.draw(&PathElement::new(self.pixels(points), self.stroke(colour, width)))
    }

    pub fn dashed_path(&self, points: &[Point], colour: RGBAColor, width: f64) -> Painted<B> {
        let dash = ((2.0 + 2.0 * width) * self.density) as u32;
        self.surface.draw(&plotters::element::DashedPathElement::new(
            self.pixels(points),
            dash,
            dash * 2 / 3,
            self.stroke(colour, width),
        ))
    }

    pub fn polygon(&self, points: &[Point], colour: RGBAColor) -> Painted<B> {
        self.surface.draw(&Polygon::new(self.pixels(points), colour.filled()))
    }

    /// Filled, unless an `outline` width is given.
    pub fn circle(&self, centre: Point, radius: f64, colour: RGBAColor, outline: Option<f64>) -> Painted<B> {
        let style = outline.map_or(colour.filled(), |width| self.stroke(colour, width));
        self.surface.draw(&Circle::new(
            self.pixel(centre),
            (radius * self.density).round().max(1.0) as u32,
            style,
        ))
    }

    pub fn text(&self, text: &str, at: Point, style: LabelStyle) -> Painted<B> {
        let weight = if style.bold { FontStyle::Bold } else { FontStyle::Normal };
        let font = FontDesc::new(
            FontFamily::Name(&self.frame.font),
            style.size * self.density * self.font_factor,
            weight,
        );
        let font = if style.vertical { font.transform(FontTransform::Rotate270) } else { font };
        let across = [HPos::Right, HPos::Center, HPos::Left][(style.side.0.signum() + 1) as usize];
        let up = [VPos::Top, VPos::Center, VPos::Bottom][(style.side.1.signum() + 1) as usize];
        // XML has no way to hold these, escaped or not.
        let printable = text
            .replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), " ");
        self.surface.draw_text(
            &printable,
            &font.color(&style.colour).pos(Pos::new(across, up)),
            self.pixel(at),
        )
    }
}
