//! The standard messages that ours are made of.

use std::borrow::Cow;

use nalgebra::Vector3;
use serde::{Serialize, Serializer};

use crate::mechanics::Wrench;
use crate::sensing::Time;

const NANOSECONDS: Time = 1_000_000_000;

/// Whole seconds first, since a float cannot hold every count of nanoseconds.
pub(in crate::view) fn epoch_seconds(time: Time) -> f64 {
    time.div_euclid(NANOSECONDS) as f64 + time.rem_euclid(NANOSECONDS) as f64 / 1e9
}

/// A value that JSON shows as the first, and CDR as the second.
pub(super) struct Dual<Json, Cdr>(pub Json, pub Cdr);

impl<Json: Serialize, Cdr: Serialize> Serialize for Dual<Json, Cdr> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.0.serialize(serializer)
        } else {
            self.1.serialize(serializer)
        }
    }
}

/// ROS ends a string at a NUL, and names come from outside.
pub(crate) fn without_nul(text: &str) -> Cow<'_, str> {
    if text.contains('\0') {
        text.replace('\0', "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// A `string` field.
pub(super) struct Text<S>(pub S);

impl<S: AsRef<str>> Serialize for Text<S> {
    fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
        let text = self.0.as_ref();
        Dual(text, without_nul(text)).serialize(serializer)
    }
}

#[derive(Serialize)]
pub(super) struct Header<'a> {
    stamp: Stamp,
    frame_id: Text<&'a str>,
}

impl<'a> Header<'a> {
    pub(super) fn new(time: Time, frame_id: &'a str) -> Self {
        let seconds = time.div_euclid(NANOSECONDS);
        let stamp = Stamp {
            sec: Dual(seconds, seconds as i32),
            nanosec: time.rem_euclid(NANOSECONDS) as u32,
        };
        Self {
            stamp,
            frame_id: Text(frame_id),
        }
    }
}

#[derive(Serialize)]
struct Stamp {
    sec: Dual<i64, i32>,
    nanosec: u32,
}

#[derive(Serialize)]
pub(super) struct Xyz {
    x: f64,
    y: f64,
    z: f64,
}

impl From<Vector3<f64>> for Xyz {
    fn from(vector: Vector3<f64>) -> Self {
        Self {
            x: vector.x,
            y: vector.y,
            z: vector.z,
        }
    }
}

#[derive(Serialize)]
pub(super) struct WrenchMessage {
    force: Xyz,
    torque: Xyz,
}

impl From<Wrench> for WrenchMessage {
    fn from(wrench: Wrench) -> Self {
        Self {
            force: wrench.force.into(),
            torque: wrench.torque.into(),
        }
    }
}

#[derive(Serialize)]
pub(super) struct TwistMessage {
    pub linear: Xyz,
    pub angular: Xyz,
}

#[derive(Serialize)]
pub(super) struct KeyValue {
    key: Text<String>,
    value: Text<String>,
}

pub(super) fn key_values(pairs: Vec<(String, String)>) -> Vec<KeyValue> {
    let pair = |(key, value)| KeyValue {
        key: Text(key),
        value: Text(value),
    };
    pairs.into_iter().map(pair).collect()
}
