//! Weighs the empty hand on its wrist sensor, which reads `offset + mass * gravity` and the torque
//! `offset + mass * com x gravity`. Only turning the hand tells its weight from the offset.

use std::ops::Range;

use nalgebra::{Matrix3, Point3, Vector3};

use super::draft::{Draft, number, text, triple};
use super::series::{Series, greatest, mean};
use super::survey::{Sensor, Survey};
use crate::config::default_number;
use crate::mechanics::{STANDARD_GRAVITY, Wrench};

/// m/s^2: the root-mean-square change of gravity that a turn by about 15 degrees gives.
const TURNED: f64 = 1.2;
/// Kilograms. A lighter hand is one that the driver has taken off.
const LIGHTEST: f64 = 0.05;
/// Newtons. Without a turn, a smaller reading is taken for the offset.
const USUAL_OFFSET: f64 = 4.0;
/// Metres. A frame further from the fingers is the base's, which the torque is not about.
const LONGEST_HAND: f64 = 0.35;
/// A load is this many times what the empty hand leaves unexplained, by root mean square.
const LOAD_OVER_NOISE: f64 = 3.0;
/// Seconds of each mean.
const SMOOTHING: f64 = 0.05;

pub struct Wrist<'a> {
    sensor: &'a Sensor,
    /// The frame of its axes.
    frame: String,
    /// In kilograms, negative if a hanging weight reads upwards; `None` if gravity is unknown.
    mass: Option<f64>,
    was_turned: bool,
    com: Option<Vector3<f64>>,
    offset: f64,
    noise: f64,
    /// Newtons that stand out of that noise.
    min_load: f64,
    /// The wrench beyond the empty hand's, and its force's part along gravity.
    loads: Series<(Wrench, f64)>,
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

impl<'a> Wrist<'a> {
    /// `None` if the hand was never empty.
    pub fn weigh(
        sensor: &'a Sensor,
        frame: &str,
        world: Option<&str>,
        survey: &Survey,
        is_empty: &dyn Fn(f64) -> bool,
    ) -> Option<Self> {
        let down = |time: f64| Some(survey.tree.pose(frame, world?, time)? * -Vector3::z());
        let gravity = |time: f64| down(time).unwrap_or_default() * STANDARD_GRAVITY;
        let readings = sensor.readings.smoothed(SMOOTHING);
        // A trailing mean lags by half its length.
        let samples = readings
            .iter()
            .map(|(time, reading)| (time, gravity(time - SMOOTHING / 2.0), reading));
        let samples: Vec<_> = samples
            .step_by(readings.count_in(SMOOTHING / 5.0))
            .collect();
        let empty = || samples.iter().filter(|sample| is_empty(sample.0));
        let mean_gravity = mean(empty().map(|sample| sample.1))?;
        let level = mean(empty().map(|sample| sample.2))?;
        let changes: Vec<_> = empty()
            .map(|(_, gravity, reading)| (gravity - mean_gravity, *reading - level))
            .collect();
        let turn = mean(changes.iter().map(|(gravity, _)| gravity.norm_squared()))?;
        let was_turned = turn.sqrt() > TURNED;
        let weight = level.force.dot(&mean_gravity) / STANDARD_GRAVITY;
        let mass = if was_turned {
            let products = changes
                .iter()
                .map(|(gravity, reading)| gravity.dot(&reading.force));
            mean(products)? / turn
        } else if weight.abs() > USUAL_OFFSET {
            weight / STANDARD_GRAVITY
        } else {
            0.0
        };
        let moment = first_moment(&changes).filter(|_| was_turned && mass.abs() > LIGHTEST);
        let offset = level.force - mean_gravity * mass;
        let mut loads = Series::default();
        for (time, gravity, reading) in &samples {
            let load = Wrench {
                force: reading.force - offset - gravity * mass,
                torque: reading.torque
                    - level.torque
                    - moment.unwrap_or_default().cross(&(gravity - mean_gravity)),
            };
            loads.push(*time, (load, load.force.dot(gravity)));
        }
        let residuals = loads.iter().filter(|(time, _)| is_empty(*time));
        let noise = mean(residuals.map(|(_, (load, _))| load.force.norm_squared()))?.sqrt();
        Some(Self {
            sensor,
            frame: frame.into(),
            mass: down(0.0).map(|_| mass),
            was_turned,
            com: moment.map(|moment| moment / mass),
            offset: offset.norm(),
            noise,
            min_load: (LOAD_OVER_NOISE * noise).max(default_number("wrist.min_load")),
            loads,
        })
    }

