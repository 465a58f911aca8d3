//! What each sample of a held contact says of its friction, and of whether it slides.

use super::friction::FrictionInterval;
use super::signal::{LocalForce, NEWEST, QUICK, STEADY, Signal, utilization};
use super::surface::Surface;
use crate::monitor::{Cause, MonitorSettings};
use crate::sensing::{SIGNIFICANT, Touch};

/// A fitted cross-talk is taken to be right within this share of itself.
pub const CROSS_TALK_ERROR: f64 = 0.25;
/// A pad that skips over a surface comes back this share harder or softer, at the same ratio. One
/// whose packet was lost comes back as it left.
const BOUNCE: f64 = 0.1;
/// Two bounces within these seconds are a slip.
pub const BOUNCE_MEMORY: f64 = 0.15;

/// Whether a contact that returns with `force` has bounced, at `least_share` of its friction or more.
pub fn is_bounce(force: &LocalForce, signal: &Signal, touch: &Touch, least_share: f64) -> bool {
    let (last, friction) = (signal.force(NEWEST), &touch.contact.friction);
    // Two bounces are needed, which leaves each half of the doubt.
    let noise = SIGNIFICANT / 2.0 * signal.force_noise(NEWEST);
    let ratio = utilization(force, friction);
    let ratio_change = (ratio / utilization(&last, friction) - 1.0).abs();
    (force.x - last.x).abs() > BOUNCE * last.x + noise
        && ratio_change < BOUNCE + 2.0 * noise / last.x.min(force.x)
        && ratio >= least_share
}

/// Narrows the friction by the ratio of the resultant.
pub fn use_resultant(
    friction: &mut FrictionInterval,
    signal: &Signal,
    touch: &Touch,
    is_slipping: bool,
    interval: f64,
    settings: &MonitorSettings,
) {
    let stated = &touch.contact.friction;
    if touch.friction_range.is_some() || friction.slid_at().is_some() {
        let cross_talk = signal.errors.cross_talk.unwrap_or_default().norm();
        let offset = settings.min_load / 2.0 + CROSS_TALK_ERROR * cross_talk;
        let doubt = SIGNIFICANT * signal.utilization_noise(STEADY, stated)
            + offset / (stated.mu[0] * signal.force(STEADY).x).max(1e-9);
        friction.on_carried(signal.utilization(STEADY, stated) - doubt);
    }
    if is_slipping {
        let shown = stated.mu[0] * signal.utilization(QUICK, stated);
        let noise = stated.mu[0] * signal.utilization_noise(QUICK, stated);
        friction.on_slipping_ratio(shown, noise, interval);
    }
}

/// Narrows the friction by the taxels' ratios. Given the least share of the stated `mu` at which
/// a slide is believed, it also gives any sign of one.
pub fn use_taxels(
    friction: &mut FrictionInterval,
    surface: &Surface,
    mu: f64,
    least_share: Option<f64>,
) -> Option<Cause> {
    let incipience = &surface.incipience;
    let is_plausible = mu > 0.0 && least_share.is_some_and(|least| incipience.bound >= least * mu);
    if mu > 0.0 {
        friction.on_taxel_bound(incipience.bound / mu, incipience.rim_slides && is_plausible);
    }
    if !is_plausible || !incipience.patch_slides() {
        return (surface.pattern_moves && least_share.is_some()).then_some(Cause::PatternMoves);
    }
    if let Some(ratio) = incipience.sliding_ratio() {
        friction.on_slide(ratio / mu);
        // The mean is low while some taxels still stick, and the bound high where they differ.
        friction.estimate = Some(ratio.midpoint(incipience.bound.max(ratio)));
    }
    Some(Cause::PatchSliding)
}
