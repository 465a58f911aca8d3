//! The layouts of `msg/`, field for field.

use serde::Serialize;

use super::parts::{Dual, Header, KeyValue, TwistMessage, WrenchMessage, Xyz, key_values};
use crate::monitor::{Advice, ContactStatus, SlipWarning, Status};

/// A constant's name, and its value.
type Code = Dual<&'static str, u8>;

macro_rules! code {
    ($value:expr) => {
        Dual($value.name(), $value as u8)
    };
}

#[derive(Serialize)]
pub(super) struct StatusMessage<'a> {
    /// Only JSON has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub t: Option<f64>,
    header: Header<'a>,
    state: Code,
    cause: Code,
    reason: &'a str,
    grasp_id: u32,
    regrasp_needed: bool,
    regrasp_count: u32,
    advice: AdviceMessage<'a>,
    force_closure: bool,
    form_closure: bool,
    holds: bool,
    epsilon: f64,
    epsilon_upper: f64,
    load_margin: f64,
    required_force: f64,
    disturbance_margin: f64,
    weakest_direction: WrenchMessage,
    escape: TwistMessage,
    center: Xyz,
    length: f64,
    load: WrenchMessage,
    load_source: Code,
    forces_assumed: bool,
    squeeze: f64,
    friction_estimate: f64,
    contacts: Vec<ContactMessage<'a>>,
    extras: Vec<KeyValue>,
}

#[derive(Serialize)]
struct ContactMessage<'a> {
    name: &'a str,
    state: Code,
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
struct AdviceMessage<'a> {
    action: Code,
    force: f64,
    offset: Xyz,
    text: &'a str,
}

#[derive(Serialize)]
pub(super) struct SlipMessage<'a> {
    header: Header<'a>,
    grasp_id: u32,
    contact: &'a str,
    severity: Code,
    mode: Code,
    direction: Xyz,
    utilization: f64,
    time_to_slip: f64,
    recommended_force: f64,
    extras: Vec<KeyValue>,
}

#[derive(Serialize)]
pub(super) struct RegraspMessage<'a> {
    header: Header<'a>,
    number: u32,
    grasp_id: u32,
    state: Code,
    cause: Code,
    reason: &'a str,
    advice: AdviceMessage<'a>,
    extras: Vec<KeyValue>,
}

impl<'a> From<&'a Status> for StatusMessage<'a> {
    fn from(status: &'a Status) -> Self {
        let escape = status.escape.unwrap_or_default();
        Self {
            t: None,
            header: Header::new(status.time, &status.frame),
            state: code!(status.state),
            cause: code!(status.cause),
            reason: &status.reason,
            grasp_id: status.grasp_id,
            regrasp_needed: status.regrasp_needed,
            regrasp_count: status.regrasp_count,
            advice: (&status.advice).into(),
            force_closure: status.force_closure,
            form_closure: status.form_closure,
            holds: status.holds,
            epsilon: status.epsilon,
            epsilon_upper: status.epsilon_upper,
            load_margin: status.load_margin,
            required_force: status.required_force,
            disturbance_margin: status.disturbance_margin,
            weakest_direction: status.weakest_direction.unwrap_or_default().into(),
            escape: TwistMessage {
                linear: escape.linear.into(),
                angular: escape.angular.into(),
            },
            center: status.center.coords.into(),
            length: status.length,
            load: status.load.into(),
            load_source: code!(status.load_source),
            forces_assumed: status.forces_assumed,
            squeeze: status.squeeze,
            friction_estimate: status.friction_estimate,
            contacts: status.contacts.iter().map(ContactMessage::from).collect(),
            extras: key_values(status.extras.clone()),
        }
    }
}

impl<'a> From<&'a ContactStatus> for ContactMessage<'a> {
    fn from(status: &'a ContactStatus) -> Self {
        let contact = &status.contact;
        Self {
            name: &contact.name,
            state: code!(status.state),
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

impl<'a> From<&'a Advice> for AdviceMessage<'a> {
    fn from(advice: &'a Advice) -> Self {
        Self {
            action: code!(advice.action),
            force: advice.force,
            offset: advice.offset.into(),
            text: &advice.text,
        }
    }
}

impl<'a> From<&'a SlipWarning> for SlipMessage<'a> {
    fn from(warning: &'a SlipWarning) -> Self {
        Self {
            header: Header::new(warning.time, &warning.frame),
            grasp_id: warning.grasp_id,
            contact: &warning.contact,
            severity: code!(warning.severity),
            mode: code!(warning.mode),
            direction: warning.direction.into(),
            utilization: warning.utilization,
            time_to_slip: warning.time_to_slip,
            recommended_force: warning.recommended_force,
            extras: key_values(vec![("cause".into(), warning.cause.name().into())]),
        }
    }
}

impl<'a> From<&'a Status> for RegraspMessage<'a> {
    fn from(status: &'a Status) -> Self {
        Self {
            header: Header::new(status.time, &status.frame),
            number: status.regrasp_count,
            grasp_id: status.grasp_id,
            state: code!(status.state),
            cause: code!(status.cause),
            reason: &status.reason,
            advice: (&status.advice).into(),
            extras: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::{Value, json};

    use super::*;
    use crate::view::fixtures::stable_pinch;
    use crate::view::write_status_json;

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
            (&status, include_str!("../../../msg/GraspStatus.msg")),
            (
                &status["contacts"][0],
                include_str!("../../../msg/ContactStatus.msg"),
            ),
            (&status["advice"], include_str!("../../../msg/Advice.msg")),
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
