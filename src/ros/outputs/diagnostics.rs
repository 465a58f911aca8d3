//! What goes to `/diagnostics`: one entry for the grasp, and one for each input.

use std::time::Duration;

use r2r::diagnostic_msgs::msg::{DiagnosticArray, DiagnosticStatus, KeyValue};
use r2r::std_msgs::msg::Header;

use crate::monitor::{InputHealth, State, Status};
use crate::pipeline::Ability;
use crate::ros::messages::{stamp, text};
use crate::sensing::Time;

const OK: u8 = DiagnosticStatus::OK as u8;
const WARN: u8 = DiagnosticStatus::WARN as u8;
const ERROR: u8 = DiagnosticStatus::ERROR as u8;

#[derive(Default)]
pub struct SolveTimes {
    count: u32,
    total: Duration,
    longest: Duration,
}

impl SolveTimes {
    pub fn add(&mut self, took: Duration) {
        self.count += 1;
        self.total += took;
        self.longest = self.longest.max(took);
    }
}

pub struct Health {
    pub time: Time,
    pub inputs: Vec<InputHealth>,
    pub abilities: Vec<Ability>,
    /// Since the last report.
    pub solve_times: SolveTimes,
    pub stalls: u64,
    pub dropped_reports: u64,
}

impl Health {
    pub fn message(&self, node: &str, status: &Status) -> DiagnosticArray {
        let entry = |name: &str, level, message: &str, values| DiagnosticStatus {
            level,
            name: text(&format!("{}: {name}", node.trim_start_matches('/'))),
            message: text(message),
            hardware_id: text(&status.frame),
            values,
        };
        let level = match status.state {
            State::NoData | State::Lost => ERROR,
            State::Marginal | State::Slipping | State::Paused => WARN,
            State::Empty | State::Touching | State::Stable => OK,
        };
        let mut entries = vec![entry("grasp", level, &status.reason, self.values(status))];
        for input in &self.inputs {
            let (level, message) = match (&input.fault, &input.hint) {
                (Some(fault), Some(hint)) => (ERROR, format!("{fault}; {hint}")),
                (Some(fault), None) => (ERROR, fault.clone()),
                (None, Some(hint)) => (WARN, hint.clone()),
                (None, None) => (OK, "ok".into()),
            };
            entries.push(entry(&input.name, level, &message, input_values(input)));
        }
        DiagnosticArray {
            header: Header {
                stamp: stamp(self.time),
                frame_id: String::new(),
            },
            status: entries,
        }
    }

    fn values(&self, status: &Status) -> Vec<KeyValue> {
        let SolveTimes {
            count,
            total,
            longest,
        } = self.solve_times;
        let seconds = |time: Duration| format!("{:.6}", time.as_secs_f64());
        let mut values = vec![
            key_value("state", status.state.name()),
            key_value("cause", status.cause.name()),
            key_value("regrasp_needed", status.regrasp_needed),
            key_value("solves", count),
            key_value("solve_time", seconds(total / count.max(1))),
            key_value("solve_time_max", seconds(longest)),
            key_value("stalls", self.stalls),
            key_value("dropped_reports", self.dropped_reports),
        ];
        for ability in &self.abilities {
            values.push(key_value(&ability.name.replace(' ', "_"), &ability.extent));
        }
        values
    }
}

fn input_values(input: &InputHealth) -> Vec<KeyValue> {
    let mut values = vec![
        key_value("topic", &input.topic),
        key_value("rate", format!("{:.1}", input.rate)),
        key_value("age", format!("{:.3}", input.age)),
        key_value("accepted", input.accepted),
        key_value("rejected", input.rejected),
    ];
    values.extend(
        input
            .values
            .iter()
            .map(|(key, value)| key_value(key, value)),
    );
    values
}

fn key_value(key: &str, value: impl ToString) -> KeyValue {
    KeyValue {
        key: text(key),
        value: text(&value.to_string()),
    }
}
