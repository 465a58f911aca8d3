//! Writes the `pad` sources of a gripper without force sensing.

use nalgebra::Vector3;

use super::Gripper;
use crate::setup::coefficients::{Coefficients, PATCH_LEVER};
use crate::setup::draft::{Draft, number, text, triple};
use crate::setup::names::{mentions, short_names};
use crate::setup::pads::{ASSUMED_HALF_WIDTH, Trial, inward, snap_to_axis};
use crate::setup::survey::Survey;

/// Newtons: the lowest setting of a Robotiq 2F-85.
const ASSUMED_SQUEEZE: f64 = 20.0;

struct Finger {
    name: String,
    frame: String,
    normal: Vector3<f64>,
    position: Vector3<f64>,
}

impl Gripper<'_> {
    pub fn write_pads(&self, survey: &Survey, grasp_frame: &str, draft: &mut Draft) {
        if draft.states_any("sources.") {
            return;
        }
        if !draft.states_any("squeeze.") {
            draft.assume(
                "squeeze.force",
                number(ASSUMED_SQUEEZE, 0),
                "no sensor measures it",
            );
            draft.report_missing(
                "the squeeze",
                "set squeeze.force to the force of your grasp goal",
            );
        }
        let is_seen = self.jaws.gap.is_some();
        let fingers = if is_seen {
            self.fingers(survey, grasp_frame)
        } else {
            assumed_fingers(grasp_frame)
        };
        let squeeze = draft.number("squeeze.force").unwrap_or(ASSUMED_SQUEEZE);
        let coefficients = Coefficients::from_trials(self.trials(&fingers, squeeze, survey), false);
        for finger in &fingers {
            let key = |leaf: &str| format!("sources.{}.{leaf}", finger.name);
            let frame = text(&finger.frame);
            let normal = triple(&finger.normal, 3);
            draft.detect(&key("type"), text("pad"), "no force topic");
            if is_seen {
                draft.detect(&key("frame"), frame, "the joint moves it");
                draft.measure(&key("normal"), normal, "the way that it closed");
            } else {
                draft.assume(&key("frame"), frame, "TF shows no fingers");
                draft.assume(&key("normal"), normal, "the jaws close along y");
                draft.report_missing(
                    "the fingers' frames",
                    "record /tf and /tf_static as the hand closes",
                );
            }
            draft.assume(
                &key("position"),
                triple(&finger.position, 3),
                "the middle of the pad",
            );
            coefficients.write_mu(draft, &finger.name);
            coefficients.write_torsion(draft, &finger.name);
        }
        draft.report_missing(
            "the pads' places on the fingers",
            "measure them, and correct each position",
        );
        draft.report_missing(
            "the friction",
            "tilt the object on a pad until it slides, and set mu to the tangent",
        );
    }

    /// What the wrist showed the pads to bear in each hold.
    fn trials(&self, fingers: &[Finger], squeeze: f64, survey: &Survey) -> Vec<Trial> {
        let pressure = squeeze * fingers.len() as f64;
        let Finger {
            frame,
            position,
            normal,
            ..
        } = &fingers[0];
        let trial = |span| {
            let wrist = self.wrist?;
            // Shear and torque draw on the same friction.
            let twist = wrist.twist(span, frame, *position, *normal, survey) / PATCH_LEVER;
            Some(Trial {
                ratio: wrist.load(span)?.hypot(twist) / pressure,
                ..Trial::default()
            })
        };
        let holds = self.jaws.rests.iter().filter(|rest| self.holds(rest));
        holds.filter_map(|rest| trial(&rest.span)).collect()
    }

    fn fingers(&self, survey: &Survey, grasp_frame: &str) -> Vec<Finger> {
        let jaws = self.jaws;
        let tree = &survey.tree;
        let origins: Vec<_> = jaws
            .fingers
            .iter()
            .map(|frame| (frame.as_str(), Vector3::zeros()))
            .collect();
        let closure = |time: &f64| jaws.joint.positions.at(*time) * jaws.closing;
        let tightest = survey
            .instants()
            .into_iter()
            .max_by(|a, b| closure(a).total_cmp(&closure(b)));
        let tightest = tightest.unwrap_or_default();
        // Closed on nothing the faces meet, so each is half of what is left from its frame.
        let gap_left = self
            .empty_close()
            .zip(jaws.gap.as_ref())
            .filter(|_| origins.len() == 2);
        let depth = gap_left.map_or(0.0, |(rest, gap)| {
            (gap.intercept + gap.slope * rest.position) / 2.0
        });
        let is_center =
            |frame: &&str| tree.is_under(frame, grasp_frame) && mentions(frame, &["tcp", "grasp"]);
        let center = tree
            .children()
            .filter(|frame| *frame != grasp_frame)
            .find(is_center);
        let finger = |(index, name): (usize, String)| {
            let frame = origins[index].0;
            let ways = inward(survey, &origins, index, tightest);
            let normal = snap_to_axis(ways.last().copied().unwrap_or(Vector3::z()));
            // The pads are level with the tool's centre point, if TF has one.
            let to_center = center.and_then(|center| tree.pose(frame, center, tightest));
            let to_center = to_center.unwrap_or_default().translation.vector;
            Finger {
                name,
                frame: frame.into(),
                normal,
                position: to_center + normal * (depth - to_center.dot(&normal)),
            }
        };
        short_names(&jaws.fingers)
            .into_iter()
            .enumerate()
            .map(finger)
            .collect()
    }
}

fn assumed_fingers(grasp_frame: &str) -> Vec<Finger> {
    let finger = |(name, normal): (&str, Vector3<f64>)| Finger {
        name: name.into(),
        frame: grasp_frame.into(),
        normal,
        position: -normal * ASSUMED_HALF_WIDTH,
    };
    [("left", -Vector3::y()), ("right", Vector3::y())]
        .map(finger)
        .into()
}
