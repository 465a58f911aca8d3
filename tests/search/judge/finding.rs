//! What the search can find.

use std::fmt;

use grasp_monitor::internals::monitor::Status;

use super::excuses::Excuse;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Kind {
    WrongStable,
    FalseLoss,
    MissedDrop,
    FalseAlarm,
    NotStable,
    Panic,
    ExtraSensor,
    BadSample,
    Variation,
}

impl Kind {
    /// The failures that change what a pick is said to have come to.
    pub const GRAVE: [Self; 4] = [
        Self::WrongStable,
        Self::FalseLoss,
        Self::MissedDrop,
        Self::Panic,
    ];

    pub fn is_invariant(self) -> bool {
        matches!(self, Self::ExtraSensor | Self::BadSample | Self::Variation)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let value = clap::ValueEnum::to_possible_value(self).unwrap();
        out.pad(value.get_name())
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: Kind,
    pub excuse: Option<Excuse>,
    /// Seconds into the case.
    pub time: f64,
    pub text: String,
}

impl Finding {
    /// With what the monitor said at that time.
    pub fn new(kind: Kind, excuse: Option<Excuse>, time: f64, what: &str, status: &Status) -> Self {
        let text = format!(
            "{what}: {} at {time:.2} s, \"{}\"",
            status.state.name(),
            status.reason
        );
        Self {
            kind,
            excuse,
            time,
            text,
        }
    }

    pub fn is_failure(&self) -> bool {
        self.excuse.is_none()
    }
}
