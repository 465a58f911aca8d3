//! Stops MoveIt's trajectory when the object is lost.

use r2r::{Node, Publisher, QosProfile, std_msgs};

use super::complaints::Complaints;
use crate::monitor::State;
use crate::reflex::Reading;
use crate::ros::messages::publish;

pub struct MoveItStop {
    topic: String,
    publisher: Publisher<std_msgs::msg::String>,
    /// It stops once for each object that was held, so that a recovery may move.
    is_armed: bool,
}

impl MoveItStop {
    pub fn new(node: &mut Node, topic: &str) -> r2r::Result<Self> {
        Ok(Self {
            topic: topic.into(),
            publisher: node.create_publisher(topic, QosProfile::default())?,
            is_armed: false,
        })
    }

    pub fn on_status(&mut self, reading: &Reading, complaints: &mut Complaints) {
        if self.is_armed && reading.state == State::Lost {
            let data = "stop".into();
            publish(&self.publisher, &std_msgs::msg::String { data });
            tracing::warn!("the object is lost: told MoveIt to stop");
        }
        self.is_armed = reading.is_held() || (self.is_armed && !reading.is_empty());
        let listeners = self.publisher.get_inter_process_subscription_count();
        if self.is_armed && matches!(listeners, Ok(0)) {
            complaints.repeat(format!("MoveIt does not listen on {}", self.topic));
        }
    }
}
