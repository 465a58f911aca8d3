//! The hand, its sensors and their faults.

use std::f64::consts::{FRAC_PI_2, PI};
use std::fmt;

use rand::Rng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::draw::{log_uniform, mostly_low, sometimes};
use crate::simulator::hand::Sensing;

/// Hertz: from a Franka Hand's joint to a force-torque sensor.
pub const RATES: std::ops::Range<f64> = 15.0..1000.0;
const PLAIN_RATE: f64 = 100.0;
/// Radians about the closing axis, from fingers that point up.
const POINTING_DOWN: f64 = PI;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sensors {
    pub fingertips: Option<Sensing>,
    pub wrist: bool,
    pub joint: bool,
    pub command: bool,
    pub flag: bool,
    pub effort: bool,
    pub mass: bool,
}

/// One that a robot can be given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sensor {
    Fingertips,
    Wrist,
    Joint,
    Command,
    Flag,
    Effort,
}

impl Sensor {
    pub const ALL: [Self; 6] = [
        Self::Fingertips,
        Self::Wrist,
        Self::Joint,
        Self::Command,
        Self::Flag,
        Self::Effort,
    ];
}

/// Each is 0 where the robot does not have it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Faults {
    /// Times the simulator's noise. With it come cross-talk, memory, drift and an error of gain.
    pub pad_noise: f64,
    /// Newtons.
    pub pad_offset: f64,
    /// The share by which the right pad reads less than the left.
    pub gain_mismatch: f64,
    /// Newtons at rest.
    pub wrist_noise: f64,
    /// Newtons. The wrist drifts in proportion.
    pub wrist_offset: f64,
    /// Metres.
    pub pose_noise: f64,
    /// The share by which a quick closing exceeds its squeeze.
    pub overshoot: f64,
    /// Seconds before the jaws obey.
    pub jaw_delay: f64,
    /// Shares of the messages.
    pub lost_packets: f64,
    pub repeats: f64,
    /// The share of its period by which a sample may be late.
    pub jitter: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Robot {
    pub sensors: Sensors,
    pub faults: Faults,
    /// Hertz.
    pub force_rate: f64,
    pub joint_rate: f64,
    pub pose_rate: f64,
    /// The jaws stay where they stalled, whatever becomes of the object.
    pub locks: bool,
    /// Jaws that shut on nothing press their pads on each other.
    pub pads_meet: bool,
    /// The command is repeated with the joint, and not only sent when it changes.
    pub streams_command: bool,
    /// Metres, and metres a second.
    pub stroke: f64,
    pub jaw_speed: f64,
    /// Metres by which the arm and the pads give under as much shear as the grip holds.
    pub give: f64,
    pub hand_mass: f64,
    /// Radians about the closing axis.
    pub attitude: f64,
    /// The stated friction over the true one. Without it, a range is stated.
    pub stated_mu_share: Option<f64>,
}

impl Sensors {
    fn draw(locks: bool, random: &mut StdRng) -> Self {
        use Sensing::{Array, Force, Pressure, Wrench};
        let kinds = [
            None,
            None,
            None,
            Some(Wrench),
            Some(Wrench),
            Some(Force),
            Some(Pressure),
            Some(Array),
        ];
        let fingertips = *kinds.choose(random).unwrap();
        let joint = fingertips.is_none() || random.random_bool(0.65);
        let mut sensors = Self {
            fingertips,
            wrist: random.random_bool(if fingertips.is_none() { 0.75 } else { 0.35 }),
            joint,
            command: joint && random.random_bool(0.5),
            flag: joint && random.random_bool(0.25),
            effort: joint && !locks && random.random_bool(0.3),
            mass: random.random_bool(0.2),
        };
        sensors.mass |= !sensors.measures_load();
        sensors
    }

    pub fn measures_shear(&self) -> bool {
        self.fingertips
            .is_some_and(|kind| kind != Sensing::Pressure)
    }

