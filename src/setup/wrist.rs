//! Weighs the empty hand on its wrist sensor, which reads `offset + mass * gravity` and the torque
//! `offset + mass * com x gravity`. Only turning the hand tells its weight from the offset.

use std::ops::Range;

use nalgebra::{Matrix3, Point3, Vector3};

use super::draft::{Draft, number, text, triple};
use super::hand::{Frames, HAND_SIZE};
use super::series::{Series, mean};
use super::survey::{Sensor, Survey};
use crate::config::default_number;
use crate::mechanics::{STANDARD_GRAVITY, Wrench};
use crate::sensing::SIGNIFICANT;

/// m/s^2: the root-mean-square change of gravity that a turn by about 15 degrees gives.
const TURNED: f64 = 1.2;
/// Newtons. Without a turn, a smaller reading is taken for the offset: a UR's is up to this.
const USUAL_OFFSET: f64 = 4.0;

pub struct Wrist<'a> {
    sensor: &'a Sensor,
    /// The frame of its axes.
    frame: String,
    /// In kilograms, negative if a hanging weight reads upwards; 0 if gravity is unknown.
    mass: f64,
    was_turned: bool,
    com: Option<Vector3<f64>>,
    /// Newtons that stand out of what the empty hand leaves unexplained.
    min_load: f64,
    /// The force beyond the empty hand's, and its part along gravity.
    loads: Series<(Vector3<f64>, f64)>,
}

/// The `mass * com` that best explains the changes of torque.
fn first_moment(changes: &[(Vector3<f64>, Wrench)]) -> Option<Vector3<f64>> {
    let mut gram = Matrix3::zeros();
    let mut moment = Vector3::zeros();
    for (gravity, reading) in changes {
        let torque_per_moment = -gravity.cross_matrix();
        gram += torque_per_moment.transpose() * torque_per_moment;
        moment += torque_per_moment.transpose() * reading.torque;
    }
    gram += Matrix3::identity() * gram.trace() * 1e-4;
    Some(gram.try_inverse()? * moment)
}

/// A lighter hand is one that the driver has taken off.
fn is_felt(mass: f64) -> bool {
    mass.abs() * STANDARD_GRAVITY > default_number("wrist.min_load")
}

impl<'a> Wrist<'a> {
    /// `None` if the hand was never empty.
    pub fn weigh(
        sensor: &'a Sensor,
        frames: &Frames,
        is_empty: &dyn Fn(f64) -> bool,
        survey: &Survey,
        draft: &mut Draft,
    ) -> Option<Self> {
        let is_known = survey.furthest(&sensor.frame, &frames.grasp).is_some();
        let own = if is_known {
            &sensor.frame
        } else {
            &frames.grasp
        };
        let frame = draft.text("wrist.frame").unwrap_or(own).to_owned();
        let gravity = |time: f64| {
            let pose = survey.tree.pose(&frame, frames.world.as_ref()?, time)?;
            Some(pose * Vector3::z() * -STANDARD_GRAVITY)
        };
        // The monitor's filter passes as much noise as a mean of twice its time constant.
        let readings = sensor.readings.means(2.0 * default_number("filter_time"));
        let sample = |(time, reading)| (time, gravity(time).unwrap_or_default(), reading);
        let samples: Vec<_> = readings.iter().map(sample).collect();
        let empty = || samples.iter().filter(|sample| is_empty(sample.0));
        let Some(level) = mean(empty().map(|sample| sample.2)) else {
            draft.leave_out(&sensor.topic, "the hand was never empty");
            return None;
        };
        let mean_gravity = mean(empty().map(|sample| sample.1))?;
        let changes: Vec<_> = empty()
            .map(|(_, gravity, reading)| (gravity - mean_gravity, *reading - level))
            .collect();
        let turn = mean(changes.iter().map(|(gravity, _)| gravity.norm_squared()))?;
        let was_turned = turn.sqrt() > TURNED;
        let weight = level.force.dot(&mean_gravity) / STANDARD_GRAVITY;
        let mass = if was_turned {
            let product = |change: &(Vector3<f64>, Wrench)| change.0.dot(&change.1.force);
            mean(changes.iter().map(product))? / turn
        } else if weight.abs() > USUAL_OFFSET {
            weight / STANDARD_GRAVITY
        } else {
            0.0
        };
        let moment = first_moment(&changes).filter(|_| was_turned && is_felt(mass));
        let mut loads = Series::default();
        for (time, gravity, reading) in &samples {
            let load = reading.force - level.force - (gravity - mean_gravity) * mass;
            loads.push(*time, (load, load.dot(gravity)));
        }
        let residuals = loads.iter().filter(|(time, _)| is_empty(*time));
        let noise = (mean(residuals.map(|(_, (load, _))| load.norm_squared()))? / 3.0).sqrt();
        Some(Self {
            sensor,
            frame,
            mass,
            was_turned,
            com: moment.map(|moment| moment / mass),
            min_load: (SIGNIFICANT * noise).max(default_number("wrist.min_load")),
            loads,
        })
    }

