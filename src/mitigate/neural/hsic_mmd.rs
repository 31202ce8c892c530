//! HSIC and MMD: how much a batch of points depends on their groups, under the RBF kernel K = exp(−γ‖a − b‖²).

use candle_core::{Result, Tensor};

/// ‖a − b‖² between each row of `first` and each of `second`.
pub fn squared_distances(first: &Tensor, second: &Tensor) -> Result<Tensor> {
    // As one product, (−2a, ‖a‖², 1)·(b, 1, ‖b‖²), since candle is slow to broadcast.
    let own = first.sqr()?.sum_keepdim(1)?;
    let other = second.sqr()?.sum_keepdim(1)?;
    let left = Tensor::cat(&[&(first * -2.0)?, &own, &own.ones_like()?], 1)?;
    left.matmul(&Tensor::cat(&[second, &other.ones_like()?, &other], 1)?.t()?)
}

fn kernel(points: &Tensor, gamma: f64) -> Result<Tensor> {
    (squared_distances(points, points)? * -gamma)?.exp()
}

/// tr(AᵀKA), for the weights A.
fn quadratic_form(kernel: &Tensor, weights: &Tensor) -> Result<Tensor> {
    (kernel.matmul(weights)? * weights)?.sum_all()
}

fn centred(groups: &Tensor) -> Result<Tensor> {
    groups.broadcast_sub(&groups.mean_keepdim(0)?)
}

/// The Hilbert–Schmidt independence criterion, tr(KHLH)/(n − 1)², where H centres and L is 1 within a group
/// (Gretton and others 2005). `groups` is one-hot.
fn hsic(kernel: &Tensor, groups: &Tensor) -> Result<Tensor> {
    quadratic_form(kernel, &centred(groups)?)? / (groups.dim(0)? as f64 - 1.0).powi(2)
}

/// HSIC minus its mean over all permutations of the groups, tr(KH)·tr(LH)/(n − 1)³. That part grows as a batch shrinks,
/// and a network can lower it only by making all rows alike, whatever their group.
pub fn debiased_hsic(points: &Tensor, groups: &Tensor, gamma: f64) -> Result<Tensor> {
    let kernel = kernel(points, gamma)?;
    let count = groups.dim(0)? as f64;
    let ones = groups.sum_keepdim(1)?;
    let traces = (quadratic_form(&kernel, &ones)?.affine(-1.0 / count, count)?
        * centred(groups)?.sqr()?.sum_all()?)?;
    hsic(&kernel, groups)? - (traces / (count - 1.0).powi(3))?
}

/// Weights that give each group's mean minus the mean of those means, and the number of groups that have rows.
pub fn group_contrasts(groups: &Tensor) -> Result<(Tensor, f64)> {
    let sizes = groups.sum_keepdim(0)?;
    let present = sizes.minimum(1.0)?;
    let count: f64 = present.sum_all()?.to_dtype(candle_core::DType::F64)?.to_scalar()?;
    let means = groups.broadcast_div(&sizes.maximum(1.0)?)?;
    Ok(((&means - (means.sum_keepdim(1)? / count)?.matmul(&present)?)?, count))
}

/// The squared maximum mean discrepancy, averaged over all pairs of groups (Gretton and others 2012).
pub fn squared_mmd(points: &Tensor, groups: &Tensor, gamma: f64) -> Result<Tensor> {
    let (contrasts, count) = group_contrasts(groups)?;
    quadratic_form(&kernel(points, gamma)?, &contrasts)? * (2.0 / (count - 1.0).max(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mitigate::neural::layers::one_hot;
    use crate::mitigate::neural::testing::{cells, double, draws, gradient, number, numerical_gradient};
    use crate::testing::{all_near, near, reference};
    use candle_core::Device;

    fn groups(codes: &[u32], count: usize) -> Tensor {
        double(one_hot(codes, count).unwrap())
    }

    #[test]
    fn hsic_matches_the_reference() {
        let expected = reference("hsic");
        let rows = include_str!("../../../www/data/law.csv").lines().skip(1).take(200);
        let (white, lsat): (Vec<u32>, Vec<f64>) = rows
            .map(|row| {
                (u32::from(row.starts_with("White,")), row.split(',').nth(2).unwrap().parse::<f64>().unwrap())
            })
            .unzip();
        let points = Tensor::from_vec(lsat, (200, 1), &Device::Cpu).unwrap();
        near(
            number(hsic(&kernel(&points, 1.0 / 50.0).unwrap(), &groups(&white, 2))),
            expected["value"].as_f64().unwrap(),
            1e-8,
        );
    }

    #[test]
    fn hsic_of_two_distant_clusters_has_its_closed_form() {
        // K is then L, and tr(LHLH) is n²/4 for two groups of one size.
        let points = Tensor::new(&[[0.0], [0.0], [0.0], [99.0], [99.0], [99.0]], &Device::Cpu).unwrap();
        near(
            number(hsic(&kernel(&points, 0.1).unwrap(), &groups(&[0, 0, 0, 1, 1, 1], 2))),
            9.0 / 25.0,
            1e-12,
        );
    }

    #[test]
    fn excess_hsic_averages_zero_over_all_permutations() {
        let points = double(draws(7, 2, 1));
        let permutations = (0..128u32).filter(|permutation| permutation.count_ones() == 3);
        let permuted =
            |permutation: u32| groups(&(0..7).map(|row| permutation >> row & 1).collect::<Vec<_>>(), 2);
        let excesses: Vec<f64> = permutations
            .map(|permutation| number(debiased_hsic(&points, &permuted(permutation), 0.5)))
            .collect();
        near(excesses.iter().sum(), 0.0, 1e-12);
        assert!(excesses.iter().any(|excess| excess.abs() > 0.01));
    }

    #[test]
    fn a_sample_has_no_discrepancy_with_itself() {
        let points = double(draws(5, 3, 1));
        let twice = Tensor::cat(&[&points, &points], 0).unwrap();
        near(number(squared_mmd(&twice, &groups(&[0, 0, 0, 0, 0, 1, 1, 1, 1, 1], 2), 0.3)), 0.0, 1e-12);
    }

    #[test]
    fn mmd_is_the_kernels_mean_within_groups_less_twice_that_between_them() {
        let points = double(draws(9, 1, 2));
        let codes = [0, 2, 2, 0, 3, 3, 3, 3, 0];
        let values = cells(&points);
        let mean = |first: u32, second: u32| {
            let of =
                |group: u32| values.iter().zip(codes).filter(move |pair| pair.1 == group).map(|pair| *pair.0);
            let terms: Vec<f64> =
                of(first).flat_map(|a| of(second).map(move |b| (-0.3 * (a - b).powi(2)).exp())).collect();
            terms.iter().sum::<f64>() / terms.len() as f64
        };
        // Group 1 has no rows, and so is in no pair.
        let pairs = [(0, 2), (0, 3), (2, 3)].map(|(a, b)| mean(a, a) + mean(b, b) - 2.0 * mean(a, b));
        near(number(squared_mmd(&points, &groups(&codes, 4), 0.3)), pairs.iter().sum::<f64>() / 3.0, 1e-12);
    }

    #[test]
    fn the_penalties_gradients_agree_with_finite_differences() {
        let at = double(draws(6, 2, 3));
        let groups = groups(&[0, 1, 2, 0, 1, 1], 3);
        for penalty in [debiased_hsic, squared_mmd] {
            let loss = |points: &Tensor| penalty(points, &groups, 0.4);
            all_near(&gradient(&at, loss), &numerical_gradient(&at, 1e-5, loss), 1e-9);
        }
    }
}
