//! The services of other nodes that this one calls: for a regrasp, and for a sensor's own slip
//! detection.

use std::sync::Arc;
use std::time::Duration;

use r2r::{ClientUntyped, Node, QosProfile};
use serde_json::json;
use tokio::runtime::Handle;
use tokio::sync::watch;

use crate::config::{NodeSettings, ServiceSettings};
use crate::monitor::{State, Status};
use crate::ros::Failure;
use crate::ros::inputs::how_to_build_in;

/// After this long without an answer, a service is reported as slow or absent.
const PATIENCE: Duration = Duration::from_secs(5);

pub struct Calls {
    runtime: Handle,
    regrasp: Option<Arc<Client>>,
    last_grasp_id: u32,
    /// The id of the grasp while it holds.
    held: watch::Sender<Option<u32>>,
}

impl Calls {
    pub fn new(node: &mut Node, settings: &NodeSettings) -> Result<Self, Failure> {
        let mut client = |service: &Option<ServiceSettings>| {
            let client = service.as_ref().map(|service| Client::new(node, service));
            client.transpose()
        };
        let (held, changes) = watch::channel(None);
        tokio::spawn(switch_slip_detection(
            changes,
            client(&settings.start_slip_detection)?,
            client(&settings.stop_slip_detection)?,
        ));
        Ok(Self {
            runtime: Handle::current(),
            regrasp: client(&settings.regrasp)?.map(Arc::new),
            last_grasp_id: 0,
            held,
        })
    }

    /// No call waits for the one before it.
    pub fn ask_for_regrasp(&self, number: u32) {
        if let Some(client) = self.regrasp.clone() {
            let purpose = format!("regrasp {number}");
            self.runtime
                .spawn(async move { client.call(&purpose).await });
        }
    }

    pub fn follow_grasp(&mut self, status: &Status) {
        let before = *self.held.borrow();
        let held = match status.state {
            State::Empty | State::Lost => None,
            _ if status.grasp_id != self.last_grasp_id => Some(status.grasp_id),
            _ => before,
        };
        self.last_grasp_id = status.grasp_id;
        if held != before {
            self.held.send_replace(held);
        }
    }
}

/// One call at a time, so that the stop of one grasp cannot overtake the start of the next.
async fn switch_slip_detection(
    mut held: watch::Receiver<Option<u32>>,
    start: Option<Client>,
    stop: Option<Client>,
) {
    let mut is_running = false;
    while held.changed().await.is_ok() {
        if let Some(stop) = stop.as_ref().filter(|_| is_running) {
            stop.call("stopping the slip detection").await;
        }
        is_running = held.borrow_and_update().is_some();
        if let Some(start) = start.as_ref().filter(|_| is_running) {
            // A driver that starts after this node misses the first call.
            while start.call("starting the slip detection").await == Outcome::Unanswered
                && held.has_changed().is_ok_and(|has_changed| !has_changed)
            {}
        }
    }
}

#[derive(PartialEq)]
enum Outcome {
    Done,
    Failed,
    Unanswered,
}

struct Client {
    name: String,
    client: ClientUntyped,
}

impl Client {
    fn new(node: &mut Node, service: &ServiceSettings) -> Result<Self, Failure> {
        let ServiceSettings { name, service_type } = service;
        let client = node
            .create_client_untyped(name, service_type, QosProfile::services_default())
            .map_err(|error| match error {
                r2r::Error::InvalidMessageType { .. } => {
                    how_to_build_in(&format!("the service `{name}`"), service_type)
                }
                _ => format!("cannot use the service `{name}`: {error}"),
            })
            .map_err(Failure::BadInput)?;
        Ok(Self {
            name: name.clone(),
            client,
        })
    }

    /// Sends the type's default request, and logs what goes wrong.
    async fn call(&self, purpose: &str) -> Outcome {
        let call = self.client.request(json!({}));
        let (outcome, problem) = match tokio::time::timeout(PATIENCE, async { call?.await? }).await
        {
            // `Trigger` says `success`, and Contactile's services say `result`.
            Ok(Ok(response)) if response["success"] == false || response["result"] == false => {
                let reason = response["message"].as_str().unwrap_or("it gives no reason");
                (Outcome::Failed, format!("refused: {reason}"))
            }
            Ok(Ok(_)) => return Outcome::Done,
            Ok(Err(error)) => (Outcome::Failed, format!("could not be called: {error}")),
            Err(_) => (
                Outcome::Unanswered,
                format!("has not answered in {PATIENCE:?}"),
            ),
        };
        tracing::warn!("{purpose}: the service {} {problem}", self.name);
        outcome
    }
}
