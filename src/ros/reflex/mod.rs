//! The `grip_reflex` node: a relay between the application and the gripper's controller.
//!
//! One thread spins, relays and decides, so the order of commands is never in doubt. Only the log
//! has another.

mod action;
mod action_ends;
mod complaints;
mod gripper;
mod gripper_actions;
mod moveit;
mod pending;
mod relay;
mod survey;
mod topic;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use r2r::grasp_monitor::msg::GraspStatus;
use r2r::{Node, QosProfile};
use tokio::signal::unix::{SignalKind, signal};

use super::arguments::{Arguments, Program};
use super::inputs::take;
use super::logging::Logger;
use super::{Failure, create_node, run_program};
use crate::config::configure_reflex;
use crate::reflex::{Reading, StatusFields};
use complaints::Complaints;
use gripper::Gripper;
use moveit::MoveItStop;

const REFLEX: Program = Program {
    executable: "grip_reflex",
    node: "grip_reflex",
    needs: "`interface` and `controller`",
    usage: "\
Relays an application's commands to a gripper, and adds the squeeze that the grasp needs.

Usage: grip_reflex --ros-args --params-file FILE [-p NAME:=VALUE]... [-r FROM:=TO]...

docs/regrasp.md lists the parameters.",
};
/// A message ends a spin at once, so this only bounds the delay of a signal or a timeout.
const IDLE_SPIN: Duration = Duration::from_millis(20);
/// Two periods of the monitor at its lowest rate.
const SILENCE: Duration = Duration::from_secs(2);

/// Runs the node until a signal. It exits with 2 on a bad configuration, and 1 on any other failure.
pub fn run() -> ExitCode {
    run_program(&REFLEX, serve)
}

async fn serve(arguments: &Arguments) -> Result<(), Failure> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut node = create_node(arguments)?;
    let logger = Logger::start(&mut node)?;
    let outcome = tokio::select! {
        _ = interrupt.recv() => Ok(()),
        _ = terminate.recv() => Ok(()),
        outcome = relay(&mut node, arguments) => outcome,
    };
    logger.flush();
    outcome
}

async fn relay(node: &mut Node, arguments: &Arguments) -> Result<(), Failure> {
    let name = node.fully_qualified_name()?;
    let settings = configure_reflex(&arguments.parameters(&name)?).map_err(Failure::bad_input)?;
    let resolve = |topic: &str| arguments.resolve_topic(&name, topic);
    let mut gripper = Gripper::new(node, &settings, resolve)?;
    let stop_topic = settings.moveit_stop_topic.as_deref();
    let mut moveit = stop_topic
        .map(|topic| MoveItStop::new(node, topic))
        .transpose()?;
    let topic = format!("{}/status", settings.monitor);
    // Only the newest status is worth acting on.
    let mut statuses = node.subscribe(&topic, QosProfile::default().keep_last(1))?;
    let mut complaints = Complaints::default();
    let mut heard_at = Instant::now();
    loop {
        node.spin_once(IDLE_SPIN);
        if let Some(gripper) = &mut gripper {
            gripper.pass(node, &mut complaints)?;
        }
        if let Some(status) = take(&mut statuses) {
            heard_at = Instant::now();
            let reading = read(&status);
            if let Some(moveit) = &mut moveit {
                moveit.on_status(&reading, &mut complaints);
            }
            if let Some(gripper) = &mut gripper {
                gripper.on_status(&status, reading, &mut complaints);
            }
        } else if heard_at.elapsed() > SILENCE {
            let topic = resolve(&topic);
            complaints.repeat(format!(
                "nothing comes on {topic}, so the reflex only relays"
            ));
        }
        tokio::task::yield_now().await;
    }
}

fn read(status: &GraspStatus) -> Reading {
    let stamp = &status.header.stamp;
    let extras = status.extras.iter();
    Reading::of(&StatusFields {
        time: f64::from(stamp.sec) + f64::from(stamp.nanosec) * 1e-9,
        state: status.state,
        cause: status.cause,
        squeeze: status.squeeze,
        forces_assumed: status.forces_assumed,
        extras: extras.map(|it| (&*it.key, &*it.value)).collect(),
    })
}
