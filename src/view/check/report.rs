//! The report for people.

use std::io::{self, Write};

use nalgebra::DMatrix;

use super::words::{count, number, number_beside};
use super::{AccelerationLimit, CheckedScene};
use crate::mechanics::{Bounds, Closure, ContactForce, Equilibrium, Fit};
use crate::view::printable;

/// The most contacts in a table of forces.
const MAX_ROWS: usize = 24;
const UNDECIDED: &str = "undecided: no solver could prove an answer";

impl CheckedScene {
    pub(crate) fn write_report(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{}", self.heading())?;
        for (label, text) in self.findings() {
            writeln!(out, "  {label:<20}{text}")?;
        }
        if let Some(Equilibrium::Holds { forces }) = &self.analysis.equilibrium {
            self.write_forces(out, "Forces that hold the load", forces)?;
        }
        for (title, closure) in [
            (
                "A squeeze that shows force closure",
                &self.analysis.force_closure,
            ),
            (
                "A frictionless squeeze that shows form closure",
                &self.analysis.form_closure,
            ),
        ] {
            if let Some(Closure::Closed { squeeze }) = closure {
                self.write_forces(out, title, squeeze)?;
            }
        }
        self.write_matrices(out)
    }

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

    fn write_forces(
        &self,
        out: &mut impl Write,
        title: &str,
        forces: &[ContactForce],
    ) -> io::Result<()> {
        let scale = forces
            .iter()
            .map(|exerted| exerted.force.norm())
            .fold(0.0, f64::max);
        let has_torsion = self
            .scene
            .contacts
            .iter()
            .any(|contact| contact.friction.torsion > 0.0);
        let torque_scale = scale * self.extent();
        let header =
            ["contact", "normal N", "friction N", "torque N m", "force N"].map(String::from);
        let rows = self
            .scene
            .contacts
            .iter()
            .zip(forces)
            .enumerate()
            .take(MAX_ROWS);
        let rows = rows.map(|(index, (contact, exerted))| {
            [
                printable(&self.contact_name(index)),
                number_beside(exerted.force.dot(&contact.normal), scale),
                number_beside(exerted.force.cross(&contact.normal).norm(), scale),
                number_beside(exerted.torque, torque_scale),
                self.vector_words(&exerted.force, scale),
            ]
        });
        let rows: Vec<_> = std::iter::once(header).chain(rows).collect();
        let width = rows
            .iter()
            .map(|row| row[0].chars().count())
            .max()
            .unwrap_or(0)
            .min(60);
        writeln!(out, "\n  {title}")?;
        for [name, normal, friction, torque, force] in rows {
            let torque = if has_torsion {
                format!("{torque:>12}")
            } else {
                String::new()
            };
            writeln!(
                out,
                "    {name:<width$}{normal:>12}{friction:>12}{torque}  {force}"
            )?;
        }
        match forces.len().saturating_sub(MAX_ROWS) {
            0 => Ok(()),
            more => writeln!(out, "    and {more} more, which --json lists"),
        }
    }

    fn write_matrices(&self, out: &mut impl Write) -> io::Result<()> {
        let Some(cones) = &self.cones else {
            return Ok(());
        };
        for (index, cone) in cones.iter().enumerate() {
            let axes = cone.components.iter().zip(&cone.axes);
            let axes: Vec<_> = axes
                .map(|(name, axis)| format!("{name} on {}", self.direction_words(axis)))
                .collect();
            writeln!(
                out,
                "\n  A f <= 0 for {}, with {}",
                printable(&self.contact_name(index)),
                axes.join(", ")
            )?;
            write_matrix(out, &cone.a)?;
        }
        if let Some(grasp) = &self.grasp_matrix {
            writeln!(out, "\n  The grasp matrix, with those columns in order")?;
            write_matrix(out, &grasp.matrix)?;
        }
        Ok(())
    }
}

fn write_matrix(out: &mut impl Write, matrix: &DMatrix<f64>) -> io::Result<()> {
    matrix.row_iter().try_for_each(|row| {
        let rounding = 1e-9 * row.iter().fold(0.0, |most, x| x.abs().max(most));
        let cells: String = row
            .iter()
            .map(|&x| format!(" {:>10}", number_beside(x, rounding)))
            .collect();
        writeln!(out, "  {cells}")
    })
}

/// The `safe` end of the bounds, or both if the search was cut short.
fn span(bounds: Bounds, safe: f64) -> String {
    match bounds.converged {
        true => number(safe),
        false => format!(
            "(work limit reached) {} to {}",
            number(bounds.lower),
            number(bounds.upper)
        ),
    }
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
