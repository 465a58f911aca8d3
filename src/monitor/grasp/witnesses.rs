//! Asks each sensor for its evidence, and steps the filter with it.

use super::Phase;
use crate::monitor::contact::{Contacts, points_up};
use crate::monitor::evidence::{
    AveragedWrist, FingertipLoad, Jaws, Load, Sign, Squeeze, Vacuum, Witness, of_pushes,
};
use crate::monitor::filter::{Cues, Filter, Hypothesis, Observation};
use crate::monitor::{Cause, MonitorSettings};
use crate::sensing::{Loads, Setting, Time, seconds_between};

/// Metres: what two simulated pads give under a firm grip. Nearer than this, they have met.
const MEETING_GAP: f64 = 0.000_5;
/// Metres that the pads' frames must have been apart, to show that they move with the pads.
const PARTED_GAP: f64 = 0.002;

#[derive(Default)]
pub struct Witnesses {
    pub jaws: Option<Jaws>,
    stall: Sign,
    pub effort: Sign,
    flag: Sign,
    pub command: Setting,
    pub is_command_doubted: bool,
    pub detected: Setting,
    pub squeeze: Squeeze,
    pub vacuum: Vacuum,
    pub fingertips: FingertipLoad,
    pub wrist: AveragedWrist,
    widest_gap: f64,
    /// By the wrist and by the fingertips, and when they were read.
    loads: [Option<Load>; 2],
    read_at: Option<Time>,
}

/// What the grasp knows besides.
#[derive(Clone, Copy)]
pub struct Situation {
    pub phase: Phase,
    pub means_to_release: bool,
    pub has_opened: bool,
    pub has_slipped: bool,
    pub is_overloaded: bool,
    pub is_told_to_open: bool,
}

impl Witnesses {
    pub fn jaws_are(&self, condition: impl Fn(&Jaws) -> bool) -> bool {
        self.jaws.as_ref().is_some_and(condition)
    }

    /// What the jaws say of a slide, unless a command that is not yet believed may have moved them.
    pub fn slide(&self) -> Option<Cause> {
        let jaws = self.jaws.as_ref().filter(|_| !self.is_command_doubted);
        jaws.and_then(Jaws::slide)
    }

    /// The motor has stopped pressing with the jaws still in place, and no command says otherwise.
    pub fn has_motor_eased(&self) -> bool {
        self.effort.has_ended()
            && self.jaws_are(|jaws| !jaws.has_run_on() && !jaws.is_told_to_close())
    }

    pub fn fingertips_feel_twist(&self) -> bool {
        self.loads[1].is_some_and(|load| load.torque_error.is_finite())
    }

    pub fn pads_meet(&self, contacts: &Contacts) -> bool {
        let is_closed = |gap: f64| gap < MEETING_GAP && self.widest_gap > gap + PARTED_GAP;
        self.jaws_are(Jaws::is_shut) || contacts.gap().is_some_and(is_closed)
    }

    /// Takes the command and the flag as far as they are believed, and tells whether the jaws are told to open.
    pub fn read_settings(&mut self, now: Time) -> bool {
        self.flag.reading = self.detected.get(now).map(|flag| flag != 0.0);
        self.is_command_doubted = self.command.is_in_doubt(now);
        let told = self.jaws.as_mut().zip(self.command.get(now));
        told.is_some_and(|(jaws, command)| jaws.on_command(command, now))
    }

    /// The margins need the load more often than the filter steps.
    pub fn read_loads(
        &mut self,
        contacts: &Contacts,
        loads: &Loads,
        is_unloaded: bool,
        settings: &MonitorSettings,
        now: Time,
    ) {
        let interval = seconds_between(self.read_at.replace(now).unwrap_or(now), now).abs();
        self.squeeze.update(contacts, interval);
        let is_full = contacts.touching().count() >= settings.min_contacts && contacts.are_whole();
        let shear = (is_full && contacts.measure_load(settings)).then(|| {
            self.fingertips
                .update(contacts, loads, is_unloaded, &self.squeeze, settings, now)
        });
        let (center, least) = (contacts.center(), settings.wrist_min_load);
        let wrist = loads
            .wrist
            .map(|wrist| self.wrist.update(&wrist, &center, least, interval));
        self.loads = [wrist, shear];
    }

