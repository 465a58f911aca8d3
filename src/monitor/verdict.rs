//! The rules that turn all that is known into one state.

use super::grasp::Ending;
use super::track::Track;
use super::{Cause, ContactState, LoadSource, Monitor, SlipMode, State};
use crate::sensing::{Sensed, Time, seconds_between};

/// More would make the analysis too slow to be of use.
const MAX_CONTACTS: usize = 64;

/// A cause, and the sentence that explains it.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    pub cause: Cause,
    pub reason: String,
}

#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub state: State,
    pub finding: Finding,
}

impl Finding {
    pub fn new(cause: Cause, reason: impl Into<String>) -> Self {
        Self {
            cause,
            reason: reason.into(),
        }
    }

    fn means(self, state: State) -> Verdict {
        Verdict {
            state,
            finding: self,
        }
    }
}

impl Monitor {
    /// What keeps the hand from being seen at all.
    pub(super) fn blindness(&self, now: Time) -> Option<Finding> {
        if self.clock_stopped {
            return Some(Finding::new(
                Cause::ClockStopped,
                "use_sim_time is set, and /clock is not advancing",
            ));
        }
        let contacts = &self.grasp.contacts;
        let mut misfits = contacts.tracks.iter().filter_map(Track::misfit);
        (self.watches.iter().find_map(|watch| watch.fault(now)))
            .or_else(|| self.loads.as_ref().err().cloned())
            .or_else(|| {
                misfits
                    .find(|(force, _)| *force > self.settings.max_offset)
                    .map(|(_, reason)| Finding::new(Cause::WrongSign, reason))
            })
            .or_else(|| {
                let too_many =
                    self.settings.scene.is_none() && contacts.touching().count() > MAX_CONTACTS;
                too_many.then(|| {
                    Finding::new(
                        Cause::SourceInvalid,
                        format!(
                            "the sources report more contacts than the limit of {MAX_CONTACTS}"
                        ),
                    )
                })
            })
    }

    pub(super) fn decide(&self, blindness: Option<Finding>, now: Time) -> Verdict {
        if self.paused {
            return Finding::new(
                Cause::Disabled,
                "the alarms are switched off through ~/enable",
            )
            .means(State::Paused);
        }
        if let Some(finding) = blindness {
            return finding.means(State::NoData);
        }
        if !self.grasp.held {
            return self.without_grasp();
        }
        let verdict = self.with_grasp(now);
        let is_deliberate = match verdict.state {
            State::Slipping => self.grasp.is_releasing(now),
            State::Marginal => self.grasp.is_releasing(now) || self.grasp.is_letting_go(),
            _ => false,
        };
        if is_deliberate {
            Finding::new(Cause::Released, "the object is being released").means(State::Touching)
        } else {
            verdict
        }
    }

    fn without_grasp(&self) -> Verdict {
        let (grasp, needed) = (&self.grasp, self.settings.min_contacts);
        let touching = grasp.contacts.lingering().count();
        let touches = |cause, reason: String| Finding::new(cause, reason).means(State::Touching);
        match grasp.ending {
            Ending::Dropped if self.settings.scene.is_some() => {
                Finding::new(Cause::Dropped, "the scene's objects have moved; put them back and call ~/reset").means(State::Lost)
            }
            Ending::Dropped => Finding::new(Cause::Dropped, "the object left the hand without a release").means(State::Lost),
            Ending::Released if touching == 0 => Finding::new(Cause::Released, "the object was released").means(State::Empty),
            _ if touching == 0 => {
                let misfit = grasp.contacts.tracks.iter().find_map(Track::misfit);
                Finding::new(Cause::None, misfit.map_or("nothing is held".into(), |(_, hint)| format!("nothing is held, but {hint}"))).means(State::Empty)
            }
            _ if grasp.jaws.wide_open => touches(Cause::TooFewContacts, "a finger reads a force with the gripper fully open; if nothing touches it, call ~/tare".into()),
            _ if touching < needed => touches(Cause::TooFewContacts, format!("{touching} of the {needed} contacts that a grasp needs")),
            _ if grasp.gathered_since.is_none() && grasp.jaws.shut => {
                touches(Cause::TooFewContacts, "the gripper is fully closed, so the fingers may be pressing on each other".into())
            }
            _ => settling(),
        }
    }

