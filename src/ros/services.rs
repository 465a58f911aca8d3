//! The command services, and the call that a regrasp event makes.

use std::time::Duration;

use futures::StreamExt;
use r2r::std_srvs::srv::{SetBool, Trigger};
use r2r::{Client, Node, QosProfile, ServiceRequest, WrappedServiceTypeSupport};
use tokio::sync::mpsc;

use super::Failure;
use super::messages::text;
use super::monitor_loop::MonitorHandle;
use crate::monitor::Command;

/// After this long without an answer, the regrasp service is reported as slow or absent.
const PATIENCE: Duration = Duration::from_secs(5);

/// Answers the requests to a service, one after the other.
pub fn serve<S, Answer>(
    node: &mut Node,
    name: &str,
    answer: impl Fn(S::Request) -> Answer + Send + 'static,
) -> r2r::Result<()>
where
    S: WrappedServiceTypeSupport + 'static,
    Answer: Future<Output = S::Response> + Send,
{
    let mut requests = node.create_service::<S>(name, QosProfile::services_default())?;
    tokio::spawn(async move {
        while let Some(mut request) = requests.next().await {
            let answered = answer(std::mem::take(&mut request.message));
            respond(request, answered.await);
        }
    });
    Ok(())
}

pub fn respond<S: WrappedServiceTypeSupport + 'static>(
    request: ServiceRequest<S>,
    response: S::Response,
) {
    if let Err(error) = request.respond(response) {
        tracing::warn!("could not answer a service request: {error}");
    }
}

pub fn serve_commands(node: &mut Node, monitor: &MonitorHandle) -> r2r::Result<()> {
    let triggers = [
        ("~/reset", Command::Reset),
        ("~/tare", Command::Tare),
        ("~/expect_release", Command::ExpectRelease),
    ];
    for (name, command) in triggers {
        let monitor = monitor.clone();
        serve::<Trigger::Service, _>(node, name, move |_| {
            let outcome = run(monitor.clone(), command);
            async {
                let (success, message) = outcome.await;
                Trigger::Response { success, message }
            }
        })?;
    }
    let monitor = monitor.clone();
    serve::<SetBool::Service, _>(node, "~/enable", move |request| {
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

pub struct RegraspCalls(mpsc::Sender<u32>);

impl RegraspCalls {
    pub fn request(&self, number: u32) {
        if self.0.try_send(number).is_err() {
            tracing::warn!("regrasp {number}: too many calls are waiting, so this one is not made");
        }
    }
}

/// Calls `service`, if there is one, once for each event. No call waits for the one before it.
pub fn call_on_regrasp(
    node: &mut Node,
    service: Option<String>,
) -> Result<Option<RegraspCalls>, Failure> {
    let Some(service) = service else {
        return Ok(None);
    };
    let client: Client<Trigger::Service> = node
        .create_client(&service, QosProfile::services_default())
        .map_err(|error| {
            Failure::BadInput(format!("regrasp_service: cannot use `{service}`: {error}"))
        })?;
    let (calls, mut numbers) = mpsc::channel(64);
    tokio::spawn(async move {
        while let Some(number) = numbers.recv().await {
            let call = client.request(&Trigger::Request::default());
            let service = service.clone();
            tokio::spawn(async move {
                let problem = match tokio::time::timeout(PATIENCE, async { call?.await }).await {
                    Ok(Ok(response)) if response.success => return,
                    Ok(Ok(response)) => format!("refused: {}", response.message),
                    Ok(Err(error)) => format!("could not be called: {error}"),
                    Err(_) => format!("has not answered in {PATIENCE:?}"),
                };
                tracing::warn!("regrasp {number}: the service {service} {problem}");
            });
        }
    });
    Ok(Some(RegraspCalls(calls)))
}
