//! `~/markers`: at most 30 Hz, and only while someone listens.

use std::time::{Duration, Instant};

use r2r::{Node, QosProfile};

use super::publisher::SerializedPublisher;
use crate::monitor::Status;
use crate::view::{MARKER_PERIOD, MarkerScene, NodeTopic, encode_markers};

pub struct MarkerPublisher {
    publisher: SerializedPublisher,
    scene: MarkerScene,
    next: Instant,
}

impl MarkerPublisher {
    pub fn new(node: &mut Node) -> r2r::Result<Self> {
        Ok(Self {
            publisher: SerializedPublisher::new(node, NodeTopic::Markers, QosProfile::default())?,
            scene: MarkerScene::default(),
            next: Instant::now(),
        })
    }

    pub fn draw(&mut self, status: &Status) {
        let now = Instant::now();
        if now < self.next {
            return;
        }
        self.next = now + Duration::from_secs_f64(MARKER_PERIOD);
        if self.publisher.has_subscribers() {
            // With stamp 0, rviz uses the latest transform and never waits for a newer one.
            let markers = encode_markers(&self.scene.update(status), 0);
            self.publisher.publish(&markers);
        }
    }
}
