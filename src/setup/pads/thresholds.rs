//! Moves the thresholds whose defaults would not suit the sensors' noise, offsets or grip.

use super::Pad;
use crate::config::default_number;
use crate::sensing::SIGNIFICANT;
use crate::setup::draft::{Draft, number};
use crate::setup::series::greatest;

/// A threshold stands this many standard deviations out of the noise. A touch ends at half of
/// `contact_force`, which must be clear of it too.
const DEVIATIONS: f64 = 2.0 * SIGNIFICANT;
/// Half of `contact_force` clears an offset that is never learnt, with a quarter to spare.
const CONTACT_OVER_OFFSET: f64 = 2.5;
/// `max_offset` leaves room for the recorded offset to drift by half.
const MAX_OVER_OFFSET: f64 = 1.5;
/// `contact_force` is at most this share of the weakest grip, so that lighter grips count too.
const SHARE_OF_GRIP: f64 = 0.25;
/// Newtons: the least `contact_force`, and the least change of it that is worth writing.
const FORCE_STEP: f64 = 0.05;

pub fn write_thresholds(pads: &[Pad], has_gripper: bool, draft: &mut Draft) {
    let most = |of: fn(&Pad) -> f64| greatest(pads.iter().map(of));
    let noise = most(|pad| pad.signal.noise);
    let offset = most(|pad| pad.signal.offset.map_or(0.0, |offset| offset.force.norm()));
    let touched = pads.iter().filter(|pad| !pad.signal.touches.is_empty());
    let grip = touched
        .map(|pad| pad.signal.grip)
        .fold(f64::INFINITY, f64::min);
    // Only a gripper's joint shows the monitor that a sensor with a large offset is free.
    let unlearnt = if has_gripper {
        0.0
    } else {
        CONTACT_OVER_OFFSET * offset
    };
    let usual = default_number("contact_force");
    let contact_force = unlearnt
        .max(usual)
        .min(SHARE_OF_GRIP * grip)
        .max(DEVIATIONS * noise)
        .max(FORCE_STEP);
    let evidence = format!("{noise:.3} N of noise, and offsets up to {offset:.2} N");
    if (contact_force - usual).abs() > FORCE_STEP {
        draft.detect("contact_force", number(contact_force, 2), &evidence);
    }
    if unlearnt > contact_force {
        draft.report_missing(
            "a sign that the hand is empty",
            "record the gripper's joint, or call ~/tare with the hand open",
        );
    }
    let max_offset = MAX_OVER_OFFSET * offset;
    if max_offset > default_number("max_offset") {
        draft.detect("max_offset", number(max_offset, 1), &evidence);
    }
    let load_noise = most(|pad| pad.signal.smooth_noise) * (pads.len() as f64).sqrt();
    let min_load = SIGNIFICANT * load_noise;
    if min_load > default_number("min_load") {
        draft.detect("min_load", number(min_load, 2), &evidence);
    }
}
