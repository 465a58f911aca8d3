//! Finds the joint that opens and closes the hand, and the fingers that it moves.

use std::ops::Range;

use crate::sensing::{CLOSING_TIME, bare};
use crate::setup::draft::Draft;
use crate::setup::names::{GRIPPER_WORDS, PAD_WORDS, mentions};
use crate::setup::pads::Pad;
use crate::setup::series::{Line, greatest, greatest_by, mean, quantile};
use crate::setup::survey::{Scalar, Survey};
use crate::setup::trial::Trial;

/// A correlation that shows one thing moving another, with room for their topics' lags.
const TIED: f64 = 0.95;
/// A joint rests while it stays within this share of its travel, for this many seconds.
const STILL: f64 = 0.01;
const RESTING: f64 = 0.08;
/// Metres or radians. A joint that travels less has not moved.
const LEAST_TRAVEL: f64 = 5e-4;
/// Rests within this share of the travel from the widest are all the open stop.
const OPEN_SCATTER: f64 = 0.1;

pub struct Rest {
    pub span: Range<f64>,
    pub position: f64,
}

impl Rest {
    pub fn middle(&self) -> f64 {
        self.span.start.midpoint(self.span.end)
    }
}

pub struct Jaws<'a> {
    pub joint: &'a Scalar,
    pub travel: f64,
    /// The position that was stated, or else the widest rest.
    pub open: f64,
    /// 1 if the position grows as they close, else -1.
    pub closing: f64,
    pub is_direction_assumed: bool,
    pub fingers: Vec<String>,
    /// The distance between the first finger and the others, by position.
    pub gap: Option<Line>,
    /// With the first position among them.
    pub rests: Vec<Rest>,
}

fn against(joint: &Scalar, survey: &Survey, other: impl Fn(f64) -> Option<f64>) -> Option<Line> {
    let point = |time: f64| Some((joint.values.at(time), other(time)?));
    Line::through(&survey.instants().filter_map(point).collect::<Vec<_>>())
}

fn is_tied(line: &Line) -> bool {
    line.correlation.abs() > TIED
}

/// The ends of the branches of the tree that move as the joint does.
fn driven_fingers(joint: &Scalar, survey: &Survey) -> Vec<String> {
    let tree = &survey.tree;
    let start = joint.values.values[0];
    let is_driven = |frame: &&str| {
        let point = |time: f64| {
            let moved = tree.displacement(tree.parent(frame)?, frame, time)?;
            Some(((joint.values.at(time) - start).abs(), moved))
        };
        let points: Vec<_> = survey.instants().filter_map(point).collect();
        Line::through(&points).is_some_and(|line| line.correlation > TIED)
    };
    let driven: Vec<_> = tree.children().filter(is_driven).collect();
    // An arm's joint moves one link. A gripper's moves at least two side by side.
    let has_sibling = |frame: &&str| {
        let mut others = driven.iter().filter(|other| *other != frame);
        others.any(|other| tree.parent(other) == tree.parent(frame))
    };
    let roots: Vec<_> = driven.iter().copied().filter(has_sibling).collect();
    let is_end =
        |frame: &&str| tree.is_leaf(frame) && roots.iter().any(|root| tree.is_under(frame, root));
    let ends: Vec<_> = tree.children().filter(is_end).collect();
    let named = |word: &str| {
        let named = ends.iter().copied().filter(|end| mentions(end, word));
        Some(named.collect::<Vec<_>>()).filter(|named| named.len() > 1)
    };
    let fingers = PAD_WORDS.split(' ').find_map(named).unwrap_or(ends);
    fingers.into_iter().map(String::from).collect()
}

