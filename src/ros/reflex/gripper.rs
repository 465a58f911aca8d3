//! Joins the policy to a relay, and tells the user what keeps it from acting.

use std::time::{Duration, Instant};

use futures::StreamExt;
use futures::stream::LocalBoxStream;
use r2r::control_msgs::action::{GripperCommand, ParallelGripperCommand};
use r2r::grasp_monitor::msg::GraspStatus;
use r2r::sensor_msgs::msg::JointState;
use r2r::{Node, Publisher, QosProfile};

use super::action::ActionRelay;
use super::action_ends::OFFERED_ACTION;
use super::complaints::Complaints;
use super::relay::Relay;
use super::survey::Survey;
use super::topic::{OFFERED_TOPIC, TopicRelay};
use crate::reflex::{
    Control, Controller, Gate, Hindrance, Interface, Reading, Reflex, ReflexSettings,
};
use crate::ros::Failure;
use crate::ros::clock::system_time;
use crate::ros::inputs::take;
use crate::ros::messages::{publish, text};

/// Seconds. Stamps further than a day from the wall's time are a simulator's, which may run slow.
const SAME_CLOCK: f64 = 86400.0;
/// Discovery may take this long, so an absence is not reported sooner.
const GRACE: Duration = Duration::from_secs(2);

pub struct Gripper {
    settings: ReflexSettings,
    /// The full names of the controller's action or topic, and of the relay's.
    name: String,
    offered: String,
    reflex: Reflex,
    relay: Box<dyn Relay>,
    survey: Survey,
    controller: Controller,
    /// Why the reflex may act on this controller, or why not.
    verdict: Option<Result<String, String>>,
    joints: Option<LocalBoxStream<'static, JointState>>,
    commanded: Publisher<JointState>,
    started: Instant,
}

impl Gripper {
    /// `resolve` gives a topic's full name.
    pub fn new(
        node: &mut Node,
        settings: &ReflexSettings,
        resolve: impl Fn(&str) -> String,
    ) -> Result<Option<Self>, Failure> {
        let name = resolve(&settings.controller);
        let (relay, offered): (Box<dyn Relay>, _) = match settings.interface {
            Interface::None => return Ok(None),
            Interface::ForwardCommand => {
                let relay = TopicRelay::new(node, &settings.controller, settings.control)?;
                (Box::new(relay), OFFERED_TOPIC)
            }
            Interface::GripperCommand => {
                let relay = ActionRelay::<GripperCommand::Action>::new(node, &name)?;
                (Box::new(relay), OFFERED_ACTION)
            }
            Interface::ParallelGripperCommand => {
                let relay = ActionRelay::<ParallelGripperCommand::Action>::new(node, &name)?;
                (Box::new(relay), OFFERED_ACTION)
            }
        };
        let offered = resolve(offered);
        if offered == name {
            let problem =
                format!("controller: must be the controller's, but {name} is the reflex's own");
            return Err(Failure::BadInput(problem));
        }
        tracing::info!("point the application at {offered}, which relays to {name}");
        let joints = (settings.control == Control::Position)
            .then(|| node.subscribe(&settings.joint_states, QosProfile::sensor_data()))
            .transpose()?;
        Ok(Some(Self {
            settings: settings.clone(),
            reflex: Reflex::new(settings.clone()),
            relay,
            survey: Survey::new(node, &name)?,
            controller: Controller::default(),
            verdict: None,
            joints: joints.map(StreamExt::boxed_local),
            commanded: node.create_publisher("~/commanded", QosProfile::default())?,
            started: Instant::now(),
            name,
            offered,
        }))
    }

    /// Call it after every spin, and before `on_status`.
    pub fn pass(&mut self, node: &mut Node, complaints: &mut Complaints) -> r2r::Result<()> {
        if let Some(joints) = self.joints.as_mut().and_then(take) {
            let mut named = joints.name.iter().zip(joints.position);
            if let Some((_, position)) = named.find(|(name, _)| **name == self.settings.joint) {
                self.reflex.on_joint(position);
            }
        }
        self.relay.pass(node, &mut self.reflex, &self.controller)?;
        self.judge_controller(node);
        if self.started.elapsed() < GRACE {
            return Ok(());
        }
        if !self.relay.is_connected() {
            complaints.repeat(format!("no controller is at {}", self.name));
        }
        if !self.relay.is_used() {
            complaints.once(self.how_to_connect());
        }
        Ok(())
    }

    fn how_to_connect(&self) -> String {
        let (offered, name) = (&self.offered, &self.name);
        format!(
            "no command has come yet, and the reflex does nothing until one does. \
             The application must send its commands to {offered}, and not to {name}"
        )
    }

    fn judge_controller(&mut self, node: &Node) {
        let found = self.survey.update(node, self.relay.is_connected());
        let verdict = found.as_ref().map(|found| found.judge(&self.settings));
        if let Some(found) = found {
            self.controller = found;
        }
        if verdict == self.verdict {
            return;
        }
        if self.may_act() {
            // A controller that comes back has forgotten the application's command.
            self.reflex.stand_back(Hindrance::ControllerSilent);
        }
        match &verdict {
            Some(Ok(ground)) => tracing::info!("ready: {} {ground}", self.name),
            Some(Err(problem)) => tracing::warn!("only relaying: {} {problem}", self.name),
            None => {}
        }
        self.verdict = verdict;
    }

    fn may_act(&self) -> bool {
        matches!(self.verdict, Some(Ok(_)))
    }

    pub fn on_status(
        &mut self,
        status: &GraspStatus,
        reading: Reading,
        complaints: &mut Complaints,
    ) {
        if reading.is_held() && !self.relay.is_used() {
            complaints.repeat(self.how_to_connect());
        }
        let is_simulated = (system_time() as f64 * 1e-9 - reading.time).abs() > SAME_CLOCK;
        let arrival = if is_simulated {
            reading.time
        } else {
            self.started.elapsed().as_secs_f64()
        };
        let gate = match (self.may_act(), self.relay.is_busy()) {
            (false, _) => Gate::Shut,
            (true, true) => Gate::Busy,
            (true, false) => Gate::Open,
        };
        match self.reflex.on_status(reading, arrival, gate) {
            Ok(Some(command)) => self.relay.send(command),
            Ok(None) => {}
            Err(hindrance) => {
                complaints.repeat(format!("the grasp needs more squeeze, but {hindrance}"));
            }
        }
        self.show_standing_command(status);
    }

    fn show_standing_command(&self, status: &GraspStatus) {
        let mut state = JointState::default();
        state.header.stamp = status.header.stamp.clone();
        if self.may_act() {
            let is_named = !self.settings.joint.is_empty();
            state.name = vec![text(if is_named {
                &self.settings.joint
            } else {
                &self.name
            })];
        }
        let standing = self.reflex.standing().unwrap_or_default();
        match self.settings.control {
            Control::Effort => state.effort.extend(standing.effort),
            Control::Position => state.position.extend(standing.position),
        }
        publish(&self.commanded, &state);
    }
}
