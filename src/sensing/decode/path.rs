//! Checks a field path against a message definition.

use std::num::NonZeroUsize;
use std::sync::Arc;

use super::schema::{Kind, Layout};
use super::walk::{Step, Steps, pick};
use crate::sensing::Rejection;

pub(super) struct Path {
    /// Those that go by name are filled in for each message.
    pub steps: Steps,
    pub selectors: Vec<Selector>,
    pub end: Kind,
}

/// One `[key=name]`.
pub(super) struct Selector {
    /// The step that it decides.
    depth: usize,
    /// The names are found by the path's first `shared` steps, and then by `to_names`.
    shared: usize,
    to_names: Steps,
    name: String,
}

/// A name that a message lacks.
pub(super) struct Absent {
    pub name: String,
    pub present: Vec<String>,
}

pub(super) fn field_names(layout: &Layout) -> String {
    let names: Vec<_> = layout
        .fields
        .iter()
        .map(|(name, kind)| {
            if matches!(kind, Kind::List(..)) {
                format!("{name}[]")
            } else {
                name.clone()
            }
        })
        .collect();
    format!("{} has {}", layout.name, names.join(", "))
}

/// Splits at the dots, but for those in a name between brackets.
fn parts(path: &str) -> impl Iterator<Item = &str> {
    let mut in_brackets = false;
    path.split(move |letter| {
        if letter == '[' || letter == ']' {
            in_brackets = letter == '[';
        }
        letter == '.' && !in_brackets
    })
}

/// Whether a path may select more than one number: it has `[]` or a slice.
pub fn selects_many(path: &str) -> bool {
    let mut indices = parts(path).filter_map(|part| part.strip_suffix(']')?.split_once('['));
    indices.any(|(_, index)| is_slice(index))
}

fn is_slice(index: &str) -> bool {
    index.is_empty() || (index.contains(':') && !index.contains('='))
}

/// Reads what stands between the brackets of the array `name`, unless it is a `key=name`.
fn elements(name: &str, index: &str, length: usize) -> Result<Step, String> {
    if !is_slice(index) {
        let within = index.parse().ok().filter(|index| *index < length);
        let step = within.map(Step::One);
        return step.ok_or_else(|| format!("{name} has no element {index}"));
    }
    let mut numbers = index.split(':').map(str::trim);
    let mut next_or = |default: usize| match numbers.next() {
        None | Some("") => Some(default),
        Some(number) => number.parse().ok(),
    };
    let stated = (next_or(0), next_or(length), next_or(1));
    let slice = match (stated, numbers.next()) {
        ((Some(start), Some(end), Some(stride)), None) if start < end => {
            NonZeroUsize::new(stride).map(|stride| Step::Slice { start, end, stride })
        }
        _ => None,
    };
    match slice {
        Some(Step::Slice { end, .. }) if end > length => {
            Err(format!("{name} has only {length} elements"))
        }
        Some(slice) => Ok(slice),
        None => Err(format!(
            "[{index}] selects nothing of {name}; a slice is [start:end:stride], \
             with 0 <= start < end and stride > 0"
        )),
    }
}

fn field<'a>(layout: &'a Layout, name: &str) -> Option<(usize, &'a Kind)> {
    let index = layout.fields.iter().position(|(known, _)| known == name)?;
    Some((index, &layout.fields[index].1))
}

impl Path {
    pub fn parse(root: &Kind, text: &str) -> Result<Self, String> {
        let mut path = Self {
            steps: Vec::new(),
            selectors: Vec::new(),
            end: root.clone(),
        };
        // The messages that the path has entered, each with the steps that lead to it.
        let mut entered = Vec::new();
        for part in parts(text) {
            let (name, index) = match part.strip_suffix(']').and_then(|part| part.split_once('[')) {
                Some((name, index)) => (name, Some(index)),
                None => (part, None),
            };
            let Kind::Message(layout) = path.end.clone() else {
                return Err(format!("what comes before {name} has no fields"));
            };
            entered.push((layout.clone(), path.steps.len()));
            let (place, kind) = field(&layout, name)
                .ok_or_else(|| format!("there is no {name}; {}", field_names(&layout)))?;
            path.steps.push(Step::One(place));
            path.end = match (kind, index) {
                (Kind::List(element, length), Some(index)) => {
                    let step = if let Some((key, wanted)) = index.split_once('=') {
                        let selector = path.selector(element, &entered, key.trim(), wanted)?;
                        path.selectors.push(selector);
                        Step::One(0)
                    } else {
                        elements(name, index, length.unwrap_or(usize::MAX))?
                    };
                    path.steps.push(step);
                    (**element).clone()
                }
                (Kind::List(..), None) => {
                    return Err(format!(
                        "{name} is an array: write {name}[0] for one element or {name}[] for all"
                    ));
                }
                (_, Some(_)) => return Err(format!("{name} is not an array")),
                (other, None) => other.clone(),
            };
        }
        Ok(path)
    }

    /// `key` is a text in each element, or else an array of texts in the nearest message around.
    fn selector(
        &self,
        element: &Kind,
        entered: &[(Arc<Layout>, usize)],
        key: &str,
        name: &str,
    ) -> Result<Selector, String> {
        let depth = self.steps.len();
        let in_element = match element {
            Kind::Message(layout) => field(layout, key),
            _ => None,
        };
        let beside = |(layout, shared): &(Arc<Layout>, usize)| match field(layout, key)? {
            (place, Kind::List(names, _)) if matches!(**names, Kind::Text) => {
                Some((*shared, vec![Step::One(place), Step::ALL]))
            }
            _ => None,
        };
        let (shared, to_names) = match in_element {
            Some((place, Kind::Text)) => (depth, vec![Step::ALL, Step::One(place)]),
            _ => entered.iter().rev().find_map(beside).ok_or_else(|| {
                format!("{key} is neither a text in each element nor an array of names beside them")
            })?,
        };
        let is_slice = |step: &Step| matches!(step, Step::Slice { .. });
        if self.steps[..shared].iter().any(is_slice) {
            return Err(format!("[{key}=...] cannot follow [] or a slice"));
        }
        Ok(Selector {
            depth,
            shared,
            to_names,
            name: name.trim().trim_matches(['"', '\'']).into(),
        })
    }

    /// The steps for this message, whose arrays may be in any order.
    pub fn resolve(&self, root: &Kind, bytes: &[u8]) -> Result<Result<Steps, Absent>, Rejection> {
        let mut steps = self.steps.clone();
        for selector in &self.selectors {
            let to_names = [&steps[..selector.shared], &selector.to_names].concat();
            let present = pick(root, &[to_names], bytes)?.texts;
            let Some(index) = present.iter().position(|name| *name == selector.name) else {
                let name = selector.name.clone();
                return Ok(Err(Absent { name, present }));
            };
            steps[selector.depth] = Step::One(index);
        }
        Ok(Ok(steps))
    }
}
