//! Answers that a later spin may bring. r2r gives them as futures, and the relay never waits.

use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use r2r::{Client, Node, WrappedServiceTypeSupport};

/// A look at the graph takes a lock of the middleware's, so it is not done on every spin.
const LOOK_PERIOD: Duration = Duration::from_millis(50);

pub struct Pending<T>(Option<LocalBoxFuture<'static, r2r::Result<T>>>);

impl<T> Pending<T> {
    /// A request that could not be sent is never answered, as one that is lost.
    pub fn of(sent: r2r::Result<impl Future<Output = r2r::Result<T>> + 'static>) -> Self {
        let sent = sent.inspect_err(|error| tracing::warn!("could not send a request: {error}"));
        Self(sent.ok().map(FutureExt::boxed_local))
    }

    pub fn take(&mut self) -> Option<T> {
        let answer = self.0.as_mut()?.now_or_never()?;
        self.0 = None;
        answer.ok()
    }
}

/// Whether a service is there.
#[derive(Default)]
pub struct Presence {
    look: Option<Pending<()>>,
    seen_at: Option<Instant>,
}

impl Presence {
    /// Call it after every spin. r2r answers a look in the next spin, or else once the service comes.
    pub fn update<T: WrappedServiceTypeSupport + 'static>(&mut self, client: &Client<T>) -> bool {
        if let Some(look) = &mut self.look {
            self.seen_at = look.take().map(|()| Instant::now());
            self.look.take_if(|_| self.seen_at.is_some());
        } else if self.seen_at.is_none_or(|time| time.elapsed() > LOOK_PERIOD) {
            self.look = Some(Pending::of(Node::is_available(client)));
        }
        self.seen_at.is_some()
    }
}
