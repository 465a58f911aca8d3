//! Typed access to parameters that notes what was declared, so that what is left over is a typo.
//!
//! After a problem it carries on with a stand-in value: a misspelt key explains a missing one, so
//! all keys must be known before anything is reported.

mod declaration;
pub mod kind;

pub use declaration::{Declaration, Fallback, Statement};

use std::collections::BTreeSet;

use super::{ParameterError, Parameters, Value};

/// What rcl and the ROS tools set on any node.
const FOREIGN: [&str; 2] = ["start_type_description_service", "qos_overrides."];
const MOST_REPORTED: usize = 8;

pub struct Reader<'a> {
    given: &'a Parameters,
    effective: Parameters,
    /// In the order of reading.
    pub(super) declarations: Vec<Declaration>,
    excused_groups: Vec<String>,
    problems: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(given: &'a Parameters) -> Self {
        Self {
            given,
            effective: Parameters::new(),
            declarations: Vec::new(),
            excused_groups: Vec::new(),
            problems: Vec::new(),
        }
    }

    pub fn refuse(&mut self, key: &str, problem: impl std::fmt::Display) {
        self.problems.push(format!("{key}: {problem}"));
    }

    /// For an optional parameter that the value of another makes necessary.
    pub fn require(&mut self, key: &str, why: &str) {
        if !self.is_given(key) {
            self.refuse(key, format!("is missing. {why}"));
        }
    }

    pub fn is_given(&self, key: &str) -> bool {
        self.given.contains_key(key)
    }

    /// Whether a parameter that was just read is given, with a value that it cannot take.
    pub fn is_refused(&self, key: &str) -> bool {
        self.is_given(key) && !self.effective.contains_key(key)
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
        self.excused_groups.push(format!("{group}."));
    }

    /// Reads a group that is either wholly absent or complete.
    pub fn group<T>(&mut self, group: &str, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.under(group).next().is_some() {
            return Some(read(self));
        }
        // Reading it anyway declares its keys.
        let mut rehearsal = Self::new(self.given);
        read(&mut rehearsal);
        self.declarations.append(&mut rehearsal.declarations);
        None
    }

    /// Gives the value, if one is given and valid.
    fn read<T>(
        &mut self,
        declaration: Declaration,
        convert: impl FnOnce(&Value) -> Option<(T, Value)>,
    ) -> Option<T> {
        let key = &declaration.key;
        let mut found = None;
        match (self.given.get(key), &declaration.fallback) {
            (Some(given), _) => match convert(given) {
                Some((value, canonical)) => {
                    self.effective.insert(key.clone(), canonical);
                    found = Some(value);
                }
                None => {
                    let expected = &declaration.expected;
                    let given = given.to_string();
                    self.refuse(key, format!("must be {expected}, not {given:.80}"));
                }
            },
            (None, Fallback::Default(default)) => {
                self.effective.insert(key.clone(), default.clone());
            }
            (None, Fallback::Required) => self.require(key, &declaration.meaning),
            (None, Fallback::Unset) => {}
        }
        self.declarations.push(declaration);
        found
    }

    /// Gives every parameter that has a value and every declaration, or what is wrong.
    pub fn finish(self) -> Result<(Parameters, Vec<Declaration>), ParameterError> {
        let declared: BTreeSet<&str> = self
            .declarations
            .iter()
            .map(|declaration| declaration.key.as_str())
            .collect();
        let mut problems: Vec<_> = self
            .given
            .keys()
            .filter(|key| !declared.contains(key.as_str()) && !self.is_excused(key))
            .take(MOST_REPORTED)
            .map(|key| self.describe_unknown(key, &declared))
            .collect();
        problems.extend(self.problems);
        problems.truncate(MOST_REPORTED);
        if problems.is_empty() {
            Ok((self.effective, self.declarations))
        } else {
            Err(ParameterError(problems.join("\n")))
        }
    }

    fn is_excused(&self, key: &str) -> bool {
        let groups = self.excused_groups.iter().map(String::as_str);
        groups
            .chain(FOREIGN)
            .any(|excused| key == excused || excused.ends_with('.') && key.starts_with(excused))
    }

    fn describe_unknown(&self, key: &str, declared: &BTreeSet<&str>) -> String {
        let key = format!("{key:.200}");
        let nearest = declared.iter().min_by_key(|known| {
            (
                strsim::damerau_levenshtein(known, &key),
                self.is_given(known),
            )
        });
        format!(
            "{key}: there is no such key here; the nearest valid key is {}",
            nearest.unwrap_or(&"")
        )
    }
}
