//! Helpers for testing tensors and their gradients.

use super::layers::noise;
use crate::testing::seeded;
use candle_core::{DType, Device, Tensor, Var};

pub fn cells(tensor: &Tensor) -> Vec<f64> {
    tensor.flatten_all().unwrap().to_dtype(DType::F64).unwrap().to_vec1().unwrap()
}

pub fn number(tensor: candle_core::Result<Tensor>) -> f64 {
    cells(&tensor.unwrap())[0]
}

/// Standard normal draws, in single precision.
pub fn draws(rows: usize, width: usize, seed: u64) -> Tensor {
    noise(rows, width, &mut seeded(seed)).unwrap()
}

pub fn double(tensor: Tensor) -> Tensor {
    tensor.to_dtype(DType::F64).unwrap()
}

/// For each cell of `at`, the central difference of each of the function's values.
pub fn differences(at: &Tensor, step: f64, function: impl Fn(&Tensor) -> Tensor) -> Vec<Vec<f64>> {
    let moved = |cell: usize, by: f64| {
        let mut point = cells(at);
        point[cell] += by;
        let point = Tensor::from_vec(point, at.shape(), &Device::Cpu).unwrap();
        cells(&function(&point.to_dtype(at.dtype()).unwrap()))
    };
    let slopes = |cell| {
        let pairs = moved(cell, step).into_iter().zip(moved(cell, -step));
        pairs.map(|(high, low)| (high - low) / (2.0 * step)).collect()
    };
    (0..at.elem_count()).map(slopes).collect()
}

pub fn numerical_gradient(
    at: &Tensor,
    step: f64,
    loss: impl Fn(&Tensor) -> candle_core::Result<Tensor>,
) -> Vec<f64> {
    differences(at, step, |point| loss(point).unwrap()).concat()
}

pub fn gradient(at: &Tensor, loss: impl Fn(&Tensor) -> candle_core::Result<Tensor>) -> Vec<f64> {
    let point = Var::from_tensor(at).unwrap();
    cells(loss(&point).unwrap().backward().unwrap().get(&point).unwrap())
}
