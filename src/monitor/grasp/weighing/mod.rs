//! What the hand carries, by whichever sensor shows it, and whether that would fall.

mod load;
mod stake;
mod vanishing;

use super::contacts::Contacts;
use crate::monitor::MonitorSettings;
use crate::monitor::contact::TrackedContact;
use crate::sensing::{Loads, Time, seconds_between, smoothing};
use load::CarriedLoad;
use stake::{Measured, Stake};
use vanishing::{Vanishing, Weight};

/// Seconds for which the squeeze is remembered, and the share of that under which it is yielding.
const SQUEEZE_MEMORY: f64 = 0.3;
const FIRM: f64 = 0.8;
/// Noise and creep leave it above this share.
const WHOLE: f64 = 0.97;
/// Seconds after the first touch in which a closing overshoots and settles.
const CLOSING_TIME: f64 = 0.5;
/// The cosine within which a load hangs straight down, as offsets seldom do.
const PLUMB: f64 = 0.95;

/// It starts afresh with each grasp.
#[derive(Default)]
pub struct Weighing {
    pub load: CarriedLoad,
    pub stake: Stake,
    vanishing: Vanishing,
    /// The contacts carry a load that hangs straight down.
    pub is_plumb: bool,
    recent_squeeze: f64,
    /// When the contacts were first and last weighed.
    times: Option<(Time, Time)>,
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
        contacts.total_force() >= FIRM * self.recent_squeeze
    }

    /// It has not even begun to fall.
    pub fn is_whole(&self, contacts: &Contacts) -> bool {
        contacts.total_force() >= WHOLE * self.recent_squeeze
    }

    /// The weight has just gone from jaws that feel nothing.
    pub fn is_weight_in_doubt(&self) -> bool {
        self.vanishing.state != Weight::Present
    }

    /// It went from a hand that was not putting it down.
    pub fn is_falling(&self) -> bool {
        matches!(
            self.vanishing.state,
            Weight::InDoubt {
                was_descending: false,
                ..
            }
        )
    }

    pub fn has_vanished(&self) -> bool {
        self.vanishing.state == Weight::Vanished
    }

    /// `is_watched`: a grasp is held, and not being released.
    pub fn update(
        &mut self,
        contacts: &Contacts,
        loads: &Loads,
        is_watched: bool,
        settings: &MonitorSettings,
        now: Time,
    ) {
        let squeeze = contacts.total_force();
        let (first, last) = self.times.unwrap_or((now, now));
        self.times = Some((first, now));
        let fading = smoothing(seconds_between(last, now), SQUEEZE_MEMORY);
        self.recent_squeeze = squeeze.max(self.recent_squeeze * (1.0 - fading));
        let is_firm = self.is_firm(contacts);
        let measured = |force, is_significant, may_be_cross_talk| Measured {
            force,
            is_significant,
            down: loads.down,
            squeeze,
            is_firm,
            may_be_cross_talk,
        };

        if Self::is_by_contacts(contacts, settings) {
            let is_closing = seconds_between(first, now) <= CLOSING_TIME;
            self.load
                .update(contacts, is_closing, self.recent_squeeze, settings, now);
            let (force, is_significant) = (self.load.filtered.force, self.load.is_significant);
            let hangs = loads
                .down
                .is_some_and(|down| force.dot(&down) > PLUMB * force.norm());
            self.is_plumb = is_significant && hangs;
            let seen = measured(force, is_significant, contacts.touching().any(is_unfitted));
            self.stake.update(&seen, settings.min_load, now);
        } else if let Some(wrist) = loads.wrist {
            let (force, least) = (wrist.filtered.force, settings.wrist_min_load);
            self.stake
                .update(&measured(force, wrist.is_significant, false), least, now);
            if is_watched && !contacts.measure_force() {
                let hanging = loads.down.map_or(force.norm(), |down| force.dot(&down));
                self.vanishing
                    .update(hanging, force.norm(), loads.descent, least, now);
            } else {
                self.vanishing = Vanishing::default();
            }
        } else {
            // Where nothing measures the load, the object is taken to be in the air.
            self.stake = Stake::in_the_air();
        }
    }
}

fn is_unfitted(contact: &TrackedContact) -> bool {
    let errors = contact.touch.sensor;
    errors.is_some_and(|errors| errors.cross_talk.is_none())
}
