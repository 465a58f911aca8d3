//! Decides whether one contact is stuck, at risk or slipping. docs/slip.md gives the method.

use super::alarm::Alarm;
use super::signal::{LocalForce, REPORTED, Signal, utilization};
use crate::mechanics::Friction;
use crate::monitor::{Cause, ContactState, MonitorSettings};
use crate::sensing::SIGNIFICANT;

/// A threshold counts as crossed once noise cannot put the truth this far under it. The first
/// keeps `SLIPPING` above 85% of the friction, and the second a warning above 60%.
const SLIP_DOUBT: f64 = 0.04;
const WARN_DOUBT: f64 = 0.1;
/// A contact stops being at risk a tenth under the default `slip.warn`.
const WARN_HYSTERESIS: f64 = 0.07;
/// Seconds in which an object that slides on its known friction has left any pad.
const LONGEST_SLIDE: f64 = 1.0;

/// The cones that one contact's force is held against.
pub struct Cones {
    /// The friction that is sure, and the most that is possible. Without `mu_range` they are one.
    pub low: Friction,
    pub high: Friction,
    pub has_range: bool,
    /// Where it has been seen to slide in this grasp: wholly, and at least at its rim.
    pub slid: Option<Friction>,
    pub seen: Option<Friction>,
    pub kinetic_share: f64,
    /// What was taken off the reading as cross-talk.
    pub cross_talk: LocalForce,
}

#[derive(Default)]
pub struct Slip {
    risk: Alarm,
    slip: Alarm,
    /// Seconds on the cone at which it once slid, with no new sign of sliding.
    unconfirmed: f64,
}

impl Slip {
    pub fn state(&self) -> ContactState {
        match (self.slip.cause(), self.risk.cause()) {
            (Some(_), _) => ContactState::Slipping,
            (None, Some(_)) => ContactState::AtRisk,
            (None, None) => ContactState::Stuck,
        }
    }

    pub fn cause(&self) -> Cause {
        self.slip.cause().or(self.risk.cause()).unwrap_or_default()
    }

    /// The first sign of a slip names it.
    pub fn on_sign(&mut self, cause: Cause) {
        self.slip.trigger(self.slip.cause().unwrap_or(cause));
        self.unconfirmed = 0.0;
    }

    pub fn on_risk(&mut self, cause: Cause) {
        self.risk.trigger(cause);
    }

    /// For a contact whose shear is not measured.
    pub fn wait(&mut self, interval: f64, settings: &MonitorSettings) {
        self.risk.wait(false, interval, settings.slip.recover_time);
        self.slip.wait(false, interval, settings.slip.recover_time);
    }

    /// For a contact with measured shear. Without `may_worsen`, it can only recover.
    pub fn judge(
        &mut self,
        signal: &Signal,
        cones: &Cones,
        may_worsen: bool,
        interval: f64,
        settings: &MonitorSettings,
    ) {
        let limits = &settings.slip;
        let bears = signal.bears_friction(&cones.low, settings.min_load / 2.0);
        let uses =
            |cone: &Friction, share: f64| bears && signal.utilization(REPORTED, cone) >= share;
        let crosses =
            |cone: &Friction, share| may_worsen && bears && signal.exceeds(cone, share, SLIP_DOUBT);

        let is_on_slid = cones.slid.is_some_and(|cone| uses(&cone, limits.recover));
        self.unconfirmed = if is_on_slid {
            self.unconfirmed + interval
        } else {
            0.0
        };
        let may_slide = self.unconfirmed < LONGEST_SLIDE;
        // The widest cone is no estimate, so only a force outside it is a slip.
        let edge = if cones.has_range {
            1.0
        } else {
            limits.threshold
        };
        let cause = if crosses(&cones.high, edge) {
            Some(Cause::Sliding)
        } else {
            let slides = cones
                .slid
                .is_some_and(|cone| crosses(&cone, limits.threshold));
            (slides && may_slide).then_some(Cause::LowFriction)
        };
        match cause {
            Some(cause) => self.slip.trigger(self.slip.cause().unwrap_or(cause)),
            None => {
                let is_near = uses(&cones.high, limits.recover * cones.kinetic_share)
                    || (is_on_slid && may_slide);
                self.slip.wait(is_near, interval, limits.recover_time);
            }
        }

        let risk = (may_worsen && bears).then(|| risk(signal, cones, settings));
        match risk.flatten() {
            Some(cause) => self.risk.trigger(cause),
            None => {
                let calm = limits.warn - WARN_HYSTERESIS;
                let is_near =
                    uses(&cones.low, calm) || cones.seen.is_some_and(|cone| uses(&cone, calm));
                self.risk.wait(is_near, interval, limits.recover_time);
            }
        }
    }
}

