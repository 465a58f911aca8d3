//! Numbers, directions and motions in words.

use nalgebra::{Point3, Vector3};

use super::CheckedScene;
use super::motion::{STILL, Screw};
use crate::mechanics::{Twist, Wrench};

/// To four significant digits.
pub fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) {
        format!("{}", rounded + 0.0)
    } else {
        format!("{rounded:e}")
    }
}

/// As [`number`], but 0 if it is negligible beside `scale`.
pub fn number_beside(value: f64, scale: f64) -> String {
    number(if value.abs() < 1e-5 * scale {
        0.0
    } else {
        value
    })
}

pub fn count(count: usize, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

impl CheckedScene {
    pub(super) fn vector_words(&self, vector: &Vector3<f64>, scale: f64) -> String {
        let parts: Vec<_> = self
            .coordinates(vector)
            .iter()
            .map(|&x| number_beside(x, scale))
            .collect();
        format!("({})", parts.join(", "))
    }

    /// To the same decimal place on every axis, however far from the origin.
    pub(super) fn point_words(&self, point: &Point3<f64>) -> String {
        let decimals = (3.0 - self.extent().log10().floor()).clamp(0.0, 30.0) as usize;
        let round = |x: &f64| (format!("{x:.decimals$}").parse().unwrap_or(*x) + 0.0).to_string();
        let parts: Vec<_> = self.coordinates(&point.coords).iter().map(round).collect();
        format!("({})", parts.join(", "))
    }

    /// Such as `-z`, or the components of a unit vector along no axis.
    pub(super) fn direction_words(&self, direction: &Vector3<f64>) -> String {
        let (unit, main) = (direction.normalize(), direction.iamax());
        if unit[main].abs() < 1.0 - 1e-7 {
            return self.vector_words(&unit.map(|x| (x * 1e3).round() / 1e3), 1.0);
        }
        format!(
            "{}{}",
            if unit[main] < 0.0 { "-" } else { "" },
            ["x", "y", "z"][main]
        )
    }

    /// Follows "free to" or "would".
    pub(super) fn motion_words(&self, twist: &Twist, at: &Point3<f64>) -> String {
        let extent = self.extent();
        match Screw::new(twist, at, extent) {
            Screw::Slide(direction) => format!("move along {}", self.direction_words(&direction)),
            Screw::Turn { axis, through, .. } if self.scene.planar => {
                format!(
                    "spin {} about {}",
                    sense(axis.z),
                    self.point_words(&through)
                )
            }
            Screw::Turn {
                axis,
                through,
                pitch,
            } => {
                let turn = format!(
                    "spin about {} through {}",
                    self.direction_words(&axis),
                    self.point_words(&through)
                );
                if pitch.abs() > STILL * extent {
                    format!("{turn}, advancing {} m a radian", number(pitch))
                } else {
                    turn
                }
            }
        }
    }

    /// A wrench about the centre.
    pub(super) fn wrench_words(&self, wrench: &Wrench) -> String {
        let (force, torque) = (wrench.force.norm(), wrench.torque.norm());
        let least = STILL * force.hypot(torque / self.analysis.length);
        let push = (force > least).then(|| {
            format!(
                "{} N along {}",
                number(force),
                self.direction_words(&wrench.force)
            )
        });
        let turn = (torque / self.analysis.length > least).then(|| {
            let way = if self.scene.planar {
                sense(wrench.torque.z).to_owned()
            } else {
                format!("about {}", self.direction_words(&wrench.torque))
            };
            format!("{} N m {way}", number(torque))
        });
        push.into_iter()
            .chain(turn)
            .collect::<Vec<_>>()
            .join(" with ")
    }
}

fn sense(about_z: f64) -> &'static str {
    if about_z > 0.0 {
        "counter-clockwise"
    } else {
        "clockwise"
    }
}
