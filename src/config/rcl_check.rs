//! Says why rcl refused a parameter file, with the key and the fix. rcl gives only a line number.

use std::path::{Path, PathBuf};

use serde_yaml::Value as Yaml;

use super::parameters::MAX_FILE_BYTES;
use super::scene::line_of;
use super::{read_text, tree};

/// The words that rcl reads as booleans, besides `true` and `false`.
const BOOLEAN_WORDS: [&str; 6] = ["y", "n", "yes", "no", "on", "off"];

/// Refuses a file that is missing, too large, empty or not YAML.
pub(crate) fn check_syntax(path: &Path) -> Result<(), String> {
    let at_path = |cause: String| format!("{}: {cause}", path.display());
    match read(path).map_err(at_path)? {
        (_, Yaml::Null) => Err(at_path(
            "the file is empty: it needs `grasp_frame` and `sources`".into(),
        )),
        _ => Ok(()),
    }
}

/// Rewrites rcl's `reason` for refusing a command line that names `files`.
pub(crate) fn explain_rcl_refusal(reason: &str, files: &[PathBuf]) -> String {
    // What follows is the chain of rcl's own source lines.
    let reason = reason.split(", at ").next().unwrap_or_default().trim();
    let refused = files
        .iter()
        .find(|file| reason.contains(&format!("'--params-file {}'", file.display())));
    let Some((path, Ok((text, tree)))) = refused.map(|path| (path, read(path))) else {
        return format!("ROS refuses to start: {reason}");
    };
    let reason = reason
        .split_once("Error: ")
        .map_or(reason, |(_, reason)| reason);
    format!("{}: {}", path.display(), explain(reason, &text, &tree))
}

fn read(path: &Path) -> Result<(String, Yaml), String> {
    let text = read_text(path, MAX_FILE_BYTES).map_err(|error| error.to_string())?;
    let tree = tree::parse_as(&text)?;
    Ok((text, tree))
}

fn explain(reason: &str, text: &str, tree: &Yaml) -> String {
    // rcl loses its place at an empty group, and then blames a later line.
    if let Some((path, key)) = empty_group(tree, "", None) {
        let advice = format!("{key}: ROS cannot read an empty group: remove it, or fill it");
        return with_line(advice, text, line_of(text, &path));
    }
    let advice = if reason.contains("aliasing") {
        Some("ROS does not read YAML aliases: write the value out".into())
    } else if reason.contains("before ros__parameters") || reason.contains("not keys in params") {
        Some(
            "parameters must stand under `/**:` and then `ros__parameters:`, with two underscores"
                .into(),
        )
    } else {
        refused_value("", tree)
    };
    let advice = advice.unwrap_or_else(|| format!("ROS refuses the file: {reason}"));
    with_line(advice, text, blamed_line(reason))
}

fn blamed_line(reason: &str) -> Option<usize> {
    let (_, after) = reason.rsplit_once("line")?;
    after.split_whitespace().next_back()?.parse().ok()
}

fn with_line(advice: String, text: &str, number: Option<usize>) -> String {
    let line = number.and_then(|number| text.lines().nth(number.checked_sub(1)?));
    match number.zip(line) {
        Some((number, line)) => format!("{advice}\n  line {number}: {:.200}", line.trim()),
        None => advice,
    }
}

/// The path from the file's root to the first `{}` among the parameters, and its key.
fn empty_group(value: &Yaml, path: &str, key: Option<&str>) -> Option<(String, String)> {
    let entries = value.as_mapping()?;
    if entries.is_empty() {
        return Some((path.into(), key?.strip_prefix('.')?.into()));
    }
    entries.iter().find_map(|(name, value)| {
        let name = name.as_str()?;
        let key = match key {
            Some(key) => Some(format!("{key}.{name}")),
            None => (name == "ros__parameters").then(String::new),
        };
        empty_group(value, &format!("{path}.{name}"), key.as_deref())
    })
}

/// The first value at or below `key` that rcl cannot hold, with the way to write it.
fn refused_value(key: &str, value: &Yaml) -> Option<String> {
    match value {
        Yaml::Mapping(entries) => entries.iter().find_map(|(name, value)| {
            let key = match name.as_str()? {
                "ros__parameters" => String::new(),
                name if key.is_empty() => name.into(),
                name => format!("{key}.{name}"),
            };
            refused_value(&key, value)
        }),
        Yaml::Null => Some(format!(
            "{key}: has no value: give it one, or remove the key"
        )),
        Yaml::Sequence(items) => Some(format!("{key}: {}", refused_list(items)?)),
        _ => None,
    }
}

fn refused_list(items: &[Yaml]) -> Option<String> {
    if let Some(numbers) = items.iter().map(Yaml::as_f64).collect::<Option<Vec<_>>>() {
        let is_mixed = items.iter().any(Yaml::is_f64) && !items.iter().all(Yaml::is_f64);
        return is_mixed.then(|| {
            format!("ROS refuses a list that mixes integers and decimals: write {numbers:?}")
        });
    }
    if let Some(words) = items.iter().map(Yaml::as_str).collect::<Option<Vec<_>>>() {
        let boolean = words
            .iter()
            .find(|word| BOOLEAN_WORDS.contains(&word.to_lowercase().as_str()))?;
        return Some(format!(
            "ROS reads a bare {boolean} as a boolean: write {words:?}"
        ));
    }
    (!items.iter().all(Yaml::is_bool))
        .then(|| "ROS takes only lists whose items are all numbers or all text".into())
}
