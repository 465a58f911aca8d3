//! The services that the node offers, and those that it calls.

mod calls;
pub mod check_grasp;
pub mod commands;
mod parameter_store;
pub mod parameters;

pub use calls::Calls;
pub use parameter_store::ParameterStore;

use futures::StreamExt;
use futures::stream::{BoxStream, SelectAll};
use r2r::{Node, QosProfile, ServiceRequest, WrappedServiceTypeSupport};
use tokio::sync::mpsc;

use super::inputs::take;

/// Requests that may wait, in the middleware and again here. ROS's default of 10 loses a burst.
const DEPTH: usize = 1000;

/// r2r keeps about ten requests for each service and drops the rest unanswered, so the thread that
/// spins takes them out itself. It looks only at the services that have any.
#[derive(Default)]
pub struct Services(SelectAll<BoxStream<'static, ()>>);

impl Services {
    /// Call it after every spin.
    pub fn pass_on_requests(&mut self) {
        while take(&mut self.0).is_some() {}
    }

    /// `pass_on` runs on the monitor thread, so it must not wait.
    fn add<S: WrappedServiceTypeSupport + 'static>(
        &mut self,
        node: &mut Node,
        name: &str,
        pass_on: impl Fn(ServiceRequest<S>) + Send + 'static,
    ) -> r2r::Result<()> {
        let profile = QosProfile::services_default().keep_last(DEPTH);
        let requests = node.create_service::<S>(name, profile)?;
        self.0.push(requests.map(pass_on).boxed());
        Ok(())
    }

    /// Answers the requests to a service one after the other, on the main thread.
    fn serve<S, Answer>(
        &mut self,
        node: &mut Node,
        name: &'static str,
        answer: impl Fn(S::Request) -> Answer + Send + 'static,
    ) -> r2r::Result<()>
    where
        S: WrappedServiceTypeSupport + 'static,
        Answer: Future<Output = S::Response> + Send,
    {
        let (queue, mut requests) = mpsc::channel::<ServiceRequest<S>>(DEPTH);
        tokio::spawn(async move {
            while let Some(mut request) = requests.recv().await {
                let answered = answer(std::mem::take(&mut request.message));
                respond(request, answered.await);
            }
        });
        self.add(node, name, move |request| {
            if queue.try_send(request).is_err() {
                tracing::warn!("{name}: {DEPTH} requests are waiting, so one more gets no answer");
            }
        })
    }
}

fn respond<S: WrappedServiceTypeSupport + 'static>(
    request: ServiceRequest<S>,
    response: S::Response,
) {
    if let Err(error) = request.respond(response) {
        tracing::warn!("could not answer a service request: {error}");
    }
}
