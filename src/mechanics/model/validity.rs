//! What makes a scene fit to analyse.

use nalgebra::Vector3;

use super::{Body, Cone, Contact, Invalid, Scene};

/// No number may be larger, so that no product of them overflows.
pub const MAX_MAGNITUDE: f64 = 1e30;
/// Beside more friction than this, the normal force would be lost to rounding.
const MAX_MU: f64 = 1e6;

impl Scene {
    /// The most contacts in a scene.
    pub const MAX_CONTACTS: usize = 10_000;
    /// The most bodies in a scene.
    pub const MAX_BODIES: usize = 1_000;

    /// Finds the first value that the mechanics cannot use. Every analysis starts with this.
    pub fn validate(&self) -> Result<(), Invalid> {
        check_count("contacts", self.contacts.len(), Self::MAX_CONTACTS)?;
        check_count("bodies", self.bodies.len(), Self::MAX_BODIES)?;
        Cone::new(self.cone.edges, self.cone.fit)?;
        let space = Space {
            planar: self.planar,
        };
        space.linear("gravity", &self.gravity)?;
        space.linear(
            "motion.linear_acceleration",
            &self.motion.linear_acceleration,
        )?;
        space.angular("motion.angular_velocity", &self.motion.angular_velocity)?;
        space.angular(
            "motion.angular_acceleration",
            &self.motion.angular_acceleration,
        )?;
        space.linear("center", &self.center.unwrap_or_default().coords)?;
        if let Some(length) = self.length {
            check_number("length", length)?;
            require(length >= 1.0 / MAX_MAGNITUDE, "length", "must be positive")?;
        }
        for (index, body) in self.bodies.iter().enumerate() {
            space
                .body(body)
                .map_err(|fault| fault.within("bodies", index))?;
        }
        for (index, contact) in self.contacts.iter().enumerate() {
            space
                .contact(contact, self.bodies.len())
                .map_err(|fault| fault.within("contacts", index))?;
        }
        Ok(())
    }

    pub(crate) fn validate_grasp(&self) -> Result<(), Invalid> {
        require(
            self.bodies.len() <= 1,
            "bodies",
            "this applies to at most one body",
        )?;
        self.validate()
    }
}

pub(crate) fn check_count(place: &str, count: usize, limit: usize) -> Result<(), Invalid> {
    if count <= limit {
        return Ok(());
    }
    Err(Invalid::new(
        place,
        format!("{count} {place} are more than the limit of {limit}"),
    ))
}

/// Whether a live grasp's contacts can be analysed.
pub(crate) fn is_usable(contacts: &[Contact], cone: Cone) -> bool {
    let space = Space { planar: false };
    Cone::new(cone.edges, cone.fit).is_ok()
        && contacts
            .iter()
            .all(|contact| space.contact(contact, 1).is_ok())
}

fn require(holds: bool, place: &str, cause: &str) -> Result<(), Invalid> {
    if holds {
        Ok(())
    } else {
        Err(Invalid::new(place, cause))
    }
}

fn check_number(place: &str, value: f64) -> Result<(), Invalid> {
    require(
        value.abs() <= MAX_MAGNITUDE,
        place,
        "must be a finite number of size at most 1e30",
    )
}

fn check_amount(place: &str, value: f64) -> Result<(), Invalid> {
    check_number(place, value)?;
    if value < 0.0 {
        return Err(Invalid::new(
            place,
            format!("must not be negative, but is {value}"),
        ));
    }
    Ok(())
}

struct Space {
    planar: bool,
}

impl Space {
    fn linear(&self, place: &str, vector: &Vector3<f64>) -> Result<(), Invalid> {
        vector
            .iter()
            .try_for_each(|&value| check_number(place, value))?;
        require(
            !self.planar || vector.z == 0.0,
            place,
            "must lie in a planar scene's plane, z = 0",
        )
    }

    fn angular(&self, place: &str, vector: &Vector3<f64>) -> Result<(), Invalid> {
        vector
            .iter()
            .try_for_each(|&value| check_number(place, value))?;
        let is_about_z = vector.x == 0.0 && vector.y == 0.0;
        require(
            !self.planar || is_about_z,
            place,
            "must be about z in a planar scene",
        )
    }

    fn body(&self, body: &Body) -> Result<(), Invalid> {
        check_amount("mass", body.mass)?;
        self.linear("com", &body.com.coords)?;
        body.inertia
            .iter()
            .try_for_each(|&value| check_amount("inertia", value))?;
        self.linear("load.force", &body.load.force)?;
        self.angular("load.torque", &body.load.torque)
    }

    fn contact(&self, contact: &Contact, bodies: usize) -> Result<(), Invalid> {
        self.linear("position", &contact.position.coords)?;
        self.linear("normal", &contact.normal)?;
        require(
            (contact.normal.norm_squared() - 1.0).abs() < 1e-4,
            "normal",
            "must be a unit vector",
        )?;
        contact
            .tangent
            .iter()
            .flatten()
            .try_for_each(|&value| check_number("tangent", value))?;
        for mu in contact.friction.mu {
            check_amount("mu", mu)?;
            require(mu <= MAX_MU, "mu", "must be at most 1e6")?;
        }
        check_amount("torsion", contact.friction.torsion)?;
        check_amount("max_force", contact.max_force.unwrap_or(0.0))?;
        require(
            contact.body < bodies.max(1),
            "body",
            "there is no such body",
        )?;
        require(
            contact.against.is_none_or(|body| body < bodies),
            "against",
            "there is no such body",
        )?;
        require(
            contact.against != Some(contact.body),
            "against",
            "a body cannot push against itself",
        )
    }
}
