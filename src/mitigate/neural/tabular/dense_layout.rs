//! Encoded rows as a network takes them: dense, and without the group.

use super::row_output::RowOutput;
use crate::error::{ErrorCode, Result};
use crate::mitigate::neural::layers::{matrix, values};
use crate::models::{Decoding, FeatureInfo, FeatureMatrix, Split};
use crate::stats::{argmax, extent};
use crate::table::Examples;
use candle_core::Tensor;
use std::ops::Range;

/// One feature's columns.
pub struct Block {
    pub name: String,
    pub decoding: Decoding,
    /// Its index among the encoded rows' features, and its first column there.
    pub feature: usize,
    pub first: usize,
    pub dense: Range<usize>,
    /// The minimum and maximum of its entries in training. A rewritten number is kept between them.
    extent: (f64, f64),
}

impl Block {
    pub fn is_categorical(&self) -> bool {
        matches!(self.decoding, Decoding::Labels(_))
    }

    /// The position of a dense row's label: that of its largest value.
    pub fn label_in(&self, row: &[f32]) -> usize {
        argmax(row[self.dense.clone()].iter().map(|&value| f64::from(value)))
    }
}

pub struct Layout {
    pub blocks: Vec<Block>,
    pub width: usize,
    pub groups: usize,
}

impl Layout {
    pub fn new(examples: &Examples, split: &Split) -> Result<Self> {
        let mut blocks = Vec::new();
        let mut width = 0;
        let rows = &split.training.rows;
        let decodings = split.encoding.decodings(&examples.features).into_iter();
        for (feature, (first, decoding)) in decodings.enumerate() {
            let FeatureInfo { name, sensitive, .. } = &rows.features[feature];
            if !sensitive {
                let size = if let Decoding::Labels(labels) = &decoding { labels.len() } else { 1 };
                let extent = extent((0..rows.row_count()).map(|row| rows.entry(row, feature).1));
                blocks.push(Block {
                    name: name.clone(),
                    decoding,
                    feature,
                    first,
                    dense: width..width + size,
                    extent,
                });
                width += size;
            }
        }
        if blocks.is_empty() {
            return ErrorCode::CannotCompute
                .fail("This method needs a usable feature other than the group. Add one to the features.");
        }
        Ok(Self { blocks, width, groups: examples.group.names.len() })
    }

    pub fn row_output(&self) -> Result<RowOutput> {
        let labels = |block: &Block| block.is_categorical().then_some(block.dense.len());
        Ok(RowOutput::new(&self.blocks.iter().map(labels).collect::<Vec<_>>())?)
    }

    pub fn dense(&self, rows: &FeatureMatrix, chosen: &[u32]) -> Result<Tensor> {
        // Rows may lack the group's features, so each block's is found by name.
        let features: Vec<usize> = self.blocks.iter().flat_map(|block| rows.position(&block.name)).collect();
        let mut cells = vec![0.0; chosen.len() * self.width];
        for (line, &row) in cells.chunks_exact_mut(self.width).zip(chosen) {
            for (block, &feature) in self.blocks.iter().zip(&features) {
                let (column, value) = rows.entry(row as usize, feature);
                line[block.dense.start + column as usize - block.first] = value as f32;
            }
        }
        Ok(matrix(cells, self.width)?)
    }

    pub fn all(&self, rows: &FeatureMatrix) -> Result<Tensor> {
        self.dense(rows, &(0..rows.row_count() as u32).collect::<Vec<_>>())
    }

    /// Dense rows back in the encoding, each block with its most likely label. The group's features are those of
    /// `rest`.
    pub fn encode(&self, dense: &Tensor, rest: &FeatureMatrix) -> Result<FeatureMatrix> {
        let cells = values(dense)?;
        let mut block_of = vec![None; rest.features.len()];
        self.blocks.iter().for_each(|block| block_of[block.feature] = Some(block));
        Ok(FeatureMatrix::new(rest.features.clone(), rest.width - 1, rest.row_count(), |row, feature| {
            let line = &cells[row * self.width..][..self.width];
            match block_of[feature] {
                Some(block) if block.is_categorical() => ((block.first + block.label_in(line)) as u16, 1.0),
                Some(block) => (
                    block.first as u16,
                    f64::from(line[block.dense.start]).clamp(block.extent.0, block.extent.1),
                ),
                None => rest.entry(row, feature),
            }
        }))
    }

    /// Each dense column's name: a feature, or a feature and a label.
    pub fn column_names(&self) -> Vec<String> {
        let names = |Block { name, decoding, .. }: &Block| match decoding {
            Decoding::Amount(_) => vec![name.clone()],
            Decoding::Labels(labels) => labels.iter().map(|label| format!("{name}={label}")).collect(),
        };
        self.blocks.iter().flat_map(names).collect()
    }
}
