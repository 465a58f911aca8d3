//! The transforms of a whole recording.

use std::collections::BTreeMap;

use nalgebra::Isometry3;

use crate::sensing::messages::TransformStamped;
use crate::sensing::{MAX_DEPTH, MAX_FRAMES, bare};
use crate::setup::names::{PAD_WORDS, mentions};
use crate::setup::series::{Series, greatest};

/// Seconds between the poses that are kept of one frame: every one at 100 Hz.
const SPACING: f64 = 0.009;

#[derive(Default)]
pub struct Tree {
    by_child: BTreeMap<String, Edge>,
}

struct Edge {
    parent: String,
    /// Parent from child; never empty.
    poses: Series<Isometry3<f64>>,
}

impl Tree {
    pub fn add(&mut self, transform: &TransformStamped, time: f64) {
        let child = bare(&transform.child_frame_id);
        let Ok(pose) = transform.parent_from_child() else {
            return;
        };
        if self.by_child.len() == MAX_FRAMES && !self.by_child.contains_key(child) {
            return;
        }
        let edge = self.by_child.entry(child.into()).or_insert_with(|| Edge {
            parent: bare(&transform.header.frame_id).into(),
            poses: Series::default(),
        });
        let last = edge.poses.times.last();
        if last.is_none_or(|last| time - last >= SPACING) {
            edge.poses.push(time, pose);
        }
    }

    /// Every frame but the roots.
    pub fn children(&self) -> impl Iterator<Item = &str> {
        self.by_child.keys().map(String::as_str)
    }

    /// The frames that share the most telling word for a pad, of a number that fits.
    pub fn pad_frames(&self, fits: impl Fn(usize) -> bool) -> Option<Vec<&str>> {
        let named = |word| Vec::from_iter(self.children().filter(|frame| mentions(frame, word)));
        PAD_WORDS
            .split(' ')
            .map(named)
            .find(|frames| fits(frames.len()))
    }

    pub fn is_leaf(&self, frame: &str) -> bool {
        self.by_child.values().all(|edge| edge.parent != frame)
    }

    pub fn knows(&self, frame: &str) -> bool {
        self.by_child.contains_key(frame) || !self.is_leaf(frame)
    }

    pub fn parent(&self, frame: &str) -> Option<&str> {
        Some(&self.by_child.get(frame)?.parent)
    }

    /// The frame and then its ancestors.
    pub fn lineage<'a>(&'a self, frame: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(frame), |frame| self.parent(frame)).take(MAX_DEPTH)
    }

    pub fn is_under(&self, frame: &str, ancestor: &str) -> bool {
        self.lineage(frame).any(|known| known == ancestor)
    }

    pub fn common_ancestor<'a>(&'a self, frames: &[&'a str]) -> Option<&'a str> {
        self.lineage(frames.first()?)
            .find(|ancestor| frames.iter().all(|frame| self.is_under(frame, ancestor)))
    }

    /// The transform `target` from `source`.
    pub fn pose(&self, target: &str, source: &str, time: f64) -> Option<Isometry3<f64>> {
        let ancestor = self.common_ancestor(&[target, source])?;
        let up = |frame| {
            self.lineage(frame)
                .take_while(|frame| *frame != ancestor)
                .fold(Isometry3::identity(), |pose, frame| {
                    self.by_child[frame].poses.at(time) * pose
                })
        };
        Some(up(target).inv_mul(&up(source)))
    }

    /// How far `source` has come in `target` since the start: metres and radians, added up.
    pub fn displacement(&self, target: &str, source: &str, time: f64) -> Option<f64> {
        let first = self.pose(target, source, 0.0)?;
        let change = first.inv_mul(&self.pose(target, source, time)?);
        Some(change.translation.vector.norm() + change.rotation.angle())
    }

    /// What the slowest stream among the frame's ancestors needs.
    pub fn timeout(&self, frame: &str) -> f64 {
        let poses = |frame| Some(&self.by_child.get(frame)?.poses);
        // A static transform that is sent again now and then is no stream.
        let moves = |poses: &&Series<_>| poses.values.iter().any(|pose| *pose != poses.values[0]);
        let streams = self.lineage(frame).filter_map(poses).filter(moves);
        greatest(streams.map(Series::timeout))
    }
}
