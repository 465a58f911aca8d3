//! Carries tracing's events to the console and `/rosout`, on a thread of their own: a terminal
//! that blocks holds up nothing else.

use std::collections::HashMap;
use std::fmt::{Debug, Write};
use std::sync::mpsc::{self, Sender, SyncSender};
use std::time::{Duration, Instant};

use r2r::rcl_interfaces::msg::Log;
use r2r::{LogSeverity, Node, Publisher, QosProfile};
use tracing::callsite::Identifier;
use tracing::field::Field;
use tracing::{Event, Level, Metadata, Subscriber};
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use super::clock::system_time;
use super::{Failure, messages, spawn};
use crate::view::printable;

const QUEUE_LENGTH: usize = 256;
/// Each place in the code may log this many lines at once, and then one a second.
const BURST: f64 = 20.0;

enum Entry {
    Line(&'static Metadata<'static>, String),
    Flush(Sender<()>),
}

pub struct Logger(SyncSender<Entry>);

impl Logger {
    pub fn start(node: &mut Node) -> Result<Self, Failure> {
        // Before Jazzy, rcl itself sends the console's lines to /rosout.
        let has_rosout = matches!(r2r::ROS_DISTRO, "foxy" | "galactic" | "humble" | "iron");
        let profile = QosProfile::default()
            .keep_last(1000)
            .transient_local()
            .lifespan(Duration::from_secs(10));
        let rosout = (!has_rosout)
            .then(|| node.create_publisher("/rosout", profile))
            .transpose()?;
        let name = node.logger().to_owned();

        let (entries, queue) = mpsc::sync_channel(QUEUE_LENGTH);
        spawn("logger", move || {
            let mut allowances = HashMap::<Identifier, Allowance>::new();
            for entry in queue {
                match entry {
                    Entry::Line(origin, line) => {
                        let allowance = allowances.entry(origin.callsite()).or_default();
                        if let Some(line) = allowance.admit(line, Instant::now()) {
                            write(&name, origin, &line, rosout.as_ref());
                        }
                    }
                    Entry::Flush(done) => done.send(()).unwrap_or_default(),
                }
            }
        })?;
        let layer = Self(entries.clone()).with_filter(LevelFilter::INFO);
        let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(layer));
        Ok(Self(entries))
    }

    /// Waits a moment for the queued lines to be written, and says whether they were.
    pub fn flush(&self) -> bool {
        let (done, flushed) = mpsc::channel();
        self.0.try_send(Entry::Flush(done)).is_ok()
            && flushed.recv_timeout(Duration::from_millis(500)).is_ok()
    }
}

impl<S: Subscriber> Layer<S> for Logger {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut line = String::new();
        event.record(&mut |field: &Field, value: &dyn Debug| {
            let _ = match field.name() {
                "message" => write!(line, "{value:?}"),
                name => write!(line, " {name}={value:?}"),
            };
        });
        let _ = self.0.try_send(Entry::Line(event.metadata(), line));
    }
}

fn write(name: &str, origin: &Metadata<'_>, line: &str, rosout: Option<&Publisher<Log>>) {
    let (severity, level) = match *origin.level() {
        Level::ERROR => (LogSeverity::Error, Log::ERROR as u8),
        Level::WARN => (LogSeverity::Warn, Log::WARN as u8),
        _ => (LogSeverity::Info, Log::INFO as u8),
    };
    let message = Log {
        stamp: messages::stamp(system_time()),
        level,
        name: name.into(),
        msg: printable(line),
        file: origin.file().unwrap_or_default().into(),
        function: origin.target().into(),
        line: origin.line().unwrap_or_default(),
    };
    if let Some(rosout) = rosout {
        // A failure here cannot be logged.
        let _ = rosout.publish(&message);
    }
    r2r::log(&message.msg, name, &message.file, message.line, severity);
}

/// A leaky bucket for one place in the code.
#[derive(Default)]
struct Allowance {
    used: f64,
    updated: Option<Instant>,
    left_out: u64,
}

impl Allowance {
    fn admit(&mut self, line: String, now: Instant) -> Option<String> {
        let elapsed = self
            .updated
            .replace(now)
            .map_or(0.0, |then| (now - then).as_secs_f64());
        self.used = (self.used - elapsed).max(0.0);
        if self.used + 1.0 > BURST {
            self.left_out += 1;
            return None;
        }
        self.used += 1.0;
        Some(match std::mem::take(&mut self.left_out) {
            0 => line,
            count => format!("{line} ({count} similar lines were left out)"),
        })
    }
}
