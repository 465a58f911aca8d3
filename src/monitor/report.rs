//! Writes statuses and slip warnings.

use super::advice::advise;
use super::track::Track;
use super::{ContactState, Event, Monitor, Severity, SlipWarning, State, Status};
use crate::mechanics::LiveAnalysis;
use crate::sensing::Time;

impl Monitor {
    /// Warns of each contact whose state has changed since its last warning.
    pub(super) fn announce_slips(&mut self, now: Time) {
        if self.paused || !self.grasp.held || self.grasp.is_releasing(now) {
            return;
        }
        for track in self
            .grasp
            .contacts
            .tracks
            .iter_mut()
            .filter(|track| track.slip.state != track.announced)
        {
            track.announced = track.slip.state;
            let status = track.status();
            let severity = match status.state {
                ContactState::Slipping => Severity::Slipping,
                ContactState::AtRisk => Severity::AtRisk,
                ContactState::Free | ContactState::Stuck => Severity::Recovered,
            };
            tracing::debug!("{}: {}", track.name, severity.name());
            self.events.push_back(Event::Slip(SlipWarning {
                time: now,
                frame: self.settings.frame.clone(),
                grasp_id: self.grasp.id,
                contact: track.name.clone(),
                severity,
                mode: status.mode,
                direction: status.direction,
                utilization: status.utilization,
                time_to_slip: track.time_to_slip(),
                recommended_force: track.force_for_margin(self.settings.target_margin),
            }));
        }
    }

    pub(super) fn status(&self, now: Time) -> Box<Status> {
        let (grasp, verdict) = (&self.grasp, &self.verdict);
        let solution = self.judged.as_ref().map(|judged| &judged.solution);
        let unknown = LiveAnalysis::default();
        let analysis = solution.map_or(&unknown, |solution| &solution.analysis);
        // Contacts that a silent source last reported are not known to be there.
        let contacts: Vec<_> = grasp
            .contacts
            .touching()
            .filter(|track| self.is_current(track, now))
            .map(Track::status)
            .collect();
        let forces_assumed = grasp
            .contacts
            .touching()
            .any(|track| !track.touch.sensed.is_measured());
        let mut reason = verdict.finding.reason.clone();
        if forces_assumed
            && self.settings.scene.is_none()
            && matches!(verdict.state, State::Stable | State::Marginal)
        {
            reason.push_str(" (measured forces are unavailable, so they are assumed)");
        }
        Box::new(Status {
            time: now,
            frame: self.settings.frame.clone(),
            state: verdict.state,
            cause: verdict.finding.cause,
            reason,
            grasp_id: grasp.id,
            regrasp_needed: self.regrasp.needed,
            regrasp_count: self.regrasp.count,
            advice: advise(verdict, grasp, solution, &self.settings),
            force_closure: analysis.force_closure,
            form_closure: analysis.form_closure,
            holds: analysis.holds,
            epsilon: analysis.epsilon,
            epsilon_upper: analysis.epsilon_upper,
            load_margin: analysis.load_margin,
            required_force: analysis.required_force,
            disturbance_margin: analysis.disturbance_margin,
            weakest_direction: analysis.weakest_direction,
            escape: analysis.escape,
            center: solution.map_or_else(|| grasp.contacts.center(), |_| analysis.center),
            length: analysis.length,
            load: solution.map(|solution| solution.load).unwrap_or_default(),
            load_source: solution
                .map(|solution| solution.load_source)
                .unwrap_or_default(),
            forces_assumed,
            squeeze: contacts
                .iter()
                .map(|status| status.force.dot(&status.contact.normal))
                .fold(0.0, f64::max),
            friction_estimate: grasp.friction_estimate.unwrap_or(f64::NAN),
            cone: self
                .settings
                .scene
                .as_ref()
                .map_or(self.settings.cone, |scene| scene.cone),
            contacts,
            extras: analysis
                .work_limited
                .then(|| ("work_limited".into(), "true".into()))
                .into_iter()
                .collect(),
        })
    }

    fn is_current(&self, track: &Track, now: Time) -> bool {
        !self.clock_stopped
            && self
                .watch_of(track.source)
                .is_none_or(|watch| watch.fault(now).is_none())
    }
}
