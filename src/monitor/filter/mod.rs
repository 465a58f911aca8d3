//! Weighs all the evidence on whether an object is held, and on what bears it.
//!
//! It is an interacting multiple model filter (Blom and Bar-Shalom), which steps at a fixed rate.
//! Each hypothesis has a probability and a Kalman state. docs/monitor.md describes the whole.

mod burden;
mod course;
mod down;
mod estimate;
mod fall;
mod mass;
mod rates;
mod reliance;

use nalgebra::Point3;

pub use rates::Cues;

use self::Hypothesis::{Empty, Gone, Hanging, Pushed, Resting};
use super::evidence::{Evidence, Load, Squeeze, Witness};
use crate::monitor::contact::points_up;
use crate::sensing::{Travel, smoothing};
use burden::Burden;
use course::Course;
use estimate::Estimate;
use mass::MassFit;
use reliance::Reliance;

/// Seconds: the interval at which the pipeline looks at the hand's motion.
pub const STEP: f64 = 0.01;
/// A hypothesis that is this probable is acted on.
pub const SURE: f64 = 0.9;
/// Under this probability a hypothesis is dropped, until something becomes it again.
const NEGLIGIBLE: f64 = 1e-9;
/// Steps for which a load sensor's error lasts, behind its own filter. Each counts for that much less.
const CORRELATED_STEPS: f64 = 4.0;
/// The most log-likelihood that a weight costs a hypothesis in a second. It outweighs a finger
/// that feels nothing, since a skin can forget a steady press.
const WEIGHT_EVIDENCE: f64 = 400.0;
/// The same for an empty hand under any other load, since the hand itself may be touching something.
const TOUCH_EVIDENCE: f64 = 40.0;
/// The share of a steady load by which it changes in a second, as in pouring.
const LOAD_DRIFT: f64 = 0.15;
/// Seconds by which a sensor may lag before one with twice its error tells more: the time of a fall.
const PROMPT: f64 = 0.1;
/// Seconds over which a sensor's disagreement is averaged.
const TRUST_TIME: f64 = 1.0;
/// The share of its weight that a sensor keeps, however long the others contradict it.
const LEAST_TRUST: f64 = 0.25;

const NO_WEIGHT: &str = "the hand does not carry its weight";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hypothesis {
    Empty,
    /// The surroundings touch the object, with a steady force. Every grasp on a table starts here.
    Resting,
    /// A table, a socket, a person or a knock changes its load.
    Pushed,
    /// Its load is its mass times gravity, less the hand's acceleration.
    Hanging,
    /// It has left without a release.
    Gone,
}

const HYPOTHESES: [Hypothesis; 5] = [Empty, Resting, Pushed, Hanging, Gone];
const WITNESSES: usize = Witness::Flag as usize + 1;

/// All that one step is told.
pub struct Observation<'a> {
    /// By the wrist and by the fingertips, in the order of [`Witness`].
    pub loads: [Option<Load>; 2],
    /// Some sensor measures the load whenever an object is held.
    pub measures_load: bool,
    pub evidence: &'a [(Witness, Evidence)],
    pub cues: Cues,
    pub squeeze: Option<&'a Squeeze>,
    pub travel: Option<Travel>,
    /// Where the object is held.
    pub center: Point3<f64>,
}

pub struct Filter {
    chances: [f64; 5],
    estimates: [Estimate; 5],
    /// The share of its recent evidence that each witness gave against what the others believe.
    disagreements: [f64; WITNESSES],
    pub course: Course,
    pub burden: Burden,
    pub reliance: Reliance,
    pub mass: MassFit,
    /// What last spoke most against an object in the hand.
    pub finding: &'static str,
}

impl Default for Filter {
    /// A monitor may start with or without an object in the hand.
    fn default() -> Self {
        Self {
            chances: [0.5, 0.5, 0.0, 0.0, 0.0],
            estimates: Default::default(),
            disagreements: [0.0; WITNESSES],
            course: Course::default(),
            burden: Burden::default(),
            reliance: Reliance::default(),
            mass: MassFit::default(),
            finding: NO_WEIGHT,
        }
    }
}

impl Filter {
    pub fn chance(&self, hypothesis: Hypothesis) -> f64 {
        self.chances[hypothesis as usize]
    }

    pub fn held(&self) -> f64 {
        (self.chance(Resting) + self.chance(Pushed) + self.chance(Hanging)).min(1.0)
    }

    pub fn is_surely_empty(&self) -> bool {
        self.held() < 1.0 - SURE
    }

