//! What the hand carries, by whichever sensor shows it, and what bears the object.

mod fingertips;
mod mass;
mod support;
mod wrist;

use nalgebra::{Point3, Vector3};

pub use support::ObjectState;

use super::contacts::Contacts;
use crate::mechanics::Wrench;
use crate::monitor::contact::TrackedContact;
use crate::monitor::{MonitorSettings, Weight};
use crate::sensing::{
    CLOSING_TIME, Loads, NOTABLE_CHANGE, Support, Time, seconds_between, smoothing,
};
use fingertips::FingertipLoad;
use mass::MassFit;
use support::{Measured, SupportTest};
use wrist::AveragedWrist;

/// A squeeze is firm down to this share: real pads sag by 20% under still jaws.
pub const FIRM: f64 = 0.8;

/// It starts afresh with each grasp.
#[derive(Default)]
pub struct Weighing {
    pub fingertips: FingertipLoad,
    pub wrist: AveragedWrist,
    mass: MassFit,
    pub support: SupportTest,
    /// Nothing measures the load, so the object is taken to be in the air.
    is_blind: bool,
    /// The load is surely an object's, and no error of the sensors.
    pub carries_load: bool,
    /// The sensors have shown a torque that says where the weight acts.
    has_torque: bool,
    recent_squeeze: f64,
    /// When the contacts were first and last weighed.
    pub times: Option<(Time, Time)>,
}

/// What one kind of sensor says of the load.
struct Load {
    /// About the origin, and of one instant with `support`. Its torque was measured about `sensor`.
    wrench: Wrench,
    sensor: Point3<f64>,
    /// The force, averaged for as long as its noise requires, and its error.
    force: Vector3<f64>,
    error: f64,
    /// Infinite where no torque is measured.
    torque_error: f64,
    is_significant: bool,
    /// A lighter object would not be missed.
    least_weight: f64,
    support: Option<Support>,
}

impl Weighing {
    pub fn is_by_contacts(contacts: &Contacts, settings: &MonitorSettings) -> bool {
        contacts.measure_shear() && !settings.unsensed_contacts
    }

    /// The share of its recent level that the squeeze has.
    pub fn kept(&self, contacts: &Contacts) -> f64 {
        (contacts.total_force() / self.recent_squeeze).min(1.0)
    }

    pub fn would_fall(&self) -> bool {
        self.is_blind || self.support.would_fall()
    }

    pub fn weight(&self, contacts: &Contacts) -> Option<Weight> {
        self.mass.weight(&contacts.center(), self.has_torque)
    }

    /// Tells whether the object pivots in the grip.
    pub fn update(
        &mut self,
        contacts: &Contacts,
        loads: &Loads,
        settings: &MonitorSettings,
        now: Time,
    ) -> bool {
        let (first, last) = self.times.unwrap_or((now, now));
        self.times = Some((first, now));
        let interval = seconds_between(last, now);
        let remembered = self.recent_squeeze * (1.0 - smoothing(interval, CLOSING_TIME));
        self.recent_squeeze = contacts.total_force().max(remembered);

        let by_wrist = loads.wrist.map(|wrist| {
            let least = settings.wrist_min_load;
            self.wrist
                .update(&wrist, &contacts.center(), least, interval)
        });
        let is_by_contacts = Self::is_by_contacts(contacts, settings);
        let is_closing = seconds_between(first, now) <= CLOSING_TIME + 2.0 * settings.settle_time;
        let by_contacts = is_by_contacts.then(|| {
            let tips = &mut self.fingertips;
            tips.update(
                contacts,
                loads,
                is_closing,
                self.recent_squeeze,
                settings,
                now,
            )
        });
        let load = by_contacts.or(by_wrist);
        self.is_blind = load.is_none();
        if let Some(load) = load {
            self.judge(&load, contacts, loads, interval, now);
        }
        let is_sure = !is_by_contacts || self.fingertips.is_no_cross_talk;
        self.carries_load = !self.is_blind && self.support.carries() && is_sure;
        std::mem::take(&mut self.mass.is_pivoting)
    }

    fn judge(&mut self, load: &Load, contacts: &Contacts, loads: &Loads, interval: f64, now: Time) {
        let center = contacts.center();
        // In an accelerating hand, an object's weight has another size and direction.
        let felt = load.support.map(|support| support.load(1.0, &center).force);
        if let Some(felt) = felt.filter(|_| interval > 0.0 && self.support.may_hang()) {
            let position = loads.travel.map(|travel| travel.position);
            self.mass.update(load, &felt, &center, position, interval);
            self.has_torque |= load.is_significant && load.torque_error.is_finite();
        }
        let gravity = load.support.map_or(0.0, |support| support.gravity.norm());
        let least_felt = NOTABLE_CHANGE * gravity;
        let to_rest = felt.map_or(1.0, |felt| gravity / felt.norm().max(least_felt));
        let weight = loads
            .travel
            .and(self.mass.mass())
            .map(|mass| mass * gravity);
        let seen = Measured {
            force: load.force * to_rest,
            error: load.error * to_rest,
            is_significant: load.is_significant,
            least_weight: load.least_weight,
            weight: weight.filter(|weight| *weight > load.least_weight),
            down: felt.and_then(|felt| felt.try_normalize(0.0)),
            travel: loads.travel,
            squeeze: contacts.measure_force().then(|| contacts.total_force()),
            kept: self.kept(contacts),
            slides: contacts.touching().any(TrackedContact::is_slipping),
        };
        self.support.update(&seen, interval, now);
    }
}
