//! Finds the line of a value from its path. The parser tells positions only in its errors,
//! so this reads the file again and fails at that value.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// The line of the value at a path such as `contacts[2].mu`, or of its nearest parent that the
/// text spells out.
pub fn line_of(text: &str, path: &str) -> Option<usize> {
    let steps: Vec<&str> = path
        .split(['.', '[', ']'])
        .filter(|step| !step.is_empty())
        .collect();
    let error = Seek(&steps)
        .deserialize(serde_yaml::Deserializer::from_str(text))
        .err()?;
    Some(error.location()?.line())
}

struct Seek<'a>(&'a [&'a str]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list or a map")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<(), A::Error> {
        if let Some(index) = self.0.first().and_then(|step| step.parse::<usize>().ok()) {
            for _ in 0..index {
                source.next_element::<IgnoredAny>()?;
            }
            source.next_element_seed(Seek(&self.0[1..]))?;
        }
        Err(Error::custom("here"))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut source: A) -> Result<(), A::Error> {
        if let [step, rest @ ..] = self.0 {
            while let Some(is_step) = source.next_key_seed(Key {
                step,
                is_last: rest.is_empty(),
            })? {
                if is_step {
                    return source.next_value_seed(Seek(rest));
                }
                source.next_value::<IgnoredAny>()?;
            }
        }
        Err(Error::custom("here"))
    }
}

/// Fails at the path's last key, since its value may start on a later line.
struct Key<'a> {
    step: &'a str,
    is_last: bool,
}

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<bool, D::Error> {
        source.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = bool;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a key")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<bool, E> {
        if key == self.step && self.is_last {
            Err(E::custom("here"))
        } else {
            Ok(key == self.step)
        }
    }
}
