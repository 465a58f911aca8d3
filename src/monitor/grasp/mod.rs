//! The grasp as a whole: its contacts, what they carry, and where it is in its life.

mod object;
mod phase;
mod witnesses;

use nalgebra::{Point3, Vector3};

pub use phase::Phase;

use crate::mechanics::{Contact, Wrench};
use crate::monitor::contact::Contacts;
use crate::monitor::contact::signal::Smoothing::Steady;
use crate::monitor::contact::{FrictionInterval, GraspContext, TrackedContact};
use crate::monitor::evidence::{Jaws, Pressing, may_be_offset};
use crate::monitor::filter::{Filter, Hypothesis, STEP, SURE};
use crate::monitor::{Cause, MonitorSettings, Weight};
use crate::sensing::{Belief, CLOSING_TIME, Freedom, Loads, Time, Touch, after, seconds_between};
use phase::{Object, Observation};
use witnesses::{Situation, Witnesses};

/// The share of the stroke that a touching finger would feel: 2 mm of a 40 mm jaw, which is more
/// than an object gives at a steady force.
const CLEARING_STROKE: f64 = 0.05;
/// Seconds in which an overloaded object has slid out of any pad.
const SLIDING_TIME: f64 = 0.5;
/// How often an object that no sensor vouches for is still held, in the search for counterexamples.
const UNWITNESSED: f64 = 0.85;
/// The share of a step by which the filter may run early, so that jitter skips none.
const EARLY: f64 = 0.25;

#[derive(Default)]
pub struct Grasp {
    pub contacts: Contacts,
    pub phase: Phase,
    pub id: u32,
    pub filter: Filter,
    pub witnesses: Witnesses,
    object: Object,
    next_step: Option<Time>,
    /// Since when the filter has not been sure of the object.
    doubted_since: Option<Time>,
    release_expected_until: Option<Time>,
    down: Option<Vector3<f64>>,
    /// Set from a slip until the grasp is seen firm again, even if its contacts end meanwhile.
    slipped: bool,
    was_empty: bool,
    overloaded_until: Option<Time>,
    established_at: Time,
    is_untouched: bool,
}

impl Grasp {
    pub fn configure(&mut self, settings: &MonitorSettings) {
        match (&mut self.witnesses.jaws, settings.gripper.clone()) {
            (Some(jaws), Some(gripper)) => jaws.reconfigure(gripper),
            (jaws, gripper) => *jaws = gripper.map(Jaws::new),
        }
    }

    /// What the contacts carry, about the origin, if all of them measure it.
    pub fn carried_load(&self, settings: &MonitorSettings) -> Option<Wrench> {
        let is_measured = self.contacts.measure_load(settings);
        is_measured.then_some(self.witnesses.fingertips.peak)
    }

    /// What the wrist says that they carry, about the origin.
    pub fn wrist_load(&self, loads: &Loads) -> Option<Wrench> {
        let wrist = loads.wrist?;
        let mut load = self.witnesses.wrist.peak;
        if !wrist.has_torque {
            let com = loads.object.com.unwrap_or_else(|| self.contacts.center());
            load.torque = com.coords.cross(&load.force);
        } else if self.witnesses.fingertips_feel_twist() {
            // Noise on the wrist's long lever is a twist that fingertips show to be none.
            let (origin, center) = (Point3::origin(), self.contacts.center());
            let twist = |load: &Wrench| load.moved(&origin, &center).torque;
            let error = self.witnesses.wrist.twist_error;
            let beyond = twist(&load) - twist(&self.witnesses.fingertips.peak);
            load.torque -= beyond.sup(&-error).inf(&error);
        }
        Some(load)
    }

    pub fn load_vibrates(&self, loads: &Loads) -> bool {
        let at_wrist = loads.wrist.unwrap_or_default().vibration;
        at_wrist != Vector3::zeros() || self.witnesses.fingertips.envelope.peak().is_some()
    }

    /// The contacts that touch, as the mechanics should see them.
    pub fn mechanical_contacts(&self) -> Vec<Contact> {
        let reconciled = |tracked| self.witnesses.fingertips.reconcile(tracked);
        self.contacts.touching().map(reconciled).collect()
    }

    pub fn squeeze_gain(&self) -> f64 {
        self.witnesses.fingertips.squeeze_gain(&self.contacts)
    }

    pub fn weight(&self) -> Option<Weight> {
        self.filter.mass.weight(&self.contacts.center())
    }

    /// The squeeze at which each of these contacts would just hold, or 0 if no squeeze helps any.
    pub fn squeeze_for(&self, is_counted: impl Fn(&TrackedContact) -> bool) -> f64 {
        let lingering = self.contacts.lingering();
        let counted = lingering.filter(|contact| is_counted(contact));
        let needs =
            counted.map(|contact| contact.needed_force() / self.witnesses.fingertips.gain(contact));
        let largest = needs.filter(|force| force.is_finite()).fold(0.0, f64::max);
        largest * self.squeeze_gain()
    }

