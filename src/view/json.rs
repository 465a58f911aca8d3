//! A status as one line of JSON, with the field names of `GraspStatus.msg`.

use std::io::{self, Write};

use nalgebra::Vector3;
use serde::Serialize;

use crate::mechanics::Wrench;
use crate::monitor::{ContactStatus, Status};
use crate::sensing::Time;

const NANOSECONDS: Time = 1_000_000_000;

/// Numbers that are unbounded or unknown become `null`.
pub(crate) fn write_status_json(out: &mut impl Write, status: &Status) -> io::Result<()> {
    serde_json::to_writer(&mut *out, &StatusJson::from(status))?;
    out.write_all(b"\n")
}

/// Whole seconds first, since a float cannot hold every count of nanoseconds.
pub(super) fn epoch_seconds(time: Time) -> f64 {
    time.div_euclid(NANOSECONDS) as f64 + time.rem_euclid(NANOSECONDS) as f64 / 1e9
}

#[derive(Serialize)]
struct StatusJson<'a> {
    t: f64,
    header: Header<'a>,
    state: &'static str,
    cause: &'static str,
    reason: &'a str,
    grasp_id: u32,
    regrasp_needed: bool,
    regrasp_count: u32,
    advice: AdviceJson<'a>,
    force_closure: bool,
    form_closure: bool,
    holds: bool,
    epsilon: f64,
    epsilon_upper: f64,
    load_margin: f64,
    required_force: f64,
    disturbance_margin: f64,
    weakest_direction: WrenchJson,
    escape: TwistJson,
    center: Xyz,
    length: f64,
    load: WrenchJson,
    load_source: &'static str,
    forces_assumed: bool,
    squeeze: f64,
    friction_estimate: f64,
    contacts: Vec<ContactJson<'a>>,
    extras: Vec<KeyValue>,
}

#[derive(Serialize)]
struct ContactJson<'a> {
    name: &'a str,
    state: &'static str,
    position: Xyz,
    normal: Xyz,
    tangent: Xyz,
    force: Xyz,
    torque: f64,
    mu: f64,
    mu_across: f64,
    torsion: f64,
    utilization: f64,
    force_assumed: bool,
    extras: Vec<KeyValue>,
}

#[derive(Serialize)]
struct Header<'a> {
    stamp: Stamp,
    frame_id: &'a str,
}

#[derive(Serialize)]
struct Stamp {
    sec: i64,
    nanosec: i64,
}

#[derive(Serialize)]
struct AdviceJson<'a> {
    action: &'static str,
    force: f64,
    offset: Xyz,
    text: &'a str,
}

#[derive(Serialize)]
struct WrenchJson {
    force: Xyz,
    torque: Xyz,
}

#[derive(Serialize)]
struct TwistJson {
    linear: Xyz,
    angular: Xyz,
}

#[derive(Serialize)]
struct Xyz {
    x: f64,
    y: f64,
    z: f64,
}

#[derive(Serialize)]
struct KeyValue {
    key: String,
    value: String,
}

fn key_values(pairs: Vec<(String, String)>) -> Vec<KeyValue> {
    let pair = |(key, value)| KeyValue { key, value };
    pairs.into_iter().map(pair).collect()
}

impl<'a> From<&'a Status> for StatusJson<'a> {
    fn from(status: &'a Status) -> Self {
        let (advice, escape) = (&status.advice, status.escape.unwrap_or_default());
        let stamp = Stamp {
            sec: status.time.div_euclid(NANOSECONDS),
            nanosec: status.time.rem_euclid(NANOSECONDS),
        };
        Self {
            t: epoch_seconds(status.time),
            header: Header {
                stamp,
                frame_id: &status.frame,
            },
            state: status.state.name(),
            cause: status.cause.name(),
            reason: &status.reason,
            grasp_id: status.grasp_id,
            regrasp_needed: status.regrasp_needed,
            regrasp_count: status.regrasp_count,
            advice: AdviceJson {
                action: advice.action.name(),
                force: advice.force,
                offset: advice.offset.into(),
                text: &advice.text,
            },
            force_closure: status.force_closure,
            form_closure: status.form_closure,
            holds: status.holds,
            epsilon: status.epsilon,
            epsilon_upper: status.epsilon_upper,
            load_margin: status.load_margin,
            required_force: status.required_force,
            disturbance_margin: status.disturbance_margin,
            weakest_direction: status.weakest_direction.unwrap_or_default().into(),
            escape: TwistJson {
                linear: escape.linear.into(),
                angular: escape.angular.into(),
            },
            center: status.center.coords.into(),
            length: status.length,
            load: status.load.into(),
            load_source: status.load_source.name(),
            forces_assumed: status.forces_assumed,
            squeeze: status.squeeze,
            friction_estimate: status.friction_estimate,
            contacts: status.contacts.iter().map(ContactJson::from).collect(),
            extras: key_values(status.extras.clone()),
        }
    }
}

impl<'a> From<&'a ContactStatus> for ContactJson<'a> {
    fn from(status: &'a ContactStatus) -> Self {
        let contact = &status.contact;
        Self {
            name: &contact.name,
            state: status.state.name(),
            position: contact.position.coords.into(),
            normal: contact.normal.into_inner().into(),
            tangent: contact.tangents()[0].into(),
            force: status.force.into(),
            torque: status.torque,
            mu: contact.friction.mu[0],
            mu_across: contact.friction.mu[1],
            torsion: contact.friction.torsion,
            utilization: status.utilization,
            force_assumed: status.force_assumed,
            extras: key_values(status.extras()),
        }
    }
}

impl From<Wrench> for WrenchJson {
    fn from(wrench: Wrench) -> Self {
        Self {
            force: wrench.force.into(),
            torque: wrench.torque.into(),
        }
    }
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::{Value, json};

    use super::*;
    use crate::view::fixtures::stable_pinch;

    fn parsed(status: &Status) -> Value {
        let mut line = Vec::new();
        write_status_json(&mut line, status).unwrap();
        serde_json::from_slice(&line).unwrap()
    }

    #[test]
    fn the_keys_are_the_fields_of_the_messages() {
        let mut status = parsed(&stable_pinch());
        assert_eq!(
            status.as_object_mut().unwrap().remove("t").unwrap(),
            1_700_000_000.25
        );
        for (object, definition) in [
            (&status, include_str!("../../msg/GraspStatus.msg")),
            (
                &status["contacts"][0],
                include_str!("../../msg/ContactStatus.msg"),
            ),
            (&status["advice"], include_str!("../../msg/Advice.msg")),
        ] {
            let declarations = definition
                .lines()
                .filter_map(|line| line.split('#').next())
                .filter(|line| !line.contains('='));
            let fields: BTreeSet<_> = declarations
                .filter_map(|line| line.split_whitespace().nth(1))
                .collect();
            assert_eq!(
                fields,
                object
                    .as_object()
                    .unwrap()
                    .keys()
                    .map(String::as_str)
                    .collect()
            );
        }
    }

    #[test]
    fn codes_are_names_and_what_is_not_finite_is_null() {
        let status = parsed(&Status {
            load_margin: f64::INFINITY,
            ..stable_pinch()
        });
        assert_eq!(status["state"], "stable");
        assert_eq!(
            status["header"]["stamp"],
            json!({"sec": 1_700_000_000, "nanosec": 250_000_000})
        );
        assert_eq!(
            status["contacts"][1]["force"],
            json!({"x": -20.0, "y": 0.0, "z": 2.5})
        );
        assert!(status["load_margin"].is_null() && status["friction_estimate"].is_null());
    }
}
