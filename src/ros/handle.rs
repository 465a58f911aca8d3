//! The way from other threads to the pipeline.

use std::sync::mpsc::{self, Receiver, Sender};

use tokio::sync::oneshot;

use crate::pipeline::Pipeline;
use crate::sensing::Time;

type Task = Box<dyn FnOnce(&mut Pipeline, Time) + Send>;

pub enum Request {
    Run(Task),
    Stop,
}

/// How the services reach the pipeline. Each awaits its answer, which bounds the queue.
#[derive(Clone)]
pub struct MonitorHandle(Sender<Request>);

impl MonitorHandle {
    pub fn new() -> (Self, Receiver<Request>) {
        let (handle, requests) = mpsc::channel();
        (Self(handle), requests)
    }

    /// Runs `task` between two samples, so it must be quick.
    pub async fn call<T: Send + 'static>(
        &self,
        task: impl FnOnce(&mut Pipeline, Time) -> Result<T, String> + Send + 'static,
    ) -> Result<T, String> {
        let (answer, answered) = oneshot::channel();
        let _ = self.0.send(Request::Run(Box::new(move |pipeline, now| {
            let _ = answer.send(task(pipeline, now));
        })));
        answered.await.map_err(|_| "the node is shutting down")?
    }

    pub fn stop(&self) {
        let _ = self.0.send(Request::Stop);
    }
}
