//! The sensors that touch the object, each with its place in the hand.

mod friction;
mod mapping;
mod mount;
mod placing;
mod signal;
mod sources;
mod thresholds;

pub use friction::Trial;
pub use mount::tidied;
pub use placing::{ASSUMED_REACH, inward, place};
pub use sources::write_sources;
pub use thresholds::write_thresholds;

use nalgebra::Vector3;

use super::series::{mean, quantile};
use super::survey::{Sensor, Survey, Wiring};
use friction::Surface;
use mount::Press;
use signal::Signal;

/// No finger sensor reads this many newtons, so a greater number is in counts or grams.
const MOST_NEWTONS: f64 = 300.0;
/// Metres. A longer lever than this means that the torque is in newton millimetres.
const LONGEST_LEVER: f64 = 0.2;
/// A pad whose shear is this share of its pressure carries something.
const LOADED: f64 = 0.05;

pub struct Pad {
    pub name: String,
    pub sensor: Sensor,
    pub signal: Signal,
    /// What brings the readings to newtons and newton metres.
    force_scale: f64,
    torque_scale: f64,
    press: Option<Press>,
    /// Where its messages' frame is replaced, and whether that is a guess.
    pub frame: String,
    pub is_frame_guessed: bool,
    /// In that frame: the contact point, if the torque shows it, and the way that a press reads.
    face: Option<Vector3<f64>>,
    axis: Vector3<f64>,
    /// Whether a press reads towards the other fingers, if the hand's geometry tells.
    reads_inward: Option<bool>,
}

/// The factor to newtons for a sensor whose grip reads as `grip`.
pub fn force_scale(grip: f64) -> f64 {
    let mut scale = 1.0;
    while grip * scale > MOST_NEWTONS {
        scale /= 1000.0;
    }
    scale
}

/// The further factor to newton metres for a sensor whose torque over force reads as `lever`.
pub fn torque_scale(lever: f64) -> f64 {
    if lever > LONGEST_LEVER { 0.001 } else { 1.0 }
}

impl Pad {
    pub fn new(sensor: &Sensor, survey: &Survey) -> Self {
        let mut sensor = sensor.clone();
        let mut signal = Signal::of(&sensor, survey.duration);
        let mut scales = (1.0, 1.0);
        if let Wiring::Mapped(vendor) = &sensor.wiring {
            scales.0 = force_scale(signal.grip);
            if scales.0 < 1.0 && vendor.force.len() == 1 {
                scales.0 = 0.00981;
            }
            let touched = signal
                .touches
                .iter()
                .flat_map(|touch| signal.wrenches.between(&touch.span));
            let lever = quantile(
                touched.map(|wrench| wrench.torque.norm() / wrench.force.norm()),
                0.9,
            );
            scales.1 = scales.0 * torque_scale(lever.unwrap_or(0.0));
            for reading in &mut sensor.readings.values {
                reading.force *= scales.0;
                reading.torque *= scales.1;
            }
            signal = Signal::of(&sensor, survey.duration);
        }
        let press = mount::press(&signal).filter(|_| !sensor.gives_points());
        let axis = press.map_or(Vector3::z(), |press| press.axis(&[]));
        Self {
            name: String::new(),
            frame: sensor.frame.clone(),
            is_frame_guessed: false,
            face: press.and_then(|_| mount::face(&signal, &axis)),
            sensor,
            signal,
            force_scale: scales.0,
            torque_scale: scales.1,
            press,
            axis,
            reads_inward: None,
        }
    }

    fn surface(&self) -> Surface {
        Surface {
            axis: self.axis,
            cross_talk: self
                .press
                .map(|press| press.cross_talk(&self.axis))
                .unwrap_or_default(),
        }
    }

    pub fn trials(&self) -> Vec<Trial> {
        let surface = self.surface();
        let touches = self.signal.touches.iter();
        touches
            .map(|touch| surface.trial(&self.signal, touch))
            .collect()
    }

    /// The mean force over this time, less what a plain press reads.
    fn shear(&self, span: &std::ops::Range<f64>) -> Option<(Vector3<f64>, f64)> {
        let force = mean(
            self.signal
                .wrenches
                .between(span)
                .iter()
                .map(|wrench| wrench.force),
        )?;
        let pressure = force.dot(&self.axis);
        Some((
            force - (self.axis + self.surface().cross_talk) * pressure,
            pressure,
        ))
    }

    pub fn carries(&self, span: &std::ops::Range<f64>) -> bool {
        let is_touched = self.signal.is_touched(span.start.midpoint(span.end));
        is_touched
            && self
                .shear(span)
                .is_some_and(|(shear, pressure)| shear.norm() > LOADED * pressure)
    }
}
