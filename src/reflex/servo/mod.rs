//! One face for the two ways to change a squeeze. A level is an effort or a closure.

mod effort;
mod position;

use super::reading::{Reading, Recent};
use super::{Control, Hindrance, ReflexSettings};
use effort::EffortServo;
use position::PositionServo;

/// Response times without a response until a servo stops: one each for two tries, and one spare.
const PATIENCE: f64 = 3.0;
/// The share of the squeeze that one command may take away. The default `advice.margin` leaves
/// room for several such steps.
const MOST_FALL: f64 = 0.1;

pub enum Servo {
    Effort(EffortServo),
    Position(PositionServo),
}

impl Servo {
    pub fn new(application: f64, settings: &ReflexSettings) -> Self {
        match settings.control {
            Control::Effort => Self::Effort(EffortServo::new(application, settings)),
            Control::Position => Self::Position(PositionServo::new(application, settings)),
        }
    }

    /// The level that the controller has.
    pub fn standing(&self) -> f64 {
        match self {
            Self::Effort(servo) => servo.standing,
            Self::Position(servo) => servo.standing,
        }
    }

    /// How far that is above the application's own.
    pub fn addition(&self) -> f64 {
        match self {
            Self::Effort(servo) => servo.standing - servo.application,
            Self::Position(servo) => servo.standing - servo.application,
        }
    }

    pub fn rebase(&mut self, application: f64, standing: f64, reading: &Reading) {
        match self {
            Self::Effort(servo) => servo.rebase(application, standing, reading),
            Self::Position(servo) => servo.rebase(application, standing, reading),
        }
    }

    pub fn observe(&mut self, reading: &Reading, squeezes: &Recent, closure: Option<f64>) {
        match (self, closure) {
            (Self::Effort(servo), _) => servo.observe(reading, squeezes),
            (Self::Position(servo), Some(closure)) => servo.observe(reading, squeezes, closure),
            (Self::Position(_), None) => {}
        }
    }

    pub fn tighten(
        &self,
        target: f64,
        reading: &Reading,
        squeezes: &Recent,
    ) -> Result<Option<f64>, Hindrance> {
        match self {
            Self::Effort(servo) => servo.tighten(target, reading, squeezes),
            Self::Position(servo) => servo.tighten(target, reading, squeezes),
        }
    }

    pub fn loosen(&self, reading: &Reading, squeezes: &Recent) -> Option<f64> {
        match self {
            Self::Effort(servo) => servo.loosen(reading, squeezes),
            Self::Position(servo) => servo.loosen(reading, squeezes),
        }
    }

    pub fn on_sent(&mut self, level: f64, target: f64, reading: &Reading, squeezes: &Recent) {
        match self {
            Self::Effort(servo) => servo.on_sent(level, target, reading, squeezes),
            Self::Position(servo) => servo.on_sent(level, reading.time),
        }
    }
}
