use super::*;
use crate::view::fixtures::stable_pinch;

/// The picks of statuses that each last a second.
fn picks_of(steps: &[(u32, State, Cause)]) -> Vec<(Outcome, Option<Trouble>)> {
    let mut picks = Picks::default();
    for (second, &(grasp_id, state, cause)) in (0..).zip(steps) {
        picks.on_status(&Status {
            time: second * 1_000_000_000,
            grasp_id,
            state,
            cause,
            ..stable_pinch()
        });
    }
    let summary = |pick: &Pick| (pick.outcome, pick.diagnosis.as_ref().map(|d| d.trouble));
    picks.rows().iter().map(summary).collect()
}

const HELD: (u32, State, Cause) = (1, State::Stable, Cause::None);
const BLIND: (u32, State, Cause) = (1, State::NoData, Cause::SourceSilent);
const EMPTY: (u32, State, Cause) = (1, State::Empty, Cause::Released);
const LOST: (u32, State, Cause) = (1, State::Lost, Cause::Dropped);

#[test]
fn a_touch_is_no_pick() {
    assert_eq!(picks_of(&[(0, State::Touching, Cause::Settling)]), []);
}

#[test]
fn what_ends_unseen_is_unknown() {
    let fault = Some(Trouble::SensorFault);
    assert_eq!(picks_of(&[HELD, BLIND]), [(Outcome::Unknown, fault)]);
    assert_eq!(picks_of(&[HELD, BLIND, EMPTY]), [(Outcome::Unknown, fault)]);
    assert_eq!(picks_of(&[HELD, BLIND, LOST]), [(Outcome::Lost, fault)]);
    assert_eq!(
        picks_of(&[HELD, BLIND, HELD, EMPTY]),
        [(Outcome::Released, fault)]
    );
    assert_eq!(picks_of(&[HELD, EMPTY, BLIND]), [(Outcome::Released, None)]);
}

#[test]
fn a_release_that_is_recalled_is_a_loss() {
    assert_eq!(
        picks_of(&[HELD, EMPTY, LOST, EMPTY]),
        [(Outcome::Lost, Some(Trouble::Unexplained))]
    );
}

#[test]
fn an_old_fault_does_not_explain_a_loss() {
    assert_eq!(
        picks_of(&[HELD, BLIND, HELD, HELD, LOST]),
        [(Outcome::Lost, Some(Trouble::Unexplained))]
    );
}

#[test]
fn a_grip_that_never_had_its_margin_is_weak() {
    let marginal = (1, State::Marginal, Cause::LowLoadMargin);
    let next = (2, State::Stable, Cause::None);
    assert_eq!(
        picks_of(&[marginal, marginal, next]),
        [
            (Outcome::Released, Some(Trouble::WeakGrip)),
            (Outcome::Held, None)
        ]
    );
}
