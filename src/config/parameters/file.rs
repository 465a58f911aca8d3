//! Reads a ROS parameter file.

use std::path::Path;

use serde_yaml::Value as Yaml;

use super::{ParameterError, Parameters, Value};
use crate::config::{read_text, tree};

pub const MAX_FILE_BYTES: u64 = 1 << 20;
const SECTION: &str = "ros__parameters";
pub const DEFAULT_NODE: &str = "grasp_monitor";
const MIXED_LIST: &str = "a list must hold only numbers or only text; groups are written as \
    `name:`, without dashes";

/// The parameters for the fully qualified `node`. Without a node, those of whichever monitor the
/// file configures. A relative `scene` is taken from the file's folder.
pub fn read_parameter_file(
    path: impl AsRef<Path>,
    node: Option<&str>,
) -> Result<Parameters, ParameterError> {
    let path = path.as_ref();
    let parameters = read_text(path, MAX_FILE_BYTES)
        .map_err(|error| error.to_string())
        .and_then(|text| parse(&text, node));
    let mut parameters =
        parameters.map_err(|problem| ParameterError(format!("{}: {problem}", path.display())))?;
    if let Some(Value::Text(scene)) = parameters.get_mut("scene") {
        *scene = path.with_file_name("").join(&*scene).display().to_string();
    }
    Ok(parameters)
}

/// The parameters that `-p name:=text` sets.
pub fn read_override(name: &str, text: &str) -> Result<Parameters, ParameterError> {
    let mut parameters = Parameters::new();
    let value = load(text).map_err(|problem| format!("{name}: {problem}"));
    value
        .and_then(|value| flatten(name, &value, &mut parameters))
        .map_err(ParameterError)?;
    Ok(parameters)
}

fn load(text: &str) -> Result<Yaml, String> {
    let mut yaml: Yaml = tree::parse_as(text)?;
    yaml.apply_merge().map_err(|error| error.to_string())?;
    Ok(yaml)
}

fn parse(text: &str, node: Option<&str>) -> Result<Parameters, String> {
    let yaml = load(text)?;
    let mut sections = Vec::new();
    find_sections(&yaml, "", &mut sections);
    if sections.is_empty() {
        return Err(format!(
            "there are no parameters: the file must begin with `/**:` and, indented under it, \
             `{SECTION}:`"
        ));
    }
    let node = match node {
        Some(node) => node.to_owned(),
        None => only_monitor(&sections)?,
    };
    let mut parameters = Parameters::new();
    let mut ours = sections
        .iter()
        .filter(|(pattern, _)| matches(&tokens(pattern), &tokens(&node)))
        .peekable();
    if ours.peek().is_none() {
        let names: Vec<_> = sections
            .iter()
            .map(|(pattern, _)| pattern.as_str())
            .collect();
        tracing::warn!(
            "a parameter file has nothing for {node}, only for {}",
            names.join(", ")
        );
    }
    for (_, section) in ours {
        let mut own = Parameters::new();
        flatten("", section, &mut own)?;
        parameters.append(&mut own);
    }
    Ok(parameters)
}

/// Namespaces may be nested keys.
fn find_sections<'a>(yaml: &'a Yaml, pattern: &str, sections: &mut Vec<(String, &'a Yaml)>) {
    for (key, value) in yaml.as_mapping().into_iter().flatten() {
        match key.as_str() {
            Some(SECTION) if !pattern.is_empty() => sections.push((pattern.into(), value)),
            Some(name) => find_sections(
                value,
                &format!("{pattern}/{}", name.trim_matches('/')),
                sections,
            ),
            None => {}
        }
    }
}

/// A name for the one node that the file treats as a monitor.
fn only_monitor(sections: &[(String, &Yaml)]) -> Result<String, String> {
    let monitors = sections.iter().filter(|(pattern, section)| {
        pattern != "/**"
            && (pattern.ends_with(DEFAULT_NODE)
                || ["grasp_frame", "sources"]
                    .iter()
                    .any(|key| section.get(key).is_some()))
    });
    let names: Vec<_> = monitors.map(|(pattern, _)| pattern.as_str()).collect();
    if names.is_empty() {
        return Ok(DEFAULT_NODE.into());
    }
    let covers_all = |name: &&&str| {
        names
            .iter()
            .all(|pattern| matches(&tokens(pattern), &tokens(name)))
    };
    let name = names.iter().find(covers_all).ok_or_else(|| {
        format!(
            "it configures several monitors ({}); choose one with --node",
            names.join(", ")
        )
    })?;
    Ok((*name).into())
}

fn tokens(name: &str) -> Vec<&str> {
    name.split('/').filter(|token| !token.is_empty()).collect()
}

/// `*` is one part of a name, and `**` any number.
fn matches(pattern: &[&str], name: &[&str]) -> bool {
    let mut reached: Vec<bool> = (0..=name.len()).map(|length| length == 0).collect();
    for part in pattern {
        reached = (0..=name.len())
            .map(|length| match *part {
                "**" => reached[..=length].contains(&true),
                part => {
                    length > 0 && reached[length - 1] && (part == "*" || part == name[length - 1])
                }
            })
            .collect();
    }
    reached[name.len()]
}

fn flatten(key: &str, yaml: &Yaml, parameters: &mut Parameters) -> Result<(), String> {
    let value = match yaml {
        Yaml::Mapping(entries) => {
            for (name, value) in entries {
                let name = match name {
                    Yaml::String(name) => name.clone(),
                    Yaml::Number(number) => number.to_string(),
                    _ => return Err(format!("{key}: has a key that is not a name")),
                };
                let dot = if key.is_empty() { "" } else { "." };
                flatten(&format!("{key}{dot}{name}"), value, parameters)?;
            }
            return Ok(());
        }
        Yaml::Null if key.is_empty() => return Ok(()),
        _ if key.is_empty() => return Err(format!("{SECTION} must hold `name: value` lines")),
        Yaml::Null => return Err(format!("{key}: has no value")),
        Yaml::Bool(flag) => Value::Bool(*flag),
        Yaml::Number(number) => number.as_i64().map_or(
            Value::Double(number.as_f64().unwrap_or(f64::NAN)),
            Value::Integer,
        ),
        Yaml::String(text) => Value::Text(text.clone()),
        Yaml::Sequence(items) => list(items).ok_or_else(|| format!("{key}: {MIXED_LIST}"))?,
        Yaml::Tagged(tagged) => {
            return Err(format!("{key}: the tag {} is not supported", tagged.tag));
        }
    };
    match parameters.insert(key.into(), value) {
        Some(_) => Err(format!("{key}: is given twice")),
        None => Ok(()),
    }
}

fn list(items: &[Yaml]) -> Option<Value> {
    let numbers: Option<_> = items.iter().map(Yaml::as_f64).collect();
    let texts = items.iter().map(|item| item.as_str().map(String::from));
    numbers
        .map(Value::Numbers)
        .or_else(|| texts.collect::<Option<_>>().map(Value::Texts))
}
