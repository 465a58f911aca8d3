//! Turns one source's message into touches in the grasp frame.

mod fingertip;
mod mapped;
mod patches;
pub mod points;

use nalgebra::{Isometry3, Vector3};

use crate::mechanics::{Contact, ContactForce, Wrench};
use crate::sensing::decode::cdr::decode;
use crate::sensing::decode::fields::Fields;
use crate::sensing::decode::messages::{
    ContactArray, GazeboContacts, Vector3Stamped, WrenchStamped, vector,
};
use crate::sensing::jaws::Jaws;
use crate::sensing::offset::Offset;
use crate::sensing::tf::frames::{Frames, Origin};
use crate::sensing::{
    Object, Placement, Reading, Rejection, Sample, Schemas, Sensed, Slide, SourceKind,
    SourceSettings, Touch,
};
use fingertip::Press;
use patches::{Patch, Patches};

/// What a source remembers between messages.
pub struct Source {
    pub offset: Offset,
    patches: Patches,
    fields: Option<Fields>,
}

/// What a source needs to know besides its message.
pub struct Context<'a> {
    pub settings: &'a SourceSettings,
    pub frames: Frames<'a>,
    pub object: &'a Object,
    pub jaws: &'a Jaws,
    pub squeeze: Option<f64>,
}

impl Source {
    pub fn new(settings: &SourceSettings, schemas: &Schemas) -> Result<Self, String> {
        let fields = match &settings.kind {
            SourceKind::Mapped(_, mapping) => Some(
                mapping
                    .fields(schemas)
                    .map_err(|problem| format!("sources.{}: {problem}", settings.name))?,
            ),
            _ => None,
        };
        Ok(Self {
            offset: Offset::default(),
            patches: Patches::default(),
            fields,
        })
    }

    pub fn restart(&mut self) {
        self.patches = Patches::default();
    }

    pub fn read(&mut self, bytes: &[u8], context: &Context) -> Result<Sample, Rejection> {
        let Context {
            settings, frames, ..
        } = *context;
        let (frame, now, least_force) = (
            settings.frame.as_deref(),
            frames.now,
            frames.settings.contact_force,
        );
        let (origin, touches) = match &settings.kind {
            SourceKind::Wrench(tip) => {
                let message: WrenchStamped = decode(bytes)?;
                let wrench =
                    self.offset.corrected(message.wrench.checked()?, now) * tip.force_on.sign();
                let origin = frames.origin(Some(&message.header), frame)?;
                let touch = context.touch(
                    &tip.press_by_wrench(&wrench, least_force),
                    &origin.grasp_from_message,
                );
                (origin, vec![touch])
            }
            SourceKind::Force(tip) => {
                let message: Vector3Stamped = decode(bytes)?;
                let wrench = Wrench {
                    force: vector("a force", &message.vector)?,
                    torque: Vector3::zeros(),
                };
                let force = self.offset.corrected(wrench, now).force * tip.force_on.sign();
                let origin = frames.origin(Some(&message.header), frame)?;
                let touch = context.touch(&tip.press_by_force(force), &origin.grasp_from_message);
                (origin, vec![touch])
            }
            SourceKind::Mapped(tip, mapping) => {
                let picked = self
                    .fields
                    .as_ref()
                    .ok_or(Rejection::Unrelated)?
                    .read(bytes)?;
                let sample = mapping.reduce(&picked, tip, &mut self.offset, least_force, now)?;
                let origin = frames.origin(picked.header.as_ref(), frame)?;
                let touch = Touch {
                    sensed: sample.sensed,
                    slide: sample.slipping.then_some(Slide::Flagged),
                    friction_estimate: sample.friction,
                    ..context.touch(&sample.press, &origin.grasp_from_message)
                };
                (origin, vec![touch])
            }
            SourceKind::Contacts { merge_distance } => {
                let mut message: ContactArray = decode(bytes)?;
                if message.contacts.is_empty() && message.header.frame_id.is_empty() {
                    message
                        .header
                        .frame_id
                        .clone_from(&frames.settings.grasp_frame);
                }
                let origin = frames.origin(Some(&message.header), frame)?;
                let points = points::from_array(&message, &origin.grasp_from_message)?;
                let patches = self
                    .patches
                    .merge(points, *merge_distance, &settings.name)?;
                let touches = patches
                    .iter()
                    .map(|patch| context.patch(patch, &origin.grasp_from_message))
                    .collect();
                (origin, touches)
            }
            SourceKind::Gazebo(finger) => {
                let mut message: GazeboContacts = decode(bytes)?;
                if message.header.frame_id.is_empty() {
                    message
                        .header
                        .frame_id
                        .clone_from(&frames.settings.world_frame);
                }
                let origin = frames.origin(Some(&message.header), None)?;
                let grasp_from_finger = frames
                    .origin(Some(&message.header), frame)?
                    .grasp_from_message;
                let points =
                    finger.points(&message, &origin.grasp_from_message, &grasp_from_finger)?;
                let patches = self
                    .patches
                    .merge(points, finger.merge_distance, &settings.name)?;
                (
                    origin,
                    patches
                        .iter()
                        .map(|patch| context.patch(patch, &grasp_from_finger))
                        .collect(),
                )
            }
            SourceKind::Pad(placement) => {
                let origin = frames.origin(None, frame)?;
                let touch = context
                    .jaws
                    .is_holding()
                    .then(|| context.pad(*placement, &origin.grasp_from_message));
                (origin, touch.into_iter().collect())
            }
        };
        let Origin { stamp, hint, .. } = origin;
        Ok(Sample {
            stamp,
            reading: Reading::Touches(touches),
            hint,
        })
    }
}

