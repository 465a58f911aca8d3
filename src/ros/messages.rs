//! The monitor's types as ROS messages.

use nalgebra::{Point3, Vector3};
use r2r::builtin_interfaces::msg::Time as Stamp;
use r2r::diagnostic_msgs::msg::KeyValue;
use r2r::geometry_msgs::msg as geometry;
use r2r::grasp_monitor::msg;
use r2r::std_msgs::msg::Header;
use r2r::{Publisher, WrappedTypesupport};

use crate::mechanics::Wrench;
use crate::monitor::{Advice, ContactStatus, SlipWarning, Status};
use crate::sensing::Time;

/// A message that cannot be sent is no reason to stop monitoring.
pub fn publish<T: WrappedTypesupport + 'static>(publisher: &Publisher<T>, message: &T) {
    if let Err(error) = publisher.publish(message) {
        tracing::warn!(
            "could not publish a {}: {error}",
            std::any::type_name::<T>()
        );
    }
}

/// Every string that is sent passes through here: r2r panics on a NUL, and names come from outside.
pub fn text(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}

pub fn stamp(time: Time) -> Stamp {
    Stamp {
        sec: time.div_euclid(1_000_000_000) as i32,
        nanosec: time.rem_euclid(1_000_000_000) as u32,
    }
}

pub fn header(time: Time, frame: &str) -> Header {
    Header {
        stamp: stamp(time),
        frame_id: text(frame),
    }
}

pub fn key_value(key: &str, value: impl ToString) -> KeyValue {
    KeyValue {
        key: text(key),
        value: text(&value.to_string()),
    }
}

pub fn key_values(pairs: &[(String, String)]) -> Vec<KeyValue> {
    let pair = |(key, value): &(String, String)| key_value(key, value);
    pairs.iter().map(pair).collect()
}

pub fn point(point: &Point3<f64>) -> geometry::Point {
    geometry::Point {
        x: point.x,
        y: point.y,
        z: point.z,
    }
}

pub fn vector(vector: &Vector3<f64>) -> geometry::Vector3 {
    geometry::Vector3 {
        x: vector.x,
        y: vector.y,
        z: vector.z,
    }
}

fn wrench(wrench: &Wrench) -> geometry::Wrench {
    geometry::Wrench {
        force: vector(&wrench.force),
        torque: vector(&wrench.torque),
    }
}

pub fn status(status: &Status) -> msg::GraspStatus {
    let escape = status.escape.unwrap_or_default();
    msg::GraspStatus {
        header: header(status.time, &status.frame),
        state: status.state as u8,
        cause: status.cause as u8,
        reason: text(&status.reason),
        grasp_id: status.grasp_id,
        regrasp_needed: status.regrasp_needed,
        regrasp_count: status.regrasp_count,
        advice: advice(&status.advice),
        force_closure: status.force_closure,
        form_closure: status.form_closure,
        holds: status.holds,
        epsilon: status.epsilon,
        epsilon_upper: status.epsilon_upper,
        load_margin: status.load_margin,
        required_force: status.required_force,
        disturbance_margin: status.disturbance_margin,
        weakest_direction: wrench(&status.weakest_direction.unwrap_or_default()),
        escape: geometry::Twist {
            linear: vector(&escape.linear),
            angular: vector(&escape.angular),
        },
        center: point(&status.center),
        length: status.length,
        load: wrench(&status.load),
        load_source: status.load_source as u8,
        forces_assumed: status.forces_assumed,
        squeeze: status.squeeze,
        friction_estimate: status.friction_estimate,
        contacts: status.contacts.iter().map(contact).collect(),
        extras: key_values(&status.extras),
    }
}

fn contact(status: &ContactStatus) -> msg::ContactStatus {
    let contact = &status.contact;
    msg::ContactStatus {
        name: text(&contact.name),
        state: status.state as u8,
        position: point(&contact.position),
        normal: vector(&contact.normal),
        tangent: vector(&contact.tangents()[0]),
        force: vector(&status.force),
        torque: status.torque,
        mu: contact.friction.mu[0],
        mu_across: contact.friction.mu[1],
        torsion: contact.friction.torsion,
        utilization: status.utilization,
        force_assumed: status.force_assumed,
        extras: key_values(&status.extras()),
    }
}

fn advice(advice: &Advice) -> msg::Advice {
    msg::Advice {
        action: advice.action as u8,
        force: advice.force,
        offset: vector(&advice.offset),
        text: text(&advice.text),
    }
}

pub fn slip(warning: &SlipWarning) -> msg::SlipWarning {
    msg::SlipWarning {
        header: header(warning.time, &warning.frame),
        grasp_id: warning.grasp_id,
        contact: text(&warning.contact),
        severity: warning.severity as u8,
        mode: warning.mode as u8,
        direction: vector(&warning.direction),
        utilization: warning.utilization,
        time_to_slip: warning.time_to_slip,
        recommended_force: warning.recommended_force,
        extras: vec![key_value("cause", warning.cause.name())],
    }
}

pub fn regrasp(status: &Status) -> msg::RegraspEvent {
    msg::RegraspEvent {
        header: header(status.time, &status.frame),
        number: status.regrasp_count,
        grasp_id: status.grasp_id,
        state: status.state as u8,
        cause: status.cause as u8,
        reason: text(&status.reason),
        advice: advice(&status.advice),
        extras: Vec::new(),
    }
}
