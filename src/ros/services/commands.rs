//! `~/reset`, `~/tare`, `~/expect_release` and `~/enable`.

use r2r::Node;
use r2r::std_srvs::srv::{SetBool, Trigger};

use super::Services;
use crate::monitor::Command;
use crate::ros::handle::MonitorHandle;
use crate::ros::messages::text;

pub fn serve(node: &mut Node, services: &mut Services, monitor: &MonitorHandle) -> r2r::Result<()> {
    let triggers = [
        ("~/reset", Command::Reset),
        ("~/tare", Command::Tare),
        ("~/expect_release", Command::ExpectRelease),
    ];
    for (name, command) in triggers {
        let monitor = monitor.clone();
        services.serve::<Trigger::Service, _>(node, name, move |_| {
            let outcome = run(monitor.clone(), command);
            async {
                let (success, message) = outcome.await;
                Trigger::Response { success, message }
            }
        })?;
    }
    let monitor = monitor.clone();
    services.serve::<SetBool::Service, _>(node, "~/enable", move |request| {
        let outcome = run(monitor.clone(), Command::Enable(request.data));
        async {
            let (success, message) = outcome.await;
            SetBool::Response { success, message }
        }
    })
}

async fn run(monitor: MonitorHandle, command: Command) -> (bool, String) {
    let outcome = monitor
        .call(move |pipeline, now| pipeline.handle_command(command, now))
        .await;
    let (Ok(message) | Err(message)) = &outcome;
    (outcome.is_ok(), text(message))
}