    /// The hand bears the object, or may.
    pub fn would_fall(&self) -> bool {
        self.filter.would_fall()
    }

    /// The weight has passed to something else, with no sign that it fell.
    fn is_taken_off(&self, now: Time) -> bool {
        let may_have_fallen =
            self.slipped || self.is_overloaded(now) || self.filter.burden.vanished > 1.0 - SURE;
        !self.would_fall() && !may_have_fallen
    }

    /// The hand has only just closed, on an object that has not left its support.
    pub fn is_seating(&self, now: Time) -> bool {
        let is_new = seconds_between(self.established_at, now) < CLOSING_TIME;
        is_new
            && self.was_empty
            && self.contacts.touching().all(TrackedContact::measures_shear)
            && !self.filter.course.has_moved
            && !self.filter.burden.may_hang
    }

    /// The squeeze is falling on an object that something else supports.
    pub fn is_letting_go(&self) -> bool {
        !self.filter.reliance.is_likely() && !self.witnesses.squeeze.is_firm()
    }

    /// It is held, and not being released.
    pub fn is_watched(&self) -> bool {
        matches!(self.phase, Phase::Held)
    }

    pub fn may_tare(&self, settings: &MonitorSettings) -> bool {
        let is_offset = |contact| may_be_offset(contact, settings);
        !self.phase.grips()
            || (!self.filter.reliance.is_likely() && self.contacts.touching().all(is_offset))
    }

    /// Contacts that cannot be seen do not settle.
    pub fn on_blind(&mut self) {
        if let Phase::Settling { since, after_loss } = self.phase {
            let is_clear = true;
            let lost = Phase::Lost { since, is_clear };
            self.phase = if after_loss { lost } else { Phase::Empty };
        }
    }

    /// The measured load, without its vibration, points up.
    pub fn is_pushed_up(&self) -> bool {
        self.filter.burden.is_pushed_up
    }

    /// The hand was seen empty before this grasp, so its sensors' errors could be learnt.
    pub fn saw_closing(&self) -> bool {
        self.was_empty
    }

    /// What the force sensors may learn from their next sample.
    pub fn belief(&self, settings: &MonitorSettings) -> Belief {
        let feels =
            |tip: &&TrackedContact| tip.signal.force(Steady).xyz().norm() >= settings.contact_force;
        let closure = self.witnesses.jaws.as_ref().map(|jaws| jaws.closure);
        let closure = closure.filter(|closure| closure.is_finite()).unwrap_or(0.0);
        let freedom = Freedom {
            is_empty: self.filter.is_surely_empty() && !self.phase.holds(),
            is_clear: self.witnesses.jaws_are(Jaws::is_wide_open),
            place: Vector3::x() * closure / CLEARING_STROKE,
            is_lone: settings.min_contacts > 1
                && self.contacts.all.iter().filter(feels).count() <= 1,
            ..Freedom::default()
        };
        let is_unloaded = self.filter.is_unloaded();
        Belief {
            freedom,
            is_unloaded,
        }
    }

    /// Tells whether any contact has changed its state.
    pub fn on_touches(
        &mut self,
        source: usize,
        mut touches: Vec<Touch>,
        interval: f64,
        settings: &MonitorSettings,
    ) -> bool {
        self.witnesses.vacuum.on_touches(&touches);
        let is_held = self.phase.holds();
        if !is_held && self.filter.held() < SURE {
            touches.retain(|touch| !touch.is_presumed);
        }
        let fades = self.contacts.lingering().map(|tip| tip.signal.fade());
        let context = GraspContext {
            down: self.down.or(self.filter.burden.presumed_down.get()),
            is_held,
            is_loaded: self.would_fall() || self.is_pushed_up(),
            is_letting_go: self.is_letting_go() && !self.slipped,
            fade: fades.sum(),
            slide: self.witnesses.slide(),
        };
        self.contacts
            .update(source, touches, interval, context, settings)
    }

