//! The GAM against pyGAM, statsmodels and known curves.

use super::*;
use crate::stats::sigmoid;
use crate::testing::seeded;
use rand::RngExt;
use std::fs::read_to_string;

#[test]
fn the_gam_matches_pygam() {
    let reference: serde_json::Value =
        serde_json::from_str(include_str!("../../../tests/reference/gam.json")).unwrap();
    for case in reference["cases"].as_array().unwrap() {
        let text = read_to_string(format!("www/data/{}", case["file"].as_str().unwrap())).unwrap();
        let column = |role: &str| -> Vec<f64> {
            let at = text.lines().next().unwrap().split(',').position(|name| case[role] == name).unwrap();
            let rows = text.lines().skip(1).take(case["first_rows"].as_u64().unwrap() as usize);
            rows.map(|row| row.split(',').nth(at).unwrap().parse().unwrap()).collect()
        };
        let given = column("given");
        let fit = GaussianFit::new(Shape::Spline, &given, &column("fit"));
        let fitted = case["first_fitted"]
            .as_array()
            .unwrap()
            .iter()
            .zip(&given)
            .map(|(expected, &at)| (fit.mean(at), expected));
        for (found, expected) in
            [(fit.smoothing, &case["lambda"]), (fit.edof, &case["edof"]), (fit.sigma, &case["sigma"])]
                .into_iter()
                .chain(fitted)
        {
            assert!((found - expected.as_f64().unwrap()).abs() < 1e-4, "{found} against {expected}");
        }
    }
}

#[test]
fn a_straight_line_is_fitted_exactly_at_any_offset_and_scale() {
    for (shape, scale) in
        [(Shape::Spline, 1.0), (Shape::Line, 1.0), (Shape::Spline, 1e-12), (Shape::Spline, 1e12)]
    {
        let given: Vec<f64> = (0..40).map(|step| scale * f64::from(1_000_000 + step * step)).collect();
        let response: Vec<f64> = (0..40).map(|step| 5.0 - 2.0 * f64::from(step * step)).collect();
        let fit = GaussianFit::new(shape, &given, &response);
        assert!(given.iter().zip(&response).all(|(&at, expected)| (fit.mean(at) - expected).abs() < 1e-4));
    }
}

#[test]
fn the_linear_logit_matches_statsmodels() {
    let given: Vec<f64> = (0..12).map(f64::from).collect();
    let fit = LogitFit::new(Shape::Line, &given, &[0, 0, 1, 0, 2, 1, 0, 2, 1, 2, 2, 1], 3);
    for (at, expected) in
        [(0.0, [0.861_191, 0.096_944, 0.041_865]), (11.0, [0.012_843, 0.377_941, 0.609_216])]
    {
        assert!(
            fit.probs(at).iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-3),
            "{:?}",
            fit.probs(at)
        );
    }
}

#[test]
fn the_spline_logit_recovers_a_u_shape_and_survives_separation() {
    let rng = &mut seeded(1);
    let given: Vec<f64> = (0..20_000).map(|_| rng.random_range(-2.0..2.0)).collect();
    let codes: Vec<u32> = given.iter().map(|at| rng.random_bool(sigmoid(at * at - 1.0)).into()).collect();
    let fit = LogitFit::new(Shape::Spline, &given, &codes, 2);
    assert!(
        [-1.8, -1.0, 0.0, 0.7, 1.8]
            .iter()
            .all(|&at| (fit.probs(at)[1] - sigmoid(at * at - 1.0)).abs() < 0.03)
    );

    let sides: Vec<u32> = given.iter().map(|&at| (at > 0.0).into()).collect();
    let separated = LogitFit::new(Shape::Spline, &given, &sides, 2);
    assert!(separated.probs(-1.0)[0] > 0.999 && separated.probs(1.0)[1] > 0.999);
}
