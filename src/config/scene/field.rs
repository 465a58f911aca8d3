//! A value together with its path, so that every fault names its place.

use nalgebra::Vector3;

use crate::config::tree::Node;
use crate::mechanics::Invalid;

pub struct Field<'a> {
    pub node: &'a Node,
    pub path: String,
}

impl<'a> Field<'a> {
    pub fn fault(&self, cause: impl Into<String>) -> Invalid {
        Invalid::new(&self.path, cause)
    }

    pub fn expected(&self, wanted: &str) -> Invalid {
        self.fault(format!("expected {wanted}, but found {}", self.node))
    }

    fn child(&self, key: &str, node: &'a Node) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        Self {
            node,
            path: format!("{}{dot}{key:.60}", self.path),
        }
    }

    /// Requires a map with no keys but `known`, and those that start with `x-`.
    pub fn check_keys(&self, known: &[&str]) -> Result<(), Invalid> {
        let Node::Map(entries) = self.node else {
            return Err(self.expected(&format!("the keys {}", known.join(", "))));
        };
        let is_known = |key: &str| known.contains(&key) || key.starts_with("x-");
        let Some((key, node)) = entries.iter().find(|(key, _)| !is_known(key)) else {
            return Ok(());
        };
        let hint = if key.contains(':') {
            "put a space after the colon".to_owned()
        } else if key.parse::<f64>().is_ok() {
            "write decimals with a point, not a comma".to_owned()
        } else {
            closest(key, known.iter().copied())
                .unwrap_or_else(|| format!("the keys are {}", known.join(", ")))
        };
        Err(self.child(key, node).fault(format!("unknown key; {hint}")))
    }

    /// A key without a value counts as absent.
    pub fn optional(&self, key: &str) -> Option<Self> {
        let Node::Map(entries) = self.node else {
            return None;
        };
        let node = entries
            .get(key)
            .filter(|node| !matches!(node, Node::Null))?;
        Some(self.child(key, node))
    }

    pub fn required(&self, key: &str) -> Result<Self, Invalid> {
        self.optional(key)
            .ok_or_else(|| self.fault(format!("`{key}` is missing")))
    }

    /// What `read` makes of an optional key.
    pub fn read<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Self) -> Result<T, Invalid>,
    ) -> Result<Option<T>, Invalid> {
        self.optional(key).as_ref().map(read).transpose()
    }

    pub fn items(&self) -> Result<impl ExactSizeIterator<Item = Self> + use<'a, '_>, Invalid> {
        let Node::List(items) = self.node else {
            return Err(self.expected("a list"));
        };
        let item = |(index, node)| Self {
            node,
            path: format!("{}[{index}]", self.path),
        };
        Ok(items.iter().enumerate().map(item))
    }

    /// Text counts too, because tools that follow YAML 1.1 turn `1e-3` into text.
    pub fn number(&self) -> Result<f64, Invalid> {
        let number = match self.node {
            Node::Number(number) => Some(*number),
            Node::Text(text) => text.trim().parse().ok(),
            _ => None,
        };
        match number {
            Some(number) if number.is_finite() => Ok(number),
            Some(_) => Err(self.expected("a finite number")),
            None => Err(self.expected("a number such as 0.5 or 1e-3")),
        }
    }

    /// A list of `count` numbers, padded with zeros. `why` explains the count.
    pub fn numbers(&self, count: usize, why: &str) -> Result<Vector3<f64>, Invalid> {
        let items = self.items().ok().filter(|items| items.len() == count);
        let items =
            items.ok_or_else(|| self.expected(&format!("a list of {count} numbers{why}")))?;
        let mut vector = Vector3::zeros();
        for (value, item) in vector.iter_mut().zip(items) {
            *value = item.number()?;
        }
        Ok(vector)
    }

    pub fn name(&self) -> Result<String, Invalid> {
        match self.node {
            Node::Text(text) => Ok(text.clone()),
            Node::Number(_) | Node::Flag(_) => Ok(self.node.to_string()),
            _ => Err(self.expected("a name")),
        }
    }
}

/// Suggests the choice that `typed` is probably a slip for.
pub fn closest<'a>(typed: &str, choices: impl Iterator<Item = &'a str>) -> Option<String> {
    let short = |text: &str| format!("{text:.60}").to_lowercase();
    let likeness = |choice: &str| strsim::jaro_winkler(&short(typed), &short(choice));
    let (score, best) = choices
        .map(|choice| (likeness(choice), choice))
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score > 0.8).then(|| format!("did you mean `{best:.60}`?"))
}