    /// The greatest load in this time, if it carried one on the whole.
    pub fn load(&self, span: &Range<f64>) -> Option<f64> {
        let loads = || self.loads.between(span).iter().map(|(load, _)| &load.force);
        let sizes = || loads().map(|load| load.norm());
        // The hand's own inertia averages out, and an object's weight does not.
        (mean(loads().copied())?.norm() > self.min_load).then(|| greatest(sizes()))
    }

    /// The greatest torque in this time about the line through `point` of `frame` along `axis`.
    pub fn twist(
        &self,
        span: &Range<f64>,
        frame: &str,
        point: Vector3<f64>,
        axis: Vector3<f64>,
        survey: &Survey,
    ) -> f64 {
        let pose = survey.tree.pose(&self.frame, frame, span.start);
        let Some(pose) = pose.filter(|pose| pose.translation.vector.norm() < LONGEST_HAND) else {
            return 0.0;
        };
        let about_line = |(load, _): &(Wrench, f64)| {
            let moved = load.moved(&Point3::origin(), &(pose * Point3::from(point)));
            moved.torque.dot(&(pose * axis)).abs()
        };
        greatest(self.loads.between(span).iter().map(about_line))
    }

    /// Whether a hanging weight reads downwards: by the hand's, or else by what it picked up.
    fn reads_down(&self) -> Option<bool> {
        let mass = self.mass?;
        let picked = mean(
            self.loads
                .values
                .iter()
                .filter(|(load, _)| load.force.norm() > self.min_load)
                .map(|(_, down)| *down),
        );
        let by_hand = (mass.abs() > LIGHTEST).then_some(mass > 0.0);
        by_hand.or(picked.map(|down| down > 0.0))
    }

    pub fn write(&self, survey: &Survey, grasp_frame: &str, draft: &mut Draft) {
        let readings = &self.sensor.readings;
        draft.detect_stream("wrist", &self.sensor.topic, readings);
        draft.report(format!(
            "wrist: {} at {:.0} Hz; offset {:.1} N, noise {:.2} N",
            self.sensor.topic,
            readings.rate(),
            self.offset,
            self.noise
        ));
        if self.frame != self.sensor.frame {
            draft.assume(
                "wrist.frame",
                text(&self.frame),
                "TF does not know the messages' frame",
            );
        }
        // An arm that stands still is rigid with its base too.
        let pose = survey.tree.pose(grasp_frame, &self.frame, 0.0);
        let is_near = pose.is_some_and(|pose| pose.translation.vector.norm() < LONGEST_HAND);
        let is_on_hand = is_near
            && survey
                .tree
                .is_rigid(grasp_frame, &self.frame, &survey.instants());
        if !is_on_hand {
            draft.assume(
                "wrist.torque_about",
                text(grasp_frame),
                "the axes are not the hand's, but the torque is",
            );
        }
        match self.reads_down() {
            Some(down) => draft.detect(
                "wrist.force_on",
                text(if down { "sensor" } else { "object" }),
                "the way that a weight reads",
            ),
            None => draft.assume(
                "wrist.force_on",
                text("sensor"),
                "a hanging weight reads downwards",
            ),
        }
        draft.detect(
            "wrist.min_load",
            number(self.min_load, 1),
            "from what the empty hand showed",
        );
        let mass = number(self.mass.unwrap_or(0.0).abs(), 3);
        if self.was_turned {
            draft.measure("wrist.hand_mass", mass, "as the empty hand turned");
        } else {
            draft.assume(
                "wrist.hand_mass",
                mass,
                "one pose cannot tell it from the offset",
            );
            draft.report_missing(
                "the hand's mass and centre of mass",
                "with /tf recorded, turn the open hand about two axes",
            );
        }
        if let Some((com, pose)) = self.com.zip(pose)
            && is_on_hand
        {
            draft.measure(
                "wrist.hand_com",
                triple(&(pose * Point3::from(com)).coords, 3),
                "the same",
            );
        }
    }
}
