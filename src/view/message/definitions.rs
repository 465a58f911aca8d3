//! The schemas that a recording carries: a type's definition, then those of its parts.

use crate::sensing::Schemas;

macro_rules! own {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../msg/", $name, ".msg")))),*]
    };
}

const OWN: [(&str, &str); 8] = own!(
    "Advice",
    "Contact",
    "ContactArray",
    "ContactStatus",
    "GraspStatus",
    "ObjectInfo",
    "RegraspEvent",
    "SlipWarning"
);

/// Each field that holds a code: its message and its name, then the message that declares the codes
/// and the first of them, with which their paragraph begins.
const CODED_FIELDS: [(&str, &str, &str, &str); 9] = [
    ("Advice", "action", "Advice", "NONE"),
    ("ContactStatus", "state", "ContactStatus", "FREE"),
    ("GraspStatus", "state", "GraspStatus", "NO_DATA"),
    ("GraspStatus", "cause", "GraspStatus", "CAUSE_NONE"),
    ("GraspStatus", "load_source", "GraspStatus", "LOAD_NONE"),
    ("RegraspEvent", "state", "GraspStatus", "NO_DATA"),
    ("RegraspEvent", "cause", "GraspStatus", "CAUSE_NONE"),
    ("SlipWarning", "severity", "SlipWarning", "RECOVERED"),
    ("SlipWarning", "mode", "SlipWarning", "MODE_SLIDING"),
];

/// The fields of the standard types that the decoder has no need to know.
#[rustfmt::skip]
const STANDARD: [(&str, &str); 16] = [
    ("diagnostic_msgs/KeyValue", "string key\nstring value"),
    ("geometry_msgs/Pose", "Point position\nQuaternion orientation"),
    ("geometry_msgs/Quaternion", "float64 x\nfloat64 y\nfloat64 z\nfloat64 w"),
    ("geometry_msgs/Transform", "Vector3 translation\nQuaternion rotation"),
    ("geometry_msgs/TransformStamped", "std_msgs/Header header\nstring child_frame_id\nTransform transform"),
    ("geometry_msgs/Twist", "Vector3 linear\nVector3 angular"),
    ("geometry_msgs/Vector3Stamped", "std_msgs/Header header\nVector3 vector"),
    ("sensor_msgs/CompressedImage", "std_msgs/Header header\nstring format\nuint8[] data"),
    ("sensor_msgs/Imu", "std_msgs/Header header\n\
        geometry_msgs/Quaternion orientation\nfloat64[9] orientation_covariance\n\
        geometry_msgs/Vector3 angular_velocity\nfloat64[9] angular_velocity_covariance\n\
        geometry_msgs/Vector3 linear_acceleration\nfloat64[9] linear_acceleration_covariance"),
    ("std_msgs/ColorRGBA", "float32 r\nfloat32 g\nfloat32 b\nfloat32 a"),
    ("std_msgs/String", "string data"),
    ("tf2_msgs/TFMessage", "geometry_msgs/TransformStamped[] transforms"),
    ("visualization_msgs/Marker", "std_msgs/Header header\nstring ns\nint32 id\nint32 type\nint32 action\n\
        geometry_msgs/Pose pose\ngeometry_msgs/Vector3 scale\nstd_msgs/ColorRGBA color\n\
        builtin_interfaces/Duration lifetime\nbool frame_locked\n\
        geometry_msgs/Point[] points\nstd_msgs/ColorRGBA[] colors\n\
        string texture_resource\nsensor_msgs/CompressedImage texture\nUVCoordinate[] uv_coordinates\n\
        string text\nstring mesh_resource\nMeshFile mesh_file\nbool mesh_use_embedded_materials"),
    ("visualization_msgs/MarkerArray", "Marker[] markers"),
    ("visualization_msgs/MeshFile", "string filename\nuint8[] data"),
    ("visualization_msgs/UVCoordinate", "float32 u\nfloat32 v"),
];

/// Looks among our own and the standard types, and then in the user's.
pub(crate) struct Definitions<'a>(pub &'a Schemas);

impl Definitions<'_> {
    /// In the `ros2msg` encoding, with the full name of every part: viewers resolve no others alike.
    pub(crate) fn bundle(&self, type_name: &str) -> Result<String, String> {
        let mut names = vec![type_name.replacen("/msg/", "/", 1)];
        let mut bundle = String::new();
        let mut done = 0;
        while let Some(name) = names.get(done).cloned() {
            if done > 0 {
                bundle += &format!("{}\nMSG: {name}\n", "=".repeat(80));
            }
            for line in self.text(&name)?.lines() {
                let (line, part) = qualified(line.trim(), &name);
                bundle += &(line + "\n");
                names.extend(part.filter(|part| !names.contains(part)));
            }
            done += 1;
        }
        Ok(bundle)
    }

    fn text(&self, name: &str) -> Result<String, String> {
        let own = name
            .strip_prefix("grasp_monitor/")
            .and_then(with_codes_at_their_fields);
        let standard = || find(&STANDARD, name).map(String::from);
        own.or_else(standard).map_or_else(|| self.0.text(name), Ok)
    }
}

fn find(definitions: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    let found = definitions.iter().find(|(known, _)| *known == name);
    found.map(|(_, text)| *text)
}

/// Foxglove names a field's values by the constants that stand straight before it, if no two are
/// equal. Constants are no part of a message's bytes or type, so they can move.
fn with_codes_at_their_fields(message: &str) -> Option<String> {
    let mut text = find(&OWN, message)?.to_owned();
    for (_, field, declarer, first) in CODED_FIELDS.iter().filter(|row| row.0 == message) {
        let mut paragraphs = find(&OWN, declarer)?.split("\n\n");
        let codes = paragraphs.find(|lines| lines.starts_with(&format!("uint8 {first} ")))?;
        let declaration = format!("\nuint8 {field}");
        text = text.replacen(&format!("{codes}\n\n"), "", 1);
        text = text.replacen(&declaration, &format!("\n{codes}{declaration}"), 1);
    }
    Some(text)
}

/// A line of the definition of `owner`, and the message that its field is, if it is one.
fn qualified(line: &str, owner: &str) -> (String, Option<String>) {
    let (kind, rest) = line.split_at(line.find([' ', '\t', '[', '#']).unwrap_or(line.len()));
    let package = owner.split('/').next().unwrap_or_default();
    let part = match kind {
        "Header" => "std_msgs/Header".to_owned(),
        _ if kind.contains('/') => kind.replacen("/msg/", "/", 1),
        _ if kind.starts_with(char::is_uppercase) => format!("{package}/{kind}"),
        _ => return (line.into(), None),
    };
    (format!("{part}{rest}"), Some(part))
}
