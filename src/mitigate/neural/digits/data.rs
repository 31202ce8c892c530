//! 8 × 8 digits, in ten colours, split into three sets. An image is its red, green and blue planes in turn.

use crate::error::Result;
use crate::mitigate::neural::layers::{matrix, one_hot};
use crate::stats::{Purpose, SeededRng, stream};
use crate::table::Table;
use candle_core::{Device, Tensor};
use rand::RngExt;
use std::f32::consts::TAU;

pub const PIXELS: usize = 64;
pub const IMAGE: usize = 3 * PIXELS;
/// Of digits, and of colours.
pub const CLASSES: usize = 10;
const BATCH_SIZE: usize = 64;
const MAX_PIXEL: f32 = 16.0;

pub struct Images {
    pub images: Tensor,
    pub colours: Vec<u32>,
    pub digits: Vec<u32>,
}

impl Images {
    /// A batch of images with their digits, one-hot.
    pub fn draw(&self, rng: &mut SeededRng) -> Result<(Tensor, Tensor)> {
        let rows: Vec<u32> = (0..BATCH_SIZE).map(|_| rng.random_range(0..self.digits.len() as u32)).collect();
        let digits: Vec<u32> = rows.iter().map(|&row| self.digits[row as usize]).collect();
        Ok((self.images.index_select(&Tensor::new(rows, &Device::Cpu)?, 0)?, one_hot(&digits, CLASSES)?))
    }

    /// The first image of each digit.
    pub fn one_of_each(&self) -> Result<Self> {
        let rows = (0..CLASSES as u32).filter_map(|digit| self.digits.iter().position(|&own| own == digit));
        let of = |labels: &[u32]| rows.clone().map(|row| labels[row]).collect();
        let indices = Tensor::from_iter(rows.clone().map(|row| row as u32), &Device::Cpu)?;
        Ok(Self {
            images: self.images.index_select(&indices, 0)?,
            colours: of(&self.colours),
            digits: of(&self.digits),
        })
    }
}

pub struct Digits {
    /// Coloured at random.
    pub test: Images,
    /// Coloured by digit.
    pub training: Images,
    /// Coloured at random, and used without its digits.
    pub representative: Images,
    /// Its images without colour.
    shapes: Vec<Vec<f32>>,
}

fn tinted(shape: &[f32], colour: u32) -> impl Iterator<Item = f32> {
    (0..3u8).flat_map(move |channel| {
        let tint = 0.5 + 0.5 * (TAU * (colour as f32 / CLASSES as f32 - f32::from(channel) / 3.0)).cos();
        shape.iter().map(move |intensity| intensity * tint)
    })
}

pub fn random_colours(rng: &mut SeededRng) -> Vec<u32> {
    (0..BATCH_SIZE).map(|_| rng.random_range(0..CLASSES as u32)).collect()
}

impl Digits {
    /// `bias` is the share of training images whose colour is their digit's; the rest get one at random.
    pub fn new(table: &Table, bias: f64, seed: u64) -> Result<Self> {
        let columns = table.numbers()?;
        let rows = |remainder: usize| (remainder..table.row_count()).step_by(3);
        let shape = |row: usize| {
            columns[..PIXELS].iter().map(|pixel| pixel[row] as f32 / MAX_PIXEL).collect::<Vec<_>>()
        };
        let set = |remainder: usize, bias: f64| -> Result<Images> {
            let mut rng = stream(seed, Purpose::Simulation, remainder as u64);
            let mut cells = Vec::new();
            let mut colours = Vec::new();
            let mut digits = Vec::new();
            for row in rows(remainder) {
                let digit = columns[PIXELS][row] as u32;
                let any_colour = rng.random_range(0..CLASSES as u32);
                let colour = if rng.random::<f64>() < bias { digit } else { any_colour };
                cells.extend(tinted(&shape(row), colour));
                colours.push(colour);
                digits.push(digit);
            }
            Ok(Images { images: matrix(cells, IMAGE)?, colours, digits })
        };
        let shapes = rows(2).map(shape).collect();
        Ok(Self { test: set(0, 0.0)?, training: set(1, bias)?, representative: set(2, 0.0)?, shapes })
    }

    /// A batch of the representative set with its colours, one-hot. Each is tinted again, since an adversary could
    /// memorise 599 images' colours.
    pub fn draw_representative(&self, rng: &mut SeededRng) -> Result<(Tensor, Tensor)> {
        let colours = random_colours(rng);
        let image = |&colour: &u32| {
            tinted(&self.shapes[rng.random_range(0..self.shapes.len() as u32) as usize], colour)
        };
        Ok((matrix(colours.iter().flat_map(image).collect(), IMAGE)?, one_hot(&colours, CLASSES)?))
    }
}
