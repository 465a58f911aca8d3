//! The grasp as a whole: its contacts, what they carry, and where it is in its life.

mod contacts;
mod phase;
mod release;
mod weighing;
mod zeroing;

use nalgebra::Vector3;

pub use contacts::{Contacts, MAX_CONTACTS};
pub use phase::{Grip, Phase};
pub use weighing::ObjectState;

use crate::mechanics::{Contact, Wrench};
use crate::monitor::contact::signal::Smoothing::Steady;
use crate::monitor::contact::{FrictionInterval, GraspContext, TrackedContact};
use crate::monitor::{Cause, MonitorSettings, Weight};
use crate::sensing::{ForceLimit, JawReading, Loads, Resting, Role, Time, Touch, after};
use phase::{Intent, Observation};
use release::{Release, Squeeze};
use weighing::{FIRM, Weighing};
use zeroing::{Hand, Zeroing};

/// Metres: what two simulated pads give under a firm grip. Nearer than this, they have met.
const MEETING_GAP: f64 = 0.000_5;
/// A squeeze over this share of its recent level has not begun to fall: real pads creep by 3%.
const WHOLE: f64 = 0.97;

#[derive(Default)]
pub struct Grasp {
    pub contacts: Contacts,
    pub phase: Phase,
    pub id: u32,
    release: Release,
    zeroing: Zeroing,
    weighing: Weighing,
    down: Option<Vector3<f64>>,
    /// Set from a slip until the grasp is seen firm again, even if its contacts end meanwhile.
    slipped: bool,
    hung_between_open_jaws: bool,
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
        is_measured.then_some(self.weighing.fingertips.peak)
    }

    /// What the wrist says that they carry, about the origin.
    pub fn wrist_load(&self, loads: &Loads) -> Option<Wrench> {
        let wrist = loads.wrist?;
        let mut load = self.weighing.wrist.peak;
        if !wrist.has_torque {
            let com = loads.object.com.unwrap_or_else(|| self.contacts.center());
            load.torque = com.coords.cross(&load.force);
        }
        Some(load)
    }

    pub fn load_vibrates(&self, loads: &Loads) -> bool {
        let at_wrist = loads.wrist.unwrap_or_default().vibration;
        at_wrist != Wrench::default() || self.weighing.fingertips.envelope.peak().is_some()
    }

    /// The contacts that touch, as the mechanics should see them.
    pub fn mechanical_contacts(&self) -> Vec<Contact> {
        let reconciled = |tracked| self.weighing.fingertips.reconcile(tracked);
        self.contacts.touching().map(reconciled).collect()
    }

    pub fn squeeze_gain(&self) -> f64 {
        self.weighing.fingertips.squeeze_gain(&self.contacts)
    }

    pub fn weight(&self) -> Option<Weight> {
        self.weighing.weight(&self.contacts)
    }

    /// The squeeze at which each of these contacts would just hold, or 0 if no squeeze helps any.
    pub fn squeeze_for(&self, is_counted: impl Fn(&TrackedContact) -> bool) -> f64 {
        let lingering = self.contacts.lingering();
        let counted = lingering.filter(|contact| is_counted(contact));
        let needs =
            counted.map(|contact| contact.needed_force() / self.weighing.fingertips.gain(contact));
        let largest = needs.filter(|force| force.is_finite()).fold(0.0, f64::max);
        largest * self.squeeze_gain()
    }

    /// The squeeze is falling on an object that something else supports.
    pub fn is_letting_go(&self) -> bool {
        !self.weighing.would_fall() && !self.is_firm()
    }

    /// It is held, and not being released.
    pub fn is_watched(&self) -> bool {
        matches!(self.phase, Phase::Held)
    }

    pub fn may_tare(&self, settings: &MonitorSettings) -> bool {
        let is_offset = |contact| Self::may_be_offset(contact, settings);
        !self.phase.grips()
            || (!self.trusts_first_forces && self.contacts.touching().all(is_offset))
    }

    /// Contacts that cannot be seen do not settle.
    pub fn on_blind(&mut self) {
        if let Phase::Settling { since, after_loss } = self.phase {
            let is_clear = true;
            let lost = Phase::Lost { since, is_clear };
            self.phase = if after_loss { lost } else { Phase::Empty };
        }
    }

    pub fn object(&self) -> ObjectState {
        self.weighing.support.state
    }

    /// The measured load, without its vibration, points up.
    pub fn is_pushed_up(&self) -> bool {
        self.weighing.support.is_pushed_up
    }

    fn is_firm(&self) -> bool {
        self.weighing.kept(&self.contacts) >= FIRM
    }

    /// Its push could be no more than its sensor's offset.
    pub fn may_be_offset(contact: &TrackedContact, settings: &MonitorSettings) -> bool {
        let offset = contact.signal.errors.possible_offset;
        offset.is_some_and(|offset| contact.push() < offset + settings.contact_force)
    }

    /// Tells whether any contact has changed its state.
    pub fn on_touches(
        &mut self,
        source: usize,
        touches: Vec<Touch>,
        interval: f64,
        settings: &MonitorSettings,
    ) -> bool {
        let fades = self.contacts.lingering().map(|tip| tip.signal.fade());
        let context = GraspContext {
            down: self.down,
            is_held: self.phase.holds(),
            is_loaded: self.weighing.would_fall()
                || self.weighing.fingertips.is_significant && self.is_firm(),
            is_letting_go: self.is_letting_go() && !self.slipped,
            fade: fades.sum(),
        };
        self.contacts
            .update(source, touches, interval, context, settings)
    }

    pub fn on_joint(&mut self, reading: JawReading, now: Time) {
        let is_touching = self.contacts.touching().next().is_some();
        let is_whole = is_touching && self.weighing.kept(&self.contacts) >= WHOLE;
        self.release.on_joint(reading, is_whole, now);
        self.zeroing.on_joint(reading.closure, now);
        // No squeeze is felt to fall, so the motion alone must tell, however finely it is sampled.
        if reading.opening && !self.contacts.measure_force() {
            self.release.on_command(reading, now);
        }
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
        &self,
        role: Role,
        rest: &Resting,
        settings: &MonitorSettings,
        now: Time,
    ) -> bool {
        let tips = self.contacts.all.iter();
        let is_own = |tip: &&TrackedContact| Role::Source(tip.source) == role;
        let mut others = tips.clone().filter(|tip| !is_own(tip)).peekable();
        let is_quiet = |tip: &TrackedContact| {
            tip.presence.is_free() && tip.signal.force(Steady).xyz().norm() < settings.contact_force
        };
        let needs_others = role == Role::Wrist || settings.min_contacts > 1;
        let hand = Hand {
            grips: self.phase.grips(),
            carries_load: self.weighing.carries_load,
            is_wide_open: self.jaws().wide_open,
            is_told_to_close: self.jaws().is_told_to_close,
            is_passive: tips
                .filter(is_own)
                .any(|tip| tip.touch.limit == ForceLimit::Unlimited),
            is_alone: needs_others && others.peek().is_some() && others.all(is_quiet),
        };
        self.zeroing.is_empty(rest, hand, now)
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
        self.down = loads.down;
        self.widest_gap = self.widest_gap.max(self.contacts.gap().unwrap_or(0.0));
        if self.contacts.touching().count() >= settings.min_contacts && self.contacts.are_whole() {
            self.weigh(loads, settings, now);
        }
        let grip = self.grip(settings);
        let jaws_opened = self.release.take_opening();
        let intent = self.release.intent(self.squeeze(grip), now);
        let seen = Observation {
            grip,
            intent: if paused { Intent::Release } else { intent },
            // Pads that meet were holding something only if they were apart as it last hung.
            would_fall: self.slipped
                || self.weighing.would_fall()
                || (grip == Grip::Shut && self.hung_between_open_jaws),
            // Jaws that feel nothing cannot have taken a new object without moving.
            carries_load: self.weighing.carries_load && self.contacts.measure_force(),
            vanished: collapsed || self.object() == ObjectState::Gone,
            jaws_opened,
        };
        let before = self.phase;
        // A release may begin and end in one observation.
        self.phase = before.next(&seen, settings.settle_time, now);
        if matches!(self.phase, Phase::Releasing) {
            self.phase = self.phase.next(&seen, settings.settle_time, now);
        }
        self.on_phase_change(before, grip, loads);
        let is_pushed_apart = self.phase.holds() && seen.intent == Intent::Hold;
        let lets_go = before.holds() && !self.phase.holds() && intent == Intent::Release;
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
        if !holds && (held || is_empty && self.weighing.times.is_some()) {
            self.forget_estimates();
        }
    }

    fn pads_meet(&self) -> bool {
        // Frames that have never moved apart say nothing of the pads.
        let is_closed = |gap: f64| gap < MEETING_GAP && self.widest_gap > gap + 4.0 * MEETING_GAP;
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
        } else if self.contacts.measure_force() && self.pads_meet() && !self.weighing.carries_load {
            Grip::Shut
        } else {
            Grip::Full
        }
    }

    fn squeeze(&self, grip: Grip) -> Squeeze {
        let is_measured = self.contacts.measure_force();
        match grip {
            _ if !self.phase.holds() => Squeeze::Firm,
            Grip::None if self.contacts.touching().next().is_none() => Squeeze::Ended {
                slipped: self.slipped,
            },
            // A moment without contact leaves a release as it was.
            _ if is_measured && !self.contacts.are_whole() && self.is_watched() => Squeeze::Firm,
            Grip::Full if is_measured && self.is_firm() => Squeeze::Firm,
            _ => Squeeze::Falling,
        }
    }

    fn weigh(&mut self, loads: &Loads, settings: &MonitorSettings, now: Time) {
        let pivots = self.weighing.update(&self.contacts, loads, settings, now);
        self.trusts_first_forces |=
            self.weighing.fingertips.hangs_straight && !self.jaws().wide_open;
        let would_fall = self.weighing.would_fall();
        let are_apart = !self.pads_meet();
        if self.weighing.carries_load || are_apart {
            self.hung_between_open_jaws = would_fall && are_apart;
        }
        if self.phase.holds() && would_fall && settings.slip.detect_low_friction {
            self.contacts.look_for_travel();
            for contact in self.contacts.all.iter_mut().filter(|_| pivots) {
                contact.slip.on_sign(Cause::Pivots);
            }
        }
        if self.is_firm() && !self.contacts.lingering().any(TrackedContact::is_slipping) {
            self.slipped = false;
        }
    }

    fn forget_estimates(&mut self) {
        self.weighing = Weighing::default();
        self.hung_between_open_jaws = false;
        self.slipped = false;
    }
}
