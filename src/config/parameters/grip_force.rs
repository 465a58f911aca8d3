//! The parameters of `~/grip_force`.

use super::reader::Reader;
use super::reader::kind::{POSITIVE, SECONDS};
use crate::monitor::GripForceSettings;

/// Newtons: a firm pinch of a human hand, and within reach of common parallel grippers.
const GREATEST: f64 = 40.0;

/// `max_squeeze` is `advice.max_force`.
pub fn read(reader: &mut Reader, max_squeeze: Option<f64>) -> GripForceSettings {
    let least = reader
        .declare("grip_force.min", POSITIVE)
        .means("The least `~/grip_force`, in newtons. Keep it well above `contact_force`")
        .or(2.0);
    let greatest = reader
        .declare("grip_force.max", POSITIVE)
        .means(
            "Newtons at which `~/grip_force` stops rising. `advice.max_force` limits it too, \
             and without either it is 40",
        )
        .optional();
    if let Some(greatest) = greatest.filter(|greatest| *greatest < least) {
        let problem = format!("{greatest} is under grip_force.min, which is {least}");
        reader.refuse("grip_force.max", problem);
    }
    let limits = greatest.into_iter().chain(max_squeeze);
    GripForceSettings {
        least,
        greatest: limits.reduce(f64::min).unwrap_or(GREATEST),
        hold_time: reader
            .declare("grip_force.hold_time", SECONDS)
            .means("Seconds for which the margin must be ample before `~/grip_force` falls")
            .or(0.5),
        fall_time: reader
            .declare("grip_force.fall_time", POSITIVE)
            .means("The time constant with which `~/grip_force` falls, in seconds")
            .or(2.0),
    }
}
