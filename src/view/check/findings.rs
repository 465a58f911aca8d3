//! Each result of a scene in words, for the report and the drawing.

use super::words::{count, number};
use super::{AccelerationLimit, CheckedScene};
use crate::mechanics::{Bounds, Closure, Equilibrium, Fit};
use crate::view::printable;

const UNDECIDED: &str = "undecided: no solver could prove an answer";

impl CheckedScene {
    pub(super) fn heading(&self) -> String {
        let scene = &self.scene;
        let cones = match scene.cone.fit {
            _ if scene.planar => "planar".to_owned(),
            Fit::Inner => format!("inner cones of {} edges", scene.cone.edges),
            Fit::Outer => format!(
                "outer cones of {} edges, which can overstate",
                scene.cone.edges
            ),
            Fit::Exact => "exact cones".to_owned(),
        };
        let contacts = count(scene.contacts.len(), "contact", "contacts");
        let bodies = count(scene.bodies.len(), "body", "bodies");
        format!("{}: {contacts}, {bodies}, {cones}", printable(&self.file))
    }

    /// Each result that applies, with its label. A line that continues another has none.
    pub(super) fn findings(&self) -> Vec<(&'static str, String)> {
        let analysis = &self.analysis;
        let mut lines = Vec::new();
        if let (Some(force), Some(form), Some(epsilon)) = (
            &analysis.force_closure,
            &analysis.form_closure,
            analysis.epsilon,
        ) {
            lines.push(("force closure", self.closure_words(force, "")));
            lines.push((
                "form closure",
                self.closure_words(form, "without friction, "),
            ));
            let (center, length) = (self.point_words(&analysis.center), number(analysis.length));
            lines.push((
                "epsilon",
                format!(
                    "{} (torque about {center}, over {length} m)",
                    span(epsilon, epsilon.lower)
                ),
            ));
        }
        if let Some(grasp) = &self.grasp_matrix {
            lines.push((
                "grasp matrix",
                format!("rank {} of {}", grasp.rank, grasp.matrix.nrows()),
            ));
        }
        let Some(equilibrium) = &analysis.equilibrium else {
            return lines;
        };
        let labels = std::iter::once("holds").chain(std::iter::repeat(""));
        lines.extend(labels.zip(self.equilibrium_words(equilibrium)));
        lines.push((
            "load margin",
            amount(analysis.load_margin, "times the load", "unbounded"),
        ));
        lines.push((
            "required force",
            amount(analysis.required_force, "N", "no squeeze is enough"),
        ));
        lines.push((
            "friction factor",
            analysis
                .friction_factor
                .map_or(UNDECIDED.to_owned(), friction_words),
        ));
        if let Some(margin) = analysis.disturbance_margin {
            let cause = match analysis.weakest_direction {
                Some(direction) if margin.upper > 0.0 => format!(
                    ": {} breaks it",
                    self.wrench_words(&(direction * margin.upper))
                ),
                Some(direction) => format!(
                    ": the least push like {} breaks it",
                    self.wrench_words(&direction)
                ),
                None => String::new(),
            };
            lines.push((
                "disturbance margin",
                format!("{} N{cause}", span(margin, margin.lower)),
            ));
        }
        lines.extend(
            self.acceleration
                .as_ref()
                .map(|limit| ("max acceleration", self.acceleration_words(limit))),
        );
        lines
    }

    fn closure_words(&self, closure: &Closure, condition: &str) -> String {
        match closure {
            Closure::Closed { .. } => "yes".to_owned(),
            Closure::Open { escape } => {
                format!(
                    "no: {condition}free to {}",
                    self.motion_words(escape, &self.analysis.center)
                )
            }
            Closure::Undecided => UNDECIDED.to_owned(),
        }
    }

    fn equilibrium_words(&self, equilibrium: &Equilibrium) -> Vec<String> {
        let (verdict, motions) = match equilibrium {
            Equilibrium::Holds { .. } => return vec!["yes".to_owned()],
            Equilibrium::Undecided => return vec![UNDECIDED.to_owned()],
            Equilibrium::Moves { motions } => {
                ("no, however hard the contacts push".to_owned(), motions)
            }
            Equilibrium::Overloaded { motions, at_limit } => (
                format!(
                    "no: max_force is reached at {}",
                    self.contact_list(at_limit)
                ),
                motions,
            ),
        };
        std::iter::once(verdict)
            .chain(self.collapse_words(motions))
            .collect()
    }

    fn acceleration_words(&self, limit: &AccelerationLimit) -> String {
        let direction = self.direction_words(&limit.direction);
        match limit.bounds {
            None => format!("none: it does not hold even without accelerating along {direction}"),
            Some(bounds) if bounds.lower == f64::NEG_INFINITY => UNDECIDED.to_owned(),
            Some(bounds) if bounds.lower.is_infinite() => format!("unbounded along {direction}"),
            Some(bounds) => format!("{} m/s^2 along {direction}", span(bounds, bounds.lower)),
        }
    }
}

/// The `safe` end of the bounds, or both if the search was cut short.
fn span(bounds: Bounds, safe: f64) -> String {
    if bounds.converged {
        return number(safe);
    }
    let [lower, upper] = [bounds.lower, bounds.upper].map(number);
    format!("(work limit reached) {lower} to {upper}")
}

fn amount(value: Option<f64>, unit: &str, if_infinite: &str) -> String {
    match value {
        None => UNDECIDED.to_owned(),
        Some(value) if value.is_infinite() => if_infinite.to_owned(),
        Some(value) => format!("{} {unit}", number(value)),
    }
}

fn friction_words(factor: Bounds) -> String {
    match factor {
        Bounds { lower, .. } if lower.is_infinite() => "more friction does not help".to_owned(),
        Bounds { upper: 0.0, .. } => "0: it holds without friction".to_owned(),
        Bounds {
            lower: 0.0,
            converged: true,
            ..
        } => "nearly 0: any friction holds it".to_owned(),
        _ => format!(
            "{} times the friction is the least that holds",
            span(factor, factor.upper)
        ),
    }
}
