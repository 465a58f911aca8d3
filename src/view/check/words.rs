//! Numbers, directions and motions in words.

use std::collections::BTreeSet;

use nalgebra::{Point3, Vector3};

use super::CheckedScene;
use super::motion::{ContactMode, STILL, Screw, contact_mode, speed};
use crate::mechanics::{Equilibrium, Twist, Wrench};
use crate::view::printable;

/// The most names in one sentence.
const MAX_NAMES: usize = 8;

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

/// What a motion does, in the terms that the text uses.
struct Collapse {
    /// The fastest bodies, and how many more move.
    bodies: Vec<usize>,
    others: usize,
    /// What contacts do, and which.
    contacts: [(&'static str, Vec<usize>); 3],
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
                match pitch.abs() > STILL * extent {
                    true => format!("{turn}, advancing {} m a radian", number(pitch)),
                    false => turn,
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
        let turn = (torque / self.analysis.length > least).then(|| match self.scene.planar {
            true => format!("{} N m {}", number(torque), sense(wrench.torque.z)),
            false => format!(
                "{} N m about {}",
                number(torque),
                self.direction_words(&wrench.torque)
            ),
        });
        push.into_iter()
            .chain(turn)
            .collect::<Vec<_>>()
            .join(" with ")
    }

    pub(super) fn contact_list(&self, indices: &[usize]) -> String {
        let names: Vec<_> = indices
            .iter()
            .take(MAX_NAMES)
            .map(|&index| printable(&self.contact_name(index)))
            .collect();
        match indices.len().saturating_sub(MAX_NAMES) {
            0 => names.join(", "),
            more => format!("{} and {more} more", names.join(", ")),
        }
    }

    /// The bodies and the contacts that the findings name.
    pub(super) fn mentioned(&self) -> (BTreeSet<usize>, BTreeSet<usize>) {
        let (motions, at_limit) = match &self.analysis.equilibrium {
            Some(Equilibrium::Moves { motions }) => (motions, None),
            Some(Equilibrium::Overloaded { motions, at_limit }) => (motions, Some(at_limit)),
            _ => return Default::default(),
        };
        let collapse = self.collapse(motions);
        let lists = collapse
            .contacts
            .iter()
            .map(|(_, list)| list)
            .chain(at_limit);
        let contacts = lists.flat_map(|list| list.iter().take(MAX_NAMES).copied());
        (
            collapse.bodies.iter().copied().collect(),
            contacts.collect(),
        )
    }

    /// A sentence for each of the fastest bodies, then what the contacts do.
    pub(super) fn collapse_words(&self, motions: &[Twist]) -> Vec<String> {
        let collapse = self.collapse(motions);
        let sentence = |&body: &usize| {
            let motion = self.motion_words(&motions[body], &self.scene.bodies[body].com);
            format!("{} would {motion}", printable(&self.body_name(body)))
        };
        let mut lines: Vec<String> = collapse.bodies.iter().map(sentence).collect();
        if collapse.others > 0 {
            let others = count(collapse.others, "more body moves", "more bodies move");
            lines.push(format!("and {others} too"));
        }
        for (words, indices) in collapse.contacts {
            if !indices.is_empty() {
                lines.push(format!("{words} {}", self.contact_list(&indices)));
            }
        }
        lines
    }

    fn collapse(&self, motions: &[Twist]) -> Collapse {
        let extent = self.extent();
        let speeds: Vec<f64> = motions.iter().map(|twist| speed(twist, extent)).collect();
        let still = STILL * speeds.iter().copied().fold(0.0, f64::max);
        // An assembly's proof opens every joint a little, even the ones that stay shut.
        let creep = if motions.len() > 1 {
            10.0 * still
        } else {
            still
        };
        let mut moving: Vec<usize> = (0..motions.len())
            .filter(|&body| speeds[body] > creep)
            .collect();
        moving.sort_by(|&a, &b| speeds[b].total_cmp(&speeds[a]));
        let others = moving.split_off(moving.len().min(MAX_NAMES)).len();
        moving.sort_unstable();
        let modes: Vec<_> = self
            .scene
            .contacts
            .iter()
            .map(|c| contact_mode(&self.scene, c, motions, creep, extent))
            .collect();
        let those = |mode| (0..modes.len()).filter(|&i| modes[i] == mode).collect();
        Collapse {
            bodies: moving,
            others,
            contacts: [
                ("pivoting on", those(ContactMode::Pivots)),
                ("sliding at", those(ContactMode::Slides)),
                ("lifting off", those(ContactMode::Parts)),
            ],
        }
    }
}

fn sense(about_z: f64) -> &'static str {
    if about_z > 0.0 {
        "counter-clockwise"
    } else {
        "clockwise"
    }
}
