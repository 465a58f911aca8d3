//! A force sensor's zero, its noise, and when it was touched.

use std::ops::Range;

use crate::mechanics::Wrench;
use crate::setup::series::{Series, greatest, mean, sustained};
use crate::setup::survey::Sensor;

/// Seconds of each mean. The monitor's own default filter is as long.
pub const SMOOTHING: f64 = 0.02;
/// Seconds over which a resting level and its noise are taken.
const RESTING: f64 = 0.1;
/// A force that lasts this many seconds is a grip, and not the overshoot of closing.
const GRIPPING: f64 = 0.15;
/// A touch stands this far out of the noise, and is at least this share of the grip: pads keep
/// about 3% of it after a release.
const DEVIATIONS: f64 = 8.0;
const SHARE_OF_GRIP: f64 = 0.05;
/// Newtons. No hand grips with less.
const LEAST_GRIP: f64 = 0.2;
/// Newtons. Most sensors rest nearer to zero, so a first reading above it may be a grip.
const USUAL_OFFSET: f64 = 2.0;
/// Seconds without a message that end a touch, for a simulator that is silent while free.
const SILENCE: f64 = 0.25;

pub struct Touch {
    pub span: Range<f64>,
    /// The recording shows the free sensor just before.
    pub begins: bool,
    /// The touch is over before the recording is.
    pub ends: bool,
}

pub struct Signal {
    /// `None` if the sensor was never free.
    pub offset: Option<Wrench>,
    /// Newtons: one standard deviation on one axis, as read and after smoothing.
    pub noise: f64,
    pub smooth_noise: f64,
    /// Less the offset, and smoothed.
    pub wrenches: Series<Wrench>,
    /// The greatest lasting force.
    pub grip: f64,
    pub touches: Vec<Touch>,
}

fn deviation(samples: &[Wrench]) -> f64 {
    let level = mean(samples.iter().copied()).unwrap_or_default();
    let squares = samples
        .iter()
        .map(|sample| (sample.force - level.force).norm_squared() / 3.0);
    mean(squares).unwrap_or(0.0).sqrt()
}

/// The samples of a free sensor: the first, unless the recording begins in a grip.
fn resting(readings: &Series<Wrench>) -> Option<Range<usize>> {
    let width = readings.count_in(RESTING).max(3).min(readings.values.len());
    let levels: Vec<_> = (readings.values.chunks_exact(width))
        .filter_map(|block| mean(block.iter().map(|sample| sample.force)))
        .collect();
    let first = levels[0].norm();
    // Two blocks, since a press against the offset passes through zero.
    let level = |block: usize| levels[block - 1].norm().max(levels[block].norm());
    let lowest = (1..levels.len()).min_by(|a, b| level(*a).total_cmp(&level(*b)));
    let change = greatest(levels.iter().map(|level| (level - levels[0]).norm()));
    let block = match lowest {
        _ if first < USUAL_OFFSET => 0,
        Some(block) if level(block) < first / 4.0 => block,
        _ if change < first / 2.0 => return None,
        _ => 0,
    };
    Some(block * width..(block + 1) * width)
}

impl Signal {
    /// `end` is that of the recording.
    pub fn of(sensor: &Sensor, end: f64) -> Self {
        let readings = &sensor.readings;
        let rest = resting(readings).filter(|_| !sensor.gives_points());
        let offset = rest
            .clone()
            .and_then(|rest| mean(readings.values[rest].iter().copied()));
        let wrenches = readings
            .map(|reading| reading - offset.unwrap_or_default())
            .smoothed(SMOOTHING);
        let rest = rest.unwrap_or_default();
        let noise = deviation(&readings.values[rest.clone()]);
        let sizes = wrenches.map(|wrench| wrench.force.norm());
        let grip = sustained(&sizes.values, sizes.count_in(GRIPPING));
        let least = (DEVIATIONS * noise)
            .max(SHARE_OF_GRIP * grip)
            .max(LEAST_GRIP);
        Self {
            offset,
            noise,
            smooth_noise: deviation(&wrenches.values[rest]).min(noise),
            wrenches,
            grip,
            touches: touches(&sizes, least, end),
        }
    }

    pub fn is_touched(&self, time: f64) -> bool {
        self.touches.iter().any(|touch| touch.span.contains(&time))
    }
}

fn touches(sizes: &Series<f64>, least: f64, end: f64) -> Vec<Touch> {
    let samples: Vec<_> = sizes.iter().collect();
    let runs = samples.chunk_by(|a, b| (a.1 > least) == (b.1 > least) && b.0 - a.0 < SILENCE);
    let mut touches = Vec::new();
    let mut free_since = 0.0;
    for run in runs.filter(|run| run[0].1 > least) {
        let span = run[0].0..run[run.len() - 1].0;
        let begins = span.start - free_since >= RESTING;
        free_since = span.end;
        if span.end - span.start >= GRIPPING {
            let ends = end - span.end >= RESTING;
            touches.push(Touch { span, begins, ends });
        }
    }
    touches
}
