//! The monitor and its baseline, each as the alarms that it gives for a pick.

use grasp_monitor::internals::config::{configure, read_override};
use grasp_monitor::internals::monitor::{Event, Solver, State};
use grasp_monitor::internals::pipeline::Pipeline;

use crate::simulator::hand::at;
use crate::simulator::story::{EVENT, LIFTED, PATCH_RADIUS, TOUCH};
use crate::simulator::{Pick, schemas};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Calm,
    Warning,
    Slipping,
}

/// Seconds into the pick, each with the level from then on.
pub struct Alarms(Vec<(f64, Level)>);

impl Alarms {
    pub fn slipping_by(&self, time: f64) -> bool {
        self.0
            .iter()
            .any(|(at, level)| *at <= time && *level == Level::Slipping)
    }

    pub fn is_calm_in_hold(&self) -> bool {
        let mut hold = self.0.iter().filter(|(at, _)| (LIFTED..EVENT).contains(at));
        hold.all(|(_, level)| *level == Level::Calm)
    }

    /// Since when the warning that stands at `time` has stood.
    pub fn warning_since(&self, time: f64) -> Option<f64> {
        let before = self.0.iter().rev().skip_while(|(at, _)| *at > time);
        before
            .take_while(|(_, level)| *level > Level::Calm)
            .last()
            .map(|(at, _)| *at)
    }
}

pub fn monitor(pick: &Pick) -> Alarms {
    let parameters = read_override("", &pick.hand.parameters(&pick.story)).unwrap();
    let mut pipeline = Pipeline::new(configure(&parameters).unwrap().settings, &schemas()).unwrap();
    let (mut solver, mut levels) = (Solver::default(), Vec::new());
    for message in &pick.messages {
        if pipeline
            .poll_timeout()
            .is_none_or(|due| due <= message.time)
        {
            pipeline.handle_timeout(message.time);
        }
        let input = pipeline
            .inputs()
            .iter()
            .position(|input| input.topic == message.topic);
        pipeline.handle_message(input.unwrap(), &message.bytes, message.time);
        while let Some(job) = pipeline.poll_job() {
            pipeline.handle_solution(solver.solve(job), message.time);
        }
        while let Some(event) = pipeline.poll_event() {
            let Event::Status(status) = event else {
                continue;
            };
            let level = match status.state {
                State::Slipping | State::Lost => Level::Slipping,
                State::Marginal => Level::Warning,
                _ => Level::Calm,
            };
            levels.push(((status.time - at(0.0)) as f64 / 1e9, level));
        }
    }
    Alarms(levels)
}

/// The usual detector at its best: tared before the touch, deaf to lost packets and to forces
/// under 2 N, with the true patch radius, and with the monitor's own filter and thresholds.
pub fn threshold(pick: &Pick, mu: f64) -> Alarms {
    let weight = 1.0 - (-1.0 / (pick.hand.rate * 0.02)).exp();
    let (mut zeros, mut filtered, mut used) = ([[0.0; 4]; 2], [[0.0; 4]; 2], [0.0; 2]);
    let samples = pick
        .resultants
        .iter()
        .filter(|(.., [force, _])| *force != [0.0; 3]);
    let levels = samples.map(|&(time, side, [[x, y, z], [.., twist]])| {
        for (value, reading) in filtered[side]
            .iter_mut()
            .zip([x, y, z, twist / PATCH_RADIUS])
        {
            *value += weight * (reading - *value);
        }
        if time < TOUCH - 0.1 {
            zeros[side] = filtered[side];
        }
        let [x, y, push, twist] =
            std::array::from_fn(|axis| filtered[side][axis] - zeros[side][axis]);
        let is_gripping = push > 2.0 && time > TOUCH;
        used[side] = if is_gripping {
            x.hypot(y).hypot(twist) / (mu * push)
        } else {
            0.0
        };
        let level = match used[0].max(used[1]) {
            0.9.. => Level::Slipping,
            0.7.. => Level::Warning,
            _ => Level::Calm,
        };
        (time, level)
    });
    Alarms(levels.collect())
}
