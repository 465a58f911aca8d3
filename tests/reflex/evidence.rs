//! What the reflex believes of a monitor that is wrong. These statuses are written by hand.

use grasp_monitor::internals::monitor::{Cause, State};
use grasp_monitor::internals::reflex::{Command, Gate, Hindrance, Reading, Reflex, StatusFields};

use crate::story::{CLOSED, Robot};

const GRIP: f64 = 10.0;
const LIMIT: f64 = 100.0;
const PERIOD: f64 = 0.01;

/// A reflex whose fingers follow at once.
struct Bench {
    reflex: Reflex,
    time: f64,
    lateness: f64,
    squeeze: f64,
    verdict: (State, Cause),
    is_closing_seen: bool,
    /// The monitor takes the squeeze to be `GRIP`, whatever it is.
    is_assumed: bool,
    hindrance: Option<Hindrance>,
}

impl Bench {
    fn closed_to(position: f64) -> Self {
        let robot = Robot {
            has_action: true,
            ..Robot::default()
        };
        let mut reflex = Reflex::new(robot.reflex_settings());
        reflex.pass(Command {
            position: Some(position),
            effort: Some(GRIP),
        });
        Self {
            reflex,
            time: 0.0,
            lateness: 0.0,
            squeeze: GRIP,
            verdict: (State::Stable, Cause::None),
            is_closing_seen: true,
            is_assumed: false,
            hindrance: None,
        }
    }

    fn rested() -> Self {
        let mut bench = Self::closed_to(CLOSED);
        bench.run(50, |_| 0.0);
        bench
    }

    /// `wanted` gives what the monitor wants at a squeeze.
    fn run(&mut self, statuses: usize, wanted: impl Fn(f64) -> f64) -> f64 {
        for _ in 0..statuses {
            self.time += PERIOD;
            let squeeze = if self.is_assumed { GRIP } else { self.squeeze };
            let wanted = wanted(self.squeeze);
            let change = if wanted > squeeze { "tighten" } else { "none" };
            let [wanted, limit] = [wanted, LIMIT].map(|force| force.to_string());
            let is_closing_seen = self.is_closing_seen.to_string();
            let reading = Reading::of(&StatusFields {
                time: self.time,
                state: self.verdict.0 as u8,
                cause: self.verdict.1 as u8,
                squeeze,
                forces_assumed: self.is_assumed,
                extras: vec![
                    ("grip_force", &wanted),
                    ("grip_force_wanted", &wanted),
                    ("grip_force_limit", &limit),
                    ("grip_force_change", change),
                    ("closing_seen", &is_closing_seen),
                ],
            });
            let arrival = self.time + self.lateness;
            match self.reflex.on_status(reading, arrival, Gate::Open) {
                Ok(command) => self.squeeze = command.map_or(self.squeeze, |it| it.effort.unwrap()),
                Err(hindrance) => self.hindrance = Some(hindrance),
            }
        }
        self.squeeze
    }
}

#[test]
fn a_load_that_grows_in_step_with_the_squeeze_is_not_followed() {
    for (state, most) in [(State::Stable, GRIP), (State::Marginal, 1.15 * GRIP)] {
        let mut bench = Bench::closed_to(CLOSED);
        bench.verdict.0 = state;
        assert!(bench.run(500, |squeeze| 1.4 * squeeze) <= most);
        assert_eq!(bench.hindrance, Some(Hindrance::LoadFollowsSqueeze));
    }
}

#[test]
fn a_real_load_on_top_of_cross_talk_is_followed_for_itself() {
    let mut bench = Bench::closed_to(CLOSED);
    bench.run(50, |squeeze| 1.2 * squeeze);
    let squeeze = bench.run(500, |squeeze| 20.0 + 1.2 * squeeze);
    assert!((19.0..22.0).contains(&squeeze), "{squeeze}");
}

#[test]
fn one_status_late_ones_and_unreadable_ones_move_nothing() {
    let mut bench = Bench::rested();
    bench.run(1, |_| 50.0);
    bench.run(10, |_| 0.0);
    bench.run(10, |_| f64::NAN);
    bench.run(10, |_| f64::INFINITY);
    bench.lateness = 0.5;
    assert_eq!(bench.run(10, |_| 50.0), GRIP);
    bench.lateness = 0.0;
    assert_eq!(bench.run(2, |_| 50.0), 50.0);
}

#[test]
fn an_unseen_closing_needs_a_seen_slide() {
    let mut bench = Bench::rested();
    bench.is_closing_seen = false;
    bench.verdict = (State::Slipping, Cause::Sliding);
    assert_eq!(bench.run(100, |_| 20.0), GRIP);
    assert_eq!(bench.hindrance, Some(Hindrance::ClosingUnseen));
    bench.verdict.1 = Cause::PatternMoves;
    assert_eq!(bench.run(100, |_| 20.0), 20.0);
}

#[test]
fn jaws_that_go_on_sinking_are_tightened_only_once() {
    let mut bench = Bench::rested();
    bench.verdict = (State::Slipping, Cause::JawsClosing);
    assert_eq!(bench.run(100, |squeeze| 1.5 * squeeze), 1.5 * GRIP);
    assert_eq!(bench.hindrance, Some(Hindrance::ObjectGivesWay));
}

#[test]
fn an_assumed_squeeze_gets_the_nominal_effort_up_to_the_limit() {
    let mut bench = Bench::rested();
    bench.is_assumed = true;
    assert_eq!(bench.run(200, |_| 30.0), 30.0);
    assert_eq!(bench.run(200, |_| 2.0 * LIMIT), LIMIT);
    assert!(matches!(bench.hindrance, Some(Hindrance::MonitorLimit(..))));
}

#[test]
fn a_first_goal_short_of_closed_is_a_closing_once_it_stalls() {
    let mut bench = Bench::closed_to(CLOSED / 2.0);
    bench.run(50, |_| 0.0);
    assert_eq!(bench.run(50, |_| 20.0), GRIP);
    assert_eq!(bench.hindrance, Some(Hindrance::MayBeOpening));
    bench.reflex.on_stalled();
    assert_eq!(bench.run(50, |_| 20.0), 20.0);
}
