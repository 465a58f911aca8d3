//! Round numbers along an axis.

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    power
        * [1.0, 2.0, 5.0]
            .into_iter()
            .find(|factor| factor * power >= least)
            .unwrap_or(10.0)
}

/// Each multiple of `step` in the range, with its label.
pub(super) fn ticks(from: f64, to: f64, step: f64) -> impl Iterator<Item = (f64, String)> {
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    let multiples = (from / step).ceil() as i64..=(to / step + 1e-6).floor() as i64;
    multiples
        .map(move |multiple| multiple as f64 * step)
        .map(move |value| (value, format!("{value:.decimals$}")))
}
