//! Moves the thresholds whose defaults would not suit the sensors' noise, offsets or grip.

use super::Pad;
use crate::setup::draft::{Draft, number};
use crate::setup::series::greatest;

/// A threshold stands this many standard deviations out of the noise. A touch ends at half of
/// `contact_force`, which must be clear of it too.
const DEVIATIONS: f64 = 8.0;

pub fn write_thresholds(pads: &[Pad], has_gripper: bool, draft: &mut Draft) {
    let most = |of: fn(&Pad) -> f64| greatest(pads.iter().map(of));
    let noise = most(|pad| pad.signal.noise);
    let offset = most(|pad| pad.signal.offset.map_or(0.0, |offset| offset.force.norm()));
    let touched = pads.iter().filter(|pad| !pad.signal.touches.is_empty());
    let grip = touched
        .map(|pad| pad.signal.grip)
        .fold(f64::INFINITY, f64::min);
    // Only a gripper's joint shows the monitor that a sensor with a large offset is free.
    let unlearnt = if has_gripper { 0.0 } else { 2.5 * offset };
    let contact_force = unlearnt
        .max(0.5)
        .min(grip / 4.0)
        .max(DEVIATIONS * noise)
        .max(0.05);
    let evidence = format!("{noise:.3} N of noise, and offsets up to {offset:.2} N");
    if (contact_force - 0.5).abs() > 0.05 {
        draft.see("contact_force", number(contact_force, 2), &evidence);
    }
    if unlearnt > contact_force {
        draft.miss(
            "a sign that the hand is empty",
            "record the gripper's joint, or call ~/tare with the hand open",
        );
    }
    if 1.5 * offset > 3.0 {
        draft.see("max_offset", number(1.5 * offset, 1), &evidence);
    }
    let load_noise = most(|pad| pad.signal.smooth_noise) * (pads.len() as f64).sqrt();
    if DEVIATIONS / 2.0 * load_noise > 0.2 {
        draft.see(
            "min_load",
            number(DEVIATIONS / 2.0 * load_noise, 2),
            &evidence,
        );
    }
}