    pub fn measures_load(&self) -> bool {
        self.wrist || self.measures_shear()
    }

    pub fn has_taxels(&self) -> bool {
        matches!(self.fingertips, Some(Sensing::Array | Sensing::Pressure))
    }

    pub fn fingertips_name(&self) -> &'static str {
        match self.fingertips {
            Some(Sensing::Array) => "arrays",
            Some(Sensing::Pressure) => "pressure",
            Some(Sensing::Wrench) => "wrenches",
            Some(Sensing::Force) => "forces",
            Some(Sensing::Wrist) | None => "bare pads",
        }
    }

    /// The names of those beside the fingertips.
    pub fn other_names(&self) -> Vec<&'static str> {
        let all = [
            ("wrist", self.wrist),
            ("joint", self.joint),
            ("command", self.command),
            ("flag", self.flag),
            ("effort", self.effort),
            ("stated mass", self.mass),
        ];
        let present = all.into_iter().filter(|(_, is_there)| *is_there);
        present.map(|(name, _)| name).collect()
    }
}

impl Faults {
    /// The sizes are those measured on PapillArray and uSkin pads and on a UR e-Series wrist.
    fn draw(has_joint: bool, random: &mut StdRng) -> Self {
        // Without a joint, nothing tells an offset over the contact force from a touch.
        let most_offset = if has_joint { 2.0 } else { 0.3 };
        Self {
            pad_noise: sometimes(0.9, 0.5..2.5, random),
            pad_offset: sometimes(0.8, 0.05..most_offset, random),
            gain_mismatch: sometimes(0.35, 0.24..0.65, random),
            wrist_noise: sometimes(0.9, 0.02..0.12, random),
            wrist_offset: sometimes(0.8, 0.2..4.0, random),
            pose_noise: sometimes(0.3, 1e-6..2e-5, random),
            overshoot: sometimes(0.5, 0.2..2.0, random),
            jaw_delay: sometimes(0.4, 0.02..0.5, random),
            lost_packets: sometimes(0.25, 0.005..0.1, random),
            repeats: sometimes(0.2, 0.1..0.39, random),
            jitter: sometimes(0.4, 0.1..0.9, random),
        }
    }
}

impl Robot {
    pub fn draw(random: &mut StdRng) -> Self {
        let locks = random.random_bool(0.4);
        let sensors = Sensors::draw(locks, random);
        Self {
            sensors,
            faults: Faults::draw(sensors.joint, random),
            force_rate: mostly_low(RATES, random),
            joint_rate: mostly_low(RATES, random),
            pose_rate: mostly_low(RATES, random),
            locks,
            // Without a joint, pads that meet are an object to any observer.
            pads_meet: sensors.joint && random.random_bool(0.5),
            streams_command: random.random_bool(0.5),
            stroke: random.random_range(0.04..0.085),
            jaw_speed: log_uniform(0.03..0.5, random),
            give: log_uniform(0.0005..0.008, random),
            hand_mass: log_uniform(0.3..2.0, random),
            attitude: *[POINTING_DOWN, POINTING_DOWN, FRAC_PI_2]
                .choose(random)
                .unwrap(),
            stated_mu_share: random
                .random_bool(0.75)
                .then(|| random.random_range(0.8..1.0)),
        }
    }

    /// Whether such a robot could be built, and could be told of a load.
    pub fn is_possible(&self) -> bool {
        let sensors = &self.sensors;
        let needs_joint = sensors.fingertips.is_none()
            || sensors.command
            || sensors.flag
            || sensors.effort
            || self.pads_meet
            || self.faults.pad_offset > 0.3;
        // The motor of jaws that lock feels nothing of the object.
        let has_false_effort = self.locks && sensors.effort;
        (sensors.joint || !needs_joint)
            && (sensors.mass || sensors.measures_load())
            && !has_false_effort
    }