    /// Whatever is in the hand still lies where it was found.
    pub fn is_unloaded(&self) -> bool {
        !self.course.has_moved && self.chance(Hanging) < 0.5
    }

    /// The hand bears the object, or may.
    pub fn would_fall(&self) -> bool {
        (self.reliance.pulls || self.reliance.is_likely()) && !self.burden.is_pushed_up
    }

    /// Most of the weight has gone in mid-air, and too fast for a pour.
    pub fn is_unloading(&self) -> bool {
        self.burden.is_short
            && !self.burden.is_vouched_for()
            && self.course.is_aloft()
            && self.chance(Hanging) < 0.5
    }

    pub fn disagreement(&self, witness: Witness) -> f64 {
        self.disagreements[witness as usize]
    }

    /// Starts again from one hypothesis, as after a reset.
    pub fn assume(&mut self, hypothesis: Hypothesis) {
        self.chances = HYPOTHESES.map(|each| f64::from(each == hypothesis));
    }

    /// A grasp is established. Any doubt that was left would last, since still jaws never remove it.
    pub fn assume_held(&mut self) {
        let held = self.held();
        let kept = |each| f64::from(!matches!(each, Empty | Gone));
        self.chances = HYPOTHESES.map(|each| kept(each) * self.chance(each) / held);
    }

    pub fn forget_object(&mut self) {
        self.finding = NO_WEIGHT;
        self.course = Course::default();
        self.burden = Burden::default();
        self.reliance = Reliance::default();
        self.mass = MassFit::default();
    }

    pub fn step(&mut self, seen: &Observation) {
        let was_held = !self.is_surely_empty();
        let loads = seen.loads.iter().flatten();
        let doubt = |load: &Load| load.error * (1.0 + load.span / PROMPT);
        let load = loads.min_by(|a, b| doubt(a).total_cmp(&doubt(b)));
        let is_hanging = self.chance(Hanging) > 0.5;
        let is_weight = is_hanging || self.burden.has_borne();
        let carries = (is_weight && self.burden.is_whole) || self.burden.keeps_weight;
        let lag = load.map_or(0.0, |load| load.span);
        self.course
            .follow(seen.travel, lag, carries, self.burden.is_pushed_up);
        if let Some(load) = load {
            self.burden.follow(
                load,
                seen.squeeze,
                self.mass.mass(),
                seen.cues.is_overloaded,
                &self.course,
            );
            self.reliance
                .follow(load, seen.squeeze, &self.burden, &self.course);
            if self.course.is_tilting() && !self.burden.is_unloaded {
                self.mass.pour(load);
            }
            // A weight that has faded must not be averaged into what was weighed.
            let has_gone = self.burden.has_faded && self.mass.mass().is_some();
            if is_hanging && !self.burden.is_unloaded && !has_gone {
                self.mass.update(load, &seen.center, seen.travel);
            }
        } else {
            self.burden.follow_blindly();
            self.reliance
                .follow_blindly(seen.measures_load, &self.burden, &self.course);
        }

        let is_doubted = seen
            .evidence
            .iter()
            .any(|(_, evidence)| evidence.against_held > 0.0);
        self.mix(&rates::rates(&seen.cues, self, is_doubted), load);
        let mut costs = Vec::with_capacity(WITNESSES);
        for (witness, load) in [Witness::Wrist, Witness::Shear]
            .into_iter()
            .zip(&seen.loads)
        {
            if let Some(load) = load {
                let cost = self.measure(witness, load);
                costs.push((witness, cost, NO_WEIGHT));
            }
        }
        for (witness, evidence) in seen.evidence {
            let held = evidence.against_held;
            let cost = [
                evidence.against_empty,
                held,
                held,
                held,
                evidence.against_gone,
            ];
            costs.push((*witness, cost.map(|rate| rate * STEP), evidence.finding));
        }
        self.weigh(&costs, was_held);
    }

