//! Logistic regression with a ridge penalty, by cyclic Newton steps on standardised features.

use plagbench_aligner::semantic::{Features, Regression};

/// The penalty on the square of a standardised weight, in units of one row's weight.
const RIDGE: f64 = 2.0;

const SWEEPS: usize = 300;

pub struct Row {
    pub features: Features,
    /// A number from 0 to 1.
    pub target: f64,
    pub weight: f64,
}

/// One feature of all rows, standardised.
struct Column {
    values: Vec<f64>,
    mean: f64,
    deviation: f64,
    ridge: f64,
    weight: f64,
}

pub fn fit(rows: &[Row]) -> Regression {
    let names = rows.first().map_or(Vec::new(), |row| row.features.map(|(name, _)| name.to_owned()).to_vec());
    let count = rows.len().max(1) as f64;
    let column = |feature: usize| {
        let values = rows.iter().map(|row| f64::from(row.features[feature].1));
        let mean = values.clone().sum::<f64>() / count;
        let deviation = (values.clone().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt().max(0.01);
        let values = values.map(|value| (value - mean) / deviation).collect();
        Column { values, mean, deviation, ridge: RIDGE, weight: 0.0 }
    };
    let mut columns: Vec<Column> = (0..names.len()).map(column).collect();
    let mut bias = Column { values: vec![1.0; rows.len()], mean: 0.0, deviation: 1.0, ridge: 0.01, weight: 0.0 };
    let mut logits = vec![0.0; rows.len()];
    for _ in 0..SWEEPS {
        for column in std::iter::once(&mut bias).chain(&mut columns) {
            column.step(rows, &mut logits);
        }
    }
    let rounded = |value: f64| ((value * 1e3).round() / 1e3) as f32;
    let shift: f64 = columns.iter().map(|column| column.weight * column.mean / column.deviation).sum();
    let weights = columns.iter().map(|column| rounded(column.weight / column.deviation));
    Regression { bias: rounded(bias.weight - shift), weights: names.into_iter().zip(weights).collect() }
}

impl Column {
    fn step(&mut self, rows: &[Row], logits: &mut [f64]) {
        let (mut slope, mut curvature) = (-self.ridge * self.weight, self.ridge);
        for ((row, value), logit) in rows.iter().zip(&self.values).zip(&*logits) {
            let predicted = 1.0 / (1.0 + libm::exp(-logit));
            slope += row.weight * value * (row.target - predicted);
            curvature += row.weight * value * value * predicted * (1.0 - predicted);
        }
        // A full step can overshoot where the curve is flat.
        let change = (slope / curvature).clamp(-1.0, 1.0);
        self.weight += change;
        logits.iter_mut().zip(&self.values).for_each(|(logit, value)| *logit += change * value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_behind_the_targets_are_found() {
        let row = |index: usize| {
            let mut features: Features = std::array::from_fn(|_| ("constant", 0.0));
            (features[0], features[1]) = (("x", (index % 10) as f32), ("y", (index / 10) as f32 / 10.0));
            let logit = 1.0 - 0.5 * features[0].1 + 2.0 * features[1].1;
            Row { features, target: 1.0 / (1.0 + f64::from(-logit).exp()), weight: 1e5 }
        };
        let found = fit(&(0..100).map(row).collect::<Vec<_>>());
        assert_eq!((found.bias, ["x", "y", "constant"].map(|name| found.weights[name])), (1.0, [-0.5, 2.0, 0.0]));
    }
}