    /// The hand's own inertia averages out, and an object's weight does not.
    pub fn carries(&self, span: &Range<f64>) -> bool {
        let loads = self.loads.between(span).iter().map(|(load, _)| *load);
        mean(loads).is_some_and(|load| load.norm() > self.min_load)
    }

    /// Whether the loads in this time read downwards, if there were any.
    fn loads_read_down(&self, span: &Range<f64>) -> Option<bool> {
        let loads = self.loads.between(span).iter();
        let loads = loads.filter(|(load, down)| load.norm() > self.min_load && *down != 0.0);
        mean(loads.map(|(_, down)| *down)).map(|down| down > 0.0)
    }

    /// Whether it bore less in this time than with the hand that was taken for empty.
    pub fn is_lighter(&self, span: &Range<f64>) -> bool {
        let reads_down = self.mass > 0.0 || !is_felt(self.mass);
        self.carries(span) && self.loads_read_down(span) == Some(!reads_down)
    }

    pub fn write(&self, survey: &Survey, grasp_frame: &str, draft: &mut Draft) {
        draft.detect_stream("wrist", &self.sensor.topic, &self.sensor.readings);
        if self.frame != self.sensor.frame {
            let why = "TF does not know the messages' frame";
            draft.assume("wrist.frame", text(&self.frame), why);
        }
        // An arm that stands still is rigid with its base too.
        let is_on_hand = survey.is_rigid(grasp_frame, &self.frame)
            && survey.furthest(grasp_frame, &self.frame) < Some(HAND_SIZE);
        if !is_on_hand {
            let why = "the axes are not the hand's, but the torque is";
            draft.assume("wrist.torque_about", text(grasp_frame), why);
        }
        let by_hand = is_felt(self.mass).then_some(self.mass > 0.0);
        match by_hand.or(self.loads_read_down(&(0.0..f64::MAX))) {
            Some(true) => draft.detect("wrist.force_on", text("sensor"), "a weight reads down"),
            Some(false) => draft.detect("wrist.force_on", text("object"), "a weight reads up"),
            None => draft.assume("wrist.force_on", text("sensor"), "a weight reads down"),
        }
        let min_load = number(self.min_load, 1);
        draft.detect("wrist.min_load", min_load, "from its noise");
        let mass = number(self.mass.abs(), 3);
        if self.was_turned {
            draft.measure("wrist.hand_mass", mass, "as the empty hand turned");
        } else {
            draft.assume("wrist.hand_mass", mass, "with the offset in it");
            let remedy = "with /tf recorded, turn the open hand about two axes";
            draft.report_missing("the hand's mass and centre of mass", remedy);
        }
        let pose = survey.tree.pose(grasp_frame, &self.frame, 0.0);
        if let Some((com, pose)) = self.com.zip(pose).filter(|_| is_on_hand) {
            let com = pose * Point3::from(com);
            draft.measure("wrist.hand_com", triple(&com.coords, 3), "the same");
        }
    }
}
