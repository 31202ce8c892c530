//! Custom gradients: reversal, straight-through and projection.

use candle_core::{Result, Tensor};

/// The identity forwards, and −λ times the gradient backwards (Ganin and others 2016).
pub fn reverse_gradient(signal: &Tensor, lambda: f64) -> Result<Tensor> {
    signal.detach() + ((signal.detach() - signal)? * lambda)?
}

/// `hard` forwards, and the gradient of `soft` backwards (Bengio, Léonard and Courville 2013).
pub fn straight_through(hard: &Tensor, soft: &Tensor) -> Result<Tensor> {
    hard.detach() + (soft - soft.detach())?
}

/// The dot product of two gradients, each given as a tensor for every layer.
pub fn dot(first: &[Tensor], second: &[Tensor]) -> Result<f64> {
    let term = |(a, b): (&Tensor, &Tensor)| {
        (a * b)?.sum_all()?.to_dtype(candle_core::DType::F64)?.to_scalar::<f64>()
    };
    first.iter().zip(second).map(term).sum()
}

/// The prediction's gradient, minus its projection on the adversary's if `project`, minus α times the adversary's
/// (Zhang, Lemoine and Mitchell 2018).
pub fn debiased_gradient(
    prediction: &[Tensor],
    adversary: &[Tensor],
    alpha: f64,
    project: bool,
) -> Result<Vec<Tensor>> {
    let squared = dot(adversary, adversary)?;
    let projection = if project && squared > 0.0 { dot(prediction, adversary)? / squared } else { 0.0 };
    prediction.iter().zip(adversary).map(|(own, other)| own - (other * (projection + alpha))?).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mitigate::neural::testing::{cells, double, draws, gradient, number, numerical_gradient};
    use crate::testing::{all_near, near};
    use candle_core::Device;

    fn bumpy(signal: &Tensor) -> Result<Tensor> {
        (signal.sin()? + signal.sqr()?)?.sum_all()
    }

    #[test]
    fn reversal_changes_no_value_and_descends_one_loss_minus_lambda_times_the_other() {
        for (seed, lambda) in [(1, 0.0), (2, 1.0), (3, 3.5)] {
            let at = double(draws(4, 3, seed));
            assert_eq!(cells(&reverse_gradient(&at, lambda).unwrap()), cells(&at));
            let own = |code: &Tensor| code.exp()?.sum_all();
            let computed =
                gradient(&at, |x| own(&x.tanh()?)? + bumpy(&reverse_gradient(&x.tanh()?, lambda)?)?);
            let expected =
                numerical_gradient(&at, 1e-5, |x| own(&x.tanh()?)? - (bumpy(&x.tanh()?)? * lambda)?);
            all_near(&computed, &expected, 1e-8);
        }
    }

    #[test]
    fn straight_through_has_the_hard_value_and_the_slope_of_the_soft_one() {
        let at = double(draws(4, 3, 1));
        let hard = at.ge(0.0).unwrap().to_dtype(at.dtype()).unwrap();
        assert_eq!(cells(&straight_through(&hard, &at.tanh().unwrap()).unwrap()), cells(&hard));
        let computed = gradient(&at, |x| bumpy(&straight_through(&hard, &x.tanh()?)?));
        let expected = numerical_gradient(&at, 1e-5, |x| bumpy(&((&hard + x.tanh()?)? - at.tanh()?)?));
        all_near(&computed, &expected, 1e-8);
    }

    #[test]
    fn a_projected_step_never_helps_the_adversary() {
        for seed in 0..20 {
            let layers = |seed: u64| [double(draws(3, 2, seed)), double(draws(1, 2, seed + 100))];
            let own = layers(seed);
            let other = layers(seed + 50);
            let alpha = seed as f64 / 10.0;
            let along =
                |project| dot(&debiased_gradient(&own, &other, alpha, project).unwrap(), &other).unwrap();
            let pushed = -alpha * dot(&other, &other).unwrap();
            near(along(true), pushed, 1e-12);
            near(along(false), pushed + dot(&own, &other).unwrap(), 1e-12);
        }
    }

    #[test]
    fn a_small_projected_step_raises_the_adversarys_loss_at_the_promised_rate() {
        let at = double(draws(3, 3, 1));
        let tensor = |cells: Vec<f64>| [Tensor::from_vec(cells, (3, 3), &Device::Cpu).unwrap()];
        let own = tensor(gradient(&at, |x| x.exp()?.sum_all()));
        let other = tensor(gradient(&at, bumpy));
        let step = &debiased_gradient(&own, &other, 0.5, true).unwrap()[0];
        let loss = |learning_rate: f64| number(bumpy(&(&at - (step * learning_rate).unwrap()).unwrap()));
        near((loss(1e-5) - loss(-1e-5)) / 2e-5, 0.5 * dot(&other, &other).unwrap(), 1e-6);
    }

    #[test]
    fn an_adversary_without_a_gradient_leaves_the_step_alone() {
        let own = [draws(2, 2, 1)];
        let step = debiased_gradient(&own, &[own[0].zeros_like().unwrap()], 1.0, true).unwrap();
        assert_eq!(cells(&step[0]), cells(&own[0]));
    }
}
