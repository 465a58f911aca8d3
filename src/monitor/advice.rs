//! What would help a grasp that is in trouble.

use nalgebra::Vector3;

use super::grasp::Grasp;
use super::job::Solution;
use super::question::allowed_squeeze;
use super::{Action, Advice, Cause, ContactState, MonitorSettings, State, Verdict};

/// A shorter move of the grip is not worth advising.
const LEAST_OFFSET: f64 = 0.001;

fn plain(action: Action, text: &str) -> Advice {
    Advice {
        action,
        text: text.into(),
        ..Advice::default()
    }
}

pub fn advise(
    verdict: &Verdict,
    grasp: &Grasp,
    solution: Option<&Solution>,
    settings: &MonitorSettings,
) -> Advice {
    match (verdict.state, verdict.finding.cause) {
        (State::NoData, _) => plain(
            Action::CheckSensors,
            "check the input that the reason names",
        ),
        (State::Lost, _) => plain(Action::Regrasp, "find the object and grasp it again"),
        (State::Marginal, Cause::NoClosure | Cause::LowEpsilon | Cause::TooFewContacts) => plain(
            Action::Regrasp,
            "put the object down and grasp it again with the fingers better opposed",
        ),
        (State::Marginal | State::Slipping, cause) => relieve(cause, grasp, solution, settings),
        _ => Advice::default(),
    }
}

/// Squeezing harder is quickest, so it comes first while it is allowed and enough.
fn relieve(
    cause: Cause,
    grasp: &Grasp,
    solution: Option<&Solution>,
    settings: &MonitorSettings,
) -> Advice {
    let (target, least) = (settings.target_margin, settings.min_load_margin.max(1.0));
    let (allowed, present) = (
        allowed_squeeze(grasp, settings),
        grasp.contacts.largest_force(),
    );
    let troubled = grasp
        .contacts
        .lingering()
        .filter(|track| track.slip.state != ContactState::Stuck);
    let by_contacts = troubled
        .map(|track| track.force_for_margin(1.0))
        .filter(|force| force.is_finite())
        .fold(0.0, f64::max);
    // An analysis of some contacts, made while the others were off the object, is not the grasp's.
    let solution =
        solution.filter(|solution| solution.contacts.len() >= grasp.contacts.lingering().count());
    let mut bare_need = solution
        .map_or(0.0, |solution| solution.analysis.required_force)
        .max(by_contacts);
    if let Some(solution) = solution.filter(|_| cause == Cause::LowDisturbanceMargin) {
        let analysis = &solution.analysis;
        let spare = (present - analysis.required_force) * settings.min_disturbance_margin
            / analysis.disturbance_margin;
        bare_need = bare_need.max((analysis.required_force + spare) / least);
    }
    let offset = solution
        .map(Solution::offset_to_load)
        .filter(|offset| offset.norm() >= LEAST_OFFSET)
        .unwrap_or_default();
    let squeeze_to = |need: f64| (need * target.max(1.1 * least)).min(allowed);
    let is_affordable = |need: f64| need.is_finite() && (allowed == 0.0 || need * least <= allowed);

    if allowed > 0.0 && is_affordable(bare_need) {
        // An alarm outlasts its cause for a moment, and that is no time to let up.
        let force = squeeze_to(bare_need).max(present.min(allowed));
        return Advice {
            action: Action::Squeeze,
            force,
            offset,
            text: format!("squeeze to {force:.1} N"),
        };
    }
    let (action, need, text) = if let Some(solution) =
        solution.filter(|solution| is_affordable(solution.force_at_rest))
    {
        (
            Action::SlowDown,
            solution.force_at_rest,
            "slow down: the grasp can hold the object at rest, but not through this motion".into(),
        )
    } else if let Some(solution) = solution
        .filter(|solution| is_affordable(solution.force_if_centered) && offset != Vector3::zeros())
    {
        let [x, y, z] = [offset.x, offset.y, offset.z].map(|metres| (metres * 1e3).round() as i64);
        (
            Action::MoveGrip,
            solution.force_if_centered,
            format!("move the grip by ({x}, {y}, {z}) mm, towards the centre of mass"),
        )
    } else if settings.scene.is_some() {
        (
            Action::Regrasp,
            f64::NAN,
            "level the support, or put it down and arrange the objects again".into(),
        )
    } else {
        (
            Action::Regrasp,
            f64::NAN,
            "put the object down and grasp it again: no allowed squeeze is enough".into(),
        )
    };
    let force = if need.is_finite() && allowed > 0.0 {
        squeeze_to(need)
    } else {
        f64::NAN
    };
    Advice {
        action,
        force,
        offset,
        text,
    }
}
