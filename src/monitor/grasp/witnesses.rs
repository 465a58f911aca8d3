//! Asks each sensor for its evidence, and steps the filter with it.

use super::{Contacts, Phase};
use crate::monitor::MonitorSettings;
use crate::monitor::evidence::{
    AveragedWrist, FingertipLoad, Jaws, Sign, Squeeze, Witness, of_pushes,
};
use crate::monitor::filter::{Cues, Filter, Hypothesis, Observation, STEP};
use crate::sensing::{Loads, Time};

/// Metres: what two simulated pads give under a firm grip. Nearer than this, they have met.
const MEETING_GAP: f64 = 0.000_5;
/// Metres that the pads' frames must have been apart, to show that they move with the pads.
const PARTED_GAP: f64 = 0.002;

#[derive(Default)]
pub struct Witnesses {
    pub jaws: Option<Jaws>,
    stall: Sign,
    pub effort: Sign,
    pub flag: Sign,
    pub squeeze: Squeeze,
    pub fingertips: FingertipLoad,
    pub wrist: AveragedWrist,
    widest_gap: f64,
}

/// What the grasp knows besides.
#[derive(Clone, Copy)]
pub struct Situation {
    pub phase: Phase,
    pub means_to_release: bool,
    pub has_opened: bool,
    pub now: Time,
}

impl Witnesses {
    pub fn jaws_are(&self, condition: impl Fn(&Jaws) -> bool) -> bool {
        self.jaws.as_ref().is_some_and(condition)
    }

    pub fn pads_meet(&self, contacts: &Contacts) -> bool {
        let is_closed = |gap: f64| gap < MEETING_GAP && self.widest_gap > gap + PARTED_GAP;
        self.jaws_are(Jaws::is_shut) || contacts.gap().is_some_and(is_closed)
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
        self.squeeze.update(contacts, STEP);
        let is_full = contacts.touching().count() >= settings.min_contacts;
        let by_contacts = contacts.measure_load(settings);
        let shear = (by_contacts && is_full && contacts.are_whole()).then(|| {
            let is_unloaded = filter.is_unloaded();
            let (tips, now) = (&mut self.fingertips, situation.now);
            tips.update(contacts, loads, is_unloaded, &self.squeeze, settings, now)
        });
        let wrist = loads.wrist.map(|wrist| self.wrist.update(&wrist, &center, settings.wrist_min_load, STEP));

        let mut evidence = Vec::new();
        if settings.senses_touch {
            let is_just_lost = matches!(situation.phase, Phase::Lost { is_clear: false, .. });
            let may_meet = is_just_lost || self.pads_meet(contacts);
            let may_be_stripped = filter.course.aloft > 0.5 && filter.burden.is_unloaded;
            evidence.push((Witness::Push, of_pushes(contacts, may_meet, may_be_stripped, settings)));
        }
        if let Some(jaws) = &self.jaws {
            self.stall.reading = jaws.stall();
            evidence.extend([
                (Witness::Jaws, jaws.evidence()),
                (Witness::Stall, self.stall.evidence(holds, "the jaws have reached their command")),
                (Witness::Effort, self.effort.evidence(holds, "the gripper's effort has ended")),
                (Witness::Flag, self.flag.evidence(holds, "the gripper's driver reports no object")),
            ]);
        }
        let felt = contacts.touching().filter(|tip| !tip.touch.is_presumed).count();
        let cues = Cues {
            holds,
            presses: felt > 0 && felt + settings.presumed_contacts >= settings.min_contacts,
            may_be_stopped: settings.presumed_contacts > 0 && self.jaws_are(|jaws| jaws.is_still() && (jaws.is_midway() || self.flag.is_on())),
            is_stopped: [&self.stall, &self.effort, &self.flag].iter().any(|sign| sign.is_on()),
            is_wide_open: self.jaws_are(Jaws::is_wide_open),
            means_to_release: situation.means_to_release,
            has_opened: situation.has_opened,
            has_jaws: self.jaws.is_some(),
            is_told_to_close: self.jaws_are(Jaws::is_told_to_close),
        };
        let is_lingering = contacts.lingering().next().is_some();
        filter.step(&Observation {
            loads: [wrist, shear],
            measures_load: wrist.is_some() || by_contacts || !is_lingering,
            evidence: &evidence,
            cues,
            squeeze: (is_lingering && contacts.measure_force() || !is_lingering && settings.senses_touch).then_some(&self.squeeze),
            travel: loads.travel,
            center,
        });
        if filter.chance(Hypothesis::Empty) > filter.held() && !is_lingering {
            filter.forget_object();
        }
    }
}
