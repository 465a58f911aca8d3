//! Compares what the monitor said with what happened.

use grasp_monitor::internals::monitor::{State, Status};

use super::excuses::{self, Excuse};
use super::finding::{Finding, Kind};
use crate::run::{Run, time_of};
use crate::world::history::{Ending, Grasp, Hold, Surroundings};

/// Seconds between the times at which the truth is compared.
const LOOK: f64 = 0.01;
/// Metres: an object that has slid this far, and goes on, is sliding out.
const FAR: f64 = 0.002;
/// As in the field trial: the seconds by which `LOST` may come before and after the last touch.
const EARLY_LOSS: f64 = 0.3;
const LATE_LOSS: f64 = 0.5;
/// Seconds: the defaults of `gripper.stall_time` and `settle_time`. A shorter touch arms no alarm.
const BRUSH: f64 = 0.25;
/// As in the field trial: the use of friction from which `SLIPPING` is fair, and `MARGINAL`.
const STRAINED: f64 = 0.7;
const TIGHT: f64 = 0.6;
/// Seconds after such a strain in which an alarm is still its result: the default `lasting`.
const ALARM_DELAY: f64 = 0.5;
/// A hold is plainly safe under this use of friction, and after so many seconds of it.
const ROOMY: f64 = 0.5;
const SETTLING: f64 = 0.25;
/// Of at least so many seconds of plainly safe holding, this share must be `STABLE`.
const LEAST_SAFE_TIME: f64 = 0.3;
const LEAST_STABLE_SHARE: f64 = 0.7;

/// At most one of each kind: the first that has no excuse, or else the first.
pub fn findings(run: &Run) -> Vec<Finding> {
    if run.statuses.is_none() {
        let text = "the monitor panicked".into();
        return vec![Finding {
            kind: Kind::Panic,
            excuse: None,
            time: 0.0,
            text,
        }];
    }
    let kinds = [
        wrong_stable,
        false_losses,
        missed_drops,
        false_alarms,
        not_stable,
    ];
    let worst = |all: Vec<Finding>| all.into_iter().min_by_key(|finding| !finding.is_failure());
    kinds.iter().filter_map(|find| worst(find(run))).collect()
}

fn looks(run: &Run) -> impl Iterator<Item = (f64, &Status)> {
    let times = (0..(run.history.duration() / LOOK) as usize).map(|look| look as f64 * LOOK);
    times.filter_map(|time| Some((time, run.status_at(time)?)))
}

/// The statuses with which something begins.
fn onsets(run: &Run, is_on: fn(&Status) -> bool) -> impl Iterator<Item = (f64, &Status)> {
    let pairs = run.statuses().windows(2);
    let rising = pairs.filter(move |pair| !is_on(&pair[0]) && is_on(&pair[1]));
    rising.map(|pair| (time_of(&pair[1]), &pair[1]))
}

fn is_sliding_out(hold: &Hold) -> bool {
    hold.is_sliding && hold.slid() > FAR && hold.surroundings != Surroundings::Support
}

/// Why the grasp is not stable at this time, if it is not, and the excuse for not knowing.
fn trouble(run: &Run, time: f64) -> Option<(&'static str, Option<Excuse>)> {
    let (case, moment) = (&run.case, run.history.at(time));
    if let Some(hold) = &moment.hold {
        return is_sliding_out(hold)
            .then(|| ("sliding out", excuses::for_unnoticed_slide(case, hold)));
    }
    let unopened = run.history.grasp_at(time).filter(|_| moment.is_stalled);
    Some((
        "nothing held",
        unopened.and_then(|grasp| excuses::for_unnoticed_loss(case, grasp)),
    ))
}

fn wrong_stable(run: &Run) -> Vec<Finding> {
    let latency = run.case.latency();
    let mut found: Vec<Finding> = Vec::new();
    let mut last_fine = 0.0;
    let mut last_excused = (0.0, None);
    for (time, status) in looks(run) {
        let Some((what, excuse)) = trouble(run, time) else {
            last_fine = time;
            continue;
        };
        if excuse.is_some() {
            last_excused = (time, excuse);
        }
        let excuse = last_excused.1.filter(|_| time - last_excused.0 <= latency);
        let is_new = found.iter().all(|finding| finding.excuse != excuse);
        if status.state == State::Stable && time - last_fine > latency && is_new {
            found.push(Finding::new(Kind::WrongStable, excuse, time, what, status));
        }
    }
    found
}

