//! Publishes the bytes that the view serializes, so that the node and `replay --mcap` cannot differ.

use r2r::{Node, PublisherUntyped, QosProfile};

use crate::view::NodeTopic;

pub struct SerializedPublisher {
    name: String,
    publisher: PublisherUntyped,
}

impl SerializedPublisher {
    pub fn new(node: &mut Node, topic: NodeTopic, profile: QosProfile) -> r2r::Result<Self> {
        let (name, message_type) = topic.name_and_type();
        let name = format!("~/{name}");
        let publisher = node.create_publisher_untyped(&name, message_type, profile)?;
        Ok(Self { name, publisher })
    }

    /// A message that cannot be sent is no reason to stop monitoring.
    pub fn publish(&self, bytes: &[u8]) {
        if let Err(error) = self.publisher.publish_raw(bytes) {
            tracing::warn!("could not publish on {}: {error}", self.name);
        }
    }

    pub fn has_subscribers(&self) -> bool {
        let count = self.publisher.get_inter_process_subscription_count();
        count.is_ok_and(|count| count > 0)
    }
}
