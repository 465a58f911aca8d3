//! How a sensor sits in its finger: which way it pushes, its sign, and where its face is.

use nalgebra::{Matrix3, Vector3};

use super::signal::Signal;
use crate::sensing::MOST_CROSS_TALK;
use crate::setup::series::mean;

/// Seconds from a first touch in which the hand only squeezes, and has not yet lifted.
const CLOSING: f64 = 0.25;
/// Degrees by which cross-talk turns a plain press: atan(x) is a little under x.
const CROSS_TALK: f64 = MOST_CROSS_TALK.to_degrees();
/// Degrees by which friction turns a press, at a coefficient of 1.
const FRICTION: f64 = 45.0;
/// Degrees within which two directions are the same.
const SAME: f64 = 2.0;
/// Metres. A contact wanders about this much on its pad.
const WANDERING: f64 = 0.002;

/// The way that the reading points while the pad is pressed.
#[derive(Clone, Copy)]
pub struct Press {
    pub direction: Vector3<f64>,
    /// It was seen as the hand closed, with no load to turn it.
    pub is_plain: bool,
}

pub fn press(signal: &Signal) -> Option<Press> {
    let is_plain = signal.touches.iter().any(|touch| touch.begins);
    let touches = signal
        .touches
        .iter()
        .filter(|touch| touch.begins == is_plain);
    let direction = mean(touches.filter_map(|touch| {
        let closing = touch.span.start..touch.span.start + CLOSING;
        let forces = signal
            .wrenches
            .between(&closing)
            .iter()
            .map(|wrench| wrench.force);
        mean(forces)?.try_normalize(0.0)
    }))?;
    Some(Press {
        direction: direction.try_normalize(1e-6)?,
        is_plain,
    })
}

fn degrees(first: &Vector3<f64>, second: &Vector3<f64>) -> f64 {
    first.angle(second).to_degrees()
}

fn nearest_axis(direction: &Vector3<f64>) -> Vector3<f64> {
    let axis = direction.iamax();
    Vector3::ith(axis, direction[axis].signum())
}

/// The frame's own axis, if the direction is all but that.
pub fn snap_to_axis(direction: Vector3<f64>) -> Vector3<f64> {
    let axis = nearest_axis(&direction);
    if degrees(&axis, &direction) < SAME {
        axis
    } else {
        direction
    }
}

impl Press {
    /// The pad's axis, pointing as the reading does. A press alone cannot tell a slight turn of
    /// the sensor from cross-talk, so the frame's axes and the `inward` directions of the hand's
    /// geometry have their say.
    pub fn axis(&self, inward: &[Vector3<f64>]) -> Vector3<f64> {
        let pressed = self.direction;
        let axis = nearest_axis(&pressed);
        let inward = inward
            .iter()
            .map(|way| snap_to_axis(way * way.dot(&pressed).signum()));
        let off = |way: &Vector3<f64>| degrees(way, &pressed);
        if inward.clone().any(|way| way == axis) && off(&axis) < FRICTION {
            return axis;
        }
        let limit = if self.is_plain { CROSS_TALK } else { FRICTION };
        let nearest = inward
            .chain([axis])
            .min_by(|a, b| off(a).total_cmp(&off(b)));
        nearest.filter(|way| off(way) < limit).unwrap_or(pressed)
    }

    /// The shear that one newton along `axis` shows in a plain press.
    pub fn cross_talk(&self, axis: &Vector3<f64>) -> Vector3<f64> {
        if !self.is_plain || degrees(axis, &self.direction) > CROSS_TALK {
            return Vector3::zeros();
        }
        self.direction / self.direction.dot(axis) - axis
    }
}

/// The point `p` that best explains the torque across `axis` as `p x f`; `None` if there is none.
pub fn face(signal: &Signal, axis: &Vector3<f64>) -> Option<Vector3<f64>> {
    let along = axis * axis.transpose();
    let across = Matrix3::identity() - along;
    let mut gram = Matrix3::zeros();
    let mut moment = Vector3::zeros();
    let mut squares = 0.0;
    for touch in &signal.touches {
        for wrench in signal.wrenches.between(&touch.span) {
            let torque_per_metre = -across * wrench.force.cross_matrix();
            gram += torque_per_metre.transpose() * torque_per_metre;
            moment += torque_per_metre.transpose() * wrench.torque;
            squares += (across * wrench.torque).norm_squared();
        }
    }
    let fit = |stiffness: f64| {
        (gram + along * gram.trace() * stiffness)
            .try_inverse()
            .map(|inverse| inverse * moment)
    };
    let deep = fit(1e-6)?;
    let flat = fit(1e3)?;
    // The depth shows only under changing shear, and a contact that wanders can mimic it.
    let residual = |point: &Vector3<f64>| squares - point.dot(&moment);
    let point = if residual(&deep) < residual(&flat) / 10.0 {
        deep
    } else {
        flat
    };
    (squares > 1e-15).then(|| point.map(|part| if part.abs() < WANDERING { 0.0 } else { part }))
}
