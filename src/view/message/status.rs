//! The layouts of `msg/`, field for field and in their order, since CDR has no names.

use std::io::{self, Write};

use serde::Serialize;

use super::parts::{
    Dual, Header, KeyValue, Text, TwistMessage, WrenchMessage, Xyz, epoch_seconds, key_values,
};
use crate::monitor::{Advice, ContactStatus, SlipWarning, Status};
use crate::sensing::encode;

pub(crate) fn encode_status(status: &Status) -> Vec<u8> {
    encode(&StatusMessage::from(status))
}

pub(crate) fn encode_slip(warning: &SlipWarning) -> Vec<u8> {
    encode(&SlipMessage::from(warning))
}

pub(crate) fn encode_regrasp(status: &Status) -> Vec<u8> {
    encode(&RegraspMessage::from(status))
}

/// Numbers that are unbounded or unknown become `null`.
pub(crate) fn write_status_json(out: &mut impl Write, status: &Status) -> io::Result<()> {
    serde_json::to_writer(&mut *out, &timed_status(status))?;
    out.write_all(b"\n")
}

/// The message's fields, after the time in seconds.
pub(crate) fn timed_status(status: &Status) -> impl Serialize {
    StatusMessage {
        t: Some(epoch_seconds(status.time)),
        ..status.into()
    }
}

#[cfg(feature = "python")]
pub(crate) fn slip_fields(warning: &SlipWarning) -> impl Serialize {
    SlipMessage::from(warning)
}

/// A constant's name, and its value.
type Code = Dual<&'static str, u8>;

macro_rules! code {
    ($value:expr) => {
        Dual($value.name(), $value as u8)
    };
}

#[derive(Serialize)]
struct StatusMessage<'a> {
    /// Only JSON has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    t: Option<f64>,
    header: Header<'a>,
    state: Code,
    cause: Code,
    reason: Text<&'a str>,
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
    name: Text<&'a str>,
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
    text: Text<&'a str>,
}

#[derive(Serialize)]
struct SlipMessage<'a> {
    header: Header<'a>,
    grasp_id: u32,
    contact: Text<&'a str>,
    severity: Code,
    mode: Code,
    direction: Xyz,
    utilization: f64,
    time_to_slip: f64,
    recommended_force: f64,
    extras: Vec<KeyValue>,
}

#[derive(Serialize)]
struct RegraspMessage<'a> {
    header: Header<'a>,
    number: u32,
    grasp_id: u32,
    state: Code,
    cause: Code,
    reason: Text<&'a str>,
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
            reason: Text(&status.reason),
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
            name: Text(&contact.name),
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
            text: Text(&advice.text),
        }
    }
}

impl<'a> From<&'a SlipWarning> for SlipMessage<'a> {
    fn from(warning: &'a SlipWarning) -> Self {
        Self {
            header: Header::new(warning.time, &warning.frame),
            grasp_id: warning.grasp_id,
            contact: Text(&warning.contact),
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
            reason: Text(&status.reason),
            advice: (&status.advice).into(),
            extras: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::monitor::{Cause, Severity, SlipMode};
    use crate::picks::fixtures::stable_pinch;

    fn parsed(status: &Status) -> Value {
        let mut line = Vec::new();
        write_status_json(&mut line, status).unwrap();
        serde_json::from_slice(&line).unwrap()
    }

    /// The names of a message's own fields, in the order in which they are written.
    fn written_fields(message: impl Serialize) -> Vec<String> {
        let text = serde_json::to_string_pretty(&message).unwrap();
        let own = text.lines().filter_map(|line| line.strip_prefix("  \""));
        own.map(|line| line.split('"').next().unwrap().into())
            .collect()
    }

    fn declared_fields(definition: &str) -> Vec<&str> {
        definition
            .lines()
            .filter_map(|line| line.split('#').next())
            .filter(|line| !line.contains('='))
            .filter_map(|line| line.split_whitespace().nth(1))
            .collect()
    }

    #[test]
    fn each_layout_has_the_fields_of_its_message_in_order() {
        macro_rules! check {
            ($message:expr, $name:literal) => {
                let definition = include_str!(concat!("../../../msg/", $name, ".msg"));
                assert_eq!(written_fields($message), declared_fields(definition));
            };
        }
        let status = stable_pinch();
        let warning = SlipWarning {
            time: status.time,
            frame: "palm".into(),
            grasp_id: 1,
            contact: "left".into(),
            severity: Severity::AtRisk,
            cause: Cause::NearSlip,
            mode: SlipMode::Sliding,
            direction: status.contacts[0].direction,
            utilization: 0.8,
            time_to_slip: 0.2,
            recommended_force: 25.0,
        };
        check!(StatusMessage::from(&status), "GraspStatus");
        check!(ContactMessage::from(&status.contacts[0]), "ContactStatus");
        check!(AdviceMessage::from(&status.advice), "Advice");
        check!(RegraspMessage::from(&status), "RegraspEvent");
        check!(SlipMessage::from(&warning), "SlipWarning");
    }

    #[test]
    fn codes_are_names_and_what_is_not_finite_is_null() {
        let status = parsed(&Status {
            load_margin: f64::INFINITY,
            ..stable_pinch()
        });
        assert_eq!(status["t"], 1_700_000_000.25);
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

    #[test]
    fn a_nul_in_a_name_does_not_reach_ros() {
        let named = |name: &str| {
            let mut status = stable_pinch();
            status.frame = name.into();
            status.reason = name.into();
            status.advice.text = name.into();
            status.contacts[0].contact.name = name.into();
            status.extras = vec![(name.into(), name.into())];
            status
        };
        assert_eq!(
            encode_status(&named("a\0b")),
            encode_status(&named("a\u{fffd}b"))
        );
        assert_eq!(parsed(&named("a\0b"))["reason"], "a\0b");
    }
}
