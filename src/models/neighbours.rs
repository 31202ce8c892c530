//! Nearest neighbours under a weighted distance: d² = Σ (weight × difference)². Numbers differ in standard deviations,
//! and two different labels by 1.

use super::FeatureMatrix;

/// A weight for each feature.
#[derive(Clone, Debug)]
pub struct DistanceMetric(pub Vec<f64>);

/// A label's coordinate is its column, so that different labels are at least 1 apart.
fn coordinate(rows: &FeatureMatrix, row: usize, feature: usize) -> f32 {
    match rows.entry(row, feature) {
        (_, value) if !rows.features[feature].categorical => value as f32,
        (column, 1.0) => column.into(),
        _ => -1.0,
    }
}

/// The candidate neighbours, stored by feature so that distances vectorise.
#[derive(Clone)]
pub struct NeighbourIndex {
    pub members: Vec<u32>,
    /// Each feature that counts, with its squared weight and the members' coordinates.
    axes: Vec<(usize, f32, Vec<f32>)>,
}

impl DistanceMetric {
    pub fn index(&self, rows: &FeatureMatrix, members: Vec<u32>) -> NeighbourIndex {
        let axis = |(feature, weight): (usize, &f64)| {
            let coordinates = members.iter().map(|&row| coordinate(rows, row as usize, feature)).collect();
            (feature, (weight * weight) as f32, coordinates)
        };
        let axes = self.0.iter().enumerate().filter(|(_, weight)| **weight > 0.0).map(axis).collect();
        NeighbourIndex { members, axes }
    }
}

impl NeighbourIndex {
    /// The squared distance from a row to each member.
    pub fn squared_distances(&self, rows: &FeatureMatrix, row: usize) -> Vec<f32> {
        let mut sums = vec![0.0; self.members.len()];
        for (feature, weight, coordinates) in &self.axes {
            let own = coordinate(rows, row, *feature);
            let pairs = sums.iter_mut().zip(coordinates);
            if rows.features[*feature].categorical {
                pairs.for_each(|(sum, &other)| *sum += if other == own { 0.0 } else { *weight });
            } else {
                pairs.for_each(|(sum, other)| *sum += weight * (other - own) * (other - own));
            }
        }
        sums
    }

    /// The `count` members nearest to a row of the same matrix, excluding itself, each with its distance.
    pub fn nearest(&self, rows: &FeatureMatrix, row: usize, count: usize) -> Vec<(u32, f64)> {
        let mut best: Vec<(u32, f32)> = Vec::with_capacity(count + 1);
        let mut farthest = f32::INFINITY;
        for (&member, squared) in self.members.iter().zip(self.squared_distances(rows, row)) {
            if squared < farthest && member as usize != row {
                best.insert(best.partition_point(|other| other.1 <= squared), (member, squared));
                best.truncate(count);
                farthest = best.get(count - 1).map_or(f32::INFINITY, |last| last.1);
            }
        }
        best.into_iter().map(|(member, squared)| (member, f64::from(squared).sqrt())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::one_column;

    #[test]
    fn neighbours_come_nearest_first_without_the_row_itself() {
        let rows = one_column(&[0.0, 5.0, -1.0, 2.0, 9.0]);
        let candidates = DistanceMetric(vec![2.0]).index(&rows, (0..5).collect());
        assert_eq!(candidates.nearest(&rows, 0, 3), [(2, 2.0), (3, 4.0), (1, 10.0)]);
    }
}
