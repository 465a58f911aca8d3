//! What each sensor's reading says to the filter. No file here knows of another sensor.

mod grip;
mod jaws;
mod push;
mod shear;
mod sign;
mod vacuum;
mod wrist;

use nalgebra::{Point3, Vector3, Vector6};

pub use grip::Pressing;
pub use jaws::Jaws;
pub use push::{Squeeze, may_be_offset, of_pushes};
pub use shear::FingertipLoad;
pub use sign::Sign;
pub use vacuum::Vacuum;
pub use wrist::AveragedWrist;

use crate::mechanics::Wrench;
use crate::sensing::{Prompt, Role, Support};

/// Each kind of evidence earns or loses the filter's trust by itself.
#[derive(Clone, Copy, PartialEq)]
pub enum Witness {
    Wrist,
    Shear,
    Push,
    Jaws,
    Stall,
    Effort,
    Flag,
}

impl Witness {
    /// Those that speak for an input.
    pub fn of(role: Role) -> &'static [Self] {
        match role {
            Role::Source(_) => &[Self::Shear, Self::Push],
            Role::Wrist => &[Self::Wrist],
            Role::Joint => &[Self::Jaws, Self::Stall, Self::Effort],
            Role::Detected => &[Self::Flag],
            _ => &[],
        }
    }
}

/// How unlikely a reading is under each hypothesis, as log-likelihood lost in a second. Real errors
/// last for many samples, so evidence goes by time, whatever the sensor's rate.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    pub against_empty: f64,
    pub against_gone: f64,
    pub against_held: f64,
    /// What the sensor shows, for a status's reason.
    pub finding: &'static str,
}

impl Evidence {
    fn against_held(strength: f64, finding: &'static str) -> Self {
        Self {
            against_held: strength,
            finding,
            ..Self::default()
        }
    }
}

/// What one sensor says of the load on the object. Forces are in newtons, in the grasp frame.
#[derive(Clone, Copy)]
pub struct Load {
    /// About the origin. Its torque was measured about `sensor`.
    pub wrench: Wrench,
    pub sensor: Point3<f64>,
    /// The load of one kilogram at the contacts at that instant, or zero where gravity is unknown.
    pub per_kilogram: Vector3<f64>,
    /// The seconds over which a step in it is spread.
    pub span: f64,
    /// Given by a sensor whose `force` is a long average.
    pub prompt: Option<Prompt>,
    /// The standard deviations of that force's passing error, and of its lasting one.
    pub noise: f64,
    pub bias: f64,
    /// The part of the lasting error that comes with travel.
    pub drift: f64,
    /// The force, averaged for as long as its noise requires, and the most that it errs.
    pub force: Vector3<f64>,
    pub error: f64,
    /// Infinite where no torque is measured.
    pub torque_error: f64,
    /// The force or the torque is more than its error.
    pub is_significant: bool,
    /// The least load that the user asks it to believe.
    pub least: f64,
}

impl Load {
    /// The size of `per_kilogram`. It is kept from zero, so that a mass stays finite in free fall.
    pub fn gravity(&self) -> f64 {
        self.per_kilogram.norm().max(1.0)
    }

    /// The way that a weight would pull, where gravity is known.
    pub fn down(&self) -> Option<Vector3<f64>> {
        self.per_kilogram.try_normalize(0.0)
    }

    /// As much of a force as could be a weight, which is all of it where gravity is unknown.
    pub fn pull(&self, force: &Vector3<f64>) -> f64 {
        self.down().map_or(force.norm(), |down| force.dot(&down))
    }

    pub fn is_felt(&self) -> bool {
        self.force.norm() > self.error
    }
}

fn as_column(Wrench { force, torque }: Wrench) -> Vector6<f64> {
    Vector6::from_iterator(force.iter().chain(&torque).copied())
}

fn per_kilogram(support: Option<Support>, center: &Point3<f64>) -> Vector3<f64> {
    let load = support.map(|support| support.load(1.0, center));
    load.unwrap_or_default().force
}
