//! Statuses for the tests of the picks and the views.

use nalgebra::{Point3, Vector3};

use crate::mechanics::{Contact, Friction, Wrench};
use crate::monitor::{ContactState, ContactStatus, LoadSource, SlipMode, State, Status};

/// A finger that presses with 20 N along `side` times x, and lifts with 2.5 N.
pub fn finger(name: &str, side: f64) -> ContactStatus {
    let mut contact = Contact::new(
        Point3::new(-0.02 * side, 0.0, -0.1),
        nalgebra::Unit::new_normalize(Vector3::x() * side),
    );
    contact.name = name.into();
    contact.tangent = Some(Vector3::z());
    contact.friction = Friction::soft(0.6, 0.004);
    ContactStatus {
        contact,
        state: ContactState::Stuck,
        force: Vector3::new(20.0 * side, 0.0, 2.5),
        torque: 0.0,
        utilization: 0.21,
        measured: None,
        force_assumed: false,
        mode: SlipMode::Sliding,
        direction: -Vector3::z(),
        friction_range: None,
        friction_estimate: None,
        taxels: Vec::new(),
    }
}

pub fn stable_pinch() -> Status {
    Status {
        time: 1_700_000_000_250_000_000,
        frame: "palm".into(),
        state: State::Stable,
        load: Wrench {
            force: Vector3::z() * -5.0,
            ..Wrench::default()
        },
        load_source: LoadSource::Contacts,
        load_margin: 4.8,
        friction_estimate: f64::NAN,
        contacts: vec![finger("left", 1.0), finger("right", -1.0)],
        ..Status::default()
    }
}
