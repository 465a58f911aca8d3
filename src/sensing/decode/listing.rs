//! Tells what a message type or a message holds, for finding paths that nobody has stated.

use super::path::Path;
use super::schema::Kind;
use super::walk::pick;
use crate::sensing::Schemas;

/// Fields that are visited in one type. Nested definitions can multiply them without end.
const MOST_FIELDS: usize = 2000;

impl Schemas {
    /// The path to every number of a type, with `[]` for each array, in the definition's order.
    pub(crate) fn number_paths(&self, message_type: &str) -> Result<Vec<String>, String> {
        let mut pending = vec![(String::new(), Kind::Message(self.layout(message_type)?))];
        let mut paths = Vec::new();
        for _ in 0..MOST_FIELDS {
            match pending.pop() {
                Some((path, Kind::Number(_))) => paths.push(path[1..].into()),
                Some((path, Kind::List(element, _))) => pending.push((path + "[]", *element)),
                Some((path, Kind::Message(layout))) => {
                    let fields = layout.fields.iter().rev();
                    pending.extend(
                        fields.map(|(name, kind)| (format!("{path}.{name}"), kind.clone())),
                    );
                }
                Some((_, Kind::Text)) => {}
                None => break,
            }
        }
        Ok(paths)
    }

    /// The texts at a path of one message; none if it has no such path.
    pub(crate) fn texts_at(&self, message_type: &str, path: &str, bytes: &[u8]) -> Vec<String> {
        let texts = || {
            let root = Kind::Message(self.layout(message_type).ok()?);
            let steps = Path::parse(&root, path)
                .ok()?
                .resolve(&root, bytes)
                .ok()?
                .ok()?;
            Some(pick(&root, &[steps], bytes).ok()?.texts)
        };
        texts().unwrap_or_default()
    }
}
