//! The events of a recording in words, and their summary.

use std::fmt;

use super::message::epoch_seconds;
use super::picks::{Pick, Picks, totals};
use super::printable;
use crate::monitor::{Cause, Event, Severity, SlipWarning, State, Status};
use crate::sensing::{Time, seconds_between};

/// One thing that happened.
#[derive(Clone)]
pub(crate) struct Entry {
    /// Since the first status.
    pub seconds: f64,
    pub pick: Option<u32>,
    /// The state that begins here, if one does.
    pub state: Option<State>,
    pub label: String,
    pub text: String,
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{:9.3} s  {:<9} {}",
            self.seconds,
            self.label,
            printable(&self.text)
        )
    }
}

/// Picks out what is news among the events, and keeps the totals.
#[derive(Default)]
pub(crate) struct Timeline {
    /// The time that the seconds count from, and that of the first status that is shown.
    origin: Time,
    start: Option<Time>,
    last: Option<Status>,
    /// In the order of first appearance.
    seconds_in_state: Vec<(State, f64)>,
    slips: u32,
    losses: u32,
    requests: u32,
    /// The least load margin while stable or marginal, and when.
    least_margin: Option<(f64, f64)>,
}

impl Timeline {
    pub(crate) fn observe(&mut self, event: &Event, picks: &Picks) -> Option<Entry> {
        self.origin = picks.origin();
        let (time, state, label, text) = match event {
            Event::Status(status) => {
                if !self.count(status) {
                    return None;
                }
                (
                    status.time,
                    Some(status.state),
                    state_label(status.state),
                    status.reason.clone(),
                )
            }
            Event::Slip(warning) => (warning.time, None, "contact".into(), describe_slip(warning)),
            Event::Regrasp(status) => {
                self.requests += 1;
                let text = format!("request {}: {}", status.regrasp_count, status.advice.text);
                (status.time, None, "regrasp".into(), text)
            }
        };
        let ends_now = |pick: &&Pick| time <= pick.end;
        let pick = picks.open().or(picks.rows().last().filter(ends_now));
        Some(Entry {
            seconds: self.seconds_at(time),
            pick: pick.filter(|pick| pick.start <= time).map(|pick| pick.id),
            state,
            label,
            text,
        })
    }

    /// Since the first status.
    pub(crate) fn seconds_at(&self, time: Time) -> f64 {
        seconds_between(self.origin, time)
    }

    /// Headings and their values.
    pub(crate) fn summary(&self, picks: &Picks) -> Vec<(&'static str, String)> {
        let (Some(start), Some(last)) = (self.start, &self.last) else {
            return Vec::new();
        };
        let states = self
            .seconds_in_state
            .iter()
            .map(|(state, seconds)| format!("{} {seconds:.3} s", state_label(*state)));
        let mut lines = vec![
            (
                "Recording",
                format!(
                    "{:.2} s from t = {:.3}",
                    seconds_between(start, last.time),
                    epoch_seconds(start)
                ),
            ),
            ("States", states.collect::<Vec<_>>().join(", ")),
            ("Grasps", picks.rows().len().to_string()),
            ("Slips", self.slips.to_string()),
            ("Losses", self.losses.to_string()),
            ("Regrasp requests", self.requests.to_string()),
        ];
        if let Some((margin, seconds)) = self.least_margin {
            lines.push((
                "Least load margin",
                format!("{margin:.2} at {seconds:.3} s, before any slip"),
            ));
        }
        if last.friction_estimate.is_finite() {
            lines.push((
                "Friction estimate",
                format!("{:.2}", last.friction_estimate),
            ));
        }
        let headings = std::iter::once("Picks").chain(std::iter::repeat(""));
        lines.extend(headings.zip(totals(picks)));
        let worst = picks.rows().iter().min_by(|a, b| a.worst_first(b));
        if let Some(pick) = worst.filter(|pick| pick.diagnosis.is_some()) {
            let text = format!("{}, {}", pick.id, pick.explanation());
            lines.push(("Worst pick", text));
            lines.extend(pick.slip_words(self.origin).map(|text| ("Its slip", text)));
        }
        lines.push((
            "At the end",
            format!("{}: {}", state_label(last.state), last.reason),
        ));
        lines
    }

    /// Adds a status to the totals, and tells whether it is news.
    fn count(&mut self, status: &Status) -> bool {
        self.start.get_or_insert(status.time);
        let previous = self.last.replace(status.clone());
        if let Some(previous) = &previous {
            self.spend(previous.state, seconds_between(previous.time, status.time));
        }
        self.spend(status.state, 0.0);
        let least = self
            .least_margin
            .map_or(f64::INFINITY, |(margin, _)| margin);
        if self.slips == 0
            && matches!(status.state, State::Stable | State::Marginal)
            && status.load_margin < least
        {
            self.least_margin = Some((status.load_margin, self.seconds_at(status.time)));
        }
        let is_news = previous.is_none_or(|previous| headline(&previous) != headline(status));
        self.slips += u32::from(is_news && status.state == State::Slipping);
        self.losses += u32::from(is_news && status.state == State::Lost);
        is_news
    }

    fn spend(&mut self, state: State, seconds: f64) {
        match self
            .seconds_in_state
            .iter_mut()
            .find(|(known, _)| *known == state)
        {
            Some((_, total)) => *total += seconds,
            None => self.seconds_in_state.push((state, seconds)),
        }
    }
}

pub(crate) fn time_of(event: &Event) -> Time {
    match event {
        Event::Status(status) | Event::Regrasp(status) => status.time,
        Event::Slip(warning) => warning.time,
    }
}

/// Each missing input needs its own repair; in other states the cause changes too often to list.
fn headline(status: &Status) -> (State, Option<Cause>) {
    (
        status.state,
        (status.state == State::NoData).then_some(status.cause),
    )
}

pub(super) fn state_label(state: State) -> String {
    state.name().to_uppercase()
}

/// The state and its reason, safe for a terminal.
#[cfg(feature = "ros")]
pub(crate) fn status_line(status: &Status) -> String {
    printable(&format!("{}: {}", state_label(status.state), status.reason))
}

fn describe_slip(warning: &SlipWarning) -> String {
    let (name, mode) = (&warning.contact, warning.mode.name());
    let mut text = match warning.severity {
        Severity::Recovered => format!("{name} has recovered"),
        Severity::AtRisk => format!("{name} is at risk of {mode}"),
        Severity::Slipping => format!("{name} is {mode}"),
    };
    if warning.utilization.is_finite() {
        text += &format!(
            ", using {:.0}% of its friction",
            100.0 * warning.utilization
        );
    }
    if warning.severity == Severity::AtRisk && warning.time_to_slip.is_finite() {
        text += &format!("; slip in {:.2} s", warning.time_to_slip);
    }
    if warning.severity != Severity::Recovered && warning.recommended_force.is_finite() {
        text += &format!(
            "; {:.1} N would restore the margin",
            warning.recommended_force
        );
    }
    text
}
