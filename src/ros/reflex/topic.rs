//! Relays the topic of a forward command controller.

use std::collections::VecDeque;
use std::time::Instant;

use futures::StreamExt;
use futures::stream::LocalBoxStream;
use r2r::std_msgs::msg::Float64MultiArray;
use r2r::{Node, Publisher, QosProfile};

use super::relay::{QUEUE_DEPTH, Relay};
use crate::reflex::relay::{Lane, Twins};
use crate::reflex::{Command, Control, Controller, Hindrance, Reflex};
use crate::ros::inputs::take;
use crate::ros::messages::publish;

pub const OFFERED_TOPIC: &str = "~/commands";

type Messages = LocalBoxStream<'static, Float64MultiArray>;

pub struct TopicRelay {
    control: Control,
    publisher: Publisher<Float64MultiArray>,
    /// The controller's topic, on which anything that was not sent from here is a bypass.
    overheard: Messages,
    sent: VecDeque<Float64MultiArray>,
    /// Empty until the controller is there, so that an application that waits for it still does.
    offered: Vec<(Lane, Messages)>,
    twins: Twins<Float64MultiArray>,
    last_command: Option<Float64MultiArray>,
    started: Instant,
}

fn profile(lane: Lane) -> QosProfile {
    match lane {
        Lane::Reliable => QosProfile::default().keep_last(QUEUE_DEPTH),
        Lane::BestEffort => QosProfile::sensor_data().keep_last(QUEUE_DEPTH),
    }
}

impl TopicRelay {
    pub fn new(node: &mut Node, topic: &str, control: Control) -> r2r::Result<Self> {
        let overheard = node.subscribe(topic, profile(Lane::BestEffort))?;
        Ok(Self {
            control,
            publisher: node.create_publisher(topic, profile(Lane::Reliable))?,
            overheard: overheard.boxed_local(),
            sent: VecDeque::new(),
            offered: Vec::new(),
            twins: Twins::default(),
            last_command: None,
            started: Instant::now(),
        })
    }

    fn command_of(&self, message: &Float64MultiArray) -> Command {
        let value = (message.data.len() == 1).then(|| message.data[0]);
        Command {
            position: value.filter(|_| self.control == Control::Position),
            effort: value.filter(|_| self.control == Control::Effort),
        }
    }

    fn watch_for_bypass(&mut self, reflex: &mut Reflex) {
        let Some(message) = take(&mut self.overheard) else {
            return;
        };
        match self.sent.iter().position(|sent| *sent == message) {
            Some(index) => drop(self.sent.drain(..=index)),
            None => reflex.stand_back(Hindrance::Bypassed),
        }
    }
}

impl Relay for TopicRelay {
    fn pass(&mut self, node: &mut Node, reflex: &mut Reflex, _: &Controller) -> r2r::Result<()> {
        if self.offered.is_empty() && self.is_connected() {
            for lane in [Lane::Reliable, Lane::BestEffort] {
                let messages = node.subscribe(OFFERED_TOPIC, profile(lane))?;
                self.offered.push((lane, messages.boxed_local()));
            }
        }
        self.watch_for_bypass(reflex);
        let now = self.started.elapsed().as_secs_f64();
        for index in 0..self.offered.len() {
            let (lane, messages) = &mut self.offered[index];
            if let Some(message) = take(messages).filter(|it| self.twins.is_new(it, *lane, now)) {
                let command = reflex.pass(self.command_of(&message));
                self.last_command = Some(message);
                self.send(command);
            }
        }
        Ok(())
    }

    fn send(&mut self, command: Command) {
        let Some(mut message) = self.last_command.clone() else {
            return;
        };
        if let Some(value) = command.effort.or(command.position) {
            message.data = vec![value];
        }
        publish(&self.publisher, &message);
        if self.sent.len() == QUEUE_DEPTH {
            self.sent.pop_front();
        }
        self.sent.push_back(message);
    }

    fn is_connected(&self) -> bool {
        // One of the subscriptions is the relay's own.
        let count = self.publisher.get_inter_process_subscription_count();
        count.is_ok_and(|count| count > 1)
    }

    fn is_busy(&self) -> bool {
        false
    }

    fn is_used(&self) -> bool {
        self.last_command.is_some()
    }
}
