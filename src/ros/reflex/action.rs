//! Relays a gripper controller's action.
//!
//! All goals leave through one client, in order. So an opening always lands after whatever the
//! reflex has sent, and the reflex sends nothing after it.

use std::mem;
use std::time::{Duration, Instant};

use r2r::action_msgs::msg::{GoalInfo, GoalStatus, GoalStatusArray};
use r2r::action_msgs::srv::CancelGoal;
use r2r::unique_identifier_msgs::msg::UUID;
use r2r::{Node, ServiceRequest, WrappedActionTypeSupport, WrappedServiceTypeSupport};

use super::action_ends::{ClientEnds, ServerEnds, respond};
use super::gripper_actions::GripperAction;
use super::pending::{Pending, Presence};
use super::relay::Relay;
use crate::reflex::relay::{Cancellation, GoalId, Goals, Progress};
use crate::reflex::{Command, Controller, Hindrance, Reflex};
use crate::ros::clock::system_time;
use crate::ros::inputs::take;
use crate::ros::messages::publish;

/// A controller accepts a goal within milliseconds, so after this it has stalled.
const ANSWER_TIME: Duration = Duration::from_secs(1);

type Acceptance<A> =
    <<A as WrappedActionTypeSupport>::SendGoal as WrappedServiceTypeSupport>::Response;

/// A request of the application that has not been answered yet.
struct Call<S: WrappedServiceTypeSupport> {
    request: ServiceRequest<S>,
    /// The application's id of the goal.
    goal: GoalId,
    /// The goal about which the controller was asked, once it has been.
    asked: Option<(GoalId, Pending<S::Response>)>,
}

impl<S: WrappedServiceTypeSupport> Call<S> {
    fn answer(&mut self) -> Option<(GoalId, S::Response)> {
        let (carrier, pending) = self.asked.as_mut()?;
        pending.take().map(|answer| (carrier.clone(), answer))
    }
}

pub struct ActionRelay<A: GripperAction> {
    controller: ClientEnds<A>,
    presence: Presence,
    is_connected: bool,
    /// Made once the controller is there, so that an application that waits for it still does.
    application: Option<ServerEnds<A>>,
    goals: Goals,
    last_goal: Option<(A::Goal, Command)>,
    own_goal: Option<(Pending<Acceptance<A>>, Instant)>,
    goal_calls: Vec<Call<A::SendGoal>>,
    cancel_calls: Vec<Call<CancelGoal::Service>>,
    result_calls: Vec<Call<A::GetResult>>,
    /// The controller's newest list of goals, until it has been passed on.
    statuses: Option<GoalStatusArray>,
    shown_statuses: GoalStatusArray,
}

fn uuid(id: &GoalId) -> UUID {
    UUID { uuid: id.clone() }
}

fn progress(status: i8) -> Progress {
    if status == GoalStatus::STATUS_SUCCEEDED as i8 {
        Progress::Succeeded
    } else if status == GoalStatus::STATUS_CANCELED as i8 || status == aborted() {
        Progress::Stopped
    } else {
        Progress::Running
    }
}

fn aborted() -> i8 {
    GoalStatus::STATUS_ABORTED as i8
}

impl<A: GripperAction> ActionRelay<A> {
    pub fn new(node: &mut Node, action: &str) -> r2r::Result<Self> {
        Ok(Self {
            controller: ClientEnds::new(node, action)?,
            presence: Presence::default(),
            is_connected: false,
            application: None,
            goals: Goals::new(system_time() as u64),
            last_goal: None,
            own_goal: None,
            goal_calls: Vec::new(),
            cancel_calls: Vec::new(),
            result_calls: Vec::new(),
            statuses: None,
            shown_statuses: GoalStatusArray::default(),
        })
    }

    /// Sends the application's last goal, with what differs in `command`.
    fn send_goal(&self, id: &GoalId, command: Command) -> Option<Pending<Acceptance<A>>> {
        let (mut goal, given) = self.last_goal.clone()?;
        if let Some(position) = command.position.filter(|it| Some(*it) != given.position) {
            A::set_position(&mut goal, position);
        }
        if let Some(effort) = command.effort.filter(|it| Some(*it) != given.effort) {
            A::set_effort(&mut goal, effort);
        }
        let request = A::make_goal_request_msg(uuid(id), goal);
        Some(Pending::of(self.controller.goals.request(&request)))
    }

