//! What a tracked contact looks like to the mechanics and in a status.

use nalgebra::Vector3;

use super::filter::{LocalForce, REPORTED, shares, utilization};
use super::track::{Track, evidence};
use super::{ContactState, ContactStatus, SlipMode};
use crate::mechanics::{Contact, ContactForce, Friction};
use crate::sensing::{ForceLimit, Sensed};

impl Track {
    /// Kinetic while it slips.
    fn friction(&self) -> Friction {
        let kinetic = if self.is_slipping() {
            self.touch.kinetic_share
        } else {
            1.0
        };
        self.touch
            .contact
            .friction
            .scaled(self.static_share * kinetic)
    }

    pub fn normal_force(&self) -> f64 {
        self.filters.levels[REPORTED].force.x.max(0.0)
    }

    /// The contact as the mechanics should see it now.
    pub fn contact(&self) -> Contact {
        let mut contact = self.touch.contact.clone();
        contact.name.clone_from(&self.name);
        contact.friction = self.friction();
        contact.max_force = match self.touch.limit {
            ForceLimit::Present => Some(self.normal_force()),
            ForceLimit::Newtons(force) => Some(force),
            ForceLimit::Unlimited => None,
        };
        contact
    }

    /// The filtered force, on only those axes that the contact model has.
    pub fn measured(&self) -> ContactForce {
        self.in_grasp(&self.filters.levels[REPORTED].force)
    }

    fn in_grasp(&self, force: &LocalForce) -> ContactForce {
        let contact = &self.touch.contact;
        let ([first, second], Friction { mu, torsion }) = (contact.tangents(), contact.friction);
        let counted = |value: f64, coefficient: f64| if coefficient > 0.0 { value } else { 0.0 };
        ContactForce {
            force: *contact.normal * force.x.max(0.0)
                + first * counted(force.y, mu[0])
                + second * counted(force.z, mu[1]),
            torque: counted(force.w, torsion),
        }
    }

    /// The best knowledge of the force, and its utilization. A slip shows the sample that raised it.
    fn best_force(&self) -> (LocalForce, f64) {
        let filtered = self.filters.levels[REPORTED].force;
        if self.touch.sensed == Sensed::Shear {
            let used = |force: &LocalForce| utilization(force, &self.friction());
            let newest = self.filters.levels[0].force;
            let is_ahead = self.slip.state != ContactState::Stuck
                && used(&newest) - used(&filtered)
                    > 4.0 * self.filters.utilization_noise(0, &self.friction());
            let force = if is_ahead { newest } else { filtered };
            return (force, used(&force));
        }
        let (mut force, used) = self.modelled.unwrap_or((LocalForce::zeros(), f64::NAN));
        if self.touch.sensed != Sensed::Nothing {
            force.x = filtered.x;
        }
        (force, used)
    }

    pub fn time_to_slip(&self) -> f64 {
        match self.touch.sensed {
            _ if self.is_slipping() => 0.0,
            Sensed::Shear => evidence(&self.filters, &self.touch, self.static_share).time_to_slip(),
            _ => f64::NAN,
        }
    }

    /// The normal force that would leave this margin.
    pub fn force_for_margin(&self, margin: f64) -> f64 {
        let (force, used) = self.best_force();
        // A contact that its device reports as slipping uses all that it has, whatever its forces say.
        let least = if self.touch.slide.is_some() {
            1.0
        } else {
            utilization(&force, &self.touch.contact.friction) / self.slip.sliding_share
        };
        force.x * margin * used.max(least)
    }

    pub fn status(&self) -> ContactStatus {
        let (local, utilization) = self.best_force();
        let (contact, ContactForce { force, torque }) = (self.contact(), self.in_grasp(&local));
        // The object moves against the friction, along the normal of the limit surface.
        let [along, across, about] = shares(&local, &contact.friction);
        let [first_speed, second_speed, _] =
            shares(&LocalForce::new(0.0, along, across, 0.0), &contact.friction);
        let [first, second] = contact.tangents();
        let (mode, resisted): (_, Vector3<f64>) = match about.abs() > along.hypot(across) {
            true => (SlipMode::Twisting, *contact.normal * about),
            false => (
                SlipMode::Sliding,
                first * first_speed + second * second_speed,
            ),
        };
        ContactStatus {
            contact,
            state: self.slip.state,
            force,
            torque,
            utilization,
            force_assumed: self.touch.sensed != Sensed::Shear,
            mode,
            direction: (-resisted).try_normalize(1e-12).unwrap_or_default(),
        }
    }
}
