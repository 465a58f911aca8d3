//! The grasp as a whole: its contacts, what they carry, and where it is in its life.

mod breakaway;
mod contacts;
mod load;
mod phase;
mod release;
mod signs;
mod stake;
mod vanishing;
mod zeroing;

pub use contacts::Contacts;
pub use phase::{Grip, Phase};

use crate::mechanics::{Contact, Wrench};
use crate::monitor::MonitorSettings;
use crate::monitor::contact::{Arming, FrictionInterval, TrackedContact};
use crate::sensing::{
    ForceLimit, JawReading, Loads, Resting, Role, Time, Touch, after, seconds_between, smoothing,
};
use load::CarriedLoad;
use phase::{Intent, Observation};
use release::{Feel, Release};
use signs::Signs;
use stake::{Stake, Weighing};
use vanishing::{Vanishing, Weight};
use zeroing::{Finger, Hand, Zeroing};

/// Seconds for which the squeeze is remembered, and the share of that under which it is yielding.
const SQUEEZE_MEMORY: f64 = 0.3;
const FIRM: f64 = 0.8;
/// Seconds after the first touch in which a closing overshoots and settles.
const CLOSING_TIME: f64 = 0.5;
/// Metres. Pads nearer than the first have met, if their transforms have shown them the second wider.
const MEETING_GAP: f64 = 0.000_5;
const SHOWN_TRAVEL: f64 = 0.002;
/// The cosine within which a load hangs straight down, as offsets seldom do.
const PLUMB: f64 = 0.95;

/// What is estimated afresh for each grasp.
#[derive(Default)]
struct Estimates {
    load: CarriedLoad,
    stake: Stake,
    vanishing: Vanishing,
    signs: Signs,
    recent_squeeze: f64,
    /// When the contacts were first and last weighed.
    weighed: Option<(Time, Time)>,
    /// Set from a slip until the grasp is seen firm again, even if its contacts end meanwhile.
    slipped: bool,
}

