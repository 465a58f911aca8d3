//! The parameter file as it is written: values, where each comes from, and what is left to say.

use std::fmt::Write;

use nalgebra::Vector3;

use super::series::Series;
use crate::config::{Parameters, Value};
use crate::view::printable;

/// Comments begin in this column, where the line leaves room.
const COMMENT_COLUMN: usize = 44;

#[derive(Clone, Copy, PartialEq)]
enum Basis {
    /// Replaces what the user's file states.
    Measured,
    /// Read from the recording too, but the user may know better.
    Detected,
    Assumed,
}

struct Entry {
    key: String,
    value: Value,
    comment: String,
}

#[derive(Default)]
pub struct Draft {
    /// From the file that is being refined.
    stated: Parameters,
    entries: Vec<Entry>,
    findings: Vec<String>,
    /// What could not be found, each with the way to show it.
    gaps: Vec<String>,
}

pub fn text(text: &str) -> Value {
    Value::Text(text.into())
}

/// To this many decimals, and never -0.
pub fn rounded(number: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    (number * scale).round() / scale + 0.0
}

pub fn rounded_down(number: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    (number * scale + 1e-9).floor() / scale
}

pub fn number(value: f64, decimals: i32) -> Value {
    Value::Double(rounded(value, decimals))
}

pub fn triple(vector: &Vector3<f64>, decimals: i32) -> Value {
    Value::Numbers(vector.iter().map(|part| rounded(*part, decimals)).collect())
}

impl Draft {
    pub fn refining(stated: Parameters) -> Self {
        Self {
            stated,
            ..Self::default()
        }
    }

    pub fn stated(&self) -> &Parameters {
        &self.stated
    }

    pub(super) fn stated_text(&self, key: &str) -> Option<&str> {
        match self.stated.get(key) {
            Some(Value::Text(text)) => Some(text),
            _ => None,
        }
    }

    /// As it stands now, stated or written.
    pub(super) fn text(&self, key: &str) -> Option<String> {
        match self.parameters().remove(key) {
            Some(Value::Text(text)) => Some(text),
            _ => None,
        }
    }

    pub(super) fn number(&self, key: &str) -> Option<f64> {
        self.parameters().get(key)?.as_number()
    }

    pub(super) fn states_any(&self, prefix: &str) -> bool {
        self.stated.keys().any(|key| key.starts_with(prefix))
    }

    /// A physical quantity, which replaces a stated one.
    pub(super) fn measure(&mut self, key: &str, value: Value, how: &str) {
        self.set(key, value, Basis::Measured, how);
    }

    /// A name, a limit or a threshold from the recording. A stated one stands.
    pub(super) fn detect(&mut self, key: &str, value: Value, how: &str) {
        self.set(key, value, Basis::Detected, how);
    }

    pub(super) fn assume(&mut self, key: &str, value: Value, why: &str) {
        self.set(key, value, Basis::Assumed, why);
    }

    /// The topic of a sensor, and a timeout that suits its gaps.
    pub(super) fn detect_stream<T: Copy>(&mut self, group: &str, topic: &str, samples: &Series<T>) {
        let rate = format!("{:.0} Hz", samples.rate());
        self.detect(&format!("{group}.topic"), text(topic), &rate);
        let timeout = number(samples.timeout(), 1);
        self.detect(&format!("{group}.timeout"), timeout, "from its gaps");
    }

    fn set(&mut self, key: &str, mut value: Value, basis: Basis, note: &str) {
        let mut comment = String::from(match basis {
            Basis::Assumed => "assumed",
            Basis::Measured | Basis::Detected => "measured",
        });
        if !note.is_empty() {
            comment = format!("{comment}: {note}");
        }
        match self.stated.get(key).filter(|stated| **stated != value) {
            Some(stated) if basis == Basis::Measured => comment += &format!("; was {stated}"),
            Some(stated) => {
                value = stated.clone();
                comment = "kept".into();
            }
            None => {}
        }
        self.entries.retain(|entry| entry.key != key);
        self.entries.push(Entry {
            key: key.into(),
            value,
            comment,
        });
    }

    pub(super) fn report(&mut self, finding: String) {
        self.findings.push(finding);
    }

    pub(super) fn report_missing(&mut self, what: &str, remedy: &str) {
        let gap = format!("{what}: {remedy}");
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }

    pub fn parameters(&self) -> Parameters {
        let mut parameters = self.stated.clone();
        for entry in &self.entries {
            parameters.insert(entry.key.clone(), entry.value.clone());
        }
        parameters
    }

    /// What was found and what was not, for people.
    pub fn findings(&self) -> String {
        let mut report = String::new();
        for (heading, lines) in [("Found", &self.findings), ("Not found", &self.gaps)] {
            if !lines.is_empty() {
                let _ = writeln!(report, "{heading}");
            }
            for line in lines {
                let _ = writeln!(report, "  {}", printable(line));
            }
        }
        report
    }

    /// A ROS parameter file.
    pub fn yaml(&self) -> String {
        let is_new = |key: &String| self.entries.iter().all(|entry| entry.key != *key);
        let kept = (self.stated.iter().filter(|(key, _)| is_new(key)))
            .map(|(key, value)| (key.as_str(), value, "kept"));
        let lines: Vec<Line> = (self.entries.iter())
            .map(|entry| (entry.key.as_str(), &entry.value, entry.comment.as_str()))
            .chain(kept)
            .collect();
        let mut file = String::from(
            "# From `grasp-monitor setup`. Check what is assumed; docs/parameters.md has every \
             key.\n",
        );
        for gap in &self.gaps {
            let _ = writeln!(file, "# Not found: {}", printable(gap));
        }
        file += "/**:\n  ros__parameters:\n";
        write_group(&mut file, &lines, 4);
        file
    }
}

/// A dotted key, its value and its comment.
type Line<'a> = (&'a str, &'a Value, &'a str);

/// Plain values come first, and then each group in the order of its first mention.
fn write_group(file: &mut String, lines: &[Line], indent: usize) {
    let mut groups: Vec<(&str, Vec<Line>)> = Vec::new();
    for &(key, value, comment) in lines {
        let Some((group, rest)) = key.split_once('.') else {
            let line = format!("{:indent$}{}: {}", "", scalar(key), yaml_value(value));
            let _ = writeln!(file, "{line:COMMENT_COLUMN$} # {}", printable(comment));
            continue;
        };
        match groups.iter_mut().find(|(name, _)| *name == group) {
            Some((_, members)) => members.push((rest, value, comment)),
            None => groups.push((group, vec![(rest, value, comment)])),
        }
    }
    for (name, members) in groups {
        let _ = writeln!(file, "{:indent$}{}:", "", scalar(name));
        write_group(file, &members, indent + 2);
    }
}

fn yaml_value(value: &Value) -> String {
    match value {
        Value::Text(text) => scalar(text),
        Value::Texts(texts) => {
            let items: Vec<_> = texts.iter().map(|text| scalar(text)).collect();
            format!("[{}]", items.join(", "))
        }
        other => other.to_string(),
    }
}

/// Quoted unless every YAML reader, ROS's included, takes it for this very text.
fn scalar(text: &str) -> String {
    const RESERVED: [&str; 12] = [
        "y", "n", "yes", "no", "on", "off", "true", "false", "null", "nan", "inf", "infinity",
    ];
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '/')
        && text
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "_/.".contains(letter))
        && !RESERVED.contains(&text.to_lowercase().as_str());
    if is_plain {
        return text.into();
    }
    serde_json::Value::from(text).to_string()
}