fn rests(joint: &Scalar, travel: f64) -> Vec<Rest> {
    let samples: Vec<_> = joint.values.iter().collect();
    let mut rests = Vec::new();
    let mut rest = &samples[..];
    while let Some(&(start, first)) = rest.first() {
        let stays = |sample: &&(f64, f64)| (sample.1 - first).abs() <= STILL * travel;
        let length = rest.iter().take_while(stays).count();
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
    fn of(
        joint: &'a Scalar,
        pads: &[Pad],
        touches: &Trial,
        survey: &Survey,
        draft: &Draft,
    ) -> Option<Self> {
        let positions = &joint.values;
        let moves = positions
            .map(|position| position - positions.values[0])
            .values;
        let travel = greatest(moves.clone()) + greatest(moves.iter().map(|by| -by));
        if travel < LEAST_TRAVEL {
            return None;
        }
        let mut fingers: Vec<_> = pads.iter().map(|pad| pad.frame.clone()).collect();
        if pads.is_empty() {
            fingers = driven_fingers(joint, survey);
        }
        let gap = against(joint, survey, |time| {
            let (first, others) = fingers.split_first()?;
            let offset = |other: &String| Some(survey.tree.pose(first, other, time)?.translation);
            mean(others.iter().filter_map(offset).map(|by| by.vector.norm()))
        });
        let starts = touches.picks.iter().map(|pick| pick.span().start);
        let approach = |time: f64| positions.at(time) - positions.at(time - 2.0 * CLOSING_TIME);
        let approach = mean(starts.map(approach)).unwrap_or(0.0);
        let is_stated = draft.states_any("gripper.joint");
        let is_named = is_stated || mentions(&joint.name, GRIPPER_WORDS);
        let [open, closed] = ["gripper.open", "gripper.closed"].map(|key| draft.number(key));
        let rests = rests(joint, travel);
        let from_start = greatest_by(moves, |by| by.abs())?;
        let (closing, is_direction_assumed) = match (&gap, open.zip(closed)) {
            (_, Some((open, closed))) if is_named => (closed - open, false),
            (Some(gap), _) if is_tied(gap) => (-gap.slope, false),
            // The fingers move without it, so it is one joint of many.
            (Some(_), _) if !is_stated => return None,
            _ if is_named && approach.abs() > STILL * travel => (approach, false),
            _ if is_named && pads.is_empty() => (from_start, true),
            _ => return None,
        };
        let closing = closing.signum();
        // Jaws rest a little differently each time, and past this they still count as open.
        let closures = || rests.iter().map(|rest| rest.position * closing);
        let widest = closures().fold(f64::INFINITY, f64::min);
        let near = closures().filter(|closure| closure - widest < OPEN_SCATTER * travel);
        Some(Self {
            joint,
            travel,
            open: open.unwrap_or(near.fold(widest, f64::max) * closing),
            closing,
            is_direction_assumed,
            fingers,
            gap: gap.filter(is_tied),
            rests,
        })
    }

    pub fn find(
        survey: &'a Survey,
        pads: &[Pad],
        touches: &Trial,
        draft: &mut Draft,
    ) -> Result<Option<Self>, String> {
        let stated = draft.text("gripper.joint");
        let hand = draft.text("grasp_frame").map(bare);
        let hand = hand.filter(|frame| pads.is_empty() && survey.tree.knows(frame));
        let is_chosen = |joint: &&Scalar| match stated {
            Some(name) => joint.name == name,
            None => !pads.is_empty() || survey.admits(&format!("{} {}", joint.name, joint.topic)),
        };
        let is_ours = |finger: &String| hand.is_none_or(|hand| survey.tree.is_under(finger, hand));
        let joints = survey.joints.iter().filter(is_chosen);
        let joints = joints.filter_map(|joint| Self::of(joint, pads, touches, survey, draft));
        let mut found: Vec<_> = joints.collect();
        found.retain(|jaws| jaws.fingers.iter().all(is_ours));
        let is_named = |jaws: &Self| mentions(&jaws.joint.name, GRIPPER_WORDS);
        let doubt = |jaws: &Self| (jaws.gap.is_none(), !is_named(jaws));
        // A driver's own topic falls silent with it, where /joint_states may be repeated for ever.
        found.sort_by_key(|jaws| (doubt(jaws), jaws.joint.topic == "/joint_states"));
        // Jaws that began on an object and never opened wider do not show where open is.
        if touches.began_in_hand() && !draft.states_any("gripper.open") {
            found.retain(|jaws| !jaws.is_open(jaws.rests[0].position));
        }
        let Some(best) = found.first() else {
            let remedy = "record its joint as the hand closes on an object from wide open";
            if let Some(name) = stated.filter(|_| !draft.states_any("gripper.open")) {
                return Err(format!("{name} is not seen to close the hand; {remedy}"));
            }
            if stated.is_none() {
                draft.report_missing("a gripper joint", &format!("if the hand has one, {remedy}"));
            }
            return Ok(None);
        };
        let is_rival = |other: &&Self| {
            let together = against(best.joint, survey, |time| Some(other.joint.values.at(time)));
            let is_same =
                other.fingers == best.fingers && together.is_some_and(|line| is_tied(&line));
            doubt(other) == doubt(best) && other.joint.name != best.joint.name && !is_same
        };
        if let Some(rival) = found.iter().find(is_rival) {
            let [one, other] = [best, rival].map(|jaws| &jaws.joint.name);
            let doubt = format!("it may be {one} or {other}; choose with --joint");
            // Fingers that sense force can do without.
            if pads.is_empty() {
                return Err(format!("the gripper's joint is unclear: {doubt}"));
            }
            draft.report_missing("the gripper's joint", &doubt);
            return Ok(None);
        }
        Ok(found.into_iter().next())
    }

    /// How far a position lies beyond another towards closing, as a share of the travel.
    pub fn beyond(&self, position: f64, other: f64) -> f64 {
        (position - other) * self.closing / self.travel
    }

    pub fn is_open(&self, position: f64) -> bool {
        self.beyond(position, self.open) < OPEN_SCATTER / 2.0
    }
}
