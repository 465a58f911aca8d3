//! Fits each pad to the hand's geometry, or makes one up where the recording has none.

use std::f64::consts::TAU;

use nalgebra::{Matrix3, Point3, Rotation3, Vector3};

use super::Pad;
use crate::setup::draft::{Draft, triple};
use crate::setup::series::mean;
use crate::setup::survey::{Survey, Tree};

/// Metres from the middle of an assumed hand to each pad.
pub const ASSUMED_HALF_WIDTH: f64 = 0.02;
/// Metres. A shorter line gives no direction.
const SHORTEST: f64 = 0.001;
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
    let lines = survey.instants().into_iter().map(to_middle);
    let widest = lines
        .max_by(|a, b| a.norm().total_cmp(&b.norm()))
        .unwrap_or_default();
    let ways = [to_middle(time), widest - to_middle(time)];
    ways.iter()
        .filter_map(|way| way.try_normalize(SHORTEST))
        .collect()
}

fn is_placed(pad: &Pad, tree: &Tree, grasp_frame: &str) -> bool {
    tree.common_ancestor(&[&pad.frame, grasp_frame]).is_some()
}

pub fn place(pads: &mut [Pad], survey: &Survey, grasp_frame: &str, draft: &mut Draft) {
    let faces: Vec<_> = pads
        .iter()
        .map(|pad| (pad.frame.clone(), pad.face.unwrap_or_default()))
        .collect();
    let fingers: Vec<_> = faces
        .iter()
        .map(|(frame, face)| (frame.as_str(), *face))
        .collect();
    let count = pads.len();
    for (index, pad) in pads.iter_mut().enumerate() {
        let touch = pad.signal.touches.first().map(|touch| &touch.span);
        let time = touch.map_or(0.0, |span| span.start.midpoint(span.end));
        let ways = inward(survey, &fingers, index, time);
        if let Some(press) = pad.press {
            pad.axis = press.axis(&ways);
            // A way that lies across the pad says nothing of its sign.
            let mut agreements = ways.iter().map(|way| way.dot(&pad.axis));
            pad.reads_inward = agreements
                .find(|cosine| cosine.abs() > ACROSS)
                .map(|cosine| cosine > 0.0);
        }
        if !pad.sensor.gives_points() && !is_placed(pad, &survey.tree, grasp_frame) {
            assume_frame(pad, TAU * index as f64 / count as f64, draft);
        }
    }
}

/// Faces the middle from `bearing`, turned so that the load on the object points down.
fn assume_frame(pad: &Pad, bearing: f64, draft: &mut Draft) {
    let (normal, sign) = pad.normal_and_sign();
    let loads = pad
        .signal
        .touches
        .iter()
        .filter_map(|touch| Some(pad.shear(&touch.span)?.0 * sign));
    let across = |way: Vector3<f64>| normal.cross(&way).try_normalize(1e-9);
    let sideways = (mean(loads)
        .and_then(across)
        .or(across(Vector3::x()))
        .or(across(Vector3::y())))
    .unwrap_or_default();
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
    if !draft.states_any(&key("")) {
        draft.report_missing(
            "the pads' places",
            "record /tf and /tf_static, or correct replay.frames. The node needs these frames on \
             TF",
        );
    }
    draft.assume(
        &key("position"),
        triple(&position, 4),
        "the pads face each other",
    );
    draft.assume(
        &key("rpy"),
        triple(&Vector3::new(roll, pitch, yaw), 4),
        "the load points down",
    );
}

impl Pad {
    /// The way that it pushes, and the factor from a reading to the force on the object. Without
    /// other fingers to tell, the normal is taken to lie along an axis of its frame, not
    /// against it.
    pub(super) fn normal_and_sign(&self) -> (Vector3<f64>, f64) {
        let reads_inward = self
            .reads_inward
            .unwrap_or(self.axis[self.axis.iamax()] > 0.0);
        let sign = if reads_inward { 1.0 } else { -1.0 };
        (self.axis * sign, sign)
    }
}
