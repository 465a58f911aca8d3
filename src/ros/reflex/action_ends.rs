//! The three services and two topics of which an action is made, on each side of the relay.
//!
//! r2r's own action server and client would give each goal a new id, and its server never forgets
//! one. Through these ends a goal keeps its id, so its result survives a restart of the relay.

use futures::StreamExt;
use futures::stream::LocalBoxStream;
use r2r::action_msgs::msg::GoalStatusArray;
use r2r::action_msgs::srv::CancelGoal;
use r2r::{
    Client, Node, Publisher, QosProfile, ServiceRequest, WrappedActionTypeSupport,
    WrappedServiceTypeSupport,
};

use super::relay::QUEUE_DEPTH;

pub const OFFERED_ACTION: &str = "~/gripper_cmd";

type Requests<S> = LocalBoxStream<'static, ServiceRequest<S>>;

fn queued() -> QosProfile {
    QosProfile::default().keep_last(QUEUE_DEPTH)
}

/// As rcl has it for an action's status.
fn latched() -> QosProfile {
    QosProfile::default().keep_last(1).transient_local()
}

/// The client's ends, towards the controller.
pub struct ClientEnds<A: WrappedActionTypeSupport> {
    pub goals: Client<A::SendGoal>,
    pub cancellations: Client<CancelGoal::Service>,
    pub results: Client<A::GetResult>,
    pub feedback: LocalBoxStream<'static, A::FeedbackMessage>,
    pub statuses: LocalBoxStream<'static, GoalStatusArray>,
}

impl<A: WrappedActionTypeSupport + 'static> ClientEnds<A> {
    pub fn new(node: &mut Node, action: &str) -> r2r::Result<Self> {
        let name = |end| format!("{action}/_action/{end}");
        Ok(Self {
            feedback: node.subscribe(&name("feedback"), queued())?.boxed_local(),
            statuses: node.subscribe(&name("status"), latched())?.boxed_local(),
            results: node.create_client(&name("get_result"), queued())?,
            cancellations: node.create_client(&name("cancel_goal"), queued())?,
            goals: node.create_client(&name("send_goal"), queued())?,
        })
    }
}

/// The server's ends, towards the application.
pub struct ServerEnds<A: WrappedActionTypeSupport> {
    pub goals: Requests<A::SendGoal>,
    pub cancellations: Requests<CancelGoal::Service>,
    pub results: Requests<A::GetResult>,
    pub feedback: Publisher<A::FeedbackMessage>,
    pub statuses: Publisher<GoalStatusArray>,
}

impl<A: WrappedActionTypeSupport + 'static> ServerEnds<A> {
    pub fn new(node: &mut Node) -> r2r::Result<Self> {
        let name = |end| format!("{OFFERED_ACTION}/_action/{end}");
        Ok(Self {
            feedback: node.create_publisher(&name("feedback"), queued())?,
            statuses: node.create_publisher(&name("status"), latched())?,
            results: serve(node, &name("get_result"))?,
            cancellations: serve(node, &name("cancel_goal"))?,
            goals: serve(node, &name("send_goal"))?,
        })
    }
}

fn serve<S: WrappedServiceTypeSupport + 'static>(
    node: &mut Node,
    name: &str,
) -> r2r::Result<Requests<S>> {
    Ok(node.create_service(name, queued())?.boxed_local())
}

/// An application that has gone is no reason to stop relaying.
pub fn respond<S: WrappedServiceTypeSupport + 'static>(
    request: ServiceRequest<S>,
    response: S::Response,
) {
    if let Err(error) = request.respond(response) {
        tracing::warn!("could not answer the application: {error}");
    }
}
