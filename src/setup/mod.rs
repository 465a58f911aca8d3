//! Works out a hand's parameters from a recording of it. It is given the messages, and does no I/O.

mod coefficients;
mod columns;
mod draft;
mod gripper;
mod hand;
mod names;
mod pads;
mod series;
mod survey;
mod units;
mod wrist;

pub use columns::propose_columns;
pub use draft::Draft;
pub use survey::{Surveyor, may_matter};

use std::ops::Range;

use crate::config::default_number;
use draft::{number, text};
use gripper::{Gripper, Jaws};
use pads::Pad;
use series::{greatest, mean};
use survey::{Sensor, SourceType, Survey};
use wrist::Wrist;

/// m/s^2: the mean size of an IMU's reading on an arm, whose motion mostly adds to gravity.
const GRAVITY_WHILE_MOVING: Range<f64> = 8.0..13.0;

/// Narrows a recording down to one hand.
pub struct Choice<'a> {
    /// Parts of names. Empty admits everything.
    pub only: &'a [String],
}

impl Choice<'_> {
    fn admits(&self, names: &[&str]) -> bool {
        let is_named = |part: &String| names.iter().any(|name| name.contains(part));
        self.only.is_empty() || self.only.iter().any(is_named)
    }
}

/// Fills in the draft, or says why the recording shows no hand.
pub fn propose(survey: &Survey, choice: &Choice, draft: &mut Draft) -> Result<(), String> {
    let (mut pads, wrists) = hand::sort(survey, choice, draft);
    let jaws = Jaws::find(survey, &pads, choice, draft);
    let is_used = |pad: &Pad| !pad.signal.touches.is_empty() || pad.sensor.gives_points();
    if !pads.iter().any(is_used) && (jaws.is_none() || !pads.is_empty()) {
        let lack = if pads.is_empty() {
            "no force, tactile or contact topic was found, and no gripper joint that moves"
        } else {
            "no force sensor was touched; record the hand as it grasps something"
        };
        let problems = survey.problems.iter().map(String::as_str);
        return Err([lack]
            .into_iter()
            .chain(problems)
            .collect::<Vec<_>>()
            .join("\n"));
    }

    let mut fingers: Vec<_> = pads.iter().map(|pad| pad.frame.as_str()).collect();
    fingers.extend(
        jaws.iter()
            .flat_map(|jaws| &jaws.fingers)
            .map(String::as_str),
    );
    let arrays = pads
        .iter()
        .map(|pad| &pad.sensor)
        .filter(|sensor| sensor.source_type == SourceType::Contacts);
    let fallback = arrays
        .chain(wrists.iter().copied().filter(|_| pads.is_empty()))
        .next();
    let grasp_frame = hand::write_grasp_frame(
        &fingers,
        fallback.map(|sensor| sensor.frame.as_str()),
        survey,
        draft,
    );
    let world = hand::write_world_frame(&grasp_frame, survey, draft);
    let tf_timeout = greatest(fingers.iter().map(|frame| survey.tree.timeout(frame)));
    if tf_timeout > default_number("tf_timeout") {
        draft.detect("tf_timeout", number(tf_timeout, 1), "from the gaps on /tf");
    }
    pads::place(&mut pads, survey, &grasp_frame, draft);
    pads::write_thresholds(&pads, jaws.is_some(), draft);

    let is_empty = |time: f64| match &jaws {
        Some(jaws) => jaws.is_open(jaws.joint.positions.at(time)),
        None => pads.iter().all(|pad| !pad.signal.is_touched(time)),
    };
    let wrist = nearest(&wrists, &grasp_frame, survey).and_then(|sensor| {
        let is_known = survey
            .tree
            .common_ancestor(&[&sensor.frame, &grasp_frame])
            .is_some();
        let own = if is_known {
            &sensor.frame
        } else {
            &grasp_frame
        };
        let frame = draft.stated_text("wrist.frame").unwrap_or(own);
        Wrist::weigh(sensor, frame, world.as_deref(), survey, &is_empty)
    });
    if let Some(jaws) = &jaws {
        let gripper = Gripper::new(jaws, &pads, wrist.as_ref(), survey);
        gripper.write(draft);
        if pads.is_empty() {
            gripper.write_pads(survey, &grasp_frame, draft);
        }
    } else if !draft.states_any("gripper.") {
        draft.report_missing(
            "a gripper joint",
            "if the hand has one, record /joint_states as it opens and closes",
        );
    }
    if let Some(wrist) = &wrist {
        wrist.write(survey, &grasp_frame, draft);
    }
    write_imu(survey, &grasp_frame, draft);
    if !pads.is_empty() {
        pads::write_sources(&pads, survey, draft);
    }
    if wrist.is_none() && !pads.iter().any(Pad::measures_shear) && !draft.states_any("object.mass")
    {
        draft.report_missing(
            "the load",
            "no sensor measures it, so set object.mass or publish on ~/object; until then no \
             grasp is STABLE",
        );
    }
    for problem in &survey.problems {
        draft.report(format!("not read: {problem}"));
    }
    Ok(())
}

/// Of two arms' wrists, the one that moves with the hand and is nearest to it.
fn nearest<'a>(wrists: &[&'a Sensor], grasp_frame: &str, survey: &Survey) -> Option<&'a Sensor> {
    let distance = |sensor: &Sensor| {
        let pose = |time| survey.tree.pose(grasp_frame, &sensor.frame, time);
        let poses = survey.instants().into_iter().map(pose);
        greatest(poses.map(|pose| pose.map_or(f64::MAX, |pose| pose.translation.vector.norm())))
    };
    wrists
        .iter()
        .copied()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

/// An IMU serves if it is fixed to the hand and its readings include gravity.
fn write_imu(survey: &Survey, grasp_frame: &str, draft: &mut Draft) {
    for imu in &survey.imus {
        let readings = &imu.accelerations;
        let size = mean(readings.values.iter().map(|reading| reading.norm())).unwrap_or(0.0);
        if !survey
            .tree
            .is_rigid(grasp_frame, &imu.frame, &survey.instants())
        {
            draft.report(format!(
                "left out: {} is not fixed to {grasp_frame} on TF",
                imu.topic
            ));
        } else if !GRAVITY_WHILE_MOVING.contains(&size) {
            draft.report(format!(
                "left out: {} reads {size:.1} m/s^2, and not gravity",
                imu.topic
            ));
        } else {
            draft.detect(
                "imu.topic",
                text(&imu.topic),
                &format!("{:.0} Hz, fixed to the hand", readings.rate()),
            );
            draft.detect(
                "imu.timeout",
                number(readings.timeout(), 1),
                "from its gaps",
            );
            return draft.report(format!("imu: {} at {:.0} Hz", imu.topic, readings.rate()));
        }
    }
}
