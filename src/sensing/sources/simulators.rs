//! Turns contact points into touches, for our own `ContactArray` and for Gazebo's.

use nalgebra::Isometry3;

use super::context::{Context, widen_to_patch};
use super::patches::{Merging, Patch, Patches, Spread};
use super::points::{self, ContactPoint};
use crate::mechanics::ContactForce;
use crate::sensing::decode::cdr::decode;
use crate::sensing::fingertip::Press;
use crate::sensing::messages::ContactArray;
use crate::sensing::tf::frames::Origin;
use crate::sensing::{CLOSING_TIME, Placement, Rejection, Sample, Time, Touch, seconds_between};

/// What a source of contact points remembers.
#[derive(Default)]
pub struct PointSource {
    patches: Patches,
    /// The first and the last of an unbroken run of messages in which no contact counts.
    weak: Option<(Time, Time)>,
}

impl PointSource {
    pub fn read_array(
        &mut self,
        bytes: &[u8],
        merge_distance: f64,
        context: &Context,
    ) -> Result<Sample, Rejection> {
        let mut message: ContactArray = decode(bytes)?;
        if message.contacts.is_empty() && message.header.frame_id.is_empty() {
            message.header.frame_id = context.frames.settings.grasp_frame.clone();
        }
        let origin = context.origin(Some(&message.header))?;
        let grasp_from_source = origin.grasp_from_message;
        let mut points = points::from_array(&message, &grasp_from_source)?;
        self.patches.undo_flips(&mut points, merge_distance);
        let merging = Merging {
            distance: merge_distance,
            spread: Spread::ByPressure,
        };
        self.sample(points, merging, origin, &grasp_from_source, context)
    }

    pub(super) fn sample(
        &mut self,
        points: Vec<ContactPoint>,
        merging: Merging,
        mut origin: Origin,
        grasp_from_source: &Isometry3<f64>,
        context: &Context,
    ) -> Result<Sample, Rejection> {
        let name = &context.settings.name;
        let patches = self.patches.merge(points, merging, name)?;
        let touch = |patch| touch(patch, grasp_from_source, context);
        let touches = patches.iter().map(touch).collect();
        let pushes = patches.iter().map(|patch| patch.point.pressure());
        let pushes = pushes.map(|push| push.unwrap_or(f64::INFINITY));
        let strongest = pushes.reduce(f64::max);
        origin.hint = self.weakness(strongest, context).or(origin.hint);
        Ok(origin.sample(touches))
    }

    /// Names contacts that have been too weak to count for longer than a closing is.
    fn weakness(&mut self, strongest: Option<f64>, context: &Context) -> Option<String> {
        let (now, least) = (context.frames.now, context.frames.settings.contact_force);
        let goes_on = |(_, last): &_| seconds_between(*last, now) <= context.settings.timeout;
        let run = self.weak.take().filter(goes_on);
        let push = strongest.filter(|push| *push < least)?;
        let since = run.map_or(now, |(since, _)| since);
        self.weak = Some((since, now));
        (seconds_between(since, now) >= CLOSING_TIME).then(|| {
            format!(
                "its contacts are too weak to count: the strongest pushes with {push:.3} N, \
                 and contact_force is {least} N"
            )
        })
    }
}

/// A patch is in the grasp frame already; only the configured tangent is in the source's.
fn touch(patch: &Patch, grasp_from_source: &Isometry3<f64>, context: &Context) -> Touch {
    let point = &patch.point;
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
    let mut touch = context.touch(&press, &Isometry3::identity());
    let contact = &mut touch.contact;
    contact.name.clone_from(&point.name);
    contact.tangent = contact.tangent.map(|tangent| grasp_from_source * tangent);
    if let Some(mu) = point.mu {
        contact.friction.mu = [mu; 2];
        touch.friction_range = None;
    }
    contact.friction.torsion = point.torsion.unwrap_or(contact.friction.torsion);
    widen_to_patch(contact, patch.radius);
    if point.wrench.is_none() {
        context.assume_force(&mut touch);
    }
    touch
}