fn risk(signal: &Signal, cones: &Cones, settings: &MonitorSettings) -> Option<Cause> {
    let limits = &settings.slip;
    let on = |cone: &Friction| {
        if signal.exceeds(cone, limits.warn, WARN_DOUBT) {
            return Some(Cause::NearSlip);
        }
        let used = signal.utilization(REPORTED, cone) - (limits.warn - WARN_HYSTERESIS);
        let is_predicted = used >= 0.0
            && used >= SIGNIFICANT / 2.0 * signal.utilization_noise(REPORTED, cone)
            && signal.time_to_slip(cone) < limits.horizon;
        is_predicted.then_some(Cause::SlipPredicted)
    };
    let seen = cones
        .seen
        .as_ref()
        .and_then(on)
        .map(|cause| match cones.slid {
            Some(_) => cause,
            None => Cause::IncipientSlip,
        });
    // What was fitted as cross-talk could have been friction, so the reading itself must be inside.
    let as_read = signal.force(REPORTED) + cones.cross_talk;
    let reads_full = utilization(&as_read, &cones.high) >= limits.threshold;
    seen.or_else(|| on(&cones.high))
        .or(reads_full.then_some(Cause::NearSlip))
        .or_else(|| {
            cones
                .has_range
                .then(|| on(&cones.low))
                .flatten()
                .map(|_| Cause::Unproven)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cones(low: f64, high: f64, slid: Option<f64>) -> Cones {
        let cone = |mu| Friction::soft(mu, 0.0);
        Cones {
            low: cone(low),
            high: cone(high),
            has_range: low < high,
            slid: slid.map(cone),
            seen: slid.map(cone),
            kinetic_share: 1.0,
            cross_talk: LocalForce::zeros(),
        }
    }

    fn judged(ratio: f64, cones: &Cones, seconds: f64) -> (ContactState, Cause) {
        let (mut signal, mut slip) = (Signal::default(), Slip::default());
        signal.restart_at(LocalForce::new(10.0, 10.0 * ratio, 0.0, 0.0));
        for _ in 0..(seconds * 100.0) as usize {
            slip.judge(&signal, cones, true, 0.01, &MonitorSettings::for_tests());
        }
        (slip.state(), slip.cause())
    }

    #[test]
    fn a_force_between_the_cones_is_unproven_and_one_outside_both_slips() {
        let range = cones(0.25, 1.2, None);
        assert_eq!(judged(0.1, &range, 0.1), (ContactState::Stuck, Cause::None));
        assert_eq!(
            judged(0.5, &range, 0.1),
            (ContactState::AtRisk, Cause::Unproven)
        );
        assert_eq!(
            judged(1.1, &range, 0.1),
            (ContactState::AtRisk, Cause::NearSlip)
        );
        assert_eq!(
            judged(1.3, &range, 0.1),
            (ContactState::Slipping, Cause::Sliding)
        );
    }

    #[test]
    fn an_object_that_stays_at_the_ratio_where_it_slid_is_only_at_risk() {
        let slid = cones(1.0, 1.0, Some(0.4));
        assert_eq!(judged(0.4, &slid, 0.5).0, ContactState::Slipping);
        assert_eq!(judged(0.4, &slid, 1.5).0, ContactState::AtRisk);
    }
}
