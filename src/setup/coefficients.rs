//! Chooses `mu`, `mu_range` and `torsion` from what the touches showed.

use super::draft::{Draft, number, rounded_down};
use super::pads::Trial;
use super::series::{greatest, mean};
use crate::config::Value;

/// Gripper pads on everyday objects.
const USUAL_RANGE: [f64; 2] = [0.25, 1.2];
/// The share of its friction that a pick which went well is taken to have used at most. It is under
/// the default `slip.warn`, so that the recorded picks raise no alarm.
const SAFE_USE: f64 = 0.58;
/// No more friction than this is assumed without proof.
const MOST_ASSUMED: f64 = 0.8;
/// Metres of torsion for each unit of `mu`: two thirds of the 6 mm radius of a small pad's patch.
pub const PATCH_LEVER: f64 = 0.004;
/// Seconds within which the pads of one slide let go.
const TOGETHER: f64 = 0.3;
/// Frictions that differ by this factor are those of different objects.
const DIFFERENT: f64 = 1.3;
/// Shear is taken to leave at least this much of the limit surface to the twist. Nearer to sliding,
/// a small error in `mu` would make the torsion far too large.
const LEAST_LEFT_FOR_TWIST: f64 = 0.5;

pub struct Coefficients {
    /// The lowest that is possible.
    mu: f64,
    high: Option<f64>,
    slides: usize,
    /// The greatest ratio that held.
    proven: f64,
    trials: Vec<Trial>,
}

/// The mean ratio of the pads in each slide.
fn slides(trials: &[Trial]) -> Vec<f64> {
    let mut slid: Vec<_> = trials.iter().filter(|trial| trial.slid).collect();
    if slid.iter().any(|trial| trial.lingered) {
        slid.retain(|trial| trial.lingered);
    }
    slid.sort_by(|a, b| a.end.total_cmp(&b.end));
    slid.chunk_by(|a, b| b.end - a.end < TOGETHER)
        .filter_map(|slide| mean(slide.iter().map(|trial| trial.ratio)))
        .collect()
}

impl Coefficients {
    /// Taxels show each object's friction as it is lifted, so nothing is assumed for them.
    pub fn from_trials(trials: Vec<Trial>, has_taxels: bool) -> Self {
        let proven = greatest(trials.iter().map(|trial| trial.ratio));
        let slides = slides(&trials);
        let went_well = trials.iter().all(|trial| !trial.went_badly);
        let widest = |mu: f64| USUAL_RANGE[1].max(DIFFERENT * mu);
        let (mu, high) = match slides.iter().copied().reduce(f64::min) {
            Some(mu) => (mu, (proven > DIFFERENT * mu).then(|| widest(proven))),
            None if has_taxels => (USUAL_RANGE[0], Some(widest(proven))),
            None => {
                let hoped = if went_well {
                    (proven / SAFE_USE).min(MOST_ASSUMED)
                } else {
                    0.0
                };
                let mu = hoped.max(proven).max(USUAL_RANGE[0]);
                (mu, Some(widest(mu)))
            }
        };
        Self {
            mu: rounded_down(mu, 2),
            high,
            slides: slides.len(),
            proven,
            trials,
        }
    }

    pub fn report(&self, draft: &mut Draft) {
        if self.slides > 0 {
            return draft.report(format!(
                "friction: {:.2}, the least of {} slide(s)",
                self.mu, self.slides
            ));
        }
        if self.proven > 0.0 {
            draft.report(format!(
                "friction: nothing slid, at up to {:.2} of shear for each newton of squeeze",
                self.proven
            ));
        }
        draft.report_missing(
            "the friction",
            "pull an object slowly out of the closed hand",
        );
    }

    pub fn write_mu(&self, draft: &mut Draft, source: &str) {
        let key = |leaf: &str| format!("sources.{source}.{leaf}");
        let mu = number(self.mu, 2);
        let range = |high: f64| Value::Numbers(vec![self.mu, rounded_down(high, 1)]);
        // A pair of coefficients, or a kinetic one, is more than a slide can tell.
        let is_elaborate =
            draft.states_any(&key("tangent")) || draft.states_any(&key("mu_kinetic"));
        if is_elaborate || self.slides == 0 && draft.states_any(&key("mu")) {
            return;
        }
        if self.slides == 0 {
            draft.assume(&key("mu"), mu, "nothing slid");
        } else {
            draft.measure(&key("mu"), mu, "as the object slid, rounded down");
        }
        match (draft.stated().get(&key("mu_range")), self.high) {
            (Some(Value::Numbers(stated)), _) => {
                if let [low, high] = stated[..]
                    && !(low..=high).contains(&self.mu)
                {
                    let widened = Value::Numbers(vec![low.min(self.mu), high.max(self.mu)]);
                    draft.measure(&key("mu_range"), widened, "widened to take in mu");
                }
            }
            (_, Some(high)) if self.slides > 0 => {
                draft.detect(&key("mu_range"), range(high), "other picks had more")
            }
            (_, Some(high)) if self.mu > USUAL_RANGE[0].max(self.proven) => {
                draft.assume(
                    &key("mu_range"),
                    range(high),
                    "that the recorded picks had a safe margin",
                );
            }
            (_, Some(high)) => draft.assume(&key("mu_range"), range(high), "everyday objects"),
            (_, None) => {}
        }
    }

    /// `mu` is this source's, which may be a stated one.
    pub fn write_torsion(&self, draft: &mut Draft, source: &str) {
        let key = format!("sources.{source}.torsion");
        let mu = draft
            .number(&format!("sources.{source}.mu"))
            .unwrap_or(self.mu);
        // On the limit surface, (ratio / mu)^2 + (twist / torsion)^2 = 1. The highest mu that is
        // possible gives the least torsion.
        let highest = self.high.unwrap_or(self.mu);
        let limit = |trial: &Trial| {
            let left = 1.0 - (trial.twisted_at? / highest).powi(2);
            Some(trial.twist / left.max(LEAST_LEFT_FOR_TWIST).sqrt())
        };
        if let Some(torsion) = self.trials.iter().filter_map(limit).reduce(f64::min) {
            let torsion = Value::Double(rounded_down(torsion, 4));
            return draft.measure(&key, torsion, "as the object was twisted, rounded down");
        }
        let held = self.trials.iter().filter(|trial| !trial.went_badly);
        let needed = greatest(held.map(|trial| trial.twist)) / SAFE_USE;
        let torsion = number((mu * PATCH_LEVER).max(needed), 4);
        draft.assume(&key, torsion, "2/3 mu r, for a small patch");
        if !draft.states_any(&key) {
            draft.report_missing(
                "the torsion",
                "with sensors of torque, slowly twist a held object until it turns; \
                 or set 2/3 mu r",
            );
        }
    }
}
