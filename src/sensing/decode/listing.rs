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

    /// The texts at a path of one message; none unless the path leads to text.
    pub(crate) fn texts_at(&self, message_type: &str, path: &str, bytes: &[u8]) -> Vec<String> {
        let texts = || {
            let root = Kind::Message(self.layout(message_type).ok()?);
            let path = Path::parse(&root, path)
                .ok()
                .filter(|path| matches!(path.end, Kind::Text))?;
            let steps = path.resolve(&root, bytes).ok()?.ok()?;
            Some(pick(&root, &[steps], bytes).ok()?.texts)
        };
        texts().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::super::cdr::encode;
    use super::*;

    #[test]
    fn a_path_that_ends_short_of_text_has_none() {
        let mut schemas = Schemas::default();
        let bundle = "Name[] joint_names\n===\nMSG: hand/Name\nstring data";
        schemas.add_bundle("hand/msg/State", bundle);
        let texts = |path| schemas.texts_at("hand/msg/State", path, &encode(&vec!["jaw"]));
        assert_eq!(texts("joint_names[].data"), ["jaw"]);
        assert!(texts("joint_names[]").is_empty());
    }
}
