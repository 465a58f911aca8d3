//! The squeeze to apply now: quick to rise and slow to fall. docs/regrasp.md gives the rules.

use super::advice::{aimed_margin, bare_need};
use super::analysis::{Solution, allowed_squeeze};
use super::grasp::Grasp;
use super::verdict::Verdict;
use super::{MonitorSettings, State, Status};
use crate::sensing::{CLOSING_TIME, Time, seconds_between};

/// A stable grasp's force stands while it is within this factor of what is wanted, which noise
/// does not cross. The default `advice.margin` over this factor is still `STABLE`.
const DEAD_BAND: f64 = 1.15;
/// The longest step of a fall, in seconds: a gap between statuses is no evidence of calm.
const LONGEST_STEP: f64 = 1.0;
/// The least margin aimed for once the object may be sliding, and the default `advice.margin`.
/// Sliding fingers feel only their friction, so the load is then greater than it seems.
const RESCUE_MARGIN: f64 = 2.0;

/// What one status asks of the grip. Forces are the largest normal force, in newtons.
#[derive(Clone, Copy)]
struct GripDemand {
    state: State,
    holds: bool,
    is_releasing: bool,
    squeeze: f64,
    /// What would give the aimed margin, on the least friction that is still possible.
    wanted: f64,
    /// The load and the squeeze are known well enough to loosen.
    may_fall: bool,
    greatest: f64,
}

#[derive(Default)]
pub struct GripForce {
    force: f64,
    updated: Time,
    held_for: f64,
    /// The closing is over or has gone wrong, so the force is the grasp's own.
    is_engaged: bool,
    /// The most that was wanted in the last whole `hold_time`, and in the one under way.
    peaks: [f64; 2],
    peak_age: f64,
    is_falling: bool,
}

impl GripForce {
    /// Moves on to the time of a status, and writes the force into it.
    pub fn report(
        &mut self,
        status: &mut Status,
        verdict: &Verdict,
        grasp: &Grasp,
        solution: Option<&Solution>,
        settings: &MonitorSettings,
    ) {
        if settings.scene.is_some() {
            return;
        }
        let demand = demand_of(verdict, grasp, solution, settings);
        self.advance(demand, settings, status.time);
        let is_active = self.is_engaged && grasp.is_watched() && verdict.state != State::Paused;
        status.grip_force = Some(self.force);
        status.extras.extend([
            ("grip_force".into(), format!("{:.3}", self.force)),
            ("grip_force_active".into(), is_active.to_string()),
        ]);
    }

    fn advance(&mut self, demand: GripDemand, settings: &MonitorSettings, now: Time) {
        let interval = seconds_between(self.updated, now).clamp(0.0, LONGEST_STEP);
        let least = settings.grip_force.least.min(demand.greatest);
        if matches!(demand.state, State::NoData | State::Paused) {
            self.postpone_fall();
            self.force = self.force.max(least);
        } else if demand.holds {
            self.follow(demand, interval, settings);
            self.force = self.force.clamp(least, demand.greatest);
        } else {
            *self = Self::default();
            self.force = least;
        }
        self.updated = now;
    }

    fn follow(&mut self, demand: GripDemand, interval: f64, settings: &MonitorSettings) {
        if demand.is_releasing || demand.state == State::Touching {
            return self.postpone_fall();
        }
        let is_stable = demand.state == State::Stable;
        if !self.is_engaged && (!is_stable || self.held_for >= CLOSING_TIME) {
            // The application may know more of the object than has been seen.
            self.is_engaged = true;
            self.force = self.force.max(demand.squeeze);
        }
        self.held_for += interval;

        let tolerated = if is_stable { DEAD_BAND } else { 1.0 };
        if demand.wanted > tolerated * self.force {
            self.force = demand.wanted;
        }
        if is_stable && demand.may_fall && self.is_engaged {
            self.loosen(demand.wanted, interval, settings);
        } else {
            self.postpone_fall();
        }
    }

