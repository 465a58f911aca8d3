//! What tables and charts show of each contact.

use crate::monitor::ContactStatus;

/// Numbers contacts by their first appearance. A simulator can invent names without end, so only
/// the first few get a number.
#[derive(Default)]
pub(super) struct ContactSlots {
    names: Vec<String>,
    overflowed: bool,
}

impl ContactSlots {
    pub(super) const MAX: usize = 32;

    pub(super) fn slot(&mut self, name: &str) -> Option<usize> {
        let known = self.names.iter().position(|known| known == name);
        if known.is_some() || self.names.len() == Self::MAX {
            self.overflowed |= known.is_none();
            return known;
        }
        self.names.push(name.to_owned());
        Some(self.names.len() - 1)
    }

    pub(super) fn names(&self) -> &[String] {
        &self.names
    }

    /// Says so if some contact got no number.
    pub(super) fn overflow_note(&self) -> Option<String> {
        self.overflowed.then(|| {
            format!(
                "only the first {} contacts are shown; --json has them all",
                Self::MAX
            )
        })
    }
}

/// The force along the normal and across it.
pub(super) fn normal_and_shear(status: &ContactStatus) -> (f64, f64) {
    let normal = &status.contact.normal;
    (status.force.dot(normal), status.force.cross(normal).norm())
}

/// A contact's forces as its sensor last read them, or else as the monitor takes them to be.
pub(super) struct Measured {
    pub normal: f64,
    pub shear: f64,
    /// Its size.
    pub torque: f64,
    pub utilization: f64,
}

impl Measured {
    pub(super) fn of(status: &ContactStatus) -> Self {
        let (force, torque, utilization) = match status.measured {
            Some((exerted, utilization)) => (exerted.force, exerted.torque, utilization),
            None => (status.force, status.torque, status.utilization),
        };
        let normal = &status.contact.normal;
        Self {
            normal: force.dot(normal),
            shear: force.cross(normal).norm(),
            torque: torque.abs(),
            utilization,
        }
    }
}
