//! What the hand carries, by whichever sensor shows it, and what bears the object.

mod fingertips;
mod mass;
mod support;
mod wrist;

use nalgebra::Vector3;

pub use support::ObjectState;

use super::contacts::Contacts;
use crate::mechanics::Wrench;
use crate::monitor::MonitorSettings;
use crate::monitor::contact::TrackedContact;
use crate::monitor::contact::signal::Smoothing::Reported;
use crate::sensing::{
    CLOSING_TIME, Loads, NOTABLE_CHANGE, Support, Time, WristLoad, is_along, seconds_between,
    smoothing, tune,
};
use fingertips::FingertipLoad;
use mass::MassFit;
use support::{Fingers, Measured, SupportTest};
use wrist::AveragedWrist;

/// Noise and creep leave a real pad's squeeze above this share of its recent level.
const WHOLE: f64 = 0.97;

/// It starts afresh with each grasp.
#[derive(Default)]
pub struct Weighing {
    pub fingertips: FingertipLoad,
    wrist: AveragedWrist,
    wrist_is_significant: bool,
    mass: MassFit,
    support: SupportTest,
    /// Nothing measures the load, so the object is taken to be in the air.
    is_blind: bool,
    /// Each contact bears a part of a load that hangs straight down, as offsets and cross-talk seldom do.
    pub hangs_straight: bool,
    /// The load is surely an object's, and no error of the sensors.
    pub carries_load: bool,
    recent_squeeze: f64,
    /// When the contacts were first and last weighed.
    times: Option<(Time, Time)>,
}

/// What one kind of sensor says of the load.
struct Load {
    wrench: Wrench,
    /// Newtons.
    error: f64,
    is_significant: bool,
    least_weight: f64,
    support: Option<Support>,
}

impl Weighing {
    pub fn is_by_contacts(contacts: &Contacts, settings: &MonitorSettings) -> bool {
        contacts.measure_shear() && !settings.unsensed_contacts
    }

    pub fn has_begun(&self) -> bool {
        self.times.is_some()
    }

    /// The squeeze is near its recent level.
    pub fn is_firm(&self, contacts: &Contacts) -> bool {
        contacts.total_force() >= (1.0 - 2.0 * NOTABLE_CHANGE) * self.recent_squeeze
    }

    /// It has not even begun to fall.
    pub fn is_whole(&self, contacts: &Contacts) -> bool {
        contacts.total_force() >= WHOLE * self.recent_squeeze
    }

    pub fn object(&self) -> ObjectState {
        if self.is_blind {
            ObjectState::Hanging
        } else {
            self.support.state
        }
    }

    pub fn would_fall(&self) -> bool {
        self.is_blind || self.support.would_fall()
    }

    /// The wrist's load at the peak of any vibration, or none if it is insignificant.
    pub fn wrist_load(&self, wrist: &WristLoad) -> Wrench {
        if self.wrist_is_significant {
            self.wrist.load + wrist.vibration
        } else {
            Wrench::default()
        }
    }

    pub fn update(
        &mut self,
        contacts: &Contacts,
        loads: &Loads,
        settings: &MonitorSettings,
        now: Time,
    ) {
        let (first, last) = self.times.unwrap_or((now, now));
        self.times = Some((first, now));
        let interval = seconds_between(last, now);
        let remembered = self.recent_squeeze * (1.0 - smoothing(interval, CLOSING_TIME));
        self.recent_squeeze = contacts.total_force().max(remembered);

        let by_wrist = loads
            .wrist
            .map(|wrist| self.by_wrist(&wrist, contacts, settings, interval));
        let is_by_contacts = Self::is_by_contacts(contacts, settings);
        let by_contacts = is_by_contacts.then(|| {
            let is_closing =
                seconds_between(first, now) <= CLOSING_TIME + 2.0 * settings.settle_time;
            self.by_contacts(contacts, loads, is_closing, settings, now)
        });
        let load = by_contacts.or(by_wrist);
        self.is_blind = load.is_none();
        if let Some(load) = load {
            self.judge(&load, contacts, loads, interval, now);
        }
        let is_sure =
            !is_by_contacts || self.fingertips.is_beyond_cross_talk || self.hangs_straight;
        self.carries_load = !self.is_blind && self.support.carries() && is_sure;
    }

    fn by_wrist(
        &mut self,
        wrist: &WristLoad,
        contacts: &Contacts,
        settings: &MonitorSettings,
        interval: f64,
    ) -> Load {
        self.wrist.update(wrist, &contacts.center(), interval);
        let least = settings.wrist_min_load;
        self.wrist_is_significant = self.wrist.load.force.norm() > least + wrist.bias[0];
        // Offsets drift, so a force under half of the least load is never believed.
        let error = self.wrist.error.max(least * tune("FLOOR", 0.5));
        Load {
            wrench: Wrench {
                force: self.wrist.force,
                ..self.wrist.load
            },
            error,
            is_significant: self.wrist.force.norm() > error,
            least_weight: least * (1.0 - 2.0 * NOTABLE_CHANGE),
            support: Some(self.wrist.support).filter(|support| support.gravity != Vector3::zeros()),
        }
    }

    fn by_contacts(
        &mut self,
        contacts: &Contacts,
        loads: &Loads,
        is_closing: bool,
        settings: &MonitorSettings,
        now: Time,
    ) -> Load {
        let load = &mut self.fingertips;
        load.update(contacts, is_closing, self.recent_squeeze, settings, now);
        self.hangs_straight = loads.down.is_some_and(|down| {
            let share = load.filtered.force.norm() / contacts.total_force();
            let lifts = |contact: &TrackedContact| {
                let exerted = contact.in_grasp(&contact.signal.force(Reported));
                -exerted.force.dot(&down) > share / 2.0 * contact.normal_force()
            };
            load.is_significant
                && is_along(&load.filtered.force, &down)
                && contacts.touching().all(lifts)
        });
        Load {
            wrench: load.filtered,
            error: load.error,
            is_significant: load.is_significant,
            least_weight: settings.min_load,
            support: loads.carrier,
        }
    }

    fn judge(&mut self, load: &Load, contacts: &Contacts, loads: &Loads, interval: f64, now: Time) {
        let center = contacts.center();
        if let Some((support, travel)) = load.support.zip(loads.travel)
            && self.support.carries()
        {
            self.mass.update(
                &load.wrench,
                load.error,
                &support,
                &center,
                travel.position,
                interval,
            );
        }
        // In an accelerating hand, an object's weight has another size and direction.
        let felt = load.support.map(|support| support.load(1.0, &center).force);
        let gravity = load.support.map_or(0.0, |support| support.gravity.norm());
        let to_rest = felt.map_or(1.0, |felt| {
            gravity / felt.norm().max(NOTABLE_CHANGE * gravity)
        });
        let fingers = if contacts.measure_force() {
            Fingers::Feel {
                squeeze: contacts.total_force(),
                is_firm: self.is_firm(contacts),
            }
        } else {
            Fingers::Numb {
                slides: contacts.touching().any(TrackedContact::is_slipping),
            }
        };
        let seen = Measured {
            force: load.wrench.force * to_rest,
            error: load.error * to_rest,
            is_significant: load.is_significant,
            least_weight: load.least_weight,
            weight: self.mass.mass().map(|mass| mass * gravity),
            down: felt.and_then(|felt| felt.try_normalize(0.0)),
            travel: loads.travel,
            fingers,
        };
        self.support.update(&seen, interval, now);
    }
}
