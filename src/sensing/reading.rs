//! What sensing makes of one message.

use super::{ForceLimit, Time};
use crate::mechanics::{Contact, ContactForce};

/// No robot's force, torque or position comes near this, and products of such numbers stay finite.
const LARGEST_VALUE: f64 = 1e9;

/// An accepted message.
#[derive(Debug)]
pub struct Sample {
    /// The header's stamp, if the message has a header.
    pub stamp: Option<Time>,
    pub reading: Reading,
    /// Something that the user should fix, although the message could be used.
    pub hint: Option<String>,
}

#[derive(Debug)]
pub enum Reading {
    /// Every place where the source may be touching.
    Touches(Vec<Touch>),
    Jaws(JawReading),
    NewObject,
    /// Kept for later use.
    Stored,
}

/// One possible contact, in the grasp frame. Whether it touches is for the monitor to judge.
#[derive(Clone, Debug)]
pub struct Touch {
    /// With its static friction, and no `max_force`.
    pub contact: Contact,
    pub kinetic_share: f64,
    pub limit: ForceLimit,
    pub sensed: Sensed,
    /// On the object. Only what `sensed` names is meaningful.
    pub exerted: ContactForce,
    /// The device's own word that the object is moving.
    pub slide: Option<Slide>,
    /// The device's own estimate.
    pub friction_estimate: Option<f64>,
}

/// How much of a contact's force is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sensed {
    /// The normal force and the friction are measured.
    Shear,
    /// Only the normal force is measured.
    Normal,
    /// The normal force is taken from the configured squeeze.
    Assumed,
    /// It touches, with an unknown force.
    Nothing,
}

impl Sensed {
    pub fn is_measured(self) -> bool {
        matches!(self, Self::Shear | Self::Normal)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slide {
    Flagged,
    JawsClosing,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct JawReading {
    /// 0 is open and 1 closed.
    pub closure: f64,
    /// The jaws have moved open, or were told to.
    pub opening: bool,
    /// The jaws have moved shut.
    pub closing: bool,
    /// The jaws are at their open stop, where they cannot be squeezing.
    pub wide_open: bool,
    /// The jaws are at their closed stop, where the pads may be pressing on each other.
    pub shut: bool,
}

/// Why a message was not used.
#[derive(Clone, Debug, PartialEq)]
pub enum Rejection {
    /// It is not for us, like another robot's joints.
    Unrelated,
    Invalid(String),
    NoTransform(String),
    WrongSign(String),
}

impl Rejection {
    pub(super) fn invalid(problem: impl Into<String>) -> Self {
        Self::Invalid(problem.into())
    }
}

/// Refuses NaN, infinities and absurd sizes in what a message calls `what`.
pub(super) fn check_numbers<'a>(
    what: &str,
    values: impl IntoIterator<Item = &'a f64>,
) -> Result<(), Rejection> {
    match values
        .into_iter()
        .find(|value| value.is_nan() || value.abs() > LARGEST_VALUE)
    {
        Some(value) => Err(Rejection::Invalid(format!("{what} is {value:e}"))),
        None => Ok(()),
    }
}