    pub fn step(
        &mut self,
        filter: &mut Filter,
        contacts: &Contacts,
        loads: &Loads,
        situation: Situation,
        settings: &MonitorSettings,
    ) {
        let holds = situation.phase.holds();
        let center = contacts.center();
        self.widest_gap = self.widest_gap.max(contacts.gap().unwrap_or(0.0));
        let is_lingering = contacts.lingering().next().is_some();
        let mut evidence = Vec::new();
        if settings.senses_touch {
            let is_just_lost = matches!(
                situation.phase,
                Phase::Lost {
                    is_clear: false,
                    ..
                }
            );
            let may_meet = is_just_lost || self.pads_meet(contacts);
            // The fingers' own shear is no witness against their push: it also fades as the hand brakes.
            let may_be_stripped = filter.course.is_aloft()
                && filter.burden.vanished > 0.0
                && loads.wrist.is_some()
                && filter.burden.is_unloaded
                && filter.mass.mass().is_some();
            evidence.push((
                Witness::Push,
                Vacuum::reword(
                    of_pushes(
                        contacts,
                        holds,
                        may_meet,
                        may_be_stripped.then_some(filter.burden.vanished),
                        settings,
                    ),
                    settings,
                ),
            ));
        }
        if let Some(jaws) = &self.jaws {
            self.stall.reading = jaws.stall();
            evidence.extend([
                (Witness::Jaws, jaws.evidence(holds)),
                (
                    Witness::Stall,
                    self.stall.evidence(
                        holds,
                        !jaws.run_freely,
                        "the jaws have reached their command",
                    ),
                ),
                (
                    Witness::Effort,
                    self.effort
                        .evidence(holds, true, "the gripper's effort has ended"),
                ),
                (
                    Witness::Flag,
                    self.flag
                        .evidence(holds, true, "the gripper's driver reports no object"),
                ),
            ]);
        }
        let felt = contacts
            .touching()
            .filter(|tip| !tip.touch.is_presumed)
            .count();
        let cues = Cues {
            holds,
            is_lost: situation.phase.is_lost(),
            have_room: settings.presumes_touch() && self.jaws_are(Jaws::is_midway),
            is_overloaded: situation.is_overloaded && !contacts.measure_load(settings),
            presses: felt > 0 && felt + settings.presumed_contacts >= settings.min_contacts,
            may_be_stopped: settings.presumes_touch()
                && self.jaws_are(|jaws| {
                    jaws.is_still() && (jaws.is_midway() || (jaws.is_shut() && self.flag.is_on()))
                }),
            is_stopped: [&self.stall, &self.effort, &self.flag]
                .iter()
                .any(|sign| sign.is_on()),
            is_opening: self.jaws_are(|jaws| {
                jaws.is_wide_open()
                    || (situation.is_told_to_open && !jaws.is_told_to_close())
                    || (situation.phase == Phase::Released && jaws.is_opening())
            }),
            have_let_go: felt == 0 && self.jaws_are(Jaws::have_let_go),
            is_untouched: settings.senses_touch
                && contacts.lingering().all(|tip| tip.touch.is_presumed),
            has_slipped: situation.has_slipped,
            means_to_release: situation.means_to_release,
            has_opened: situation.has_opened,
            keep_shut: self.jaws_are(|jaws| !jaws.has_parted()),
            means_to_hold: settings.releases_are_announced
                || self.jaws_are(Jaws::is_told_to_close)
                || (self.jaws_are(Jaws::are_closing)
                    && (!filter.is_unloaded() || filter.would_fall()))
                || self.vacuum.is_told_to_hold(),
            expects_weight: self.loads[0]
                .zip(
                    loads
                        .object
                        .mass
                        .filter(|_| settings.mass_tolerance.is_none()),
                )
                .is_some_and(|(wrist, mass)| mass * wrist.gravity() > wrist.least),
        };
        // Pads that have closed on each other show only their own errors as a load. Before a grasp
        // there may be a sheet between them, but that does not push one pad harder than the other.
        let has_collapsed = situation.phase.is_lost() || self.jaws_are(Jaws::has_run_on);
        let mut normals = contacts.touching().map(|tip| tip.touch.contact.normal);
        let is_mismatch =
            !holds && normals.any(|normal| points_up(&self.fingertips.peak.force, &normal));
        let is_hollow = (has_collapsed || is_mismatch) && self.pads_meet(contacts);
        filter.step(&Observation {
            loads: [self.loads[0], self.loads[1].filter(|_| !is_hollow)],
            measures_load: loads.wrist.is_some()
                || contacts.measure_load(settings)
                || !(is_lingering || settings.is_jaws_alone()),
            evidence: &evidence,
            cues,
            squeeze: (is_lingering && contacts.measure_force()
                || !is_lingering && settings.senses_touch)
                .then_some(&self.squeeze),
            travel: loads.travel,
            center,
        });
        // Jaws that feel nothing may still be creeping into an object that already hangs from them.
        let may_lift = cues.have_room && filter.burden.may_hang;
        let is_empty = filter.chance(Hypothesis::Empty) > filter.held();
        if is_empty && !is_lingering && !holds && !may_lift {
            filter.forget_object();
        }
    }
}
