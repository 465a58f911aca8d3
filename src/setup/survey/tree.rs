//! The transforms of a whole recording.

use std::collections::BTreeMap;

use nalgebra::Isometry3;

use crate::sensing::messages::TransformStamped;
use crate::sensing::{MAX_DEPTH, MAX_FRAMES, bare};
use crate::setup::series::{Series, greatest};

/// Seconds between the poses that are kept of one frame.
const SPACING: f64 = 0.009;
/// Frames that move less than a millimetre or a milliradian are fixed to each other.
const RIGID: f64 = 1e-3;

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
        if edge
            .poses
            .times
            .last()
            .is_none_or(|last| time - last >= SPACING)
        {
            edge.poses.push(time, pose);
        }
    }

    /// Every frame but the roots.
    pub fn children(&self) -> impl Iterator<Item = &str> {
        self.by_child.keys().map(String::as_str)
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
        let change = self
            .pose(target, source, 0.0)?
            .inv_mul(&self.pose(target, source, time)?);
        Some(change.translation.vector.norm() + change.rotation.angle())
    }

    /// Whether the two are joined, and keep their relative pose at all of these times.
    pub fn is_rigid(&self, first: &str, second: &str, times: &[f64]) -> bool {
        let stays = |time: &f64| {
            self.displacement(first, second, *time)
                .is_some_and(|by| by < RIGID)
        };
        times.iter().all(stays)
    }

    /// What the slowest stream among the frame's ancestors needs.
    pub fn timeout(&self, frame: &str) -> f64 {
        let edges = self
            .lineage(frame)
            .filter_map(|frame| self.by_child.get(frame));
        // A static transform that is sent again now and then is no stream.
        let streams =
            edges.filter(|edge| edge.poses.values.windows(2).any(|pair| pair[0] != pair[1]));
        greatest(streams.map(|edge| edge.poses.timeout()))
    }
}