#[derive(Default)]
pub struct Grasp {
    pub contacts: Contacts,
    pub phase: Phase,
    pub id: u32,
    release: Release,
    zeroing: Zeroing,
    estimates: Estimates,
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
        let is_measured = self.contacts.measure_shear() && !settings.unsensed_contacts;
        is_measured.then(|| self.estimates.load.peak())
    }

    /// The contacts that touch, as the mechanics should see them.
    pub fn mechanical_contacts(&self) -> Vec<Contact> {
        let reconciled = |tracked: &TrackedContact| {
            let mut contact = tracked.contact();
            self.estimates
                .load
                .reconcile(&mut contact, tracked.touch.limit);
            contact
        };
        self.contacts.touching().map(reconciled).collect()
    }

    /// The squeeze is falling on an object that something else supports.
    pub fn is_letting_go(&self) -> bool {
        !self.estimates.stake.is_at_stake && !self.is_firm()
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
        self.estimates.vanishing.state != Weight::Present
    }

    fn is_firm(&self) -> bool {
        self.contacts.total_force() >= FIRM * self.estimates.recent_squeeze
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
            loaded: self.estimates.stake.is_at_stake
                || self.estimates.load.is_significant && self.is_firm(),
            letting_go: self.is_letting_go() && !self.estimates.slipped,
        };
        self.contacts
            .update(source, touches, interval, arming, settings)
    }

    pub fn on_joint(&mut self, reading: JawReading, now: Time) {
        let is_gripping = self.contacts.touching().next().is_some() && self.is_firm();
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
        self.estimates.slipped = true;
    }

    pub fn forget_friction(&mut self) {
        self.contacts
            .frictions()
            .for_each(|friction| *friction = FrictionInterval::default());
    }

    pub fn on_reset(&mut self) {
        self.contacts
            .all
            .iter_mut()
            .for_each(TrackedContact::forget_slip);
        self.forget_friction();
        self.release.on_expected(None);
        self.estimates.slipped = false;
        self.estimates.signs = Signs::default();
        if !self.phase.holds() {
            self.phase = Phase::Empty;
        }
    }

    /// Forgets the hand's contents, as after a tare or a jump in time.
    pub fn restart(&mut self, phase: Phase) {
        for source in self
            .contacts
            .all
            .iter()
            .map(|contact| contact.source)
            .collect::<Vec<_>>()
        {
            self.contacts.end_source(source);
        }
        self.phase = phase;
        self.release.on_grasp_change();
        self.zeroing = Zeroing::default();
        self.estimates = Estimates::default();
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
            at_stake: self.estimates.stake.is_at_stake,
            is_wide_open: self.jaws().wide_open,
        };
        let Role::Source(source) = role else {
            let tips = &self.contacts.all;
            let fingers_are_free =
                !tips.is_empty() && tips.iter().all(|tip| tip.presence.is_free());
            return self.zeroing.is_wrist_free(
                rest,
                hand,
                fingers_are_free,
                settings.wrist_min_load,
            );
        };
        let own = self
            .contacts
            .all
            .iter()
            .find(|contact| contact.source == source);
        let finger = own.map_or(Finger::default(), |contact| Finger {
            touches: !contact.presence.is_free(),
            recent_grip: contact.presence.recent_grip,
            is_passive: contact.touch.limit == ForceLimit::Unlimited,
        });
        self.zeroing
            .is_fingertip_free(source, rest, (hand, finger), settings, now)
    }

    /// Moves on from the contacts as they are now, and tells whether the hand has opened.
    /// `collapsed` is the analysis's word that a scene's bodies have moved away.
    pub fn advance(
        &mut self,
        loads: &Loads,
        (paused, collapsed): (bool, bool),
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
        let estimates = &self.estimates;
        let is_falling = matches!(
            estimates.vanishing.state,
            Weight::InDoubt {
                was_descending: false,
                ..
            }
        );
        let seen = Observation {
            grip,
            intent: if paused {
                Intent::Announced
            } else {
                self.release.intent(feel, now)
            },
            at_stake: estimates.stake.is_at_stake || estimates.slipped || is_falling,
            carries_load: estimates.stake.bears,
            vanished: collapsed || estimates.vanishing.state == Weight::Vanished,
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
            self.contacts
                .all
                .iter_mut()
                .for_each(TrackedContact::forget_slip);
            if self.phase.is_lost() && self.estimates.slipped {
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
        if !holds && (held || is_empty && self.estimates.weighed.is_some()) {
            self.estimates = Estimates::default();
        }
        if matches!(self.phase, Phase::Releasing { .. }) {
            self.estimates.vanishing = Vanishing::default();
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
        } else if self.contacts.measure_force() && self.pads_meet() && !self.estimates.stake.bears {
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
                slipped: self.estimates.slipped,
            },
            Grip::Full if self.contacts.measure_force() && self.is_firm() => Feel::Firm,
            _ => Feel::Yielding,
        }
    }

    fn weigh(&mut self, loads: &Loads, settings: &MonitorSettings, now: Time) {
        let squeeze = self.contacts.total_force();
        let (first, last) = self.estimates.weighed.unwrap_or((now, now));
        self.estimates.weighed = Some((first, now));
        let fading = smoothing(seconds_between(last, now), SQUEEZE_MEMORY);
        self.estimates.recent_squeeze = squeeze.max(self.estimates.recent_squeeze * (1.0 - fading));
        let is_firm = self.is_firm();
        let by_contacts = self.carried_load(settings).is_some();
        let (contacts, estimates) = (&self.contacts, &mut self.estimates);
        let is_unfitted = |contact: &TrackedContact| {
            contact
                .touch
                .sensor
                .is_some_and(|errors| errors.cross_talk.is_none())
        };
        let weighing = |force, is_significant, may_be_cross_talk| Weighing {
            force,
            is_significant,
            down: loads.down,
            squeeze,
            is_firm,
            may_be_cross_talk,
        };

        if by_contacts {
            let is_closing = seconds_between(first, now) <= CLOSING_TIME;
            let load = &mut estimates.load;
            load.update(
                contacts,
                is_closing,
                estimates.recent_squeeze,
                settings,
                now,
            );
            let force = load.filtered.force;
            let hangs = loads
                .down
                .is_some_and(|down| force.dot(&down) > PLUMB * force.norm());
            self.trusts_first_forces |=
                load.is_significant && hangs && !self.release.jaws.wide_open;
            let seen = weighing(
                force,
                load.is_significant,
                contacts.touching().any(is_unfitted),
            );
            estimates.stake.update(&seen, settings.min_load, now);
        } else if let Some(wrist) = loads.wrist {
            let force = wrist.filtered.force;
            let seen = weighing(force, wrist.is_significant, false);
            estimates.stake.update(&seen, settings.wrist_min_load, now);
            if self.phase.holds() && !contacts.measure_force() {
                let hanging = loads.down.map_or(force.norm(), |down| force.dot(&down));
                estimates.vanishing.update(
                    hanging,
                    force.norm(),
                    loads.descent,
                    settings.wrist_min_load,
                    now,
                );
            }
        } else {
            // Where nothing measures the load, the object is taken to be in the air.
            estimates.stake = Stake::in_the_air();
        }

        if self.phase.holds() && estimates.stake.is_at_stake && settings.slip.detect_low_friction {
            estimates.signs.look(&mut self.contacts, now);
        }
        if is_firm && !self.contacts.lingering().any(TrackedContact::is_slipping) {
            estimates.slipped = false;
        }
    }
}