    /// Falls towards the recent peak of what is wanted, so that a swinging load makes no waves.
    fn loosen(&mut self, wanted: f64, interval: f64, settings: &MonitorSettings) {
        self.peak_age += interval;
        if self.peak_age >= settings.grip_force.hold_time {
            self.peak_age = 0.0;
            self.peaks = [self.peaks[1], 0.0];
        }
        self.peaks[1] = self.peaks[1].max(wanted);
        let floor = self.peaks[0].max(self.peaks[1]);
        let tolerated = if self.is_falling { 1.0 } else { DEAD_BAND };
        self.is_falling = self.force > tolerated * floor;
        if self.is_falling {
            let kept = (-interval / settings.grip_force.fall_time).exp();
            self.force = floor.max(self.force * kept);
        }
    }

    fn postpone_fall(&mut self) {
        self.peaks = [f64::INFINITY, 0.0];
        self.peak_age = 0.0;
        self.is_falling = false;
    }
}

fn demand_of(
    verdict: &Verdict,
    grasp: &Grasp,
    solution: Option<&Solution>,
    settings: &MonitorSettings,
) -> GripDemand {
    let contacts = &grasp.contacts;
    let mut need = bare_need(verdict.finding.cause, grasp, solution, settings);
    let may_fall = need.is_finite() && need > 0.0 && contacts.measure_force();
    if need.is_infinite() {
        // No squeeze satisfies the model, which is no reason to crush. Each contact can be helped.
        need = grasp.squeeze_for(|_| true);
    }
    let mut greatest = settings.grip_force.greatest;
    let allowed = allowed_squeeze(contacts, settings);
    if allowed > 0.0 {
        greatest = greatest.min(allowed);
    }
    let squeeze = contacts.largest_force();
    let mut margin = aimed_margin(settings);
    if verdict.state != State::Stable && need >= squeeze {
        margin = margin.max(RESCUE_MARGIN);
    }
    GripDemand {
        state: verdict.state,
        holds: grasp.phase.holds(),
        is_releasing: !grasp.is_watched(),
        squeeze,
        wanted: need * margin,
        may_fall,
        greatest,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sensing::after;

    /// The force after each hundredth of a second of a grasp that was closed with 10 N.
    fn forces(seconds: f64, mut seen: impl FnMut(f64) -> (State, f64)) -> Vec<f64> {
        let (mut grip, settings) = (GripForce::default(), MonitorSettings::for_tests());
        let step = |step: usize| {
            let time = step as f64 / 100.0;
            let (state, wanted) = seen(time);
            let demand = GripDemand {
                state,
                holds: true,
                is_releasing: false,
                squeeze: 10.0,
                wanted,
                may_fall: true,
                greatest: 40.0,
            };
            grip.advance(demand, &settings, after(0, time));
            grip.force
        };
        (0..(seconds * 100.0) as usize).map(step).collect()
    }

    #[test]
    fn noise_within_the_dead_band_moves_nothing() {
        let noisy = |time: f64| (State::Stable, 9.5 + 0.5 * (37.0 * time).sin());
        assert!(forces(10.0, noisy)[40..].iter().all(|force| *force == 10.0));
    }

    #[test]
    fn a_swinging_load_is_held_at_its_peak() {
        let swinging = |time: f64| (State::Stable, 20.0 + 10.0 * (13.0 * time).sin());
        let settled = &forces(10.0, swinging)[100..];
        assert!(settled[0] > 30.0 / DEAD_BAND);
        assert!(settled.iter().all(|force| *force == settled[0]));
    }

    #[test]
    fn the_calm_before_a_fall_starts_again_after_blindness() {
        let state = |time: f64| match time {
            0.6..3.0 => (State::NoData, 4.0),
            _ => (State::Stable, 4.0),
        };
        let forces = forces(8.0, state);
        assert_eq!((forces[345], forces[799]), (10.0, 4.0));
    }
}
