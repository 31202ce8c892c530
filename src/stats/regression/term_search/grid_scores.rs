//! The z-scores of many grids. Those that cross the same conditions share one pass over the rows, which sums the
//! residuals in pieces so small that every grid's cells are made of whole ones.

use super::ScaledResiduals;
use super::covariate::Covariate;
use super::interactions::{BIN_COUNTS, Grid, z_score_of_sums};
use wide::f64x2;

/// A condition, cut wherever any of some bin counts cuts it.
struct Pieces {
    of_row: Vec<u32>,
    /// A stratum in each.
    strata: Vec<usize>,
}

impl Pieces {
    #[inline(never)]
    fn new(covariate: &Covariate, bin_counts: [usize; 3]) -> Self {
        let Covariate { strata, .. } = covariate;
        let cells = |&row: &u32| bin_counts.map(|bins| covariate.cell(strata.of(row as usize), bins));
        let mut pieces = Self { of_row: vec![0; strata.order.len()], strata: Vec::new() };
        let mut left = &strata.order[..];
        while let Some(first) = left.first() {
            let own = cells(first);
            let (rows, rest) = left.split_at(left.partition_point(|row| cells(row) == own));
            rows.iter().for_each(|&row| pieces.of_row[row as usize] = pieces.strata.len() as u32);
            pieces.strata.push(strata.of(*first as usize));
            left = rest;
        }
        pieces
    }
}

/// The sums of two sets of residuals, side by side, over some rows.
#[derive(Clone, Copy, Default)]
struct Sums {
    values: f64x2,
    squares: f64x2,
    rows: u32,
}

impl Sums {
    #[inline(always)]
    fn add(&mut self, other: Self) {
        self.values += other.values;
        self.squares += other.squares;
        self.rows += other.rows;
    }
}

/// Keeps each condition's pieces, for grids of one, two and three conditions, from one search to the next.
#[derive(Default)]
pub struct GridScores([Vec<Pieces>; 3]);

impl GridScores {
    /// For each grid, the highest z-score among the response's residuals, and among the permuted variable's.
    #[inline(never)]
    pub fn of(
        &mut self,
        grids: &[Grid],
        covariates: &[Covariate],
        sets: &[ScaledResiduals],
    ) -> Vec<[f64; 2]> {
        let side_by_side = |two: &[ScaledResiduals]| -> Vec<f64x2> {
            two[0].values.iter().zip(&two[two.len() - 1].values).map(|(&a, &b)| [a, b].into()).collect()
        };
        let values: Vec<_> = sets.chunks(2).map(side_by_side).collect();
        let mut scores = Vec::with_capacity(grids.len());
        for grids in grids.chunk_by(|grid, next| grid.covariates == next.covariates) {
            let crossed = &grids[0].covariates;
            let pieces = &mut self.0[crossed.len() - 1];
            if pieces.is_empty() {
                pieces.extend(covariates.iter().map(|it| Pieces::new(it, BIN_COUNTS[crossed.len() - 1])));
            }
            let mut of_row = pieces[crossed[0]].of_row.clone();
            crossed[1..].iter().for_each(|&at| cross(&mut of_row, &pieces[at]));
            let count = crossed.iter().map(|&at| pieces[at].strata.len()).product();
            let by_piece: Vec<_> = values.iter().map(|values| sums(&of_row, count, values)).collect();
            for grid in grids {
                let cells = cells_of_pieces(grid, covariates, pieces);
                let mut highest = [0.0_f64; 2];
                for (two, by_piece) in sets.chunks(2).zip(&by_piece) {
                    let by_cell = merged(by_piece, &cells, grid.cell_count(covariates));
                    for (lane, scaled) in two.iter().enumerate() {
                        let own = by_cell.iter().map(|Sums { values, squares, rows }| {
                            [values.as_array()[lane], squares.as_array()[lane], f64::from(*rows)]
                        });
                        let highest = &mut highest[usize::from(!scaled.is_response)];
                        *highest = highest.max(z_score_of_sums(own, scaled));
                    }
                }
                scores.push(highest);
            }
        }
        scores
    }
}

#[inline(never)]
fn cross(of_row: &mut [u32], pieces: &Pieces) {
    let count = pieces.strata.len() as u32;
    of_row.iter_mut().zip(&pieces.of_row).for_each(|(piece, own)| *piece = *piece * count + own);
}

/// Each piece's sums.
#[inline(never)]
fn sums(of_row: &[u32], count: usize, values: &[f64x2]) -> Vec<Sums> {
    let mut pieces = vec![Sums::default(); count];
    for (&piece, &values) in of_row.iter().zip(values) {
        pieces[piece as usize].add(Sums { values, squares: values * values, rows: 1 });
    }
    pieces
}

/// Each cell's sums, from its pieces'.
#[inline(never)]
fn merged(pieces: &[Sums], cells: &[usize], count: usize) -> Vec<Sums> {
    let mut by_cell = vec![Sums::default(); count];
    cells.iter().zip(pieces).for_each(|(&cell, &sums)| by_cell[cell].add(sums));
    by_cell
}

/// The grid's cell for each combination of its conditions' pieces.
fn cells_of_pieces(grid: &Grid, covariates: &[Covariate], pieces: &[Pieces]) -> Vec<usize> {
    let mut cells = vec![0];
    for &at in &grid.covariates {
        let own: Vec<usize> =
            pieces[at].strata.iter().map(|&it| covariates[at].cell(it, grid.bins)).collect();
        let count = covariates[at].cell_count(grid.bins);
        let crossed = Vec::with_capacity(cells.len() * own.len());
        for cell in std::mem::replace(&mut cells, crossed) {
            cells.extend(own.iter().map(|own| cell * count + own));
        }
    }
    cells
}