    fn take_goal(
        &mut self,
        request: ServiceRequest<A::SendGoal>,
        reflex: &mut Reflex,
        controller: &Controller,
    ) {
        let (UUID { uuid: id }, goal) = A::destructure_goal_request_msg(request.message.clone());
        let command = A::command_of(&goal, controller);
        self.last_goal = Some((goal, command));
        self.goals.on_relayed(&id);
        let sent = self.send_goal(&id, reflex.pass(command));
        self.goal_calls.push(Call {
            request,
            asked: sent.map(|pending| (id.clone(), pending)),
            goal: id,
        });
    }

    fn take_cancellation(
        &mut self,
        request: ServiceRequest<CancelGoal::Service>,
        reflex: &mut Reflex,
    ) {
        let id = request.message.goal_info.goal_id.uuid.clone();
        let named = id.iter().any(|byte| *byte != 0).then_some(&id);
        if self.goals.is_withdrawn_by(named) {
            reflex.stand_back(Hindrance::Withdrawn);
        }
        let (goal, asked) = match self.goals.cancellation(named) {
            Cancellation::Needless => return respond(request, Default::default()),
            Cancellation::Only(goal) => (goal, None),
            Cancellation::Unchanged => {
                let sent = self.controller.cancellations.request(&request.message);
                (id.clone(), Some((id, Pending::of(sent))))
            }
        };
        self.cancel_calls.push(Call {
            request,
            goal,
            asked,
        });
    }

    fn take_result_request(&mut self, request: ServiceRequest<A::GetResult>) {
        self.result_calls.push(Call {
            goal: A::destructure_result_request_msg(request.message.clone()).uuid,
            request,
            asked: None,
        });
    }

    fn pass_acceptances(&mut self, reflex: &mut Reflex) {
        if let Some((pending, sent_at)) = &mut self.own_goal {
            let answer = pending.take().map(A::destructure_goal_response_msg);
            match answer {
                Some((true, _)) => {}
                Some((false, _)) => tracing::warn!("the controller rejected a goal of the reflex"),
                None if sent_at.elapsed() < ANSWER_TIME => {}
                None => reflex.stand_back(Hindrance::ControllerSilent),
            }
            if answer.is_some() || sent_at.elapsed() >= ANSWER_TIME {
                self.goals.on_own_answer(matches!(answer, Some((true, _))));
                self.own_goal = None;
            }
        }
        for mut call in mem::take(&mut self.goal_calls) {
            let answer = match call.answer() {
                Some((_, answer)) => answer,
                None if !self.is_connected => A::make_goal_response_msg(false, Default::default()),
                None => {
                    self.goal_calls.push(call);
                    continue;
                }
            };
            let (is_accepted, _) = A::destructure_goal_response_msg(answer.clone());
            self.goals.on_relayed_answer(&call.goal, is_accepted);
            if !is_accepted && self.goals.is_newest(&call.goal) {
                reflex.stand_back(Hindrance::Withdrawn);
            }
            respond(call.request, answer);
        }
    }

    fn pass_cancellations(&mut self) {
        for mut call in mem::take(&mut self.cancel_calls) {
            if let Some((_, mut answer)) = call.answer() {
                answer.goals_canceling.retain_mut(|goal| self.show(goal));
                respond(call.request, answer);
                continue;
            } else if !self.is_connected {
                let rejection = CancelGoal::Response {
                    return_code: CancelGoal::Response::ERROR_REJECTED as i8,
                    goals_canceling: Vec::new(),
                };
                respond(call.request, rejection);
                continue;
            } else if call.asked.is_none() {
                let carrier = self.goals.carrier_of(&call.goal);
                let mut request = CancelGoal::Request::default();
                request.goal_info.goal_id = uuid(&carrier);
                let sent = self.controller.cancellations.request(&request);
                call.asked = Some((carrier, Pending::of(sent)));
            }
            self.cancel_calls.push(call);
        }
    }

