//! The grasp as a whole: its contacts, what they carry, and where it is in its life.

mod breakaway;
mod contacts;
mod phase;
mod release;
mod signs;
mod weighing;
mod zeroing;

pub use contacts::Contacts;
pub use phase::{Grip, Phase};

use crate::mechanics::{Contact, Wrench};
use crate::monitor::MonitorSettings;
use crate::monitor::contact::{Arming, FrictionInterval, TrackedContact};
use crate::sensing::{JawReading, Loads, Resting, Role, Time, Touch, after};
use phase::{Intent, Observation};
use release::{Feel, Release};
use signs::Signs;
use weighing::Weighing;
use zeroing::{Finger, Hand, Zeroing};

/// Metres. Pads nearer than the first have met, if their transforms have shown them the second wider.
const MEETING_GAP: f64 = 0.000_5;
const SHOWN_TRAVEL: f64 = 0.002;

#[derive(Default)]
pub struct Grasp {
    pub contacts: Contacts,
    pub phase: Phase,
    pub id: u32,
    release: Release,
    zeroing: Zeroing,
    weighing: Weighing,
    signs: Signs,
    /// Set from a slip until the grasp is seen firm again, even if its contacts end meanwhile.
    slipped: bool,
    widest_gap: f64,
    /// The weak forces that were there from the start are a grasp, and no offsets.
    trusts_first_forces: bool,
}

impl Grasp {
    pub fn jaws(&self) -> JawReading {
        self.release.jaws
    }

    /// What the contacts carry, about the origin, if all of them measure it.
    pub fn carried_load(&self, settings: &MonitorSettings) -> Option<Wrench> {
        let is_measured = Weighing::is_by_contacts(&self.contacts, settings);
        is_measured.then(|| self.weighing.load.peak())
    }

    /// The contacts that touch, as the mechanics should see them.
    pub fn mechanical_contacts(&self) -> Vec<Contact> {
        let reconciled = |tracked| self.weighing.load.reconcile(tracked);
        self.contacts.touching().map(reconciled).collect()
    }

    /// The squeeze as it is read, over the squeeze that the mechanics see. A force that is asked
    /// for is compared with the reading, so it must be on that scale.
    pub fn squeeze_gain(&self) -> f64 {
        let agreed =
            |tracked| TrackedContact::normal_force(tracked) / self.weighing.load.gain(tracked);
        let largest = self.contacts.touching().map(agreed).fold(0.0, f64::max);
        if largest > 0.0 {
            self.contacts.largest_force() / largest
        } else {
            1.0
        }
    }

    /// The squeeze at which each of these contacts would just hold, or 0 if no squeeze helps any.
    pub fn squeeze_for(&self, is_counted: impl Fn(&TrackedContact) -> bool) -> f64 {
        let counted = self
            .contacts
            .lingering()
            .filter(|contact| is_counted(contact));
        let needs =
            counted.map(|contact| contact.needed_force() / self.weighing.load.gain(contact));
        let largest = needs.filter(|force| force.is_finite()).fold(0.0, f64::max);
        largest * self.squeeze_gain()
    }

    /// The squeeze is falling on an object that something else supports.
    pub fn is_letting_go(&self) -> bool {
        !self.weighing.stake.is_at_stake && !self.is_firm()
    }

    /// It is held, and not being released.
    pub fn is_watched(&self) -> bool {
        matches!(self.phase, Phase::Held { .. })
    }

    pub fn may_tare(&self, settings: &MonitorSettings) -> bool {
        let is_offset = |contact| Self::may_be_offset(contact, settings);
        !self.phase.grips()
            || (!self.trusts_first_forces && self.contacts.touching().all(is_offset))
    }

    /// Contacts that cannot be seen do not settle.
    pub fn on_blind(&mut self) {
        if let Phase::Settling { since, after_loss } = self.phase {
            self.phase = if after_loss {
                Phase::Lost {
                    since,
                    is_clear: true,
                }
            } else {
                Phase::Empty
            };
        }
    }

    /// The weight has just gone from jaws that feel nothing.
    pub fn is_weight_in_doubt(&self) -> bool {
        self.weighing.is_weight_in_doubt()
    }

