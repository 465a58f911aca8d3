//! The standard messages that ours are made of.

use nalgebra::Vector3;
use serde::{Serialize, Serializer};

use crate::mechanics::Wrench;
use crate::sensing::Time;

const NANOSECONDS: Time = 1_000_000_000;

/// Whole seconds first, since a float cannot hold every count of nanoseconds.
pub(in crate::view) fn epoch_seconds(time: Time) -> f64 {
    time.div_euclid(NANOSECONDS) as f64 + time.rem_euclid(NANOSECONDS) as f64 / 1e9
}

/// A value that JSON shows as the first, and a recording as the second.
pub(super) struct Dual<Text, Wire>(pub Text, pub Wire);

impl<Text: Serialize, Wire: Serialize> Serialize for Dual<Text, Wire> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            self.0.serialize(serializer)
        } else {
            self.1.serialize(serializer)
        }
    }
}

#[derive(Serialize)]
pub(super) struct Header<'a> {
    stamp: Stamp,
    frame_id: &'a str,
}

impl<'a> Header<'a> {
    pub(super) fn new(time: Time, frame_id: &'a str) -> Self {
        let seconds = time.div_euclid(NANOSECONDS);
        let stamp = Stamp {
            sec: Dual(seconds, seconds as i32),
            nanosec: time.rem_euclid(NANOSECONDS) as u32,
        };
        Self { stamp, frame_id }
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
    key: String,
    value: String,
}

pub(super) fn key_values(pairs: Vec<(String, String)>) -> Vec<KeyValue> {
    let pair = |(key, value)| KeyValue { key, value };
    pairs.into_iter().map(pair).collect()
}