    fn pass_results(&mut self, reflex: &mut Reflex) {
        for mut call in mem::take(&mut self.result_calls) {
            let carrier = self.goals.carrier_of(&call.goal);
            if let Some((asked, answer)) = call.answer() {
                let (status, result) = A::destructure_result_response_msg(answer.clone());
                if asked == carrier || progress(status) == Progress::Succeeded {
                    self.goals.on_result(&call.goal, &asked);
                    if A::has_stalled(&result) && self.goals.is_newest(&call.goal) {
                        reflex.on_stalled();
                    }
                    respond(call.request, answer);
                    continue;
                }
                call.asked = None;
            }
            if !self.is_connected {
                let failure = A::make_result_response_msg(aborted(), Default::default());
                respond(call.request, failure);
                continue;
            } else if call.asked.is_none() {
                let request = A::make_result_request_msg(uuid(&carrier));
                let sent = self.controller.results.request(&request);
                call.asked = Some((carrier, Pending::of(sent)));
            }
            self.result_calls.push(call);
        }
    }

    fn take_statuses(&mut self, reflex: &mut Reflex) {
        let Some(statuses) = take(&mut self.controller.statuses) else {
            return;
        };
        let entry = |it: &GoalStatus| (it.goal_info.goal_id.uuid.clone(), progress(it.status));
        let list: Vec<_> = statuses.status_list.iter().map(entry).collect();
        if self.goals.on_list(&list) {
            reflex.stand_back(Hindrance::Bypassed);
        }
        self.statuses = Some(statuses);
    }

    fn pass_statuses(&mut self) {
        let Some(application) = &self.application else {
            return;
        };
        let Some(mut statuses) = self.statuses.take() else {
            return;
        };
        let list = &mut statuses.status_list;
        list.retain_mut(|status| self.show(&mut status.goal_info));
        if statuses != self.shown_statuses {
            publish(&application.statuses, &statuses);
            self.shown_statuses = statuses;
        }
    }

    fn pass_feedback(&mut self) {
        let message = take(&mut self.controller.feedback);
        if let Some((id, feedback)) = message.map(A::destructure_feedback_msg)
            && let Some(id) = self.goals.shown_as(&id.uuid)
            && let Some(application) = &self.application
        {
            let message = A::make_feedback_msg(uuid(&id), feedback);
            publish(&application.feedback, &message);
        }
    }

    /// Gives a goal the application's id, or says that the application is not to see it.
    fn show(&self, goal: &mut GoalInfo) -> bool {
        let shown = self.goals.shown_as(&goal.goal_id.uuid);
        shown.map(|id| goal.goal_id.uuid = id).is_some()
    }
}

impl<A: GripperAction> Relay for ActionRelay<A> {
    fn pass(
        &mut self,
        node: &mut Node,
        reflex: &mut Reflex,
        controller: &Controller,
    ) -> r2r::Result<()> {
        self.is_connected = self.presence.update(&self.controller.goals);
        if self.application.is_none() && self.is_connected {
            self.application = Some(ServerEnds::new(node)?);
        }
        if let Some(application) = &mut self.application {
            let cancellation = take(&mut application.cancellations);
            let goal = take(&mut application.goals);
            let result_request = take(&mut application.results);
            // A cancellation of all goals must not take an opening that came with it.
            if let Some(request) = cancellation {
                self.take_cancellation(request, reflex);
            }
            if let Some(request) = goal {
                self.take_goal(request, reflex, controller);
            }
            if let Some(request) = result_request {
                self.take_result_request(request);
            }
        }
        self.take_statuses(reflex);
        self.pass_acceptances(reflex);
        self.pass_feedback();
        if self.goals.is_settled() {
            self.pass_cancellations();
            self.pass_results(reflex);
            self.pass_statuses();
        }
        Ok(())
    }

    fn send(&mut self, command: Command) {
        let id = self.goals.begin_own();
        let sent = self.send_goal(&id, command);
        self.own_goal = sent.map(|pending| (pending, Instant::now()));
    }

    fn is_connected(&self) -> bool {
        self.is_connected
    }

    fn is_busy(&self) -> bool {
        let is_newest = |call: &Call<A::SendGoal>| self.goals.is_newest(&call.goal);
        self.own_goal.is_some() || self.goal_calls.iter().any(is_newest)
    }

    fn is_used(&self) -> bool {
        self.last_goal.is_some()
    }
}