    fn is_firm(&self) -> bool {
        self.weighing.is_firm(&self.contacts)
    }

    /// Its push could be no more than its sensor's offset.
    pub fn may_be_offset(contact: &TrackedContact, settings: &MonitorSettings) -> bool {
        let offset = contact.signal.errors.possible_offset;
        offset.is_some_and(|offset| contact.normal_force() < offset + settings.contact_force)
    }

    /// Tells whether any contact has changed its state.
    pub fn on_touches(
        &mut self,
        source: usize,
        touches: Vec<Touch>,
        interval: f64,
        settings: &MonitorSettings,
    ) -> bool {
        let arming = Arming {
            held: self.phase.holds(),
            loaded: self.weighing.stake.is_at_stake
                || self.weighing.load.is_significant && self.is_firm(),
            letting_go: self.is_letting_go() && !self.slipped,
        };
        self.contacts
            .update(source, touches, interval, arming, settings)
    }

    pub fn on_joint(&mut self, reading: JawReading, now: Time) {
        let is_gripping =
            self.contacts.touching().next().is_some() && self.weighing.is_whole(&self.contacts);
        self.release.on_joint(reading, is_gripping, now);
        self.zeroing.on_joint(reading.closure, now);
    }

    pub fn on_command(&mut self, reading: JawReading, now: Time) {
        self.release.on_command(reading, now);
    }

    pub fn on_expected_release(&mut self, settings: &MonitorSettings, now: Time) {
        self.release
            .on_expected(Some(after(now, settings.release_window)));
    }

    /// A slip that the grasp cannot do without has been reported.
    pub fn on_slipping(&mut self) {
        self.slipped = true;
    }

    pub fn forget_friction(&mut self) {
        self.contacts
            .frictions()
            .for_each(|friction| *friction = FrictionInterval::default());
    }

    pub fn on_reset(&mut self) {
        self.contacts.forget_slips();
        self.forget_friction();
        self.release.on_expected(None);
        self.slipped = false;
        self.signs = Signs::default();
        if !self.phase.holds() {
            self.phase = Phase::Empty;
        }
    }

    /// Forgets the hand's contents, as after a tare or a jump in time.
    pub fn restart(&mut self, phase: Phase) {
        self.contacts.end_all();
        self.phase = phase;
        self.release.on_grasp_change();
        self.zeroing = Zeroing::default();
        self.forget_estimates();
    }

    /// Whether the resting reading of a force sensor is its zero.
    pub fn is_free(
        &mut self,
        role: Role,
        rest: &Resting,
        settings: &MonitorSettings,
        now: Time,
    ) -> bool {
        let hand = Hand {
            grips: self.phase.grips(),
            at_stake: self.weighing.stake.is_at_stake,
            is_wide_open: self.jaws().wide_open,
        };
        let tips = &self.contacts.all;
        let Role::Source(source) = role else {
            let fingers_are_free =
                !tips.is_empty() && tips.iter().all(|tip| tip.presence.is_free());
            return self.zeroing.is_wrist_free(
                rest,
                hand,
                fingers_are_free,
                settings.wrist_min_load,
            );
        };
        let finger = Finger::of_source(source, tips, settings);
        self.zeroing
            .is_fingertip_free(source, rest, hand, finger, settings, now)
    }

