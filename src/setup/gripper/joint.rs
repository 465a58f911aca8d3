//! Finds the joint that opens and closes the hand, and the fingers that it moves.

use std::ops::Range;

use crate::sensing::bare;
use crate::setup::Choice;
use crate::setup::draft::Draft;
use crate::setup::names::{GRIPPER_WORDS, PAD_WORDS, mentions};
use crate::setup::pads::Pad;
use crate::setup::series::{Line, extent, mean, quantile};
use crate::setup::survey::{Joint, Survey};

/// A correlation that shows one thing moving another, with room for their topics' lags.
const TIED: f64 = 0.95;
/// A joint rests while it stays within this share of its travel, for this many seconds.
const STILL: f64 = 0.01;
const RESTING: f64 = 0.08;
/// Seconds before a touch in which the jaws are closing.
const APPROACH: f64 = 0.3;
/// Metres or radians. A joint that travels less has not moved.
const LEAST_TRAVEL: f64 = 5e-4;
/// Rests within this share of the travel from the widest are all the open stop.
const OPEN_SCATTER: f64 = 0.1;
/// Jaws within this share of the travel from that stop are open.
const NEARLY_OPEN: f64 = 0.05;

pub struct Rest {
    pub span: Range<f64>,
    pub position: f64,
}

pub struct Jaws<'a> {
    pub joint: &'a Joint,
    /// 1 if the position grows as they close, else -1.
    pub closing: f64,
    pub is_direction_assumed: bool,
    pub fingers: Vec<String>,
    /// The distance between the first finger and the others, by position.
    pub gap: Option<Line>,
    /// With the first position among them.
    pub rests: Vec<Rest>,
}

fn against(joint: &Joint, survey: &Survey, other: impl Fn(f64) -> Option<f64>) -> Option<Line> {
    let point = |time: f64| Some((joint.positions.at(time), other(time)?));
    Line::through(
        &survey
            .instants()
            .into_iter()
            .filter_map(point)
            .collect::<Vec<_>>(),
    )
}

fn is_tied(line: &Line) -> bool {
    line.correlation.abs() > TIED
}

/// The ends of the branches of the tree that move as the joint does.
fn driven_fingers(joint: &Joint, survey: &Survey) -> Vec<String> {
    let tree = &survey.tree;
    let start = joint.positions.values[0];
    let is_driven = |frame: &&str| {
        let point = |time: f64| {
            let moved = tree.displacement(tree.parent(frame)?, frame, time)?;
            Some(((joint.positions.at(time) - start).abs(), moved))
        };
        let points: Vec<_> = survey.instants().into_iter().filter_map(point).collect();
        Line::through(&points).is_some_and(|line| line.correlation > TIED)
    };
    let driven: Vec<_> = tree.children().filter(is_driven).collect();
    // An arm's joint moves one link. A gripper's moves at least two side by side.
    let has_sibling = |frame: &&str| {
        driven
            .iter()
            .any(|other| other != frame && tree.parent(other) == tree.parent(frame))
    };
    let roots: Vec<_> = driven.iter().copied().filter(has_sibling).collect();
    let is_end =
        |frame: &&str| tree.is_leaf(frame) && roots.iter().any(|root| tree.is_under(frame, root));
    let ends: Vec<_> = tree.children().filter(is_end).collect();
    let named = |word: &&str| {
        ends.iter()
            .copied()
            .filter(|end| mentions(end, &[word]))
            .collect::<Vec<_>>()
    };
    let fingers = PAD_WORDS
        .iter()
        .map(named)
        .find(|named| named.len() > 1)
        .unwrap_or(ends);
    fingers.into_iter().map(String::from).collect()
}

fn rests(joint: &Joint) -> Vec<Rest> {
    let samples: Vec<_> = joint.positions.iter().collect();
    let band = STILL * extent(&joint.positions.values);
    let mut rests = Vec::new();
    let mut rest = &samples[..];
    while let Some(&(start, first)) = rest.first() {
        let length = rest
            .iter()
            .take_while(|(_, position)| (position - first).abs() <= band)
            .count();
        let span = start..rest[length - 1].0;
        if rests.is_empty() || span.end - start >= RESTING {
            let position =
                quantile(rest[..length].iter().map(|sample| sample.1), 0.5).unwrap_or(first);
            rests.push(Rest { span, position });
        }
        rest = &rest[length..];
    }
    rests
}

