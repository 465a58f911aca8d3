//! `~/markers`: at most 30 Hz, and only while someone listens.

use std::time::{Duration, Instant};

use r2r::geometry_msgs::msg::{Pose, Quaternion};
use r2r::std_msgs::msg::ColorRGBA;
use r2r::visualization_msgs::msg;
use r2r::{Node, Publisher, QosProfile, builtin_interfaces};

use super::messages::{header, point, publish, text, vector};
use crate::monitor::Status;
use crate::view::{Marker, MarkerScene};

const SHORTEST_PERIOD: Duration = Duration::from_millis(34);

pub struct MarkerPublisher {
    publisher: Publisher<msg::MarkerArray>,
    scene: MarkerScene,
    next: Instant,
}

impl MarkerPublisher {
    pub fn new(node: &mut Node) -> r2r::Result<Self> {
        Ok(Self {
            publisher: node.create_publisher("~/markers", QosProfile::default())?,
            scene: MarkerScene::default(),
            next: Instant::now(),
        })
    }

    pub fn draw(&mut self, status: &Status) {
        let now = Instant::now();
        if now < self.next {
            return;
        }
        self.next = now + SHORTEST_PERIOD;
        if self
            .publisher
            .get_inter_process_subscription_count()
            .is_ok_and(|count| count > 0)
        {
            let markers = self.scene.update(status).iter().map(message).collect();
            publish(&self.publisher, &msg::MarkerArray { markers });
        }
    }
}

fn message(marker: &Marker) -> msg::Marker {
    let [r, g, b, a] = marker.color;
    msg::Marker {
        // With stamp 0, rviz uses the latest transform and never waits for a newer one.
        header: header(0, &marker.frame),
        frame_locked: true,
        ns: marker.namespace.into(),
        id: marker.id,
        type_: marker.kind as i32,
        action: marker.action as i32,
        pose: Pose {
            position: point(&marker.position),
            orientation: Quaternion {
                x: 0.0,
                y: 0.0,
                z: 0.0,
                w: 1.0,
            },
        },
        scale: vector(&marker.scale),
        color: ColorRGBA { r, g, b, a },
        lifetime: builtin_interfaces::msg::Duration {
            sec: marker.lifetime.as_secs() as i32,
            nanosec: marker.lifetime.subsec_nanos(),
        },
        points: marker.points.iter().map(point).collect(),
        text: text(&marker.text),
        ..msg::Marker::default()
    }
}