    pub fn on_joint(
        &mut self,
        closure: f64,
        effort: Option<f64>,
        squeeze: Option<f64>,
        settings: &MonitorSettings,
        now: Time,
    ) {
        let is_presumed = self.contacts.touching().any(|tip| tip.touch.is_presumed);
        let pressing = if settings.is_jaws_alone() {
            Pressing::Unknown
        } else if is_presumed || !settings.senses_touch {
            Pressing::Assumed(squeeze.unwrap_or(self.contacts.largest_force()))
        } else {
            Pressing::Measured(self.contacts.total_force())
        };
        let pressing = self.phase.grips().then_some(pressing);
        let Some((jaws, gripper)) = self.witnesses.jaws.as_mut().zip(settings.gripper.as_ref())
        else {
            return;
        };
        if self.filter.course.has_stood_still() && self.filter.is_unloaded() {
            jaws.let_seat();
        }
        jaws.on_joint(closure, pressing, now);
        // On its table, an object that is still settling in the jaws looks the same.
        jaws.run_freely &= self.filter.would_fall() || self.filter.burden.has_borne();
        let presses = effort
            .zip(gripper.holding_effort)
            .map(|(effort, least)| effort >= least);
        self.witnesses.effort.reading = presses.filter(|_| !jaws.is_shut());
    }

    pub fn on_expected_release(&mut self, settings: &MonitorSettings, now: Time) {
        self.release_expected_until = Some(after(now, settings.release_window));
    }

    /// A slip that the grasp cannot do without has been reported.
    pub fn on_slipping(&mut self) {
        self.slipped = true;
    }

    /// The analysis has found more load than the grasp holds, which jaws that feel nothing cannot show.
    pub fn on_overload(&mut self, now: Time) {
        let filter = &self.filter;
        // No table pulls down on an object by more than it weighs.
        let is_pulled = filter.burden.may_hang && filter.mass.mass().is_some();
        // Until it is weighed, a load that fits a hanging object is that object's own weight.
        let is_own_weight =
            filter.mass.mass().is_none() && filter.chance(Hypothesis::Hanging) > 0.5;
        // A wrist shows its load late, so it still has one as the fingers let go.
        let is_late = self.contacts.measure_force() && !self.witnesses.squeeze.is_firm();
        if !is_late
            && (filter.course.is_aloft() || is_pulled)
            && filter.burden.exceeds_weight
            && !is_own_weight
        {
            self.overloaded_until = Some(after(now, SLIDING_TIME));
        }
    }

    fn is_overloaded(&self, now: Time) -> bool {
        self.overloaded_until.is_some_and(|until| now <= until)
    }

    /// The filter's own, unless the weight is missing or has just been too much, and no finger
    /// vouches for the object. Then no reading tells a supported object from none.
    pub fn held_probability(&self, now: Time) -> f64 {
        let filter = &self.filter;
        let is_doubted =
            filter.burden.is_missing || filter.is_unloading() || self.is_overloaded(now);
        let is_felt = self.contacts.measure_force() && !self.slipped;
        if self.phase.holds() && is_doubted && !is_felt {
            filter.held().min(UNWITNESSED)
        } else {
            filter.held()
        }
    }

    pub fn forget_friction(&mut self) {
        self.contacts
            .frictions()
            .for_each(|friction| *friction = FrictionInterval::default());
    }

    pub fn on_reset(&mut self) {
        self.contacts.forget_slips();
        self.forget_friction();
        self.release_expected_until = None;
        self.slipped = false;
        if self.phase.is_lost() {
            self.filter.assume(Hypothesis::Empty);
            self.object = Object::Absent;
        }
        if !self.phase.holds() {
            self.phase = Phase::Empty;
        }
    }

