//! Tells the load at rest from the load of motion, where no IMU does.

use nalgebra::Point3;

use crate::mechanics::Wrench;
use crate::monitor::MonitorSettings;
use crate::sensing::{NOTABLE_CHANGE, PAD_RADIUS, Time, seconds_between};

/// A load that does not change for these seconds is at rest: an arm keeps no acceleration so long.
const STEADY_TIME: f64 = 0.25;

#[derive(Default)]
pub struct SteadyLoad {
    /// Where the load last moved to, and when.
    anchor: Wrench,
    since: Option<Time>,
    last_steady: Option<Wrench>,
}

impl SteadyLoad {
    /// Takes one cycle's load, about the origin. Gives the last one that was steady, unless that
    /// was no load at all. The peak of a load that `vibrates` stands still, and is no rest.
    pub fn update(
        &mut self,
        load: Wrench,
        vibrates: bool,
        center: &Point3<f64>,
        settings: &MonitorSettings,
        now: Time,
    ) -> Option<Wrench> {
        let [size, change] =
            [load, load - self.anchor].map(|wrench| wrench.moved(&Point3::origin(), center));
        let stays = change.force.norm() <= NOTABLE_CHANGE * size.force.norm() + settings.min_load
            && change.torque.norm()
                <= NOTABLE_CHANGE * size.torque.norm() + settings.min_load * PAD_RADIUS;
        if vibrates || !stays {
            self.anchor = load;
            self.since = None;
        }
        if seconds_between(*self.since.get_or_insert(now), now) >= STEADY_TIME {
            self.last_steady = Some(load).filter(|load| *load != Wrench::default());
        }
        self.last_steady
    }
}