    /// Moves on from the contacts as they are now, and tells whether the hand has opened.
    /// `collapsed` is the analysis's word that a scene's bodies have moved away.
    pub fn advance(
        &mut self,
        loads: &Loads,
        paused: bool,
        collapsed: bool,
        settings: &MonitorSettings,
        now: Time,
    ) -> bool {
        self.widest_gap = self.widest_gap.max(self.contacts.gap().unwrap_or(0.0));
        if self.contacts.touching().count() >= settings.min_contacts && self.contacts.are_whole() {
            self.weigh(loads, settings, now);
        }
        let grip = self.grip(settings);
        let (jaws_opened, jaws_closed_unbidden) = self.release.take_events();
        let feel = self.feel(grip);
        let seen = Observation {
            grip,
            intent: if paused {
                Intent::Announced
            } else {
                self.release.intent(feel, now)
            },
            at_stake: self.weighing.stake.is_at_stake || self.slipped || self.weighing.is_falling(),
            carries_load: self.weighing.stake.bears,
            vanished: collapsed || self.weighing.has_vanished(),
            jaws_are_shut: self.pads_meet(),
            jaws_opened,
            jaws_closed_unbidden,
        };
        let before = self.phase;
        // A release may begin and end in one observation.
        self.phase = before.next(&seen, settings.settle_time, now);
        if matches!(self.phase, Phase::Releasing { .. }) {
            self.phase = self.phase.next(&seen, settings.settle_time, now);
        }
        self.on_phase_change(before, grip, loads);
        let is_pushed_apart = self.phase.holds() && seen.intent == Intent::Hold;
        let lets_go = before.holds() && !self.phase.holds() && seen.intent == Intent::Opening;
        (jaws_opened && !is_pushed_apart) || lets_go
    }

    fn on_phase_change(&mut self, before: Phase, grip: Grip, loads: &Loads) {
        let (held, holds) = (before.holds(), self.phase.holds());
        if holds && !held {
            self.id = self.id.wrapping_add(1);
        }
        if held && !holds {
            self.release.on_grasp_change();
            self.contacts.forget_slips();
            if self.phase.is_lost() && self.slipped {
                self.contacts
                    .frictions()
                    .for_each(FrictionInterval::on_loss);
            }
        }
        if self.phase.grips() && !before.grips() && !loads.object.is_named {
            self.contacts
                .frictions()
                .for_each(FrictionInterval::restart);
        }
        let is_empty = grip == Grip::None && self.contacts.lingering().next().is_none();
        if !holds && (held || is_empty && self.weighing.has_begun()) {
            self.forget_estimates();
        }
    }

    fn pads_meet(&self) -> bool {
        let is_closed = |gap: f64| gap < MEETING_GAP && self.widest_gap > gap + SHOWN_TRAVEL;
        self.jaws().shut || self.contacts.gap().is_some_and(is_closed)
    }

    pub fn grip(&self, settings: &MonitorSettings) -> Grip {
        let is_sure = self.trusts_first_forces || !settings.auto_zero;
        let counts = |contact: &&TrackedContact| is_sure || !Self::may_be_offset(contact, settings);
        let lingering = self.contacts.lingering().filter(counts).count();
        let is_enough = self.contacts.touching().filter(counts).count() >= settings.min_contacts;
        if lingering == 0 || (is_enough && self.jaws().wide_open) {
            Grip::None
        } else if lingering < settings.min_contacts {
            Grip::Partial
        } else if !is_enough {
            Grip::Interrupted
        } else if self.contacts.measure_force() && self.pads_meet() && !self.weighing.stake.bears {
            Grip::Shut
        } else {
            Grip::Full
        }
    }

    fn feel(&self, grip: Grip) -> Feel {
        match grip {
            _ if !self.phase.holds() => Feel::Firm,
            Grip::Interrupted | Grip::Partial
                if self.contacts.measure_force() && !self.contacts.are_whole() =>
            {
                Feel::Unsure
            }
            Grip::None if self.contacts.touching().next().is_none() => Feel::Gone {
                slipped: self.slipped,
            },
            Grip::Full if self.contacts.measure_force() && self.is_firm() => Feel::Firm,
            _ => Feel::Yielding,
        }
    }

    fn weigh(&mut self, loads: &Loads, settings: &MonitorSettings, now: Time) {
        self.weighing
            .update(&self.contacts, loads, self.is_watched(), settings, now);
        self.trusts_first_forces |= self.weighing.is_plumb && !self.jaws().wide_open;
        let is_at_stake = self.weighing.stake.is_at_stake;
        if self.phase.holds() && is_at_stake && settings.slip.detect_low_friction {
            self.signs.look(&mut self.contacts, now);
        }
        if self.is_firm() && !self.contacts.lingering().any(TrackedContact::is_slipping) {
            self.slipped = false;
        }
    }

    fn forget_estimates(&mut self) {
        self.weighing = Weighing::default();
        self.signs = Signs::default();
        self.slipped = false;
    }
}