fn false_losses(run: &Run) -> Vec<Finding> {
    let history = &run.history;
    let is_true = |time: f64, grasp: &Grasp| {
        let is_going = history
            .at(time)
            .hold
            .is_some_and(|hold| is_sliding_out(&hold));
        grasp.ending == Ending::Lost && (is_going || time > grasp.end - EARLY_LOSS)
    };
    onsets(run, |status| status.state == State::Lost)
        .filter(|(time, _)| {
            !history
                .grasp_at(*time)
                .is_some_and(|grasp| is_true(*time, grasp))
        })
        .map(|(time, status)| {
            let excuse = excuses::for_false_loss(&run.case, history, time);
            let what = if history.at(time).hold.is_some() {
                "still held"
            } else {
                "nothing was dropped"
            };
            Finding::new(Kind::FalseLoss, excuse, time, what, status)
        })
        .collect()
}

fn missed_drops(run: &Run) -> Vec<Finding> {
    let missed = |grasp: &Grasp| {
        let deadline = grasp.end + LATE_LOSS + run.case.sensing_delay();
        let status = run.status_at(deadline)?;
        // An opening ends `LOST`, so a drop just before one may go unsaid.
        if grasp.opening.min(run.history.duration()) < deadline || status.state == State::Lost {
            return None;
        }
        let excuse = excuses::for_missed_drop(&run.case, &run.history, grasp);
        let what = format!("gone at {:.2} s", grasp.end);
        Some(Finding::new(
            Kind::MissedDrop,
            excuse,
            deadline,
            &what,
            status,
        ))
    };
    let is_established = |grasp: &Grasp| grasp.end - grasp.start > BRUSH + run.case.sensing_delay();
    let lost = run
        .history
        .grasps
        .iter()
        .filter(|grasp| grasp.ending == Ending::Lost && is_established(grasp));
    lost.filter_map(missed).collect()
}

fn false_alarms(run: &Run) -> Vec<Finding> {
    let (case, history) = (&run.case, &run.history);
    let judge = |(time, status): (f64, &Status)| {
        let is_slip = status.state == State::Slipping;
        let is_strained = |hold: &Hold| {
            let is_tight = !is_slip && case.worst_use(hold) > TIGHT;
            is_tight || case.slip_use(hold) > STRAINED
        };
        let recent =
            || history.holds_between(time - ALARM_DELAY - case.latency(), time + EARLY_LOSS);
        let has_dropped = history
            .grasp_at(time)
            .is_some_and(|grasp| grasp.ending == Ending::Lost && grasp.end < time);
        if status.state == State::Lost || has_dropped || recent().any(is_strained) {
            return None;
        }
        let hold = history.at(time).hold;
        let excuse = hold.and_then(|hold| excuses::for_alarm(case, &hold));
        let what = if is_slip {
            "nothing slid"
        } else {
            "a needless regrasp"
        };
        Some(Finding::new(Kind::FalseAlarm, excuse, time, what, status))
    };
    let slips = onsets(run, |status| status.state == State::Slipping);
    let regrasps = onsets(run, |status| status.regrasp_needed);
    slips.chain(regrasps).filter_map(judge).collect()
}

fn not_stable(run: &Run) -> Vec<Finding> {
    let case = &run.case;
    let mut safe_looks = Vec::new();
    let mut last_unsafe = 0.0;
    for (time, status) in looks(run) {
        let moment = run.history.at(time);
        let safe_hold = moment.hold.filter(|hold| {
            let hangs_still = hold.surroundings == Surroundings::Nothing && hold.slid() < FAR;
            moment.is_told_to_shut && hangs_still && case.worst_use(hold) < ROOMY
        });
        match safe_hold {
            None => last_unsafe = time,
            Some(_) if time - last_unsafe < SETTLING + case.latency() => {}
            Some(hold) => safe_looks.push((time, status, excuses::for_doubt(case, &hold))),
        }
    }
    let all = too_seldom_stable(&safe_looks, true);
    safe_looks.retain(|(.., excuse)| excuse.is_none());
    too_seldom_stable(&safe_looks, false)
        .into_iter()
        .chain(all)
        .collect()
}

fn too_seldom_stable(
    looks: &[(f64, &Status, Option<Excuse>)],
    is_excused: bool,
) -> Option<Finding> {
    let doubts = looks
        .iter()
        .filter(|(_, status, _)| status.state != State::Stable);
    let share = 1.0 - doubts.clone().count() as f64 / looks.len() as f64;
    let seconds = looks.len() as f64 * LOOK;
    if seconds < LEAST_SAFE_TIME || share >= LEAST_STABLE_SHARE {
        return None;
    }
    let doubts: Vec<_> = doubts
        .filter(|(.., excuse)| excuse.is_some() == is_excused)
        .collect();
    let &&(time, status, excuse) = doubts.get(doubts.len() / 2)?;
    let what = format!(
        "stable for {:.0}% of {seconds:.1} safe seconds",
        100.0 * share
    );
    Some(Finding::new(Kind::NotStable, excuse, time, &what, status))
}