    fn with_grasp(&self, now: Time) -> Verdict {
        let contacts = &self.grasp.contacts;
        let worst = |state: ContactState| {
            let tracks = contacts
                .lingering()
                .filter(|track| track.slip.state == state);
            tracks.max_by(|a, b| a.stated_utilization().total_cmp(&b.stated_utilization()))
        };
        if let Some(track) = worst(ContactState::Slipping) {
            return slip_finding(track).means(State::Slipping);
        }
        let (touching, needed) = (contacts.touching().count(), self.settings.min_contacts);
        if touching < needed {
            return Finding::new(
                Cause::TooFewContacts,
                format!("only {touching} of the {needed} contacts that a grasp needs are left"),
            )
            .means(State::Marginal);
        }
        let unknown = |cause, reason: String| Finding::new(cause, reason).means(State::NoData);
        if let Some(track) = contacts.touching().find(|track| track.lacks_force()) {
            return unknown(
                Cause::SourceInvalid,
                format!(
                    "forces are unavailable for {}; set squeeze.force or its max_force to assume them",
                    track.name
                ),
            );
        }
        let fresh = self.judged.as_ref().filter(|judged| {
            seconds_between(judged.solution.time, now) <= self.settings.analysis_timeout
        });
        let Some(judged) = fresh.filter(|judged| judged.solution.time >= self.trusted_since) else {
            let is_new = self.verdict.state == State::Touching
                && seconds_between(self.trusted_since, now) <= self.settings.analysis_timeout;
            return if is_new {
                settling()
            } else {
                unknown(
                    Cause::Undecided,
                    "there is no recent analysis of these contacts".into(),
                )
            };
        };
        let analysis = &judged.solution.analysis;
        if judged.solution.load_source == LoadSource::None {
            return unknown(Cause::NoLoad, "the load is unknown: not every contact measures shear, so set object.mass or a wrist sensor".into());
        }
        if analysis.undecided || analysis.load_margin.is_nan() {
            return unknown(
                Cause::Undecided,
                "the solver could not decide whether the grasp holds".into(),
            );
        }
        let at_risk =
            worst(ContactState::AtRisk).filter(|track| track.touch.sensed == Sensed::Shear);
        let lacks_closure = judged
            .shortfall
            .clone()
            .filter(|finding| finding.cause == Cause::NoClosure);
        match lacks_closure
            .or(at_risk.map(slip_finding))
            .or_else(|| judged.shortfall.clone())
        {
            Some(finding) => finding.means(State::Marginal),
            None if judged.solution.load_source == LoadSource::Scene => {
                Finding::new(Cause::None, "the scene stands").means(State::Stable)
            }
            None if analysis.load_margin.is_finite() => Finding::new(
                Cause::None,
                format!("the grasp holds {:.1} times its load", analysis.load_margin),
            )
            .means(State::Stable),
            None => Finding::new(
                Cause::None,
                "the grasp holds, with no limit to its load margin",
            )
            .means(State::Stable),
        }
    }
}

fn settling() -> Verdict {
    Finding::new(Cause::Settling, "the contacts are settling").means(State::Touching)
}

fn slip_finding(track: &Track) -> Finding {
    let (name, status) = (&track.name, track.status());
    let percent = 100.0 * status.utilization;
    match track.slip.cause {
        cause @ Cause::NearSlip => {
            Finding::new(cause, format!("{name} uses {percent:.0}% of its friction"))
        }
        cause @ Cause::SlipPredicted => Finding::new(
            cause,
            format!("{name} uses {percent:.0}% of its friction, and that is rising towards slip"),
        ),
        cause @ Cause::TooFewContacts => {
            Finding::new(cause, format!("{name} lost touch for a moment"))
        }
        cause @ Cause::LowFriction => Finding::new(
            cause,
            format!("{name} is sliding at {percent:.0}% of its stated friction"),
        ),
        cause @ Cause::JawsClosing => Finding::new(
            cause,
            "the jaws are closing further, so the object is slipping out",
        ),
        _ if status.mode == SlipMode::Twisting => {
            Finding::new(Cause::Twisting, format!("the object is twisting on {name}"))
        }
        _ if track.touch.sensed == Sensed::Nothing => Finding::new(
            Cause::Sliding,
            "no contact forces can hold the load, so it slides or tips",
        ),
        _ => Finding::new(Cause::Sliding, format!("the object is sliding on {name}")),
    }
}
