//! A run in a few lines.

use crate::run::{Run, time_of};
use crate::world::history::Ending;

/// More changes of state than this are a flicker, and are cut short.
const MOST_STATES: usize = 16;

pub fn tell(run: &Run) -> String {
    let (case, history) = (&run.case, &run.history);
    let mut lines = vec![
        format!("robot:  {}", case.robot),
        format!("object: {}", case.object),
    ];
    let mut events = Vec::new();
    for (step, start) in case.steps.iter().zip(&history.step_starts) {
        events.push((*start, step.to_string()));
    }
    for grasp in &history.grasps {
        let first = if grasp.ending == Ending::Missed {
            "(the jaws are shut)"
        } else {
            "(first touch)"
        };
        events.push((grasp.start, first.into()));
        if grasp.end.is_finite() {
            events.push((grasp.end, format!("(last touch: {:?})", grasp.ending)));
        }
    }
    events.sort_by(|first, second| first.0.total_cmp(&second.0));
    lines.extend(
        events
            .iter()
            .map(|(time, event)| format!("{time:6.2}  {event}")),
    );
    let changes = run
        .statuses()
        .chunk_by(|first, second| first.state == second.state);
    let mut states: Vec<_> = changes
        .map(|alike| format!("{} {:.2}", alike[0].state.name(), time_of(&alike[0])))
        .collect();
    if states.len() > MOST_STATES {
        states.splice(MOST_STATES.., ["...".into()]);
    }
    lines.push(format!("said:   {}", states.join(", ")));
    lines.iter().map(|line| format!("  {line}\n")).collect()
}
