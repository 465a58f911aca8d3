//! The sensors that touch the object, each with its place in the hand.

mod friction;
mod mapping;
mod mount;
mod placing;
mod signal;
mod sources;
mod thresholds;

pub use friction::Trial;
pub use mount::snap_to_axis;
pub use placing::{ASSUMED_HALF_WIDTH, inward, place};
pub use sources::write_sources;
pub use thresholds::write_thresholds;

use std::ops::Range;

use nalgebra::Vector3;

use super::series::{mean, quantile};
use super::survey::{Sensor, SourceType, Survey};
use super::units;
use friction::Surface;
use mount::Press;
use signal::Signal;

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

impl Pad {
    pub fn new(sensor: &Sensor, survey: &Survey) -> Self {
        let mut sensor = sensor.clone();
        let mut signal = Signal::of(&sensor, survey.duration);
        let mut force_scale = 1.0;
        let mut torque_scale = 1.0;
        if let SourceType::Mapped(vendor) = &sensor.source_type {
            force_scale = units::force_scale(signal.grip);
            if force_scale < 1.0 && vendor.force.len() == 1 {
                force_scale = units::NEWTONS_A_GRAM;
            }
            let touched = signal
                .touches
                .iter()
                .flat_map(|touch| signal.wrenches.between(&touch.span));
            let lever = quantile(
                touched.map(|wrench| wrench.torque.norm() / wrench.force.norm()),
                0.9,
            );
            torque_scale = force_scale * units::torque_scale(lever.unwrap_or(0.0));
            for reading in &mut sensor.readings.values {
                reading.force *= force_scale;
                reading.torque *= torque_scale;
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
            force_scale,
            torque_scale,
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

    /// The mean shear and pressure over this time.
    fn shear(&self, span: &Range<f64>) -> Option<(Vector3<f64>, f64)> {
        let force = mean(
            self.signal
                .wrenches
                .between(span)
                .iter()
                .map(|wrench| wrench.force),
        )?;

        Some((self.surface().shear(&force), force.dot(&self.axis)))
    }

    pub fn carries(&self, span: &Range<f64>) -> bool {
        let is_touched = self.signal.is_touched(span.start.midpoint(span.end));
        is_touched
            && self
                .shear(span)
                .is_some_and(|(shear, pressure)| shear.norm() > LOADED * pressure)
    }
}
