//! What the application says of the object in hand.

use nalgebra::Point3;

use crate::mechanics::Friction;
use crate::sensing::messages::{ObjectInfo, vector};
use crate::sensing::reading::coefficient;
use crate::sensing::tf::frames::Frames;
use crate::sensing::{ObjectSettings, Rejection};

/// The key in `ObjectInfo`'s extras that tells one kind of object from another.
const NAME: &str = "name";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Object {
    pub mass: Option<f64>,
    pub com: Option<Point3<f64>>,
    pub mu: Option<f64>,
    pub torsion: Option<f64>,
    /// It has a name, so what one grasp shows of its friction holds for the next.
    pub is_named: bool,
}

/// The last message on `~/object`.
#[derive(Default)]
pub struct ToldObject {
    object: Object,
    name: Option<String>,
    /// A latched message may come before its transform: the frame and the centre of mass in it.
    unplaced: Option<(String, Point3<f64>)>,
}

impl ToldObject {
    /// Gives whether the message names the same object as the one before.
    pub fn read(&mut self, message: ObjectInfo) -> Result<bool, Rejection> {
        let com = message.has_com.then(|| vector("com", &message.com));
        let com = com.transpose()?.map(Point3::from);
        let name = message.extras.into_iter().find(|(key, _)| key == NAME);
        let name = name.map(|(_, name)| name);
        self.object = Object {
            // A zero is more often a field left unset than a weightless object.
            mass: coefficient("the mass", message.mass)?.filter(|mass| *mass > 0.0),
            com,
            mu: coefficient("mu", message.mu)?,
            torsion: coefficient("torsion", message.torsion)?,
            is_named: name.is_some(),
        };
        let frame = message.header.frame_id;
        self.unplaced = com.filter(|_| !frame.is_empty()).map(|com| (frame, com));
        let is_same = name.is_some() && name == self.name;
        self.name = name;
        Ok(is_same)
    }

    /// Fixes the centre of mass in the grasp frame, as soon as the transform is there.
    pub fn place(&mut self, frames: Frames) -> Result<(), Rejection> {
        if let Some((frame, com)) = &self.unplaced {
            let pose = frames.grasp_from(frame, None);
            let pose = pose.map_err(|why| why.about("the object's centre of mass is unknown"))?;
            self.object.com = Some(pose * com);
            self.unplaced = None;
        }
        Ok(())
    }

    /// The parameters have changed, and the newer word counts.
    pub fn forget_mass(&mut self) {
        self.object.mass = None;
        self.object.com = None;
        self.unplaced = None;
    }

    /// What the topic told, and the parameters for the rest.
    pub fn or(&self, configured: &ObjectSettings) -> Object {
        Object {
            mass: self.object.mass.or(configured.mass),
            com: self.object.com.or(configured.com),
            ..self.object
        }
    }
}

impl Object {
    /// A pad's friction against this object.
    pub fn friction(&self, configured: Friction) -> Friction {
        let scaled = match self.mu {
            Some(mu) if configured.mu[0] > 0.0 => configured.scaled(mu / configured.mu[0]),
            Some(mu) => Friction {
                mu: [mu; 2],
                ..configured
            },
            None => configured,
        };
        Friction {
            torsion: self.torsion.unwrap_or(scaled.torsion),
            ..scaled
        }
    }
}