impl Context<'_> {
    fn touch(&self, press: &Press, grasp_from_source: &Isometry3<f64>) -> Touch {
        let surface = &self.settings.surface;
        let mut contact = Contact::new(
            grasp_from_source * press.placement.position,
            grasp_from_source * press.placement.normal,
        );
        contact.name.clone_from(&self.settings.name);
        contact.tangent = surface.tangent.map(|tangent| grasp_from_source * tangent);
        contact.friction = self.object.friction(surface.friction);
        widen_to_patch(&mut contact, press.radius);
        Touch {
            contact,
            kinetic_share: surface.kinetic_share,
            limit: self.settings.limit,
            sensed: Sensed::Shear,
            exerted: ContactForce {
                force: grasp_from_source * press.exerted.force,
                torque: press.exerted.torque,
            },
            slide: None,
            friction_estimate: None,
        }
    }

    /// A touch whose force no sensor gives.
    fn assumed(&self, touch: Touch) -> Touch {
        Touch {
            sensed: if self.squeeze.is_some() {
                Sensed::Assumed
            } else {
                Sensed::Nothing
            },
            exerted: ContactForce {
                force: *touch.contact.normal * self.squeeze.unwrap_or(0.0),
                torque: 0.0,
            },
            ..touch
        }
    }

    fn pad(&self, placement: Placement, grasp_from_pad: &Isometry3<f64>) -> Touch {
        let touch = self.touch(
            &Press {
                placement,
                exerted: ContactForce::default(),
                radius: 0.0,
            },
            grasp_from_pad,
        );
        Touch {
            slide: self
                .jaws
                .is_closing_on_its_object()
                .then_some(Slide::JawsClosing),
            ..self.assumed(touch)
        }
    }

    /// A patch is in the grasp frame already; only the configured tangent is in the source's.
    fn patch(&self, Patch { point, radius }: &Patch, grasp_from_source: &Isometry3<f64>) -> Touch {
        let wrench = point.wrench.unwrap_or_default();
        let press = Press {
            placement: Placement {
                position: point.position,
                normal: point.normal,
            },
            exerted: ContactForce {
                force: wrench.force,
                torque: wrench.torque.dot(&point.normal),
            },
            radius: 0.0,
        };
        let mut touch = self.touch(&press, &Isometry3::identity());
        let contact = &mut touch.contact;
        contact.name.clone_from(&point.name);
        contact.tangent = contact.tangent.map(|tangent| grasp_from_source * tangent);
        if let Some(mu) = point.mu {
            contact.friction.mu = [mu; 2];
        }
        contact.friction.torsion = point.torsion.unwrap_or(contact.friction.torsion);
        widen_to_patch(contact, *radius);
        if point.wrench.is_some() {
            touch
        } else {
            self.assumed(touch)
        }
    }
}

/// Where no torsion is given, pressure spread over a mean radius `r` resists twisting with `mu r`.
fn widen_to_patch(contact: &mut Contact, radius: f64) {
    let friction = &mut contact.friction;
    if friction.torsion == 0.0 {
        friction.torsion = friction.mu[0].min(friction.mu[1]) * radius;
    }
}
