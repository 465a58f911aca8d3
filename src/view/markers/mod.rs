//! A status as rviz markers.

mod drawing;
mod shapes;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use nalgebra::{Point3, Vector3};

use crate::monitor::Status;
use drawing::GraspBounds;

/// The values are those of `visualization_msgs/Marker`'s `type`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum MarkerKind {
    #[default]
    Arrow = 0,
    LineList = 5,
    SphereList = 7,
    Text = 9,
}

/// The values are those of `visualization_msgs/Marker`'s `action`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum MarkerAction {
    #[default]
    Add = 0,
    Delete = 2,
}

/// The fields of a `visualization_msgs/Marker`, whose orientation is always the identity.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Marker {
    pub frame: String,
    pub namespace: &'static str,
    pub id: i32,
    pub kind: MarkerKind,
    pub action: MarkerAction,
    pub position: Point3<f64>,
    pub scale: Vector3<f64>,
    /// Red, green, blue and alpha.
    pub color: [f32; 4],
    pub lifetime: Duration,
    pub points: Vec<Point3<f64>>,
    pub text: String,
}

/// Remembers what is on screen, so that ids stay put and what has ended is deleted.
#[derive(Default)]
pub(crate) struct MarkerScene {
    shown: BTreeSet<(&'static str, i32)>,
    slot_by_contact: BTreeMap<String, i32>,
    bounds: GraspBounds,
}

impl MarkerScene {
    /// Markers outlive a node that dies by this long.
    const LIFETIME: Duration = Duration::from_millis(1500);

    /// One `MarkerArray`: all that `status` shows, then deletes for the rest of the last one.
    pub(crate) fn update(&mut self, status: &Status) -> Vec<Marker> {
        self.bounds.follow(status);
        self.assign_slots(status);
        let mut markers = drawing::draw(status, &self.bounds, &self.slot_by_contact);
        // rviz shows an error for a marker that is not finite.
        markers.retain(|marker| {
            marker
                .points
                .iter()
                .chain([&marker.position])
                .flat_map(|point| point.iter())
                .all(|x| x.is_finite())
        });

        let shown: BTreeSet<_> = markers
            .iter()
            .map(|marker| (marker.namespace, marker.id))
            .collect();
        let ended = self.shown.difference(&shown);
        markers.extend(ended.map(|&(namespace, id)| Marker {
            namespace,
            id,
            action: MarkerAction::Delete,
            ..Marker::default()
        }));
        self.shown = shown;
        for marker in &mut markers {
            marker.frame.clone_from(&status.frame);
            marker.lifetime = Self::LIFETIME;
        }
        markers
    }

    /// A contact keeps its slot while it lasts, and a new one takes the lowest that is free.
    fn assign_slots(&mut self, status: &Status) {
        let touching: BTreeSet<_> = status
            .contacts
            .iter()
            .map(|contact| &contact.contact.name)
            .collect();
        self.slot_by_contact
            .retain(|name, _| touching.contains(name));
        let taken: BTreeSet<_> = self.slot_by_contact.values().copied().collect();
        let free = (0..).filter(|slot| !taken.contains(slot));
        let new: Vec<_> = touching
            .into_iter()
            .filter(|name| !self.slot_by_contact.contains_key(*name))
            .cloned()
            .collect();
        self.slot_by_contact.extend(new.into_iter().zip(free));
    }
}
