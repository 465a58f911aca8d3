//! The least that any r2r node would do, each in a process of its own.

use std::time::Duration;

use r2r::geometry_msgs::msg::WrenchStamped;
use r2r::{Context, Node, QosProfile};

use crate::Outcome;
use crate::rig::take;

pub fn echo(namespace: &str) -> Outcome {
    let mut node = Node::create(Context::create()?, "echo", namespace)?;
    let mut pings = node.subscribe::<WrenchStamped>("ping", QosProfile::sensor_data())?;
    let pongs = node.create_publisher("pong", QosProfile::default())?;
    loop {
        node.spin_once(Duration::from_secs(1));
        if let Some(ping) = take(&mut pings) {
            pongs.publish(&ping)?;
        }
    }
}

/// Takes the fingers' messages and TF as bytes, and does nothing with them.
pub fn receive(namespace: &str, fingers: usize) -> Outcome {
    let mut node = Node::create(Context::create()?, "receiver", namespace)?;
    let wrenches =
        (0..fingers).map(|finger| (format!("finger{finger}"), "geometry_msgs/msg/WrenchStamped"));
    let mut subscriptions = Vec::new();
    for (topic, message_type) in wrenches.chain([("tf".into(), "tf2_msgs/msg/TFMessage")]) {
        let profile = QosProfile::sensor_data().keep_last(100);
        subscriptions.push(node.subscribe_raw(&topic, message_type, profile)?);
    }
    loop {
        node.spin_once(Duration::from_secs(1));
        for messages in &mut subscriptions {
            take(messages);
        }
    }
}
