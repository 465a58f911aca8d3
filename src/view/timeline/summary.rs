//! A recording in a dozen lines.

use super::state_label;
use crate::monitor::{Event, State, Status};
use crate::picks::Picks;
use crate::sensing::{Time, seconds_between};
use crate::view::message::epoch_seconds;
use crate::view::picks::totals;

#[derive(Default)]
pub(super) struct Totals {
    start: Option<Time>,
    last: Option<Status>,
    /// In the order of first appearance.
    seconds_in_state: Vec<(State, f64)>,
    slips: u32,
    losses: u32,
    requests: u32,
    /// The `grasp_id` of the last slip.
    slipped: Option<u32>,
    /// The least load margin of a grasp that had not yet slipped, and when.
    least_margin: Option<(f64, Time)>,
}

impl Totals {
    pub(super) fn add(&mut self, event: &Event) {
        match event {
            Event::Status(status) => self.add_status(status),
            Event::Regrasp(_) => self.requests += 1,
            Event::Slip(_) => {}
        }
    }

    fn add_status(&mut self, status: &Status) {
        self.start.get_or_insert(status.time);
        let previous = self.last.replace(status.clone());
        if let Some(previous) = &previous {
            self.spend(previous.state, seconds_between(previous.time, status.time));
        }
        self.spend(status.state, 0.0);
        let is_new = previous.is_none_or(|previous| previous.state != status.state);
        match status.state {
            State::Slipping if is_new => {
                self.slips += 1;
                self.slipped = Some(status.grasp_id);
            }
            State::Lost if is_new => self.losses += 1,
            State::Stable | State::Marginal if self.slipped != Some(status.grasp_id) => {
                let least = self.least_margin.map(|(margin, _)| margin);
                if status.load_margin < least.unwrap_or(f64::INFINITY) {
                    self.least_margin = Some((status.load_margin, status.time));
                }
            }
            _ => {}
        }
    }

    fn spend(&mut self, state: State, seconds: f64) {
        let mut states = self.seconds_in_state.iter_mut();
        match states.find(|(known, _)| *known == state) {
            Some((_, total)) => *total += seconds,
            None => self.seconds_in_state.push((state, seconds)),
        }
    }

    pub(super) fn summary(&self, picks: &Picks) -> Vec<(&'static str, String)> {
        let (Some(start), Some(last)) = (self.start, &self.last) else {
            return Vec::new();
        };
        let length = seconds_between(start, last.time);
        let span = format!("{length:.2} s from t = {:.3}", epoch_seconds(start));
        let states = self
            .seconds_in_state
            .iter()
            .map(|(state, seconds)| format!("{} {seconds:.3} s", state_label(*state)));
        let mut lines = vec![
            ("Recording", span),
            ("States", states.collect::<Vec<_>>().join(", ")),
            ("Grasps", picks.rows().len().to_string()),
            ("Slips", self.slips.to_string()),
            ("Losses", self.losses.to_string()),
            ("Regrasp requests", self.requests.to_string()),
        ];
        if let Some((margin, time)) = self.least_margin {
            let seconds = seconds_between(picks.origin(), time);
            let text = format!("{margin:.2} at {seconds:.3} s, before any slip");
            lines.push(("Least load margin", text));
        }
        if last.friction_estimate.is_finite() {
            let text = format!("{:.2}", last.friction_estimate);
            lines.push(("Friction estimate", text));
        }
        let headings = std::iter::once("Picks").chain(std::iter::repeat(""));
        lines.extend(headings.zip(totals(picks)));
        let worst = picks.rows().iter().min_by(|a, b| a.worst_first(b));
        if let Some(pick) = worst.filter(|pick| pick.diagnosis.is_some()) {
            lines.push(("Worst pick", format!("{}, {}", pick.id, pick.explanation())));
            let slip = pick.slip_words(picks.origin());
            lines.extend(slip.map(|text| ("Its slip", text)));
        }
        let ending = format!("{}: {}", state_label(last.state), last.reason);
        lines.push(("At the end", ending));
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picks::fixtures::stable_pinch;

    #[test]
    fn an_early_slip_does_not_hide_the_margins_of_later_picks() {
        let mut totals = Totals::default();
        let steps = [
            (1, State::Stable, 3.0),
            (1, State::Slipping, 0.9),
            (1, State::Marginal, 1.0),
            (2, State::Marginal, 1.2),
        ];
        for (time, (grasp_id, state, load_margin)) in (0..).zip(steps) {
            totals.add_status(&Status {
                time,
                grasp_id,
                state,
                load_margin,
                ..stable_pinch()
            });
        }
        assert_eq!(totals.least_margin, Some((1.2, 3)));
    }
}
