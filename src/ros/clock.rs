//! The pipeline's time: the system's or the simulator's, held back after a stall.

use std::time::{Duration, Instant, SystemTime};

use futures::StreamExt;
use futures::stream::BoxStream;
use r2r::{Node, QosProfile, rosgraph_msgs};

use super::inputs::take;
use crate::sensing::Time;

/// A longer gap between two ticks means that this process was not running.
pub const STALL: Duration = Duration::from_millis(100);
/// How long the middleware may take to hand over what it buffered during a stall.
const CATCH_UP: Duration = Duration::from_millis(30);
/// Simulated time that stands still for this long has stopped.
const STANDSTILL: Duration = Duration::from_millis(500);

pub struct Clock {
    simulated: Option<BoxStream<'static, rosgraph_msgs::msg::Clock>>,
    /// The newest time from `/clock`.
    received: Option<Time>,
    now: Time,
    before: Time,
    ticked: Instant,
    read_at: Instant,
    moved: Option<Instant>,
    held_until: Instant,
    pub stalls: u64,
}

impl Clock {
    pub fn new(node: &mut Node, use_sim_time: bool) -> r2r::Result<Self> {
        let newest = QosProfile::sensor_data().keep_last(1);
        let simulated = use_sim_time
            .then(|| node.subscribe("/clock", newest))
            .transpose()?;
        Ok(Self {
            simulated: simulated.map(StreamExt::boxed),
            received: None,
            now: if use_sim_time { 0 } else { system_time() },
            before: 0,
            ticked: Instant::now(),
            read_at: Instant::now(),
            moved: None,
            held_until: Instant::now(),
            stalls: 0,
        })
    }

    /// Call it after every spin.
    ///
    /// r2r gives no receive time, so what queued up during a stall would look fresh. The time
    /// stays at the stall's start while that backlog is read, which dates it as old as it may be.
    pub fn tick(&mut self, wall: Instant) {
        // A stall during a catch-up does not prolong it, or a starved node would never judge.
        if self.moved.is_some() && wall - self.ticked > STALL && !self.is_catching_up() {
            self.stalls += 1;
            self.held_until = wall + CATCH_UP;
            let seconds = (wall - self.ticked).as_secs_f64();
            tracing::warn!("the node did not run for {seconds:.2} s");
        }
        self.ticked = wall;
        self.before = self.now;
        let time = match &mut self.simulated {
            Some(messages) => {
                self.received = take(messages)
                    .map(|message| message.clock.into())
                    .or(self.received);
                self.received
            }
            None => Some(system_time()),
        };
        if self.is_catching_up() {
            return;
        }
        self.read_at = wall;
        if let Some(time) = time.filter(|&time| time != self.now) {
            self.now = time;
            self.moved = Some(wall);
        }
    }

    pub fn now(&self) -> Time {
        self.now
    }

    /// When [`Self::now`] was last true, which during a catch-up is before the stall.
    pub fn read_at(&self) -> Instant {
        self.read_at
    }

    pub fn is_simulated(&self) -> bool {
        self.simulated.is_some()
    }

    pub fn is_catching_up(&self) -> bool {
        self.ticked < self.held_until
    }

    /// Whether the last tick went back, which leaves any deadline too far away.
    pub fn has_jumped_back(&self) -> bool {
        self.now < self.before
    }

    pub fn has_stopped(&self) -> bool {
        self.moved
            .is_none_or(|moved| self.ticked - moved > STANDSTILL)
    }

    /// The wall time until `deadline`; `None` in simulated time, whose messages end a wait anyway.
    pub fn until(&self, deadline: Time) -> Option<Duration> {
        let left = deadline.saturating_sub(system_time()).max(0);
        self.simulated
            .is_none()
            .then(|| Duration::from_nanos(left as u64))
    }
}

pub fn system_time() -> Time {
    let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    since_epoch.as_nanos() as Time
}
