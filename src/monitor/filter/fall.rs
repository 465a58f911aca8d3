//! Tells a weight that has fallen from one that was taken, by how fast it went.

use std::collections::VecDeque;

use nalgebra::Vector3;

use super::STEP;
use super::course::Course;
use crate::monitor::evidence::Load;
use crate::sensing::{PROMPT_TIME, Prompt, SIGNIFICANT};

/// Steps in which an object falls out of a pad: it covers 5 cm.
pub const FALL_STEPS: usize = 10;
/// Steps that are remembered: a handover that has halved a load in them is far from sudden.
const RECENT_STEPS: usize = 50;
const PROMPT_STEPS: usize = (PROMPT_TIME / STEP + 0.5) as usize;
/// Weights a second at which a person takes a load: the steepest 0.1 s of a smooth handover of 0.3 s.
const TAKING_RATE: f64 = 5.8;
/// The share of a weight by which a change must pass a person's to be surely a fall.
const SURELY_MORE: f64 = 0.25;
/// The share of an average's span in which nearly all of a step shows.
const STEP_SPAN: f64 = 2.0 / 3.0;
/// Times its weight that a table takes off a hand which brakes at 1 g.
const LANDING_LOAD: f64 = 2.0;

/// The last loads, newest first.
#[derive(Default)]
pub struct Fall {
    /// As they would be under `gravity`, which is the newest load's.
    averaged: VecDeque<Vector3<f64>>,
    gravity: f64,
    prompt: VecDeque<Prompt>,
}

/// In mid-air a change counts in any direction, since a push that ends should have left the weight.
fn size_of(fall: Vector3<f64>, down: &Vector3<f64>, is_in_the_air: bool) -> f64 {
    if is_in_the_air {
        fall.norm()
    } else {
        fall.dot(down)
    }
}

impl Fall {
    /// `force` is the load's, less its sensor's drift.
    pub fn push(&mut self, force: Vector3<f64>, load: &Load) {
        // A weight that goes while the hand brakes must not be compared with what little it was then.
        let scale = load.gravity() / std::mem::replace(&mut self.gravity, load.gravity());
        self.averaged.iter_mut().for_each(|force| *force *= scale);
        self.averaged.truncate(RECENT_STEPS);
        self.averaged.push_front(force);
        self.prompt.truncate(RECENT_STEPS);
        match load.prompt {
            Some(prompt) => self.prompt.push_front(prompt),
            None => self.prompt.clear(),
        }
    }

    /// The means of the last two spans of [`PROMPT_TIME`], newest first.
    /// A load that passes through zero is not there in both.
    pub fn prompt_means(&self) -> [Option<Vector3<f64>>; 2] {
        [0, PROMPT_STEPS].map(|age| self.prompt_mean(age))
    }

    /// The mean of the samples of [`PROMPT_TIME`], up to so many steps ago.
    fn prompt_mean(&self, age: usize) -> Option<Vector3<f64>> {
        let samples = age..age + PROMPT_STEPS;
        let forces = samples.map(|step| self.prompt.get(step).map(|then| then.force));
        Some(forces.sum::<Option<Vector3<f64>>>()? / PROMPT_STEPS as f64)
    }

    /// Newtons by which the load has fallen in so many steps.
    pub fn within(&self, steps: usize) -> f64 {
        let size = |step| self.averaged.get(step).map_or(0.0, Vector3::norm);
        (size(steps) - size(0)).max(0.0)
    }

    /// From 0 to 1: how surely this `weight`, which is now missing, has fallen.
    pub fn suddenness(&self, load: &Load, weight: f64, is_weighed: bool, course: &Course) -> f64 {
        let down = load.down().unwrap_or_default();
        let peak = self.averaged.iter().map(|force| force.dot(&down));
        let peak = peak.fold(0.0, f64::max);
        let whole = if !is_weighed {
            peak.max(weight)
        } else if peak > 2.0 * load.error {
            // After a pour, there is less to fall than was weighed.
            peak.min(weight)
        } else {
            weight
        };
        let steps = FALL_STEPS.max((STEP_SPAN * load.span / STEP) as usize);
        let mut earlier = self.averaged.iter().take(steps + 1);
        let now = self.averaged[0];
        let is_in_the_air = course.is_aloft() && now.norm() <= load.error;
        let falls = earlier
            .clone()
            .map(|before| size_of(before - now, &down, is_in_the_air));
        let fall = (falls.fold(0.0, f64::max) - 2.0 * load.noise) / whole;
        // A longer look sees more of either, and leaves less between them.
        let taken = TAKING_RATE * FALL_STEPS as f64 * STEP;
        let [taken, fallen] = [taken, taken + SURELY_MORE]
            .map(|share| 1.0 - (1.0 - share).powf(steps as f64 / FALL_STEPS as f64));
        let blurred = (fall - taken) / (fallen - taken);

        // While the hand tilts, its own weight is taken off the newest sample too late.
        let is_fresh = earlier.any(|force| force.norm() > whole / 2.0) && !course.is_tilting();
        let newest = self.prompt.front().filter(|_| is_fresh);
        let sharp = newest.map_or(0.0, |newest| self.sharpness(newest, load, whole, course));
        (blurred.clamp(0.0, 1.0) * (1.0 - course.landing)).max(sharp.min(1.0))
    }

    /// The same by the samples themselves, which show a step that the average has spread out.
    fn sharpness(&self, newest: &Prompt, load: &Load, weight: f64, course: &Course) -> f64 {
        let mean = |start| self.prompt_mean(start).unwrap_or_default();
        let down = load.down().unwrap_or_default();
        let at_edge = |edge: usize| {
            let after = mean(edge - PROMPT_STEPS);
            let fall = mean(edge) - after;
            let in_the_air = size_of(fall, &down, course.is_aloft());
            // A table takes the weight, and pushes up as hard as it is pressed. It gives no knock.
            let by_table = down * fall.dot(&down).min(LANDING_LOAD * weight);
            let knock = (fall - by_table).norm() - newest.inertia - weight / 2.0;
            let fall = knock.max(in_the_air * (1.0 - course.landing));
            // A load that has gone on changing since was on a ramp.
            let seconds = self.prompt[edge - 1].interval.max(PROMPT_TIME);
            let taken = TAKING_RATE * seconds * weight + (after - mean(0)).norm() / 2.0;
            (fall - taken - SIGNIFICANT * newest.noise) / (SURELY_MORE * weight)
        };
        let oldest = ((load.span + newest.interval) / STEP) as usize + FALL_STEPS;
        let edges = 2 * PROMPT_STEPS..oldest.min(self.prompt.len().saturating_sub(PROMPT_STEPS));
        edges.map(at_edge).fold(0.0, f64::max)
    }
}
