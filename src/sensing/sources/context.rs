//! What every type of source needs besides its message, and how it makes touches with that.

use nalgebra::Isometry3;

use crate::mechanics::{Contact, ContactForce, Wrench};
use crate::sensing::errors::zero::Channel::Force;
use crate::sensing::fingertip::{ForceSensor, Forces, Press};
use crate::sensing::messages::Header;
use crate::sensing::tf::frames::{Frames, Origin, transformed};
use crate::sensing::{
    Fingertip, Noise, Object, Pad, Reading, Rejection, Sample, Sensed, SensorErrors,
    SourceSettings, Support, Touch,
};

pub struct Context<'a> {
    pub settings: &'a SourceSettings,
    pub frames: Frames<'a>,
    pub object: &'a Object,
    /// A mass or a wrist sensor gives the load, whatever this source measures.
    pub has_other_load: bool,
    pub squeeze: Option<f64>,
    /// Gravity and the hand's motion, which few samples need.
    pub support: &'a dyn Fn() -> Result<Support, Rejection>,
}

impl Origin {
    pub(super) fn sample(self, touches: Vec<Touch>) -> Sample {
        Sample {
            stamp: self.stamp,
            reading: Reading::Touches(touches),
            hint: self.hint,
            ..Sample::default()
        }
    }
}

impl Context<'_> {
    pub(super) fn origin(&self, header: Option<&Header>) -> Result<Origin, Rejection> {
        self.frames.origin(header, self.settings.frame.as_deref())
    }

    /// The sample of a force sensor on a finger. `complete` adds what else the device says.
    pub(super) fn fingertip_sample(
        &self,
        header: Option<&Header>,
        forces: &Forces,
        tip: &Fingertip,
        sensor: &mut ForceSensor,
        complete: impl FnOnce(&mut Touch),
    ) -> Result<Sample, Rejection> {
        let Frames { settings, now, .. } = self.frames;
        let origin = self.origin(header)?;
        let grasp_from_sensor = origin.grasp_from_message;
        let sensor_from_grasp = grasp_from_sensor.inverse();
        let mut own_load = Wrench::default();
        if tip.mass > 0.0 {
            let support = (self.support)().map_err(|why| why.about("gravity is unknown"))?;
            let load = support.load(tip.mass, &(grasp_from_sensor * tip.com));
            own_load = transformed(&sensor_from_grasp, &load);
        }
        let gravity = || Some(sensor_from_grasp * (self.support)().ok()?.gravity);
        let measured = sensor.measure(forces, own_load, gravity, tip, settings, now);
        let mut errors = measured.errors;
        errors.cross_talk = errors.cross_talk.map(|shear| grasp_from_sensor * shear);

        let mut touch = self.touch(&measured.press, &grasp_from_sensor);
        if let Some(stated) = touch.sensor {
            errors.force_noise = stated.force_noise;
        }
        touch.sensor = Some(errors);
        touch.pad = measured.pad.map(|pad| Pad {
            grasp_from_pad: grasp_from_sensor * pad.grasp_from_pad,
            ..pad
        });
        complete(&mut touch);

        let mut sample = origin.sample(vec![touch]);
        sample.raw = Some(measured.raw);
        let offset = sensor.zero.offset(Force).unwrap_or_default().norm();
        if offset > settings.max_offset {
            sample.hint = Some(format!(
                "its offset of {offset:.1} N is more than max_offset; check the sensor, and that \
                 nothing touched it with the hand open"
            ));
        }
        Ok(sample)
    }

    pub(super) fn touch(&self, press: &Press, grasp_from_source: &Isometry3<f64>) -> Touch {
        let surface = &self.settings.surface;
        let mut contact = Contact::new(
            grasp_from_source * press.placement.position,
            grasp_from_source * press.placement.normal,
        );
        contact.name.clone_from(&self.settings.name);
        contact.tangent = surface.tangent.map(|tangent| grasp_from_source * tangent);
        contact.friction = self.object.friction(surface.friction);
        widen_to_patch(&mut contact, press.radius);
        let range = surface.mu_range.filter(|_| self.object.mu.is_none());
        Touch {
            kinetic_share: surface.kinetic_share,
            friction_range: range.map(|range| range.map(|mu| mu / surface.friction.mu[0])),
            sensed: Sensed::Shear,
            sensor: self.settings.noise.map(|deviation| SensorErrors {
                force_noise: Noise {
                    white: deviation * deviation,
                    slow: 0.0,
                },
                ..SensorErrors::default()
            }),
            exerted: ContactForce {
                force: grasp_from_source * press.exerted.force,
                torque: press.exerted.torque,
            },
            ..Touch::unsensed(contact, self.settings.limit)
        }
    }

    /// Gives the configured squeeze, if there is one, to a touch whose force no sensor gives.
    pub(super) fn assume_force(&self, touch: &mut Touch) {
        touch.sensed = match self.squeeze {
            Some(_) => Sensed::Assumed,
            None => Sensed::Nothing,
        };
        touch.exerted = ContactForce {
            force: *touch.contact.normal * self.squeeze.unwrap_or(0.0),
            torque: 0.0,
        };
    }
}

/// Where no torsion is given, pressure spread over a mean radius `r` resists twisting with `mu r`.
pub(super) fn widen_to_patch(contact: &mut Contact, radius: f64) {
    let friction = &mut contact.friction;
    if friction.torsion == 0.0 {
        friction.torsion = friction.mu[0].min(friction.mu[1]) * radius;
    }
}
