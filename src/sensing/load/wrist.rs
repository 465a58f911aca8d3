//! A wrist sensor's reading, less the hand and the offset.

use nalgebra::{Isometry3, Point3};

use super::{Axes, Support};
use crate::mechanics::Wrench;
use crate::sensing::messages::WrenchStamped;
use crate::sensing::tf::frames::{Frames, rotated, transformed};
use crate::sensing::zero::{FORCE, TORQUE, Zero};
use crate::sensing::{
    Envelope, Pace, Rejection, Resting, SIGNIFICANT, Sample, WristSettings, smoothing,
};

/// The hand's acceleration is known late, so its inertia is in doubt for about this many seconds.
const INERTIA_MEMORY: f64 = 0.3;
/// Metres: about a hand's length, which makes the wrist's torque comparable with its force.
const TORQUE_ARM: f64 = 0.1;

/// What the wrist says is on the object.
#[derive(Clone, Copy, Debug, Default)]
pub struct WristLoad {
    /// About the grasp frame's origin.
    pub filtered: Wrench,
    /// The same at the peak of any vibration.
    pub peak: Wrench,
    /// Without a torque, nothing says where the force acts.
    pub has_torque: bool,
    /// It is more than noise and the hand's own motion could show.
    pub is_significant: bool,
}

#[derive(Default)]
pub struct Wrist {
    pub zero: Zero,
    pub load: WristLoad,
    /// The load is significant, and no offset that is yet unknown could explain it.
    pub shows_object: bool,
    axes: Axes,
    envelope: Envelope,
    pace: Pace,
    /// The largest recent inertial force of the hand, in newtons.
    inertia: f64,
}

impl Wrist {
    /// `support` is needed if the hand has a mass.
    pub fn read(
        &mut self,
        message: &WrenchStamped,
        support: Support,
        is_wide_open: bool,
        wrist: &WristSettings,
        frames: Frames,
    ) -> Result<Sample, Rejection> {
        let origin = frames.origin(Some(&message.header), wrist.frame.as_deref())?;
        let mut reading = self.axes.read(&message.wrench)? * -wrist.force_on.sign();
        if !self.axes.has_all_forces() {
            return Err(Rejection::invalid("a force is NaN"));
        }
        let raw = reading.force;
        // The offset turns with the sensor, so it is kept in the axes of the torque's frame.
        let mut grasp_from_sensor = origin.grasp_from_message;
        if let Some(frame) = &wrist.torque_about {
            grasp_from_sensor = frames.grasp_from(frame, origin.stamp)?;
            let turn = grasp_from_sensor.rotation.inverse() * origin.grasp_from_message.rotation;
            reading = rotated(&turn, &reading);
        }
        let hand = support.load(wrist.hand_mass, &wrist.hand_com);
        let hand = transformed(&grasp_from_sensor.inverse(), &hand);
        if is_wide_open && self.zero.unexplained_force().is_some() {
            check_sign(&reading, &hand, wrist)?;
        }

        let beyond_hand = reading - hand;
        let mut channels = [beyond_hand.force, beyond_hand.torque];
        let rest = self.zero.correct(&mut channels, frames.now);
        let zeroed = Wrench {
            force: channels[FORCE],
            torque: channels[TORQUE],
        };
        let interval = self.pace.interval(origin.stamp, wrist.timeout, frames.now);
        self.follow(
            zeroed,
            interval,
            &grasp_from_sensor,
            &support,
            wrist,
            frames,
        );

        let offset = self.zero.offset(FORCE).unwrap_or_default().norm();
        let implausible = (offset > wrist.max_offset).then(|| {
            format!(
                "its offset of {offset:.1} N is more than wrist.max_offset; check wrist.hand_mass"
            )
        });
        Ok(Sample {
            stamp: origin.stamp,
            raw: Some(raw),
            resting: rest.map(|rest| Resting {
                since: rest.since,
                change: rest.zeroed.norm(),
                load: rest.zeroed.norm(),
                raw_push: 0.0,
                is_zeroed: self.zero.unexplained_force().is_none(),
            }),
            hint: implausible.or(origin.hint),
            ..Sample::default()
        })
    }

    fn follow(
        &mut self,
        zeroed: Wrench,
        interval: f64,
        grasp_from_sensor: &Isometry3<f64>,
        support: &Support,
        wrist: &WristSettings,
        frames: Frames,
    ) {
        let mut load = transformed(grasp_from_sensor, &zeroed);
        self.load.has_torque = self.axes.has_all_torques();
        if !self.load.has_torque {
            load.torque.fill(0.0);
        }
        let weight = smoothing(interval, frames.settings.filter_time);
        let filtered = self.load.filtered + (load - self.load.filtered) * weight;
        let size = filtered.force.norm();
        self.load.filtered = filtered;

        // The hand shakes with its object, and only the object's share of that loads the grasp.
        let noise = SIGNIFICANT * self.zero.noise(FORCE).behind(1.0);
        self.envelope.push(load, TORQUE_ARM, noise, frames.now);
        let hand_weight = wrist.hand_mass * frames.settings.gravity;
        let share = size / (size + hand_weight).max(f64::MIN_POSITIVE);
        self.load.peak = filtered + (self.envelope.peak().unwrap_or(filtered) - filtered) * share;

        let moving = |support: &Support| support.load(wrist.hand_mass, &wrist.hand_com).force;
        let inertia = (moving(support) - moving(&support.at_rest())).norm();
        self.inertia = inertia.max(self.inertia * (1.0 - smoothing(interval, INERTIA_MEMORY)));
        let doubt = if self.load.is_significant {
            0.0
        } else {
            self.inertia
        };
        self.load.is_significant = size > wrist.min_load + doubt;

        let possible_offset = self.zero.unexplained_force();
        let possible_offset = possible_offset.filter(|force| force.norm() <= wrist.max_offset);
        let beyond_offset =
            filtered.force - grasp_from_sensor * possible_offset.unwrap_or_default();
        self.shows_object = self.load.is_significant && beyond_offset.norm() > wrist.min_load;
    }
}

impl WristLoad {
    /// The peak about the origin. A force without a torque is taken to act at `com`.
    pub fn acting_at(&self, com: &Point3<f64>) -> Wrench {
        if self.has_torque {
            self.peak
        } else {
            self.peak.moved(com, &Point3::origin())
        }
    }
}

/// With the wrong sign, an empty hand reads its own weight upwards.
fn check_sign(reading: &Wrench, hand: &Wrench, wrist: &WristSettings) -> Result<(), Rejection> {
    let weight = hand.force.norm();
    if weight > wrist.min_load && (reading.force + hand.force).norm() < weight / 2.0 {
        return Err(Rejection::WrongSign(
            "the open hand's weight points up; check wrist.force_on, or call ~/tare".into(),
        ));
    }
    Ok(())
}
