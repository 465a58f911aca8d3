//! Typed access to parameters that notes what was asked for, so that what is left over is a typo.
//!
//! After a problem it carries on with a stand-in value: a misspelt key explains a missing one, so
//! all keys must be known before anything is reported.

use std::collections::BTreeSet;

use nalgebra::{Point3, Unit, Vector3};

use super::{ParameterError, Parameters, Value};
use crate::sensing::full_type_name;

/// What rcl and the ROS tools set on any node.
const FOREIGN: [&str; 3] = [
    "use_sim_time",
    "start_type_description_service",
    "qos_overrides.",
];
const LARGEST: f64 = 1e9;
const MOST_REPORTED: usize = 8;

/// Inclusive bounds, and the same in words.
#[derive(Clone, Copy)]
pub struct Range(pub f64, pub f64, pub &'static str);

pub const ANY: Range = Range(-LARGEST, LARGEST, "a number from -1e9 to 1e9");
pub const NOT_NEGATIVE: Range = Range(0.0, LARGEST, "a number from 0 to 1e9");
pub const POSITIVE: Range = Range(1e-9, LARGEST, "a number above 0, up to 1e9");
pub const SHARE: Range = Range(1e-9, 1.0, "a number above 0, up to 1");

impl Range {
    pub fn admits(self, number: &f64) -> bool {
        (self.0..=self.1).contains(number)
    }
}

pub struct Reader<'a> {
    given: &'a Parameters,
    effective: Parameters,
    asked: BTreeSet<String>,
    problems: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(given: &'a Parameters) -> Self {
        Self {
            given,
            effective: Parameters::new(),
            asked: BTreeSet::new(),
            problems: Vec::new(),
        }
    }

    pub fn refuse(&mut self, key: &str, problem: impl std::fmt::Display) {
        self.problems.push(format!("{key}: {problem}"));
    }

    pub fn is_given(&self, key: &str) -> bool {
        self.given.contains_key(key)
    }

    /// The given keys under `group`, without that prefix.
    pub fn under(&self, group: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let prefix = format!("{group}.");
        self.given
            .keys()
            .filter_map(move |key| key.strip_prefix(&prefix))
    }

    /// Keeps a group's keys out of the spelling check, once the group as a whole has been refused.
    pub fn excuse(&mut self, group: &str) {
        self.asked
            .extend(self.under(group).map(|key| format!("{group}.{key}")));
    }

    /// Reads a group that is either wholly absent or complete.
    pub fn group<T>(&mut self, group: &str, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.under(group).next().is_some() {
            return Some(read(self));
        }
        // Reading it anyway teaches its keys to the spelling check.
        let mut rehearsal = Self::new(self.given);
        read(&mut rehearsal);
        self.asked.append(&mut rehearsal.asked);
        None
    }

    /// `expected` completes "must be ...". `convert` gives the value, and its canonical form.
    pub fn get<T>(
        &mut self,
        key: &str,
        expected: &str,
        convert: impl FnOnce(&Value) -> Option<(T, Value)>,
    ) -> Option<T> {
        self.asked.insert(key.into());
        let given = self.given.get(key)?;
        let Some((value, canonical)) = convert(given) else {
            self.refuse(
                key,
                format!("must be {expected}, not {:.80}", given.to_string()),
            );
            return None;
        };
        self.effective.insert(key.into(), canonical);
        Some(value)
    }

    pub fn default_to<T>(&mut self, key: &str, found: Option<T>, default: T, shown: Value) -> T {
        self.effective.entry(key.into()).or_insert(shown);
        found.unwrap_or(default)
    }

    pub fn require<T: Default>(&mut self, key: &str, found: Option<T>, what: &str) -> T {
        if !self.is_given(key) {
            self.refuse(key, format!("is missing; it is {what}"));
        }
        found.unwrap_or_default()
    }

    pub fn number(&mut self, key: &str, range: Range) -> Option<f64> {
        self.get(key, range.2, |value| {
            value
                .as_number()
                .filter(|number| range.admits(number))
                .map(|number| (number, Value::Double(number)))
        })
    }

    pub fn number_or(&mut self, key: &str, default: f64, range: Range) -> f64 {
        let found = self.number(key, range);
        self.default_to(key, found, default, Value::Double(default))
    }

    pub fn required_number(&mut self, key: &str, range: Range, what: &str) -> f64 {
        let found = self.number(key, range);
        self.require(key, found, what)
    }

    pub fn count(&mut self, key: &str, least: usize, most: usize) -> Option<usize> {
        self.get(
            key,
            &format!("a whole number from {least} to {most}"),
            |value| {
                let number = value.as_number().filter(|number| {
                    number.fract() == 0.0 && (least as f64..=most as f64).contains(number)
                })?;
                Some((number as usize, Value::Integer(number as i64)))
            },
        )
    }

    pub fn count_or(&mut self, key: &str, default: usize, least: usize, most: usize) -> usize {
        let found = self.count(key, least, most);
        self.default_to(key, found, default, Value::Integer(default as i64))
    }

    pub fn flag_or(&mut self, key: &str, default: bool) -> bool {
        let found = self.get(key, "true or false", |value| {
            // rcl reads these words as flags, and our own YAML reader as text.
            let flag = match value {
                Value::Bool(flag) => *flag,
                Value::Text(word)
                    if ["y", "yes", "on", "true"].contains(&&*word.to_lowercase()) =>
                {
                    true
                }
                Value::Text(word)
                    if ["n", "no", "off", "false"].contains(&&*word.to_lowercase()) =>
                {
                    false
                }
                _ => return None,
            };
            Some((flag, Value::Bool(flag)))
        });
        self.default_to(key, found, default, Value::Bool(default))
    }

    fn text_where(
        &mut self,
        key: &str,
        expected: &str,
        accept: impl FnOnce(&str) -> Option<String>,
    ) -> Option<String> {
        self.get(key, expected, |value| match value {
            Value::Text(text) => accept(text.trim()).map(|text| (text.clone(), Value::Text(text))),
            _ => None,
        })
    }

    pub fn text(&mut self, key: &str) -> Option<String> {
        self.text_where(key, "text (quote it if it looks like a number)", |text| {
            (!text.is_empty()).then(|| text.into())
        })
    }

    pub fn text_or(&mut self, key: &str, default: &str) -> String {
        let found = self.text(key);
        self.default_to(key, found, default.into(), Value::Text(default.into()))
    }

    pub fn required_text(&mut self, key: &str, what: &str) -> String {
        let found = self.text(key);
        self.require(key, found, what)
    }

    pub fn topic(&mut self, key: &str) -> Option<String> {
        self.text_where(key, "a ROS name such as /left/wrench", |name| {
            let path = name
                .strip_prefix("~/")
                .or_else(|| name.strip_prefix('/'))
                .unwrap_or(name);
            let is_token = |token: &str| {
                token.starts_with(|c: char| !c.is_ascii_digit())
                    && token.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            };
            path.split('/').all(is_token).then(|| name.into())
        })
    }

    pub fn topic_or(&mut self, key: &str, default: &str) -> String {
        let found = self.topic(key);
        self.default_to(key, found, default.into(), Value::Text(default.into()))
    }

    pub fn required_topic(&mut self, key: &str) -> String {
        let found = self.topic(key);
        self.require(key, found, "the topic to listen to")
    }

    pub fn message_type(&mut self, key: &str) -> Option<String> {
        self.text_where(key, "a type such as package/msg/Name", full_type_name)
    }

    pub fn choice<T: Copy>(&mut self, key: &str, options: &[(&str, T)]) -> Option<T> {
        let names: Vec<_> = options.iter().map(|(name, _)| *name).collect();
        let name = self.text_where(key, &format!("one of {}", names.join(", ")), |text| {
            Some(text.to_lowercase()).filter(|text| names.contains(&text.as_str()))
        })?;
        options
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, option)| *option)
    }

    /// The first option is the default.
    pub fn choice_or_first<T: Copy>(&mut self, key: &str, options: &[(&str, T)]) -> T {
        let found = self.choice(key, options);
        self.default_to(key, found, options[0].1, Value::Text(options[0].0.into()))
    }

    pub fn numbers(
        &mut self,
        key: &str,
        expected: &str,
        accept: impl FnOnce(&[f64]) -> bool,
    ) -> Option<Vec<f64>> {
        self.get(key, expected, |value| match value {
            Value::Numbers(numbers)
                if numbers.iter().all(|number| ANY.admits(number)) && accept(numbers) =>
            {
                Some((numbers.clone(), value.clone()))
            }
            _ => None,
        })
    }

    /// One number that serves for all `N` axes, or one for each.
    pub fn per_axis<const N: usize>(&mut self, key: &str, range: Range) -> Option<[f64; N]> {
        self.get(
            key,
            &format!("{}, or a list of {N} such", range.2),
            |value| {
                let (numbers, canonical) = match value {
                    Value::Numbers(numbers) => (numbers.as_slice().try_into().ok()?, value.clone()),
                    _ => value
                        .as_number()
                        .map(|number| ([number; N], Value::Double(number)))?,
                };
                numbers
                    .iter()
                    .all(|number| range.admits(number))
                    .then_some((numbers, canonical))
            },
        )
    }

    pub fn point(&mut self, key: &str) -> Option<Point3<f64>> {
        self.numbers(key, "three numbers such as [0.0, 0.0, 0.1]", |numbers| {
            numbers.len() == 3
        })
        .map(|numbers| Point3::from_slice(&numbers))
    }

    pub fn point_or_origin(&mut self, key: &str) -> Point3<f64> {
        let found = self.point(key);
        self.default_to(key, found, Point3::origin(), Value::Numbers(vec![0.0; 3]))
    }

    pub fn direction(&mut self, key: &str) -> Option<Unit<Vector3<f64>>> {
        let is_direction = |numbers: &[f64]| {
            numbers.len() == 3 && numbers.iter().any(|number| number.abs() > 1e-100)
        };
        self.numbers(key, "three numbers that are not all zero", is_direction)
            .map(|numbers| Unit::new_normalize(Vector3::from_column_slice(&numbers)))
    }

    #[cfg(feature = "internals")]
    pub fn into_keys(self) -> Vec<String> {
        self.asked.into_iter().collect()
    }

    /// Gives every parameter with its value, or what is wrong.
    pub fn finish(self) -> Result<Parameters, ParameterError> {
        let is_foreign = |key: &str| {
            FOREIGN.iter().any(|foreign| {
                key == *foreign || foreign.ends_with('.') && key.starts_with(foreign)
            })
        };
        let unknown = self
            .given
            .keys()
            .filter(|key| !self.asked.contains(*key) && !is_foreign(key));
        let mut problems: Vec<_> = unknown
            .take(MOST_REPORTED)
            .map(|key| self.describe_unknown(key))
            .collect();
        problems.extend(self.problems);
        problems.truncate(MOST_REPORTED);
        if problems.is_empty() {
            Ok(self.effective)
        } else {
            Err(ParameterError(problems.join("\n")))
        }
    }

    fn describe_unknown(&self, key: &str) -> String {
        let key = format!("{key:.200}");
        let nearest = self.asked.iter().min_by_key(|known| {
            (
                strsim::damerau_levenshtein(known, &key),
                self.is_given(known),
            )
        });
        format!(
            "{key}: there is no such key here; the nearest valid key is {}",
            nearest.map_or("", String::as_str)
        )
    }
}
