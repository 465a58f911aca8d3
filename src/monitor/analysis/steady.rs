//! Tells the load at rest from the load of motion, where no IMU does.

use nalgebra::Point3;

use crate::mechanics::Wrench;
use crate::monitor::MonitorSettings;
use crate::sensing::{Time, seconds_between};

/// A load that stays within this share of itself for these seconds is at rest: a move of an
/// arm is shorter, or changes it more.
const BAND: f64 = 0.1;
const STEADY_TIME: f64 = 0.25;
/// The arm in metres at which `min_load` is the least torque that counts.
const LEAST_ARM: f64 = 0.01;

#[derive(Default)]
pub struct SteadyLoad {
    /// Where the load last moved to, and when.
    anchor: Wrench,
    since: Option<Time>,
    last_steady: Option<Wrench>,
}

impl SteadyLoad {
    /// Takes one cycle's load, about the origin. Gives the last one that was steady, unless that
    /// was no load at all.
    pub fn update(
        &mut self,
        load: Wrench,
        center: &Point3<f64>,
        settings: &MonitorSettings,
        now: Time,
    ) -> Option<Wrench> {
        let [size, change] =
            [load, load - self.anchor].map(|wrench| wrench.moved(&Point3::origin(), center));
        let stays = change.force.norm() <= BAND * size.force.norm() + settings.min_load
            && change.torque.norm() <= BAND * size.torque.norm() + settings.min_load * LEAST_ARM;
        if !stays {
            self.anchor = load;
            self.since = None;
        }
        if seconds_between(*self.since.get_or_insert(now), now) >= STEADY_TIME {
            self.last_steady = Some(load).filter(|load| *load != Wrench::default());
        }
        self.last_steady
    }
}