    /// `None` if it has that sensor already, or cannot have it.
    pub fn with(&self, sensor: Sensor) -> Option<Self> {
        let mut robot = self.clone();
        let sensors = &mut robot.sensors;
        match sensor {
            Sensor::Fingertips => sensors.fingertips = sensors.fingertips.or(Some(Sensing::Wrench)),
            Sensor::Wrist => sensors.wrist = true,
            Sensor::Joint => sensors.joint = true,
            Sensor::Command => sensors.command = true,
            Sensor::Flag => sensors.flag = true,
            Sensor::Effort => sensors.effort = true,
        }
        (robot != *self && robot.is_possible()).then_some(robot)
    }

    /// Each is this robot without one sensor, fault or peculiarity.
    pub fn plainer(&self) -> Vec<Self> {
        let changes: &[fn(&mut Self)] = &[
            |robot| robot.faults = Faults::default(),
            |robot| robot.faults.pad_noise = 0.0,
            |robot| robot.faults.pad_offset = 0.0,
            |robot| robot.faults.gain_mismatch = 0.0,
            |robot| robot.faults.wrist_noise = 0.0,
            |robot| robot.faults.wrist_offset = 0.0,
            |robot| robot.faults.pose_noise = 0.0,
            |robot| robot.faults.overshoot = 0.0,
            |robot| robot.faults.jaw_delay = 0.0,
            |robot| robot.faults.lost_packets = 0.0,
            |robot| robot.faults.repeats = 0.0,
            |robot| robot.faults.jitter = 0.0,
            |robot| robot.pads_meet = false,
            |robot| robot.sensors.flag = false,
            |robot| robot.sensors.effort = false,
            |robot| robot.sensors.command = false,
            |robot| robot.sensors.mass = false,
            |robot| robot.sensors.wrist = false,
            |robot| robot.sensors.joint = false,
            |robot| robot.sensors.fingertips = None,
            |robot| robot.force_rate = PLAIN_RATE,
            |robot| robot.joint_rate = PLAIN_RATE,
            |robot| robot.pose_rate = PLAIN_RATE,
            |robot| robot.stated_mu_share = Some(1.0),
            |robot| robot.attitude = POINTING_DOWN,
        ];
        let mut robots = super::each_changed(self, changes);
        robots.retain(Self::is_possible);
        robots
    }
}

impl fmt::Display for Sensors {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names = [vec![self.fingertips_name()], self.other_names()].concat();
        write!(out, "{}", names.join(" + "))
    }
}

impl fmt::Display for Robot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let jaws = if self.locks { "locking" } else { "free" };
        write!(
            out,
            "{}; {jaws} jaws at {:.0} mm/s",
            self.sensors,
            1e3 * self.jaw_speed
        )?;
        if self.pads_meet {
            write!(out, " whose pads meet")?;
        }
        let [force, joint, pose] = [self.force_rate, self.joint_rate, self.pose_rate];
        write!(
            out,
            "; forces {force:.0} Hz, joint {joint:.0} Hz, poses {pose:.0} Hz"
        )?;
        match self.stated_mu_share {
            Some(share) => write!(out, "; mu stated at {:.0}%", 100.0 * share)?,
            None => write!(out, "; mu stated as a range")?,
        }
        let faults = &self.faults;
        let peculiarities = [
            (
                "degrees from pointing down",
                (self.attitude - POINTING_DOWN).to_degrees(),
            ),
            ("pad noise", faults.pad_noise),
            ("pad offset", faults.pad_offset),
            ("gain mismatch", faults.gain_mismatch),
            ("wrist noise", faults.wrist_noise),
            ("wrist offset", faults.wrist_offset),
            ("micrometres of pose noise", 1e6 * faults.pose_noise),
            ("overshoot", faults.overshoot),
            ("jaw delay", faults.jaw_delay),
            ("lost packets", faults.lost_packets),
            ("repeats", faults.repeats),
            ("jitter", faults.jitter),
        ];
        super::write_unless_zero(out, &peculiarities)
    }
}
