//! Sorts the recording's sensors into one hand's pads and its wrist, and finds its frames.

use super::Choice;
use super::draft::{Draft, text};
use super::names::{PAD_WORDS, WRIST_WORDS, mentions, short_names};
use super::pads::Pad;
use super::series::greatest;
use super::survey::{Sensor, SourceType, Survey, VendorSensor, is_topic, sources_on};
use crate::config::MAX_SOURCES;
use crate::sensing::bare;

/// Metres. No hand's fingers are ever further apart.
const WIDEST_HAND: f64 = 0.35;

const WORLD_NAMES: [&str; 3] = ["world", "map", "odom"];

/// The frame of a sensor: that of a Gazebo collision is its link's, as in `model::link::collision`.
fn frame_of<'a>(sensor: &'a Sensor, survey: &Survey) -> Option<&'a str> {
    match &sensor.source_type {
        SourceType::Gazebo { collision } => collision
            .rsplit("::")
            .take(2)
            .find(|part| survey.tree.parent(part).is_some()),
        _ => Some(&sensor.frame),
    }
}

fn is_wrist(sensor: &Sensor, survey: &Survey, draft: &Draft) -> bool {
    if sensor.source_type != SourceType::Wrench
        || sources_on(draft.stated(), &sensor.topic).next().is_some()
    {
        return false;
    }
    if let Some(topic) = draft.stated_text("wrist.topic") {
        return is_topic(topic, &sensor.topic);
    }
    let tree = &survey.tree;
    let instants = survey.instants();
    let mut others = survey
        .sensors
        .iter()
        .filter(|other| other.topic != sensor.topic);
    let bears_fingers = tree.children().any(|frame| {
        tree.is_under(frame, &sensor.frame) && !tree.is_rigid(frame, &sensor.frame, &instants)
    });
    let names = format!("{} {}", sensor.topic, sensor.frame);
    if mentions(&names, &PAD_WORDS) {
        return false;
    }
    let is_alone = !survey.joints.is_empty()
        && others.clone().all(|other| {
            other.source_type == SourceType::Force && !mentions(&other.topic, &["force"])
        });
    // Fingertips that report in one frame of the hand are not its wrist.
    let is_shared = others.any(|other| other.frame == sensor.frame);
    mentions(&names, &WRIST_WORDS) || is_alone || bears_fingers && !is_shared
}

/// `Vector3Stamped` also carries angles, speeds and magnetic fields.
fn may_touch(sensor: &Sensor, survey: &Survey) -> bool {
    let names = format!("{} {}", sensor.topic, sensor.frame);
    match sensor.source_type {
        SourceType::Force => mentions(&names, &["force"]) || mentions(&names, &PAD_WORDS),
        _ => frame_of(sensor, survey).is_some(),
    }
}

/// The source of the user's file that reads this sensor.
fn stated_name(sensor: &Sensor, draft: &Draft) -> Option<String> {
    let reads_it = |source: &&str| {
        let stated = |leaf: &str| draft.stated_text(&format!("sources.{source}.{leaf}"));
        match &sensor.source_type {
            SourceType::Mapped(vendor) => {
                VendorSensor::stated(draft.stated(), source).force == vendor.force
            }
            SourceType::Gazebo { collision } => {
                stated("collision").is_some_and(|part| collision.contains(part))
            }
            _ => stated("type") != Some("mapped"),
        }
    };
    sources_on(draft.stated(), &sensor.topic)
        .find(reads_it)
        .map(String::from)
}

/// The pads of one hand, and the sensors that may be its wrist.
pub fn sort<'a>(
    survey: &'a Survey,
    choice: &Choice,
    draft: &mut Draft,
) -> (Vec<Pad>, Vec<&'a Sensor>) {
    let chosen = survey
        .sensors
        .iter()
        .filter(|sensor| choice.admits(&[&sensor.label(), &sensor.frame]));
    let (wrists, others): (Vec<_>, Vec<_>) =
        chosen.partition(|sensor| is_wrist(sensor, survey, draft));
    let is_stated = draft.states_any("sources.");
    let mut pads = Vec::new();
    for sensor in others {
        let name = stated_name(sensor, draft);
        if name.is_some() || !is_stated && may_touch(sensor, survey) {
            let mut pad = Pad::new(sensor, survey);
            pad.name = name.unwrap_or_default();
            let stated_frame = draft.stated_text(&format!("sources.{}.frame", pad.name));
            pad.frame = bare(
                stated_frame
                    .or(frame_of(sensor, survey))
                    .unwrap_or_default(),
            )
            .into();
            pads.push(pad);
        }
    }
    if !is_stated {
        keep_one_hand(&mut pads, survey, draft);
        let labels: Vec<_> = pads
            .iter()
            .map(|pad| {
                if pad.frame.is_empty() || pad.frame == pad.sensor.frame {
                    pad.sensor.label()
                } else {
                    pad.frame.clone()
                }
            })
            .collect();
        for (pad, name) in pads.iter_mut().zip(short_names(&labels)) {
            pad.name = name;
        }
    }
    guess_frames(&mut pads, survey);
    (pads, wrists)
}

