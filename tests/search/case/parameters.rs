//! The parameter file that the robot's owner would write. Every threshold keeps its default.

use super::Case;
use super::program::{Action, Step};
use crate::signals::HAND_COM;
use crate::simulator::hand::{DEFAULT_TIMEOUT, GUESSED_MU, Sensing};

/// Hertz. The analysis takes most of a search's time, and a change of state does not wait for it.
pub const ANALYSIS_RATE: f64 = 20.0;
/// Newtons: well over the friction of the simulated jaws, and under the lightest grip.
pub const HOLDING_EFFORT: f64 = 1.0;
/// Periods that a timeout must outlast: a bad sample between two lost ones, and then a late one.
const LONGEST_GAP: f64 = 5.0;

impl Case {
    /// `None` if a range is stated.
    pub fn stated_mu(&self) -> Option<f64> {
        Some(self.robot.stated_mu_share? * self.object.mu)
    }

    /// The owner of bare pads publishes the squeeze if it changes, and no effort shows it.
    pub fn publishes_squeeze(&self) -> bool {
        let sensors = &self.robot.sensors;
        let changes_it =
            |step: &Step| matches!(step.action, Action::Tighten { .. } | Action::Ease { .. });
        sensors.fingertips.is_none() && !sensors.effort && self.steps.iter().any(changes_it)
    }

    /// As a YAML mapping.
    pub fn parameters(&self) -> String {
        let sensors = &self.robot.sensors;
        let timeout = DEFAULT_TIMEOUT.max(LONGEST_GAP / self.robot.force_rate);
        let mu = self.stated_mu();
        let pads = sensors.fingertips.unwrap_or(Sensing::Wrist);
        let sources = pads.sources(mu.unwrap_or(GUESSED_MU), mu.is_none(), timeout);
        let mut entries = vec![
            "grasp_frame: palm".into(),
            format!("rate: {ANALYSIS_RATE}"),
            "cone.edges: 4".into(),
            format!("sources: {sources}"),
        ];
        if sensors.wrist {
            let mass = self.robot.hand_mass;
            let hand = format!("hand_mass: {mass}, hand_com: {HAND_COM:?}");
            entries.push(format!(
                "wrist: {{topic: /wrist, timeout: {timeout}, {hand}}}"
            ));
        }
        if sensors.mass {
            entries.push(format!("object.mass: {}", self.object.mass));
        }
        if sensors.joint {
            entries.push(format!("gripper: {{{}}}", self.gripper_parameters()));
        }
        match (sensors.fingertips, sensors.effort) {
            (None, true) => entries.push("squeeze.per_effort: 1".into()),
            (None, false) if self.publishes_squeeze() => {
                entries.push("squeeze.from.topic: /squeeze".into())
            }
            (None, false) => entries.push(format!("squeeze.force: {}", self.object.squeeze)),
            (Some(_), _) => {}
        }
        format!("{{{}}}", entries.join(", "))
    }

    fn gripper_parameters(&self) -> String {
        let sensors = &self.robot.sensors;
        let mut entries = format!("joint: jaw, open: {}, closed: 0", self.robot.stroke);
        if sensors.command {
            entries += ", command.topic: /command";
        }
        if sensors.flag {
            entries += ", detected.topic: /detected";
        }
        if sensors.effort {
            entries += &format!(", holding_effort: {HOLDING_EFFORT}");
        }
        // Bare pads need some evidence of an object.
        if sensors.fingertips.is_none() && !(sensors.command || sensors.flag || sensors.effort) {
            entries += ", closes_fully: true";
        }
        entries
    }
}
