//! Matches the configured topics with the recorded ones.

use std::str::FromStr;

use crate::bag::Topic;
use crate::config::{Configuration, DEFAULT_NODE};
use crate::pipeline::inputs;
use crate::view::printable;

/// One `--remap`.
#[derive(Clone)]
pub struct Remap {
    from: String,
    to: String,
}

impl FromStr for Remap {
    type Err = &'static str;

    fn from_str(rule: &str) -> Result<Self, Self::Err> {
        match rule.split_once(":=") {
            Some((from, to)) if !from.is_empty() && !to.is_empty() => Ok(Self {
                from: from.into(),
                to: to.into(),
            }),
            _ => Err("expected two topics, as in /tf:=/robot/tf"),
        }
    }
}

/// Turns configured topics into full names, as ROS does for the node.
pub struct Naming<'a> {
    node: String,
    remaps: &'a [Remap],
}

impl<'a> Naming<'a> {
    pub fn new(node: Option<&str>, remaps: &'a [Remap]) -> Self {
        Self {
            node: format!("/{}", node.unwrap_or(DEFAULT_NODE).trim_matches('/')),
            remaps,
        }
    }

    pub fn node(&self) -> &str {
        &self.node
    }

    /// The full name of each input.
    pub fn topics(&self, configuration: &Configuration) -> Vec<String> {
        let inputs = inputs(&configuration.settings);
        inputs
            .iter()
            .map(|input| self.resolve(&input.topic))
            .collect()
    }

    /// The topic of simulated time, if the parameters ask for that.
    pub fn clock(&self, configuration: &Configuration) -> Option<String> {
        let is_simulated = configuration.node.use_sim_time;
        is_simulated.then(|| self.resolve("/clock"))
    }

    pub fn resolve(&self, topic: &str) -> String {
        let name = self.expand(topic);
        let remap = self
            .remaps
            .iter()
            .find(|remap| self.expand(&remap.from) == name);
        remap.map_or(name, |remap| self.expand(&remap.to))
    }

    fn expand(&self, topic: &str) -> String {
        if topic.starts_with('/') {
            topic.to_owned()
        } else if let Some(private) = topic.strip_prefix('~') {
            format!("{}{private}", self.node)
        } else {
            let namespace = self
                .node
                .rsplit_once('/')
                .map_or("", |(namespace, _)| namespace);
            format!("{namespace}/{topic}")
        }
    }
}

/// For each recorded topic, the inputs that it feeds. `names` are the inputs' full names.
pub fn route(
    configuration: &Configuration,
    names: &[String],
    topics: &[Topic],
) -> Result<Vec<Vec<usize>>, String> {
    let inputs = inputs(&configuration.settings);
    let mut routes = vec![Vec::new(); topics.len()];
    let mut faults = Vec::new();
    for (index, (input, name)) in inputs.iter().zip(names).enumerate() {
        let named = || {
            topics
                .iter()
                .enumerate()
                .filter(|(_, topic)| topic.name == *name)
        };
        let wanted = &input.message_type;
        match (
            named().find(|(_, topic)| topic.type_name == *wanted || topic.is_untyped()),
            named().next(),
        ) {
            (Some((place, topic)), _) if topic.encoding == "cdr" => routes[place].push(index),
            (Some((_, topic)), _) => faults.push(format!(
                "{name} is stored as {}, not as cdr",
                topic.encoding
            )),
            (None, Some((_, topic))) => faults.push(format!(
                "{name} has the type {}, but {wanted} is needed",
                topic.type_name
            )),
            (None, None) if input.optional => {}
            (None, None) => faults.push(format!("{name} ({wanted}) is not in the recording")),
        }
    }
    if faults.is_empty()
        && routes
            .iter()
            .zip(topics)
            .all(|(inputs, topic)| inputs.is_empty() || topic.count == 0)
    {
        faults.push("none of the configured topics has a message".into());
    }
    faults.dedup();
    if faults.is_empty() {
        Ok(routes)
    } else {
        Err(format!(
            "{}.\n{}",
            printable(&faults.join("; ")),
            contents(topics)
        ))
    }
}

/// Which topic is the named clock. Without one, a recording's own times serve.
pub fn find_clock(name: Option<&str>, topics: &[Topic]) -> Option<usize> {
    let is_clock = |topic: &Topic| Some(topic.name.as_str()) == name && topic.count > 0;
    topics.iter().position(is_clock)
}

pub fn contents(topics: &[Topic]) -> String {
    if topics.is_empty() {
        return "The recording holds no topics.".into();
    }
    let width = topics
        .iter()
        .map(|topic| topic.name.len())
        .max()
        .unwrap_or(0)
        .min(60);
    let line = |topic: &Topic| {
        printable(&format!(
            "  {:width$}  {} ({} messages)",
            topic.name, topic.type_name, topic.count
        ))
    };
    let mut lines: Vec<_> = topics.iter().map(line).collect();
    lines.sort();
    format!("The recording holds:\n{}", lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_resolve_as_in_ros() {
        let remaps = ["/tf:=tf".parse().unwrap(), "pad:=/other".parse().unwrap()];
        let naming = Naming::new(Some("left/monitor"), &remaps);
        let resolved = ["/wrench", "wrench", "~/object", "/tf", "/left/pad"]
            .map(|topic| naming.resolve(topic));
        assert_eq!(
            resolved,
            [
                "/wrench",
                "/left/wrench",
                "/left/monitor/object",
                "/left/tf",
                "/other"
            ]
        );
        assert_eq!(Naming::new(None, &[]).resolve("wrench"), "/wrench");
    }
}