/// Keeps the pads that stay near the one most touched.
fn keep_one_hand(pads: &mut Vec<Pad>, survey: &Survey, draft: &mut Draft) {
    let tree = &survey.tree;
    if let Some(hand) = draft.stated_text("grasp_frame").map(bare)
        && pads.iter().any(|pad| tree.is_under(&pad.frame, hand))
    {
        pads.retain(|pad| tree.is_under(&pad.frame, hand) || !tree.knows(&pad.frame));
    }
    // A vendor's message of which nothing ever touched may be anything.
    let is_idle = |pad: &Pad| pad.signal.touches.is_empty() && !pad.sensor.gives_points();
    pads.retain(|pad| !is_idle(pad) || tree.knows(&pad.frame) || pad.sensor.taxels() > 0);
    let touched = |pad: &Pad| {
        pad.signal
            .touches
            .iter()
            .map(|touch| touch.span.end - touch.span.start)
            .sum::<f64>()
    };
    let Some(first) = pads
        .iter()
        .rev()
        .max_by(|a, b| touched(a).total_cmp(&touched(b)))
    else {
        return;
    };
    let first = first.frame.clone();
    let instants = survey.instants();
    let is_far = |pad: &mut Pad| {
        let poses = instants
            .iter()
            .filter_map(|time| tree.pose(&first, &pad.frame, *time));
        greatest(poses.map(|pose| pose.translation.vector.norm())) > WIDEST_HAND
    };
    let mut left_out: Vec<_> = pads.extract_if(.., is_far).collect();
    left_out.extend(pads.drain(pads.len().min(MAX_SOURCES)..));
    if !left_out.is_empty() {
        let topics: Vec<_> = left_out
            .iter()
            .map(|pad| pad.sensor.topic.as_str())
            .collect();
        draft.report(format!(
            "another hand, left out: {}. Choose it with --only or --grasp-frame",
            topics.join(", ")
        ));
    }
}

/// Sensors that name no frame of their own get the tree's pads in order, or else a new frame each.
fn guess_frames(pads: &mut [Pad], survey: &Survey) {
    let tree = &survey.tree;
    let lacks_frame = |pad: &Pad| {
        let is_shared = pads
            .iter()
            .any(|other| other.name != pad.name && other.frame == pad.frame);
        let shares_topic = pads
            .iter()
            .any(|other| other.name != pad.name && other.sensor.topic == pad.sensor.topic);
        let is_unusable =
            pad.frame.is_empty() || is_shared && (shares_topic || !tree.knows(&pad.frame));
        is_unusable && !pad.sensor.gives_points()
    };
    let lacking: Vec<_> = (0..pads.len())
        .filter(|index| lacks_frame(&pads[*index]))
        .collect();
    let named = |word: &&str| {
        tree.children()
            .filter(|frame| mentions(frame, &[word]))
            .collect::<Vec<_>>()
    };
    let frames = PAD_WORDS
        .iter()
        .map(named)
        .find(|frames| frames.len() == lacking.len());
    for (rank, index) in lacking.into_iter().enumerate() {
        let pad = &mut pads[index];
        pad.frame = frames
            .as_ref()
            .map_or(pad.name.clone(), |frames| frames[rank].into());
        pad.is_frame_guessed = true;
    }
}

/// Writes the frame that all the fingers hang from, and gives it.
pub fn write_grasp_frame(
    fingers: &[&str],
    fallback: Option<&str>,
    survey: &Survey,
    draft: &mut Draft,
) -> String {
    let tree = &survey.tree;
    let known: Vec<_> = fingers
        .iter()
        .copied()
        .filter(|frame| tree.knows(frame))
        .collect();
    match (
        tree.common_ancestor(&known),
        fallback.filter(|frame| !frame.is_empty()),
    ) {
        (Some(frame), _) => draft.detect("grasp_frame", text(frame), "every finger hangs from it"),
        (None, Some(frame)) => draft.detect("grasp_frame", text(frame), "the sensor's frame"),
        (None, None) => draft.assume("grasp_frame", text("hand"), "TF shows no fingers"),
    }
    bare(&draft.text("grasp_frame").unwrap_or_default()).into()
}

/// Writes the frame that gravity is taken from, if TF leads to one, and gives it.
pub fn write_world_frame(grasp_frame: &str, survey: &Survey, draft: &mut Draft) -> Option<String> {
    let tree = &survey.tree;
    let above = || tree.lineage(grasp_frame).skip(1);
    let world = above()
        .find(|frame| WORLD_NAMES.contains(frame))
        .or(above().last())?;
    draft.assume("world_frame", text(world), "its z is up");
    draft.text("world_frame").map(|frame| bare(&frame).into())
}
