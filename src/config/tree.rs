//! A YAML file's values, with aliases and merge keys resolved within a bound on their size.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor,
};

/// Several times what the largest scene has. Aliases could otherwise multiply without end.
const MAX_VALUES: usize = 1_000_000;
/// The YAML scanner's time grows with the square of the depth of brackets.
const MAX_BRACKET_DEPTH: usize = 200;
/// Text counts as one value for each of these, which is the size of a [`Node`].
const BYTES_A_VALUE: usize = 32;

#[derive(Debug)]
pub enum Node {
    Null,
    Flag(bool),
    Number(f64),
    Text(String),
    List(Vec<Node>),
    Map(BTreeMap<String, Node>),
}

impl fmt::Display for Node {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => write!(out, "nothing"),
            Self::Flag(flag) => write!(out, "{flag}"),
            Self::Number(number) => write!(out, "{number}"),
            Self::Text(text) => write!(out, "`{text:.60}`"),
            Self::List(items) => write!(out, "a list of {}", items.len()),
            Self::Map(_) => write!(out, "keys with values"),
        }
    }
}

/// Errors name the line and the column where there is one.
pub fn parse(text: &str) -> Result<Node, String> {
    // YAML takes nearly all JSON, but not the surrogate pairs that JSON writers escape with.
    if let Ok(node) = from_json(text) {
        return Ok(node);
    }
    check_depth(text)?;
    let yaml = serde_yaml::Deserializer::from_str(text);
    Builder(&Cell::new(MAX_VALUES))
        .deserialize(yaml)
        .map_err(|error| explain(&error, text))
}

/// One JSON value, and nothing else.
pub fn from_json(text: &str) -> Result<Node, serde_json::Error> {
    let mut json = serde_json::Deserializer::from_str(text);
    let node = Builder(&Cell::new(MAX_VALUES)).deserialize(&mut json)?;
    json.end().map(|()| node)
}

/// Adds what a syntax error leaves out: a character that cannot be seen, or else the line itself.
fn explain(error: &serde_yaml::Error, text: &str) -> String {
    let index = error.location().map(|place| place.line().saturating_sub(1));
    match index.and_then(|index| text.lines().nth(index)) {
        Some(line) if line.trim_start_matches(' ').starts_with('\t') => {
            format!("{error}; YAML is indented with spaces, not tabs")
        }
        _ if text.contains('\u{a0}') => {
            format!("{error}; the file has no-break spaces, which YAML takes for letters")
        }
        Some(line) if line.len() <= 120 => format!("{error}; the line is `{}`", line.trim()),
        _ => error.to_string(),
    }
}

/// Reads text as a `T`, once [`parse`] has shown that it is within the bounds.
pub fn parse_as<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    parse(text)?;
    serde_yaml::from_str(text).map_err(|error| error.to_string())
}

fn check_depth(text: &str) -> Result<(), String> {
    let mut depth = 0_usize;
    for (index, line) in text.lines().enumerate() {
        for byte in line.bytes().filter(|_| !line.starts_with('#')) {
            match byte {
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => continue,
            }
            if depth > MAX_BRACKET_DEPTH {
                return Err(format!(
                    "more than {MAX_BRACKET_DEPTH} brackets are open at line {}",
                    index + 1
                ));
            }
        }
    }
    Ok(())
}

/// Holds how many more values may be built.
#[derive(Clone, Copy)]
struct Builder<'a>(&'a Cell<usize>);

impl Builder<'_> {
    fn spend<E: Error>(self, values: usize) -> Result<(), E> {
        let left = self.0.get().checked_sub(values);
        let too_many = || {
            E::custom(format!(
                "the file has more than the limit of {MAX_VALUES} values"
            ))
        };
        self.0.set(left.ok_or_else(too_many)?);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<Node, D::Error> {
        self.spend(1)?;
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Node;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("plain numbers, text, lists and keys, without a `!` tag")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_none<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Node, E> {
        Ok(Node::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Node, E> {
        Ok(Node::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Node, E> {
        Ok(Node::Number(number as f64))
    }

    fn visit_i128<E>(self, number: i128) -> Result<Node, E> {
        Ok(Node::Number(number as f64))
    }

    fn visit_u128<E>(self, number: u128) -> Result<Node, E> {
        Ok(Node::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Node, E> {
        Ok(Node::Number(number))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Node, E> {
        self.spend(text.len() / BYTES_A_VALUE)?;
        Ok(Node::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Node, A::Error> {
        let items = std::iter::from_fn(|| source.next_element_seed(self).transpose());
        items.collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<Node, A::Error> {
        let mut entries = BTreeMap::new();
        while let Some(key) = source.next_key_seed(NewKey(&entries))? {
            self.spend(key.len() / BYTES_A_VALUE)?;
            entries.insert(key, source.next_value_seed(self)?);
        }
        let merged = match entries.remove("<<") {
            Some(Node::List(maps)) => maps,
            single => single.into_iter().collect(),
        };
        for node in merged {
            let Node::Map(defaults) = node else {
                return Err(Error::custom(format!(
                    "`<<` merges keys with values, not {node}"
                )));
            };
            for (key, value) in defaults {
                entries.entry(key).or_insert(value);
            }
        }
        Ok(Node::Map(entries))
    }
}

/// A key that these entries lack. An error has the key's position only while the key is being
/// read; afterwards it has that of the map.
struct NewKey<'a>(&'a BTreeMap<String, Node>);

impl<'de> DeserializeSeed<'de> for NewKey<'_> {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<String, D::Error> {
        source.deserialize_str(self)
    }
}

impl Visitor<'_> for NewKey<'_> {
    type Value = String;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a name as the key")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<String, E> {
        if self.0.contains_key(key) {
            return Err(E::custom(format!("the key `{key:.60}` is given twice")));
        }
        Ok(key.to_owned())
    }
}
