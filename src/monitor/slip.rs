//! Decides whether one contact is stuck, at risk or slipping. docs/slip.md gives the method.

use super::filter::{Filters, REPORTED, SLOWEST, STEADY, demand, utilization};
use super::{Cause, ContactState, MonitorSettings};
use crate::mechanics::Friction;

/// A threshold counts as crossed once noise cannot put the truth this far under it.
const SLIP_DOUBT: f64 = 0.04;
const WARN_DOUBT: f64 = 0.1;
/// Standard deviations that noise is taken never to reach.
const SURE: f64 = 4.0;
/// How far under `warn` a contact stops being at risk.
const WARN_HYSTERESIS: f64 = 0.07;

pub struct SlipDetector {
    pub state: ContactState,
    pub cause: Cause,
    /// While slipping: the share of the stated friction that a sliding contact has.
    pub sliding_share: f64,
    calm_time: f64,
}

/// A contact's filtered forces against its friction.
pub struct Evidence<'a> {
    pub filters: &'a Filters,
    /// As configured.
    pub stated: Friction,
    /// The static friction believed, and the kinetic, as shares of that.
    pub static_share: f64,
    pub kinetic_share: f64,
}

impl Evidence<'_> {
    fn friction(&self) -> Friction {
        self.stated.scaled(self.static_share)
    }

    fn utilization(&self, level: usize) -> f64 {
        utilization(&self.filters.levels[level].force, &self.friction())
    }

    /// The least smoothing that noise allows decides, so a clean sensor is judged sample by sample.
    fn exceeds(&self, threshold: f64, doubt: f64) -> bool {
        (0..=STEADY).any(|level| {
            let sure =
                threshold - doubt + SURE * self.filters.utilization_noise(level, &self.friction());
            // However bad the noise, the steady level must be able to raise the alarm.
            let needed = if level == STEADY {
                sure.min(threshold + 0.05)
            } else {
                sure
            };
            self.utilization(level) >= needed.max(threshold)
        })
    }

    /// A ratio of forces that are themselves offset and noise says nothing.
    pub fn bears_friction(&self, least_shear: f64) -> bool {
        let friction = self.friction();
        let floor = least_shear / friction.mu[0].max(friction.mu[1]).max(0.1);
        (0..=STEADY).any(|level| {
            demand(&self.filters.levels[level].force, &friction)
                > floor + (SURE + 1.0) * self.filters.demand_noise(level, &friction)
        })
    }

    /// Extrapolates the spare normal force, which falls linearly whether the squeeze fades or the
    /// load grows. Two pairs of levels must agree, so that the tail of a step is not a trend.
    pub fn time_to_slip(&self) -> f64 {
        let (filters, friction) = (self.filters, self.friction());
        let spare = |level: usize| {
            filters.levels[level].force.x - demand(&filters.levels[level].force, &friction)
        };
        let fall = |newer: usize, older: usize| {
            let span = (filters.levels[older].lag - filters.levels[newer].lag).max(1e-6);
            let noise = filters
                .demand_noise(newer, &friction)
                .hypot(filters.force_noise(newer));
            ((spare(older) - spare(newer)) / span, 2.0 * noise / span)
        };
        let ((recent, recent_noise), (slow, slow_noise)) =
            (fall(REPORTED, STEADY), fall(STEADY, SLOWEST));
        let rate = slow.min(recent + recent_noise);
        if rate <= slow_noise.max(1e-6) {
            return f64::INFINITY;
        }
        (spare(REPORTED) / rate - filters.levels[REPORTED].lag).max(0.0)
    }

    fn risk(&self, settings: &MonitorSettings) -> Option<Cause> {
        let slip = &settings.slip;
        if self.exceeds(slip.warn, WARN_DOUBT) {
            return Some(Cause::NearSlip);
        }
        let surely_used = self.utilization(REPORTED)
            - 2.0 * self.filters.utilization_noise(REPORTED, &self.friction());
        (surely_used >= slip.warn - WARN_HYSTERESIS && self.time_to_slip() < slip.horizon)
            .then_some(Cause::SlipPredicted)
    }
}

impl Default for SlipDetector {
    fn default() -> Self {
        Self {
            state: ContactState::Stuck,
            cause: Cause::None,
            sliding_share: f64::INFINITY,
            calm_time: 0.0,
        }
    }
}

impl SlipDetector {
    /// Declares a slip. `share` is how much of the stated friction was found, if that is the cause.
    pub fn slips(&mut self, cause: Cause, share: Option<f64>) {
        if self.state != ContactState::Slipping {
            (self.state, self.cause) = (ContactState::Slipping, cause);
        }
        self.sliding_share = self.sliding_share.min(share.unwrap_or(f64::INFINITY));
        self.calm_time = 0.0;
    }

    /// For a contact with measured shear. Without `may_worsen`, it can only recover.
    pub fn judge(
        &mut self,
        evidence: &Evidence,
        settings: &MonitorSettings,
        may_worsen: bool,
        interval: f64,
    ) {
        let slip = &settings.slip;
        let bears = evidence.bears_friction(settings.min_load / 2.0);
        if may_worsen && bears && evidence.exceeds(slip.threshold, SLIP_DOUBT) {
            return self.slips(Cause::Sliding, None);
        }
        let risk = evidence.risk(settings).filter(|_| may_worsen && bears);
        let used = evidence.utilization(REPORTED);
        let calm = match self.state {
            ContactState::Slipping => {
                let sliding_share = self
                    .sliding_share
                    .min(evidence.static_share * evidence.kinetic_share);
                !bears || used * evidence.static_share < slip.recover * sliding_share
            }
            _ => risk.is_none() && (!bears || used < slip.warn - WARN_HYSTERESIS),
        };
        self.settle(risk, calm, settings, interval);
    }

    /// Alarms rise at once, and fall only after `recover_time` of calm.
    pub fn settle(
        &mut self,
        risk: Option<Cause>,
        calm: bool,
        settings: &MonitorSettings,
        interval: f64,
    ) {
        self.calm_time = if calm { self.calm_time + interval } else { 0.0 };
        let recovered = calm && self.calm_time >= settings.slip.recover_time;
        if recovered {
            *self = Self::default();
        }
        if let Some(cause) = risk.filter(|_| self.state != ContactState::Slipping) {
            (self.state, self.cause) = (ContactState::AtRisk, cause);
        }
    }
}
