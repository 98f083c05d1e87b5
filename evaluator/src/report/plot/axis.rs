//! An axis that fits its data, and ends on round numbers.

/// An axis has at most one step more than this, so that its labels do not touch.
const STEPS: f64 = 5.0;

/// The narrowest span of an axis. Differences far below it are beyond the digits that anyone reports.
const LEAST_SPAN: f64 = 0.005;

#[derive(Clone, Copy, Debug)]
pub(super) struct PlotAxis {
    step: f64,
    /// The first and the last tick, in steps from zero.
    ends: [i64; 2],
    /// The coordinates of those two ticks.
    pixels: [f64; 2],
}

impl PlotAxis {
    /// The axis for `values`. It goes below 0 or above 1 only if they do.
    pub fn fit(values: impl IntoIterator<Item = f64>, pixels: [f64; 2]) -> Self {
        let extend = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        let (low, high) = values.into_iter().fold((f64::INFINITY, 0.0), extend);
        let low = low.min(high - LEAST_SPAN).max(low.min(0.0));
        let high = high.max(low + LEAST_SPAN);

        // The margin keeps a rounding error from adding a step.
        const MARGIN: f64 = 1e-9;
        let least_step = (high - low) / STEPS - MARGIN;
        let power = 10_f64.powf(least_step.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least_step).unwrap_or(10.0) * power;
        Self { step, ends: [(low / step + MARGIN).floor() as i64, (high / step - MARGIN).ceil() as i64], pixels }
    }

    pub fn pixel(&self, value: f64) -> f64 {
        let ([first, last], [from, to]) = (self.ends, self.pixels);
        from + (to - from) * (value / self.step - first as f64) / (last - first) as f64
    }

    /// The coordinate and the label of each tick.
    pub fn ticks(self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10() - 0.1).ceil().max(0.0) as usize;
        (self.ends[0]..=self.ends[1]).map(move |tick| {
            let value = tick as f64 * self.step;
            (self.pixel(value), format!("{value:.decimals$}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_spans_its_data_and_no_more() {
        for (values, labels) in [
            (&[0.873, 0.979][..], "0.85 0.90 0.95 1.00"),
            (&[0.9712, 0.9801], "0.970 0.972 0.974 0.976 0.978 0.980 0.982"),
            (&[0.0, 1.0], "0.0 0.2 0.4 0.6 0.8 1.0"),
            (&[0.3, 0.7], "0.3 0.4 0.5 0.6 0.7"),
            (&[1.0, 1.0], "0.995 0.996 0.997 0.998 0.999 1.000"),
            (&[0.0], "0.000 0.001 0.002 0.003 0.004 0.005"),
            (&[-2.0, 3.0], "-2 -1 0 1 2 3"),
            (&[1.0, 23.5], "0 5 10 15 20 25"),
        ] {
            let axis = PlotAxis::fit(values.iter().copied(), [10.0, 110.0]);
            assert_eq!(axis.ticks().map(|(_, label)| label).collect::<Vec<_>>().join(" "), labels);
            assert!(values.iter().all(|&value| (9.999..110.001).contains(&axis.pixel(value))), "{values:?}");
        }
    }
}
