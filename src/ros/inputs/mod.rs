//! Raw subscriptions to the topics that the pipeline reads.

mod publishers;

use std::env;

use futures::stream::BoxStream;
use futures::{FutureExt, Stream, StreamExt};
use r2r::{Node, QosProfile, WrappedNativeMsgUntyped};

use super::Failure;
use super::arguments::Arguments;
use crate::pipeline::{self, Input, Pipeline, Settings};
use crate::sensing::{Delivery, Schemas};
use publishers::Publishers;

/// Enough for a 1 kHz sensor to lose nothing in a scheduling hiccup, and read in a few milliseconds.
pub const SENSOR_DEPTH: usize = 100;

pub struct Inputs {
    /// Each with the index of its input in the pipeline.
    subscriptions: Vec<(usize, BoxStream<'static, Vec<u8>>)>,
    pub publishers: Publishers,
}

impl Inputs {
    pub fn subscribe(
        node: &mut Node,
        pipeline: &Pipeline,
        arguments: &Arguments,
    ) -> Result<Self, Failure> {
        let inputs = pipeline.inputs();
        let mut order: Vec<usize> = (0..inputs.len()).collect();
        // A sample is judged with the transforms and commands that came in the same spin.
        order.sort_by_key(|&index| matches!(inputs[index].delivery, Delivery::Sensor));

        let mut subscriptions = Vec::new();
        for index in order {
            let Input {
                topic,
                message_type,
                delivery,
                ..
            } = &inputs[index];
            for profile in profiles(delivery) {
                let messages =
                    node.subscribe_raw(topic, message_type, profile)
                        .map_err(|error| {
                            Failure::BadInput(format!(
                                "cannot subscribe to the topic `{topic}`: {error}"
                            ))
                        })?;
                subscriptions.push((index, messages.boxed()));
            }
        }
        Ok(Self {
            subscriptions,
            publishers: Publishers::new(&node.fully_qualified_name()?, inputs, arguments),
        })
    }

    /// What the last spin received: at most one message from each subscription.
    pub fn received(&mut self) -> impl Iterator<Item = (usize, Vec<u8>)> {
        self.subscriptions
            .iter_mut()
            .filter_map(|(index, messages)| Some((*index, take(messages)?)))
    }
}

/// The next message, if it is already there.
pub fn take<T>(messages: &mut (impl Stream<Item = T> + Unpin)) -> Option<T> {
    messages.next().now_or_never().flatten()
}

fn profiles(delivery: &Delivery) -> Vec<QosProfile> {
    // Best effort is the one kind of subscription that hears every publisher.
    let any = QosProfile::sensor_data().keep_last(SENSOR_DEPTH);
    let reliable = QosProfile::default().keep_last(SENSOR_DEPTH);
    match delivery {
        Delivery::Sensor | Delivery::Transforms => vec![any],
        Delivery::Static => vec![reliable.transient_local()],
        // It may be sent only once, so take the best delivery that its publisher offers.
        Delivery::Occasional => vec![any, reliable.clone(), reliable.transient_local()],
    }
}

/// The `.msg` files of the sourced packages, once every configured type is known to be built in.
pub fn sourced_schemas(settings: &Settings) -> Result<Schemas, Failure> {
    for input in pipeline::inputs(settings) {
        if WrappedNativeMsgUntyped::new_from(&input.message_type).is_err() {
            let user = format!("the topic `{}`", input.topic);
            return Err(Failure::BadInput(how_to_build_in(
                &user,
                &input.message_type,
            )));
        }
    }
    let mut schemas = Schemas::default();
    for prefix in env::split_paths(&env::var_os("AMENT_PREFIX_PATH").unwrap_or_default()) {
        schemas.add_folder(prefix);
    }
    Ok(schemas)
}

pub fn how_to_build_in(user: &str, message_type: &str) -> String {
    let package = message_type.split('/').next().unwrap_or_default();
    format!(
        "{user} has the type {message_type}, which was not sourced when this node was built.\n\
         If `ros2 interface show {message_type}` finds it, build the node again in this shell.\n\
         colcon does not know that grasp_monitor needs {package}, so in one workspace build that first:\n  \
         colcon build --packages-up-to {package}\n  \
         source install/setup.bash\n  \
         colcon build --packages-select grasp_monitor"
    )
}
