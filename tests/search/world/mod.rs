//! Runs a case's program, and keeps what truly happened. It knows nothing of sensors.

mod actions;
mod body;
pub mod history;
mod jaws;
mod losses;

use nalgebra::{Isometry3, Point3, Vector3};

use crate::case::Case;
use crate::simulator::story::GRAVITY;
use body::Body;
use history::{Ending, History, Moment, PadLoad, length};
use jaws::{Drive, Jaws};

/// Seconds: the period of the fastest sensor.
pub const TICK: f64 = 0.001;
/// Seconds for which the hand is still before the program, and after it.
const LEAD_IN: f64 = 0.5;
const LEAD_OUT: f64 = 0.3;

struct World<'a> {
    case: &'a Case,
    pose: Isometry3<f64>,
    jaws: Jaws<'a>,
    is_told_to_shut: bool,
    told_squeeze: f64,
    body: Option<Body<'a>>,
    /// Newtons: the most shear of this grasp.
    most_shear: f64,
    history: History,
}

pub fn simulate(case: &Case) -> History {
    let mut world = World {
        case,
        pose: Isometry3::rotation(Vector3::x() * case.robot.attitude),
        jaws: Jaws::new(case),
        is_told_to_shut: false,
        told_squeeze: case.object.squeeze,
        body: None,
        most_shear: 0.0,
        history: History::default(),
    };
    world.wait(LEAD_IN);
    for step in &case.steps {
        world.history.step_starts.push(world.history.duration());
        world.perform(step);
    }
    world.wait(LEAD_OUT);
    world.history
}

/// Gravity less the acceleration of a point of the hand, in the palm's axes, from the poses of
/// three ticks in a row.
pub fn felt_gravity(poses: [&Isometry3<f64>; 3], point: Vector3<f64>) -> Vector3<f64> {
    let mut gravity = Vector3::new(0.0, 0.0, -GRAVITY);
    if poses[0] != poses[2] {
        let [first, second, third] = poses.map(|pose| pose * Point3::from(point));
        gravity -= ((third - second) - (second - first)) / (TICK * TICK);
    }
    poses[2].inverse_transform_vector(&gravity)
}

impl World<'_> {
    /// Before each tick, `change` is given a share that goes smoothly from 0 to 1.
    fn during(&mut self, seconds: f64, mut change: impl FnMut(&mut Self, f64)) {
        let ticks = (seconds / TICK).round() as usize;
        for tick in 1..=ticks {
            let time = tick as f64 / ticks as f64;
            let minimum_jerk = time * time * time * (10.0 - 15.0 * time + 6.0 * time * time);
            change(self, minimum_jerk);
            self.tick();
        }
    }

    fn wait(&mut self, seconds: f64) {
        self.during(seconds, |_, _| {});
    }

    fn tick(&mut self) {
        let mut hold = None;
        let pads;
        if let Some(body) = &mut self.body {
            let [.., first, second] = &self.history.moments[..] else {
                unreachable!("the lead-in comes before any object");
            };
            let gravity = felt_gravity([&first.pose, &second.pose, &self.pose], body.com);
            let squeeze = self.jaws.press(length(body.slide));
            let (now, loads) = body.advance(squeeze, self.told_squeeze, &self.pose, gravity);
            self.most_shear = self.most_shear.max(now.shear);
            self.history.grasps.last_mut().unwrap().weight = body.weight().min(self.most_shear);
            hold = Some(now);
            pads = loads;
        } else {
            let push = self.jaws.run();
            pads = [PadLoad {
                push,
                ..PadLoad::default()
            }; 2];
        }
        self.history.moments.push(Moment {
            pose: self.pose,
            hold,
            pads,
            gap: self.jaws.gap,
            is_told_to_shut: self.is_told_to_shut,
            is_stalled: hold.is_some() || self.jaws.drive == Drive::Locked,
            effort: self.jaws.effort,
            told_squeeze: self.told_squeeze,
        });
        if hold.is_some_and(|hold| hold.slid() > self.case.object.reach) {
            self.part();
        }
    }

    /// The object leaves the pads, if it has not yet.
    fn part(&mut self) {
        if self.body.take().is_none() {
            return;
        }
        let now = self.history.duration();
        let grasp = self.history.grasps.last_mut().unwrap();
        grasp.end = now;
        grasp.ending = if self.is_told_to_shut {
            Ending::Lost
        } else {
            Ending::Released
        };
    }
}
