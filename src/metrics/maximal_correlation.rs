//! The Hirschfeld–Gebelein–Rényi maximal correlation of two categorical variables (Rényi 1959).

use nalgebra::DMatrix;

/// The second singular value of P(a, b)/√(P(a)P(b)), for counts in rows of `width` columns; the columns should be the
/// shorter side. `None` if either variable is constant.
pub fn hgr(counts: &[f64], width: usize) -> Option<f64> {
    let rows =
        || counts.chunks(width).map(|row| (row, row.iter().sum::<f64>())).filter(|&(_, total)| total > 0.0);
    let total: f64 = counts.iter().sum();
    let columns: Vec<(usize, f64)> = (0..width)
        .map(|at| (at, rows().map(|(row, _)| row[at]).sum::<f64>()))
        .filter(|&(_, sum)| sum > 0.0)
        .collect();
    if rows().count() < 2 || columns.len() < 2 {
        return None;
    }
    // Subtracting the independent table removes the first singular value, which is always 1.
    let mut gram = DMatrix::<f64>::zeros(columns.len(), columns.len());
    for (row, row_total) in rows() {
        let residuals: Vec<f64> = columns
            .iter()
            .map(|&(at, sum)| (row[at] - row_total * sum / total) / (row_total * sum).sqrt())
            .collect();
        for (i, first) in residuals.iter().enumerate() {
            residuals.iter().enumerate().for_each(|(j, second)| gram[(i, j)] += first * second);
        }
    }
    Some(gram.symmetric_eigenvalues().max().clamp(0.0, 1.0).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{near, seeded};
    use rand::RngExt;

    #[test]
    fn hgr_has_its_known_values() {
        near(
            hgr(&[20.0, 5.0, 1.0, 4.0, 15.0, 6.0, 2.0, 3.0, 30.0, 7.0, 7.0, 7.0], 3).unwrap(),
            0.686_759_6,
            1e-7,
        );
        near(hgr(&[2.0, 4.0, 3.0, 6.0, 5.0, 10.0], 2).unwrap(), 0.0, 1e-9);
        near(hgr(&[30.0, 10.0, 10.0, 30.0], 2).unwrap(), 0.5, 1e-12);
        near(hgr(&[3.0, 2.0, 0.0, 1.0, 4.0, 0.0, 0.0, 0.0, 7.0], 3).unwrap(), 1.0, 1e-12);
        assert_eq!(hgr(&[3.0, 0.0, 5.0, 0.0], 2), None);
    }

    #[test]
    fn merging_groups_never_raises_hgr() {
        let rng = &mut seeded(1);
        for _ in 0..200 {
            let table: Vec<f64> = (0..12).map(|_| rng.random_range(1..30).into()).collect();
            let merged: Vec<f64> =
                (0..9).map(|at| table[at] + if at >= 6 { table[at + 3] } else { 0.0 }).collect();
            assert!(hgr(&merged, 3).unwrap() <= hgr(&table, 3).unwrap() + 1e-12);
        }
    }
}
