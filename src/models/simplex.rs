//! The simplex method, for a small linear programme whose origin is feasible.

const EPSILON: f64 = 1e-10;
/// Bland's rule cannot cycle in exact arithmetic; this guards against rounding. Every vertex on the way is feasible.
const MAX_PIVOTS: usize = 5_000;

/// Maximises gains·x over x ≥ 0 with each row·x at most its limit. Limits are not negative, and must bound x.
/// Returns x, and the dual values: what one more unit of each limit would gain.
pub fn maximise(gains: &[f64], constraints: &[(Vec<f64>, f64)]) -> (Vec<f64>, Vec<f64>) {
    let variables = gains.len();
    let rows = constraints.len();
    let last = variables + rows;
    let with_slack = |(at, (row, limit)): (usize, &(Vec<f64>, f64))| {
        row.iter().copied().chain((0..rows).map(|slack| f64::from(slack == at))).chain([*limit]).collect()
    };
    let mut tableau: Vec<Vec<f64>> = constraints.iter().enumerate().map(with_slack).collect();
    tableau.push(gains.iter().map(|gain| -gain).chain(vec![0.0; rows + 1]).collect());
    let mut basis: Vec<usize> = (variables..last).collect();
    for _ in 0..MAX_PIVOTS {
        let Some(entering) = tableau[rows][..last].iter().position(|&cost| cost < -EPSILON) else { break };
        let ratio = |row: usize| tableau[row][last].max(0.0) / tableau[row][entering];
        let leaving = (0..rows)
            .filter(|&row| tableau[row][entering] > 1e-8)
            .min_by(|&a, &b| ratio(a).total_cmp(&ratio(b)).then(basis[a].cmp(&basis[b])));
        let Some(leaving) = leaving else { break };
        let pivot: Vec<f64> = tableau[leaving].iter().map(|v| v / tableau[leaving][entering]).collect();
        for row in &mut tableau {
            let factor = row[entering];
            row.iter_mut().zip(&pivot).for_each(|(value, by)| *value -= factor * by);
        }
        (tableau[leaving], basis[leaving]) = (pivot, entering);
    }
    let primal_at =
        |at| basis.iter().position(|&basic| basic == at).map_or(0.0, |row| tableau[row][last].max(0.0));
    ((0..variables).map(primal_at).collect(), tableau[rows][variables..last].to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::near;

    #[test]
    fn finds_the_optimal_vertex_and_its_duals() {
        // x ≤ 4, 2y ≤ 12 and 3x + 2y ≤ 18: the last two meet at (2, 6), and 3/2 and 1 of them add up to the gains.
        let (primal, duals) =
            maximise(&[3.0, 5.0], &[(vec![1.0, 0.0], 4.0), (vec![0.0, 2.0], 12.0), (vec![3.0, 2.0], 18.0)]);
        for (found, expected) in primal.iter().chain(&duals).zip([2.0, 6.0, 0.0, 1.5, 1.0]) {
            near(*found, expected, 1e-12);
        }
    }
}
