//! `visualization_msgs/Marker`, as it is from Humble on.

use serde::Serialize;

use super::parts::{Header, Text, Xyz};
use crate::sensing::{Time, encode};
use crate::view::markers::Marker;

/// A `MarkerArray`, with this stamp on each marker.
pub(crate) fn encode_markers(markers: &[Marker], stamp: Time) -> Vec<u8> {
    let stamped = |marker| MarkerMessage::new(marker, stamp);
    encode(&markers.iter().map(stamped).collect::<Vec<_>>())
}

/// A string that is empty, or a list that is: its elements' type then makes no difference.
type Unused = &'static str;
type NoElements = &'static [u8];

#[derive(Serialize)]
struct MarkerMessage<'a> {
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
    text: Text<&'a str>,
    mesh_resource: Unused,
    mesh_file: (Unused, NoElements),
    mesh_use_embedded_materials: bool,
}

impl<'a> MarkerMessage<'a> {
    fn new(marker: &'a Marker, time: Time) -> Self {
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
            text: Text(&marker.text),
            mesh_resource: "",
            mesh_file: ("", &[]),
            mesh_use_embedded_materials: false,
        }
    }
}
