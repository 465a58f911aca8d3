//! Which charts the page has.

use super::trace::Signal;

pub(super) struct Panel {
    pub title: &'static str,
    pub of_each_contact: Option<fn(usize) -> Signal>,
    pub of_the_grasp: Option<(Signal, &'static str)>,
    /// Values run off the chart here: they are unbounded, and only the small ones matter.
    pub ceiling: f64,
    /// Where slip begins, if that is a fixed value.
    pub limit: Option<f64>,
    /// The parameter that is drawn as a level.
    pub threshold: Option<&'static str>,
}

pub(super) const PANELS: [Panel; 7] = {
    const PLAIN: Panel = Panel {
        title: "",
        of_each_contact: None,
        of_the_grasp: None,
        ceiling: f64::INFINITY,
        limit: None,
        threshold: None,
    };
    [
        Panel {
            title: "Utilization of the friction cone",
            threshold: Some("slip.warn"),
            of_each_contact: Some(Signal::Utilization),
            ceiling: 1.2,
            limit: Some(1.0),
            ..PLAIN
        },
        Panel {
            title: "Load margin",
            threshold: Some("min_load_margin"),
            of_the_grasp: Some((Signal::LoadMargin, "")),
            ceiling: 6.0,
            limit: Some(1.0),
            ..PLAIN
        },
        Panel {
            title: "Normal force (N)",
            of_each_contact: Some(Signal::NormalForce),
            of_the_grasp: Some((Signal::RequiredForce, "required")),
            ..PLAIN
        },
        Panel {
            title: "Shear force (N)",
            of_each_contact: Some(Signal::ShearForce),
            ..PLAIN
        },
        Panel {
            title: "Torque about the normal (N mm)",
            of_each_contact: Some(Signal::Torque),
            ..PLAIN
        },
        Panel {
            title: "Disturbance margin (N)",
            threshold: Some("min_disturbance_margin"),
            of_the_grasp: Some((Signal::DisturbanceMargin, "")),
            ..PLAIN
        },
        Panel {
            title: "Epsilon",
            threshold: Some("min_epsilon"),
            of_the_grasp: Some((Signal::Epsilon, "")),
            ..PLAIN
        },
    ]
};
