//! `visualization_msgs/Marker`, as it is from Humble on.

use serde::Serialize;

use super::parts::{Header, Xyz};
use crate::sensing::Time;
use crate::view::markers::Marker;

/// A string that is empty, or a list that is: its elements' type then makes no difference.
type Unused = &'static str;
type NoElements = &'static [u8];

#[derive(Serialize)]
pub(super) struct MarkerMessage<'a> {
    header: Header<'a>,
    ns: &'a str,
    id: i32,
    kind: i32,
    action: i32,
    pose: (Xyz, [f64; 4]),
    scale: Xyz,
    color: [f32; 4],
    lifetime: (i32, u32),
    frame_locked: bool,
    points: Vec<Xyz>,
    colors: NoElements,
    texture_resource: Unused,
    texture: (Header<'a>, Unused, NoElements),
    uv_coordinates: NoElements,
    text: &'a str,
    mesh_resource: Unused,
    mesh_file: (Unused, NoElements),
    mesh_use_embedded_materials: bool,
}

impl<'a> MarkerMessage<'a> {
    /// A viewer of recordings counts the lifetime from the stamp, so unlike the node's it is not 0.
    pub(super) fn new(marker: &'a Marker, time: Time) -> Self {
        let lifetime = marker.lifetime;
        Self {
            header: Header::new(time, &marker.frame),
            ns: marker.namespace,
            id: marker.id,
            kind: marker.kind as i32,
            action: marker.action as i32,
            pose: (marker.position.coords.into(), [0.0, 0.0, 0.0, 1.0]),
            scale: marker.scale.into(),
            color: marker.color,
            lifetime: (lifetime.as_secs() as i32, lifetime.subsec_nanos()),
            frame_locked: true,
            points: marker.points.iter().map(|p| p.coords.into()).collect(),
            colors: &[],
            texture_resource: "",
            texture: (Header::new(0, ""), "", &[]),
            uv_coordinates: &[],
            text: &marker.text,
            mesh_resource: "",
            mesh_file: ("", &[]),
            mesh_use_embedded_materials: false,
        }
    }
}
