//! An object between two pads, which sticks or slides on an ellipsoidal limit surface.
//!
//! The model is quasi-static while the object sticks. Once it slides, the force that friction
//! leaves over accelerates it. It does not turn in the grip, but a twist uses up friction.

use nalgebra::{Isometry3, Vector3};

use super::TICK;
use super::history::{Hold, PadLoad, Surroundings, length};
use crate::case::Case;
use crate::simulator::story::{GRAVITY, PATCH_RADIUS};

/// The share of the friction that is left for shear, however great the twist.
const LEAST_SHEAR_SHARE: f64 = 0.3;
/// A person who pulls down or aside with under this share of the weight is as good as a table.
const SLIGHT_PULL: f64 = 0.2;

pub struct Body<'a> {
    case: &'a Case,
    pub mass: f64,
    pub mu: f64,
    /// In the palm's frame.
    pub com: Vector3<f64>,
    /// The height of the hand at which the table bears exactly the weight.
    table: f64,
    pub is_stuck_to_table: bool,
    /// The share of the weight that a person bears.
    pub taken_share: f64,
    /// A force from outside, in the world's axes.
    pub pull: Vector3<f64>,
    pub slide: [f64; 2],
    velocity: [f64; 2],
}

impl<'a> Body<'a> {
    /// On a table, between the pads of a hand at this pose.
    pub fn new(case: &'a Case, pose: &Isometry3<f64>) -> Self {
        Self {
            case,
            mass: case.object.mass,
            mu: case.object.mu,
            com: pose.inverse_transform_vector(&Vector3::new(0.0, case.object.off_centre, 0.0)),
            table: pose.translation.z,
            is_stuck_to_table: false,
            taken_share: 0.0,
            pull: Vector3::zeros(),
            slide: [0.0; 2],
            velocity: [0.0; 2],
        }
    }

    pub fn weight(&self) -> f64 {
        self.mass * GRAVITY
    }

    /// N/m of the arm, the pads and the table in series.
    fn stiffness(&self) -> f64 {
        self.case.object.capacity() / self.case.robot.give
    }

    /// Metres that the hand must rise for the table to push with the weight and `force` more.
    pub fn rise_to_press(&self, force: f64, pose: &Isometry3<f64>) -> f64 {
        let mut height = pose.translation.z;
        if self.slide != [0.0; 2] {
            height += (pose.rotation * Vector3::new(0.0, self.slide[0], self.slide[1])).z;
        }
        self.table - height - force / self.stiffness()
    }

    fn table_force(&self, pose: &Isometry3<f64>) -> f64 {
        let force = self.weight() + self.stiffness() * self.rise_to_press(0.0, pose);
        if self.is_stuck_to_table {
            force
        } else {
            force.max(0.0)
        }
    }

    /// `gravity` is less the acceleration, in the palm's axes.
    pub fn advance(
        &mut self,
        squeeze: f64,
        told_squeeze: f64,
        pose: &Isometry3<f64>,
        gravity: Vector3<f64>,
    ) -> (Hold, [PadLoad; 2]) {
        let table_force = self.table_force(pose);
        let borne = table_force + self.taken_share * self.weight();
        let mut load = self.mass * gravity;
        let mut surroundings = Surroundings::Nothing;
        if borne != 0.0 || self.pull != Vector3::zeros() {
            load += pose.inverse_transform_vector(&(self.pull + borne * Vector3::z()));
            let pushes_up = self.pull.xy().norm() <= self.pull.z + SLIGHT_PULL * self.weight();
            // Rounding must not hide a support that bears exactly the weight.
            let is_supported = borne > 0.999 * self.weight() && pushes_up;
            surroundings = if is_supported {
                Surroundings::Support
            } else {
                Surroundings::Disturbance
            };
        }
        let [normal, along, above]: [f64; 3] = load.into();
        let torque: [f64; 3] = self.com.cross(&load).into();

        // The jaws are geared together, so a load along them shifts the push from pad to pad.
        let total_push = (2.0 * squeeze).max(normal.abs()).max(f64::MIN_POSITIVE);
        let capacity = self.mu * total_push;
        let twist_use = torque[0].abs() / (capacity * PATCH_RADIUS);
        let shear_share = (1.0 - twist_use * twist_use)
            .max(LEAST_SHEAR_SHARE.powi(2))
            .sqrt();
        let stiffness = if table_force == 0.0 {
            0.0
        } else {
            self.stiffness()
        };
        let friction = self.rub([along, above], capacity * shear_share, stiffness);

        let twist = -torque[0] / length([twist_use, length([along, above]) / capacity]).max(1.0);
        let couple = [torque[2], -torque[1]].map(|part| part / self.case.width());
        let pads = [1.0, -1.0].map(|side| {
            let push = (total_push - side * normal) / 2.0;
            let share = push / total_push;
            PadLoad {
                push,
                shear: [0, 1].map(|axis| share * friction[axis] + side * couple[axis]),
                twist: share * twist,
            }
        });
        let hold = Hold {
            mass: self.mass,
            mu: self.mu,
            squeeze,
            told_squeeze,
            load: length([
                length(friction) + 2.0 * length(couple),
                twist / PATCH_RADIUS,
            ]),
            shear: length(friction),
            share_on_one_pad: gravity.x.abs() / gravity.norm(),
            felt_gravity: gravity.norm(),
            surroundings,
            slide: self.slide,
            is_sliding: self.velocity != [0.0; 2],
        };
        (hold, pads)
    }

    /// Slides for a tick if it must, and gives the friction on the object.
    fn rub(&mut self, load: [f64; 2], limit: f64, stiffness: f64) -> [f64; 2] {
        let is_still = self.velocity == [0.0; 2];
        if is_still && length(load) <= limit {
            return load.map(|part| -part);
        }
        let heading = if is_still { load } else { self.velocity };
        let direction = heading.map(|part| part / length(heading));
        let kinetic = limit * self.case.object.kinetic_share;
        let damping = kinetic * self.case.object.drag;
        // The drag and the table are too stiff for an explicit step.
        let inertia = self.mass + TICK * (damping + TICK * stiffness);
        self.velocity = [0, 1].map(|axis| {
            let impulse = TICK * (load[axis] - kinetic * direction[axis]);
            (self.mass * self.velocity[axis] + impulse) / inertia
        });
        if self.velocity[0] * direction[0] + self.velocity[1] * direction[1] <= 0.0 {
            self.velocity = [0.0; 2];
        }
        self.slide = [0, 1].map(|axis| self.slide[axis] + TICK * self.velocity[axis]);
        [0, 1].map(|axis| -kinetic * direction[axis] - damping * self.velocity[axis])
    }
}