    /// Moves probability between the hypotheses, and their states along with it.
    fn mix(&mut self, rates: &[[f64; 5]; 5], load: Option<&Load>) {
        let mut flows = [[0.0; 5]; 5];
        for (from, rates) in rates.iter().enumerate() {
            let total: f64 = rates.iter().sum();
            let leaving = self.chances[from] * smoothing(total * STEP, 1.0);
            flows[from] = rates.map(|rate| leaving * rate / total.max(f64::MIN_POSITIVE));
            flows[from][from] = self.chances[from] - leaving;
        }
        self.chances = HYPOTHESES.map(|to| flows.iter().map(|from| from[to as usize]).sum());
        let Some(load) = load else {
            self.estimates = Default::default();
            return;
        };
        self.estimates = HYPOTHESES.map(|to| {
            let parts = HYPOTHESES.into_iter().filter_map(|from| {
                let flow = flows[from as usize][to as usize];
                (flow > 0.0).then(|| (flow / self.chance(to), self.predicted(from, to, load)))
            });
            Estimate::mixed(&parts.collect::<Vec<_>>())
        });
    }

    /// What one step makes of a hypothesis's state, as it stays itself or turns into another.
    fn predicted(&self, from: Hypothesis, to: Hypothesis, load: &Load) -> Estimate {
        let mut estimate = self.estimates[from as usize];
        let carried = estimate.load(&load.per_kilogram);
        let size = carried.norm().max(load.wrench.force.norm());
        let drift = LOAD_DRIFT * size * STEP.sqrt();
        match to {
            Empty | Gone => estimate = Estimate::default(),
            Pushed => estimate = Estimate::touched(carried, 2.0 * size + load.least),
            Resting if from == to => estimate.doubt_force(drift),
            Resting => estimate = Estimate::touched(carried, load.least),
            Hanging if from == to => estimate.doubt_mass(drift / load.gravity()),
            Hanging => {
                // A load far under the known weight is a lighter object only once it has been carried.
                let hanging = (carried.dot(&load.per_kilogram) / load.gravity().powi(2)).max(0.0);
                let is_lighter =
                    |mass: &f64| hanging < mass / 2.0 && !self.burden.is_carried(&self.course);
                let mass = self.mass.mass().filter(is_lighter).unwrap_or(hanging);
                estimate = Estimate::hanging(mass, load.noise / load.gravity());
            }
        }
        estimate
    }

    /// Updates each state with one sensor's load, and gives the log-likelihood that each loses.
    fn measure(&mut self, witness: Witness, load: &Load) -> [f64; 5] {
        let variance = CORRELATED_STEPS * load.noise.powi(2) + load.bias.powi(2);
        let force = &load.wrench.force;
        let is_no_weight = load.down().is_some_and(|down| !points_up(&-force, &down));
        let may_be_on_hand = is_no_weight
            || (witness == Witness::Wrist && (self.burden.is_short || force.norm() < load.least));
        let most = if may_be_on_hand {
            TOUCH_EVIDENCE
        } else {
            WEIGHT_EVIDENCE
        };
        let unborne = self.burden.unborne(force, load).norm();
        let of_nothing = estimate::cost(unborne.powi(2) / variance).min(most * STEP);
        HYPOTHESES.map(|hypothesis| {
            let estimate = &mut self.estimates[hypothesis as usize];
            match hypothesis {
                Empty | Gone => of_nothing,
                Pushed => estimate
                    .update(force, &load.per_kilogram, variance)
                    .min(0.0),
                _ => estimate
                    .update(force, &load.per_kilogram, variance)
                    .min(WEIGHT_EVIDENCE * STEP),
            }
        })
    }

    /// Bayes' rule, with each witness counting as far as it is trusted.
    fn weigh(&mut self, costs: &[(Witness, [f64; 5], &'static str)], was_held: bool) {
        for (hypothesis, chance) in HYPOTHESES.into_iter().zip(&mut self.chances) {
            let trusted = costs.iter().map(|(witness, cost, _)| {
                let trust = 1.0 - (1.0 - LEAST_TRUST) * self.disagreements[*witness as usize];
                trust * cost[hypothesis as usize]
            });
            *chance *= (-trusted.sum::<f64>()).exp();
        }
        let total: f64 = self.chances.iter().sum();
        for chance in &mut self.chances {
            *chance /= total;
            if *chance < NEGLIGIBLE {
                *chance = 0.0;
            }
        }

        let mut strongest = 0.0;
        for (witness, cost, finding) in costs {
            let expected: f64 = cost
                .iter()
                .zip(self.chances)
                .map(|(cost, chance)| cost * chance)
                .sum();
            let disagreement = &mut self.disagreements[*witness as usize];
            *disagreement +=
                (smoothing(expected, 1.0).powi(2) - *disagreement) * smoothing(STEP, TRUST_TIME);
            let against = cost[Hanging as usize] - cost[Gone as usize];
            if against > strongest && was_held {
                (strongest, self.finding) = (against, finding);
            }
        }
    }
}