impl<'a> Jaws<'a> {
    /// `None` if nothing shows that this joint is the gripper's.
    fn of(joint: &'a Joint, pads: &[Pad], survey: &Survey, is_stated: bool) -> Option<Self> {
        let travel = extent(&joint.positions.values);
        if travel < LEAST_TRAVEL {
            return None;
        }
        let mut fingers: Vec<_> = pads.iter().map(|pad| pad.frame.clone()).collect();
        if pads.is_empty() {
            fingers = driven_fingers(joint, survey);
        }
        let gap = against(joint, survey, |time| {
            let (first, others) = fingers.split_first()?;
            let poses = others
                .iter()
                .filter_map(|other| survey.tree.pose(first, other, time));
            mean(poses.map(|pose| pose.translation.vector.norm()))
        });
        let touches = pads.iter().flat_map(|pad| &pad.signal.touches);
        let approaches = touches.filter(|touch| touch.begins).map(|touch| {
            joint.positions.at(touch.span.start) - joint.positions.at(touch.span.start - APPROACH)
        });
        let approach = mean(approaches);
        let is_named = is_stated || mentions(&joint.name, &GRIPPER_WORDS);
        let rests = rests(joint);
        let farthest = joint
            .positions
            .values
            .iter()
            .map(|position| position - rests[0].position);
        let from_start = farthest.max_by(|a, b| a.abs().total_cmp(&b.abs()))?;
        let (closing, is_direction_assumed) = match (&gap, approach) {
            (Some(gap), _) if is_tied(gap) => (-gap.slope, false),
            // The fingers move without it, so it is one joint of many.
            (Some(_), _) if !is_stated => return None,
            (_, Some(approach)) if is_named && approach.abs() > STILL * travel => (approach, false),
            (_, None) if is_named && pads.is_empty() => (from_start, true),
            _ => return None,
        };
        Some(Self {
            joint,
            closing: closing.signum(),
            is_direction_assumed,
            fingers,
            gap: gap.filter(is_tied),
            rests,
        })
    }

    pub fn find(
        survey: &'a Survey,
        pads: &[Pad],
        choice: &Choice,
        draft: &mut Draft,
    ) -> Option<Self> {
        let stated = draft.stated_text("gripper.joint");
        let hand = draft
            .stated_text("grasp_frame")
            .map(bare)
            .filter(|frame| survey.tree.knows(frame));
        let is_chosen = |joint: &&Joint| match stated {
            Some(name) => joint.name == name,
            None => !pads.is_empty() || choice.admits(&[&joint.name, &joint.topic]),
        };
        let is_ours = |jaws: &Self| {
            let is_elsewhere = |hand| {
                jaws.fingers
                    .iter()
                    .any(|finger| !survey.tree.is_under(finger, hand))
            };
            !pads.is_empty() || !hand.is_some_and(is_elsewhere)
        };
        let joints = survey.joints.iter().filter(is_chosen);
        let mut found: Vec<_> = (joints
            .filter_map(|joint| Self::of(joint, pads, survey, stated.is_some())))
        .filter(is_ours)
        .collect();
        // A driver's own topic falls silent with it, where /joint_states may be repeated for ever.
        found.sort_by_key(|jaws| {
            let joint = jaws.joint;
            (
                jaws.gap.is_none(),
                !mentions(&joint.name, &GRIPPER_WORDS),
                joint.topic == "/joint_states",
            )
        });
        let mut found = found.into_iter();
        let best = found.next()?;
        let is_other_hand = |other: &Self| {
            let together = against(best.joint, survey, |time| {
                Some(other.joint.positions.at(time))
            });
            other.fingers != best.fingers || !together.is_some_and(|line| is_tied(&line))
        };
        if let Some(other) = found.find(is_other_hand) {
            draft.report(format!(
                "another gripper joint, left out: {}. Choose it with --joint",
                other.joint.name
            ));
        }
        Some(best)
    }

    pub fn travel(&self) -> f64 {
        extent(&self.joint.positions.values)
    }

    /// How far a position lies beyond another towards closing, as a share of the travel.
    pub fn beyond(&self, position: f64, other: f64) -> f64 {
        (position - other) * self.closing / self.travel()
    }

    /// Jaws rest a little differently each time, and past this they still count as open.
    pub fn open(&self) -> f64 {
        let positions = || self.rests.iter().map(|rest| rest.position * self.closing);
        let widest = positions().fold(f64::INFINITY, f64::min);
        let near = positions().filter(|position| position - widest < OPEN_SCATTER * self.travel());
        near.fold(widest, f64::max) * self.closing
    }

    pub fn is_open(&self, position: f64) -> bool {
        self.beyond(position, self.open()) < NEARLY_OPEN
    }
}