    /// Forgets the hand's contents, as after a tare or a jump in time.
    pub fn restart(&mut self, phase: Phase) {
        self.contacts.end_all();
        self.phase = phase;
        self.filter = Filter::default();
        if phase.is_lost() {
            self.filter.assume(Hypothesis::Gone);
        }
        (self.next_step, self.doubted_since) = (None, None);
        self.forget_grasp();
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
        self.witnesses.read_settings(now);
        let command = self.witnesses.command.get(now);
        self.witnesses
            .vacuum
            .update(command, &self.contacts, settings, now);
        let is_expected = self
            .release_expected_until
            .is_some_and(|until| now <= until);
        let feel = self.slipped
            || (settings.senses_touch && self.would_fall() && self.filter.course.is_aloft())
            || self
                .contacts
                .touching()
                .any(|tip| tip.touch.sensed.is_measured());
        let is_told_to_open = self.witnesses.jaws_are(|jaws| jaws.is_told_to_open(now));
        let is_meant = is_expected
            || is_told_to_open
            || self.witnesses.vacuum.lets_go
            || (self.witnesses.has_motor_eased() && self.is_taken_off(now))
            || self.witnesses.jaws_are(|jaws| jaws.back_off(feel));
        let means_to_release = is_meant || paused;
        let mut has_opened = false;
        let due = self.next_step.unwrap_or(now);
        let is_unloaded = self.filter.is_unloaded();
        self.witnesses
            .read_loads(&self.contacts, loads, is_unloaded, settings, now);
        self.follow_slips(settings);
        // The end of the last contact does not wait for the next step.
        let is_untouched = self.contacts.lingering().next().is_none();
        let was_untouched = std::mem::replace(&mut self.is_untouched, is_untouched);
        let steps = seconds_between(now, due) <= EARLY * STEP || (is_untouched && !was_untouched);
        if steps {
            self.next_step = Some(after(due.max(after(now, -STEP)), STEP));
            has_opened = self.witnesses.jaws.as_mut().is_some_and(Jaws::take_opening)
                || self.witnesses.vacuum.take_venting();
            let situation = Situation {
                phase: self.phase,
                means_to_release,
                has_opened,
                is_told_to_open,
                has_slipped: self.slipped,
                is_overloaded: self.is_overloaded(now),
            };
            self.witnesses
                .step(&mut self.filter, &self.contacts, loads, situation, settings);
            self.look_for_motion(settings);
        }
        if collapsed {
            self.filter.assume(Hypothesis::Gone);
        }
        let wrist = loads.wrist.filter(|_| !settings.senses_touch);
        let lag = wrist.map_or(0.0, |wrist| wrist.span);
        // What the jaws do between two steps must reach the filter before it is acted on.
        if steps || collapsed {
            self.object =
                self.judge_object(means_to_release, is_expected || paused, lag, settings, now);
        }
        let seen = Observation {
            object: self.object,
            is_full: self.contacts.touching().count() >= settings.min_contacts,
            is_untouched,
            means_to_release,
        };
        // Jaws that feel nothing have been settling on the object since they came to rest.
        let jaws = self
            .witnesses
            .jaws
            .as_ref()
            .filter(|_| !settings.senses_touch);
        let settle_time = settings.settle_time - jaws.map_or(0.0, Jaws::rested);
        let before = self.phase;
        self.phase = before.next(&seen, settle_time, now);
        self.on_phase_change(before, seen.is_untouched, loads, now);
        let is_pushed_apart = self.phase.holds() && !means_to_release;
        let lets_go = before.holds() && !self.phase.holds() && is_meant;
        (has_opened && !is_pushed_apart) || lets_go
    }

    fn on_phase_change(&mut self, before: Phase, is_untouched: bool, loads: &Loads, now: Time) {
        let (held, holds) = (before.holds(), self.phase.holds());
        if holds && !held {
            self.filter.assume_held();
            self.established_at = now;
            self.id = self.id.wrapping_add(1);
        }
        if held && !holds {
            self.contacts.forget_slips();
            if self.phase.is_lost() {
                self.filter.assume(Hypothesis::Gone);
            }
            if self.phase.is_lost() && self.slipped {
                self.contacts
                    .frictions()
                    .for_each(FrictionInterval::on_loss);
            }
            self.forget_grasp();
        }
        if self.phase.grips() && !before.grips() && !loads.object.is_named {
            self.contacts
                .frictions()
                .for_each(FrictionInterval::restart);
        }
        if holds && !held {
            self.witnesses.wrist = Default::default();
        }
        if !holds && is_untouched {
            self.was_empty |= self.filter.is_surely_empty();
            self.witnesses.fingertips.restart();
        }
        // A wrist may yet show that the weight is back, until the fingers meet something anew.
        let may_be_back = loads.wrist.is_some() && is_untouched;
        if matches!(self.phase, Phase::Lost { is_clear: true, .. }) && !may_be_back {
            self.filter.forget_object();
        }
    }

    fn look_for_motion(&mut self, settings: &MonitorSettings) {
        let pivots = std::mem::take(&mut self.filter.mass.is_pivoting);
        if self.phase.holds() && self.would_fall() && settings.slip.detect_low_friction {
            self.contacts.look_for_travel();
            for contact in self.contacts.all.iter_mut().filter(|_| pivots) {
                contact.slip.on_sign(Cause::Pivots);
            }
        }
    }

    fn follow_slips(&mut self, settings: &MonitorSettings) {
        // In mid-air, a pull that nears the friction in any direction is tearing the object out.
        let is_torn = |tip: &TrackedContact| {
            let is_near = tip.stated_utilization() >= settings.slip.warn;
            tip.is_troubled()
                && (is_near || self.slipped || tip.slip.cause() == Cause::IncipientSlip)
        };
        let slips =
            |tip: &TrackedContact| tip.is_slipping() || (is_torn(tip) && !self.would_fall());
        let is_calm = !self.contacts.lingering().any(slips);
        if self.witnesses.squeeze.is_firm() && (is_calm || self.filter.course.is_aloft()) {
            self.slipped = !is_calm;
        }
    }

    fn forget_grasp(&mut self) {
        self.witnesses.wrist = Default::default();
        self.witnesses.fingertips.restart();
        (self.release_expected_until, self.overloaded_until) = (None, None);
        self.slipped = false;
    }
}
