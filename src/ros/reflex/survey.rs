//! Asks the controller and its manager what kind of controller it is.
//!
//! It never stops asking, since another controller may take the name, and since a subscriber on
//! the topic may be only a recorder.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use r2r::rcl_interfaces::msg::{ParameterType, ParameterValue};
use r2r::rcl_interfaces::srv::{GetParameters, ListParameters};
use r2r::{Client, Node, QosProfile};

use super::pending::{Pending, Presence};
use crate::reflex::Controller;

/// A node's other endpoints are found within this, once one has been.
const DISCOVERY_TIME: Duration = Duration::from_secs(1);
/// It is chosen to be no burden on the controller manager.
const ASKING_PERIOD: Duration = Duration::from_secs(1);
/// How the names begin of the parameters that tell what a controller is.
const TELLING: [&str; 6] = [
    "interface_name",
    "joints",
    "max_effort",
    "gains.",
    "goal_tolerance",
    "default_grasp_epsilon",
];

type Values = BTreeMap<String, ParameterValue>;

/// It lists the parameters first, since rclcpp gives none if one of them is not declared.
struct RemoteParameters {
    lister: Client<ListParameters::Service>,
    getter: Client<GetParameters::Service>,
    presence: Presence,
    asked_at: Option<Instant>,
    listing: Option<Pending<ListParameters::Response>>,
    getting: Option<(Vec<String>, Pending<GetParameters::Response>)>,
    /// `None` while the node is there and has not answered.
    values: Option<Values>,
}

impl RemoteParameters {
    fn new(node: &mut Node, remote: &str) -> r2r::Result<Self> {
        let name = |service| format!("{remote}/{service}");
        Ok(Self {
            lister: node.create_client(&name("list_parameters"), QosProfile::default())?,
            getter: node.create_client(&name("get_parameters"), QosProfile::default())?,
            presence: Presence::default(),
            asked_at: None,
            listing: None,
            getting: None,
            values: None,
        })
    }

    fn update(&mut self, is_wanted: impl Fn(&str) -> bool) {
        if !self.presence.update(&self.lister) {
            self.values = Some(Values::new());
            self.asked_at = None;
            return;
        }
        if self.asked_at.is_none() {
            self.values = None;
        }
        if self
            .asked_at
            .is_none_or(|time| time.elapsed() > ASKING_PERIOD)
        {
            self.asked_at = Some(Instant::now());
            self.listing = Some(Pending::of(self.lister.request(&Default::default())));
        }
        if let Some(listed) = self.listing.as_mut().and_then(Pending::take) {
            let mut names = listed.result.names;
            names.retain(|name| is_wanted(name));
            let request = GetParameters::Request { names };
            let sent = Pending::of(self.getter.request(&request));
            self.getting = Some((request.names, sent));
        }
        if let Some((names, pending)) = &mut self.getting
            && let Some(answer) = pending.take()
        {
            self.values = Some(names.drain(..).zip(answer.values).collect());
        }
    }
}

pub struct Survey {
    /// The controller's node, whose name is that of its action or topic without the last part.
    owner: String,
    own: RemoteParameters,
    manager: RemoteParameters,
    /// The manager's parameter that holds the controller's plugin.
    plugin_key: String,
    found_at: Option<Instant>,
    has_franka_actions: Option<bool>,
}

impl Survey {
    /// `name` is the full name of the controller's action or topic.
    pub fn new(node: &mut Node, name: &str) -> r2r::Result<Self> {
        let (owner, _) = name.rsplit_once('/').unwrap_or_default();
        let (namespace, controller) = owner.rsplit_once('/').unwrap_or_default();
        Ok(Self {
            owner: owner.into(),
            own: RemoteParameters::new(node, owner)?,
            manager: RemoteParameters::new(node, &format!("{namespace}/controller_manager"))?,
            plugin_key: format!("{controller}.type"),
            found_at: None,
            has_franka_actions: None,
        })
    }

    /// Call it after every spin. It gives nothing while an answer may yet come.
    pub fn update(&mut self, node: &Node, is_connected: bool) -> Option<Controller> {
        self.own
            .update(|name| TELLING.iter().any(|start| name.starts_with(start)));
        self.manager.update(|name| name == self.plugin_key);
        if !is_connected {
            self.found_at = None;
            self.has_franka_actions = None;
            return None;
        }
        if self.found_at.get_or_insert_with(Instant::now).elapsed() < DISCOVERY_TIME {
            return None;
        }
        let has_franka_actions = *self.has_franka_actions.get_or_insert_with(|| {
            let topics = node.get_topic_names_and_types().unwrap_or_default();
            let has =
                |action| topics.contains_key(&format!("{}/{action}/_action/status", self.owner));
            has("grasp") && has("move")
        });
        let (own, manager) = (self.own.values.as_ref()?, self.manager.values.as_ref()?);
        let has_group = |group| own.keys().any(|name| name.starts_with(group));
        let joints = own.get("joints");
        Some(Controller {
            plugin: text(manager, &self.plugin_key),
            interface_name: text(own, "interface_name"),
            joint_count: joints.map_or(1, |joints| joints.string_array_value.len()),
            max_effort_interface: text(own, "max_effort_interface"),
            max_effort: own.get("max_effort").map(|effort| effort.double_value),
            has_gains: has_group("gains."),
            has_goal_tolerance: own.contains_key("goal_tolerance"),
            is_franka: has_franka_actions || has_group("default_grasp_epsilon"),
        })
    }
}

fn text(values: &Values, name: &str) -> Option<String> {
    let value = values.get(name)?;
    let is_text = value.type_ == ParameterType::PARAMETER_STRING as u8;
    is_text.then(|| value.string_value.clone())
}
