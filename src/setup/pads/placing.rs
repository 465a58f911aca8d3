//! Fits each pad to the hand's geometry, or makes one up where the recording has none.

use std::f64::consts::TAU;

use nalgebra::{Matrix3, Point3, Rotation3, Vector3};

use super::{Pad, snap_to_axis};
use crate::config::Value;
use crate::setup::draft::{Draft, triple};
use crate::setup::series::{greatest_by, mean};
use crate::setup::survey::{SourceType, Survey};

/// Metres from the middle of an assumed hand to each pad: half of a small object.
pub const ASSUMED_HALF_WIDTH: f64 = 0.02;
/// The cosine of about 75 degrees. A direction that is further from the axis lies across it.
const ACROSS: f64 = 0.25;

/// In the frame of finger `own`: the way to the middle of all the fingers at `time`, and the way
/// that it has closed on that middle since they were widest. Each finger is a frame and a point.
pub fn inward(
    survey: &Survey,
    fingers: &[(&str, Vector3<f64>)],
    own: usize,
    time: f64,
) -> Vec<Vector3<f64>> {
    let (frame, point) = fingers[own];
    let to_middle = |time: f64| {
        let place = |(other, point): &(&str, Vector3<f64>)| {
            Some((survey.tree.pose(frame, other, time)? * Point3::from(*point)).coords)
        };
        mean(fingers.iter().filter_map(place)).map_or(Vector3::zeros(), |middle| middle - point)
    };
    let widest = greatest_by(survey.instants().map(to_middle), |line| line.norm());
    let ways = [
        to_middle(time),
        widest.unwrap_or_default() - to_middle(time),
    ];
    // A line under a millimetre gives no direction.
    let direction = |way: &Vector3<f64>| way.try_normalize(1e-3);
    ways.iter().filter_map(direction).collect()
}

pub fn place(pads: &mut [Pad], survey: &Survey, grasp_frame: &str, draft: &mut Draft) {
    let frames: Vec<_> = pads.iter().map(|pad| pad.frame.clone()).collect();
    let faces = pads.iter().map(|pad| pad.face.unwrap_or_default());
    let fingers: Vec<_> = frames.iter().map(String::as_str).zip(faces).collect();
    for (index, pad) in pads.iter_mut().enumerate() {
        let ways = inward(survey, &fingers, index, pad.press.time);
        if matches!(&pad.sensor.source_type, SourceType::Mapped(vendor) if vendor.force.len() == 1)
        {
            // A lone pressure has no direction. Two jaws push inwards, and other pads along z.
            let way = ways.last().filter(|_| fingers.len() == 2);
            pad.axis = way.map_or(Vector3::z(), |way| snap_to_axis(*way));
            pad.reads_inward = Some(true);
        } else if let Some(axis) = pad.press.axis(&ways) {
            pad.axis = axis;
            // A way that lies across the pad says nothing of its sign.
            let mut cosines = ways.iter().map(|way| way.dot(&axis));
            let telling = cosines.find(|cosine| cosine.abs() > ACROSS);
            pad.reads_inward = telling.map(|cosine| cosine > 0.0);
        }
        if !pad.sensor.gives_points() && survey.furthest(&pad.frame, grasp_frame).is_none() {
            let bearing = TAU * index as f64 / fingers.len() as f64;
            assume_frame(pad, bearing, grasp_frame, draft);
        }
    }
}

/// Faces the middle from `bearing`, turned so that the load on the object points down.
fn assume_frame(pad: &Pad, bearing: f64, grasp_frame: &str, draft: &mut Draft) {
    let (normal, sign) = pad.normal_and_sign();
    let across = |way: Vector3<f64>| normal.cross(&way).try_normalize(1e-9);
    let ways = [pad.press.load * sign, Vector3::x(), Vector3::y()];
    let sideways = ways.into_iter().find_map(across).unwrap_or_default();
    let in_sensor = Matrix3::from_columns(&[normal, sideways, normal.cross(&sideways)]);
    let inward = Vector3::new(bearing.cos(), bearing.sin(), 0.0);
    let in_hand = Matrix3::from_columns(&[inward, inward.cross(&Vector3::z()), -Vector3::z()]);
    let rotation = Rotation3::from_matrix_unchecked(in_hand * in_sensor.transpose());
    let position = -inward * ASSUMED_HALF_WIDTH - rotation * pad.face.unwrap_or_default();
    let (mut roll, pitch, mut yaw) = rotation.euler_angles();
    // At a right angle of pitch, roll and yaw are one turn, and rounding errors would split it.
    if pitch.cos() < 1e-4 {
        roll = f64::atan2(-rotation[(1, 2)], rotation[(1, 1)]);
        yaw = 0.0;
    }
    let key = |leaf: &str| format!("replay.frames.{}.{leaf}", pad.frame);
    let angles = triple(&Vector3::new(roll, pitch, yaw), 4);
    draft.assume(&key("position"), triple(&position, 4), "facing the others");
    draft.assume(&key("rpy"), angles, "the load points down");

    let mut flags = String::new();
    for (leaf, names) in [("position", "x y z"), ("rpy", "roll pitch yaw")] {
        if let Value::Numbers(values) = &draft.parameters()[&key(leaf)] {
            let flag = |(name, value)| format!("--{name} {value} ");
            flags.extend(names.split(' ').zip(values).map(flag));
        }
    }
    let remedy = format!(
        "only replay reads replay.frames. Check them, and for the node run `ros2 run tf2_ros \
         static_transform_publisher {flags}--frame-id {grasp_frame} --child-frame-id {}`",
        pad.frame
    );
    draft.report_missing(&format!("{} on TF", pad.frame), &remedy);
}
