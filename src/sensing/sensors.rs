//! All of a configuration's sensors, and what they know together.

use nalgebra::{Isometry3, Vector3};

use super::decode::cdr::decode;
use super::decode::fields::Fields;
use super::errors::zero::Channel::{Force, Torque};
use super::errors::zero::{Noise, Zero};
use super::jaws::Jaws;
use super::load::{HandState, Imu, ToldObject, Wrist};
use super::messages::{self, JointState, TransformStamped};
use super::sources::{Context, Source};
use super::tf::frames::Frames;
use super::tf::motion::PoseHistory;
use super::tf::transforms::Transforms;
use super::{
    ForceLimit, Freedom, Loads, Object, Reading, Rejection, Role, Sample, Schemas, SensingSettings,
    Setting, SourceKind, Squeeze, Support, Time,
};
use crate::mechanics::Wrench;

/// Metres: more than a table, a plug or a pad gives. A reading that stays the same while the hand
/// travels this far is therefore an offset, and no touch.
const CLEARING_TRAVEL: f64 = 0.02;

/// What the monitor's filter believes of the hand, which decides what the sensors may learn of their errors.
#[derive(Clone, Copy, Default)]
pub struct Belief {
    /// Whether anything touches the fingers.
    pub freedom: Freedom,
    /// Whatever is in the hand rests on something else.
    pub is_unloaded: bool,
}

/// What a force sensor has learnt of its own errors.
#[derive(Clone, Copy)]
pub struct Calibration {
    pub is_zeroed: bool,
    pub offset: Wrench,
    pub force_noise: Noise,
}

pub struct Sensors {
    settings: SensingSettings,
    transforms: Transforms,
    poses: PoseHistory,
    sources: Vec<Source>,
    scalars: Vec<(Role, Fields)>,
    jaws: Jaws,
    /// The last `JointState` had our joint, so the pads have news too.
    joint_was_read: bool,
    is_wide_open: bool,
    told_squeeze: Setting,
    told_object: ToldObject,
    imu: Imu,
    wrist: Wrist,
}

impl Sensors {
    pub fn new(settings: SensingSettings, schemas: &Schemas) -> Result<Self, String> {
        let sources = settings
            .sources
            .iter()
            .map(|source| Source::new(source, schemas));
        let scalars = settings.scalars().map(|(role, name, scalar)| {
            let fields = Fields::new(schemas, &scalar.message_type, vec![scalar.field.clone()]);
            fields
                .map(|fields| (role, fields))
                .map_err(|problem| format!("{name}: {problem}"))
        });
        Ok(Self {
            sources: sources.collect::<Result<_, _>>()?,
            scalars: scalars.collect::<Result<_, _>>()?,
            settings,
            transforms: Transforms::default(),
            poses: PoseHistory::default(),
            jaws: Jaws::default(),
            joint_was_read: false,
            is_wide_open: false,
            told_squeeze: Setting::default(),
            told_object: ToldObject::default(),
            imu: Imu::default(),
            wrist: Wrist::default(),
        })
    }

    pub fn settings(&self) -> &SensingSettings {
        &self.settings
    }

    /// The new settings must read the same fields of the same feeds.
    pub fn reconfigure(&mut self, settings: SensingSettings) {
        if settings.object != self.settings.object {
            self.told_object.forget_mass();
        }
        self.settings = settings;
    }

    /// After a jump of the clock, forgets all that has a time. Latched messages and the zeros stay.
    pub fn restart(&mut self) {
        self.transforms.restart();
        self.sources.iter_mut().for_each(Source::restart);
        self.wrist.zero.restart();
        self.imu = Imu::default();
    }

    fn zero_of(&mut self, role: Role) -> Option<&mut Zero> {
        let zero = match role {
            Role::Source(index) => &mut self.sources[index].sensor.zero,
            Role::Wrist => &mut self.wrist.zero,
            _ => return None,
        };
        zero.offset(Force).is_some().then_some(zero)
    }

    /// Call it before each sample of a force sensor.
    pub fn on_belief(&mut self, role: Role, belief: Belief) {
        let mut freedom = belief.freedom;
        self.is_wide_open = freedom.is_clear;
        if let Role::Source(index) = role {
            // A palm or a hook carries things whatever the jaws do.
            if self.settings.sources[index].limit == ForceLimit::Unlimited {
                (freedom.is_clear, freedom.place) = Default::default();
            }
            let sensor = &mut self.sources[index].sensor;
            (sensor.zero.freedom, sensor.is_unloaded) = (freedom, belief.is_unloaded);
        } else {
            // A hand that can move may be leaning on a table, whatever the jaws do.
            if let Some(travel) = self.poses.travel() {
                (freedom.is_clear, freedom.place) = (false, travel.position / CLEARING_TRAVEL);
            }
            self.wrist.zero.freedom = freedom;
        }
    }

    fn force_sensors(&self) -> impl Iterator<Item = Role> + use<> {
        let sources = (0..self.sources.len()).map(Role::Source);
        sources.chain([Role::Wrist])
    }

    pub fn can_tare(&mut self) -> bool {
        self.force_sensors()
            .any(|role| self.zero_of(role).is_some())
    }

    /// Takes each force sensor's present reading as zero.
    pub fn tare(&mut self) {
        self.sources.iter_mut().for_each(Source::forget_baseline);
        for role in self.force_sensors() {
            if let Some(zero) = self.zero_of(role) {
                zero.tare();
            }
        }
    }

    /// `None` unless it is a force sensor that has sent a reading in newtons.
    pub fn calibration(&mut self, role: Role) -> Option<Calibration> {
        if let Role::Source(index) = role
            && let SourceKind::Mapped(_, mapping) = &self.settings.sources[index].kind
            && mapping.touch_counts.is_some()
        {
            return None;
        }
        let zero = self.zero_of(role)?;
        let (force, torque) = (zero.offset(Force)?, zero.offset(Torque)?);
        Some(Calibration {
            is_zeroed: zero.unexplained_force().is_none(),
            offset: Wrench { force, torque },
            force_noise: zero.noise(Force),
        })
    }

    pub fn read(&mut self, role: Role, bytes: &[u8], now: Time) -> Result<Sample, Rejection> {
        match role {
            Role::Source(index) => {
                self.read_source(index, now, |source, context| source.read(bytes, context))
            }
            Role::Joint => self.read_joint(bytes),
            Role::Command | Role::Detected | Role::Squeeze => self.read_scalar(role, bytes, now),
            Role::Wrist => self.read_wrist(bytes, now),
            Role::Imu => self.read_imu(&decode(bytes)?, now),
            Role::Object => {
                let is_same = self.told_object.read(decode(bytes)?)?;
                Ok(Sample {
                    reading: Reading::Object { is_same },
                    ..Sample::default()
                })
            }
            Role::Transforms | Role::StaticTransforms => {
                let arrived = (role == Role::Transforms).then_some(now);
                let transforms: Vec<TransformStamped> = decode(bytes)?;
                self.transforms
                    .insert(&transforms, arrived, self.settings.tf_timeout)?;
                Ok(Sample::default())
            }
        }
    }

    #[cfg(feature = "python")]
    pub fn read_points(
        &mut self,
        index: usize,
        points: Vec<super::ContactPoint>,
        now: Time,
    ) -> Result<Sample, Rejection> {
        self.read_source(index, now, |source, context| {
            source.read_points(points, context)
        })
    }

    fn read_source(
        &mut self,
        index: usize,
        now: Time,
        read: impl FnOnce(&mut Source, &Context) -> Result<Sample, Rejection>,
    ) -> Result<Sample, Rejection> {
        let settings = &self.settings.sources[index];
        if matches!(settings.kind, SourceKind::Pad(_)) && !self.joint_was_read {
            return Err(Rejection::Unrelated);
        }
        let squeeze = squeeze(&self.settings, self.told_squeeze.get(now), self.jaws.effort);
        let object = self.object();
        let frames = Frames::new(&self.transforms, &self.settings, now);
        let context = Context {
            settings,
            frames,
            support: &|| support(&self.imu, &self.poses, frames),
            object: &object,
            has_other_load: object.mass.is_some() || self.settings.wrist.is_some(),
            squeeze,
        };
        read(&mut self.sources[index], &context)
    }

    fn read_joint(&mut self, bytes: &[u8]) -> Result<Sample, Rejection> {
        self.joint_was_read = false;
        let gripper = self.settings.gripper.as_ref().ok_or(Rejection::Unrelated)?;
        let message: JointState = decode(bytes)?;
        let newest = |effort| squeeze(&self.settings, self.told_squeeze.newest(), effort);
        let reading = self.jaws.read(&message, gripper, newest)?;
        self.joint_was_read = true;
        Ok(Sample {
            stamp: Some(message.header.stamp()),
            reading,
            ..Sample::default()
        })
    }

    fn read_scalar(&mut self, role: Role, bytes: &[u8], now: Time) -> Result<Sample, Rejection> {
        let known = self.scalars.iter().find(|(known, _)| *known == role);
        let (_, fields) = known.ok_or(Rejection::Unrelated)?;
        let value = fields.read(bytes)?.columns[0][0];
        let mut sample = Sample::default();
        match (role, &self.settings.gripper) {
            (Role::Command, Some(gripper)) => {
                sample.reading = Reading::Command(gripper.closure(value));
            }
            (Role::Command, None) => {
                let off = self.settings.suction_command.as_ref().map(|(_, off)| *off);
                sample.reading = Reading::Command(f64::from(Some(value) != off));
            }
            (Role::Detected, Some(gripper)) => sample.reading = gripper.flag(value),
            _ => self
                .told_squeeze
                .set(value.abs(), self.settings.contact_force, now),
        }
        Ok(sample)
    }

    fn read_wrist(&mut self, bytes: &[u8], now: Time) -> Result<Sample, Rejection> {
        let wrist = self.settings.wrist.as_ref().ok_or(Rejection::Unrelated)?;
        let frames = Frames::new(&self.transforms, &self.settings, now);
        let object = self.object();
        let payload = object.mass.filter(|_| wrist.subtracts_payload);
        let support = support(&self.imu, &self.poses, frames);
        let hand = HandState {
            support: if wrist.hand_mass > 0.0 || payload.is_some() {
                support?
            } else {
                support.unwrap_or_default()
            },
            fit: self.poses.fit.filter(|_| self.settings.imu.is_none()),
            is_moving: self.poses.is_moving(),
            is_under_way: self.poses.is_under_way(),
            is_wide_open: self.is_wide_open,
            position: self.poses.travel().map(|travel| travel.position),
            payload: payload.map(|mass| (mass, object.com.unwrap_or(wrist.hand_com))),
        };
        self.wrist.read(&decode(bytes)?, &hand, wrist, frames)
    }

    fn read_imu(&mut self, message: &messages::Imu, now: Time) -> Result<Sample, Rejection> {
        let imu = self.settings.imu.as_ref().ok_or(Rejection::Unrelated)?;
        let frames = Frames::new(&self.transforms, &self.settings, now);
        let origin = frames.origin(Some(&message.header), imu.frame.as_deref())?;
        self.imu.read(message, &origin, imu.timeout, frames)?;
        Ok(Sample {
            stamp: origin.stamp,
            raw: Some(Vector3::from(message.linear_acceleration)),
            hint: origin.hint,
            ..Sample::default()
        })
    }

    pub fn object(&self) -> Object {
        self.told_object.or(&self.settings.object)
    }

    /// Unknown gravity is a fault only if a mass needs it: the object's, or the caller's.
    pub fn loads(&mut self, has_masses: bool, now: Time) -> Result<Loads, Rejection> {
        let frames = Frames::new(&self.transforms, &self.settings, now);
        // Many hands have no world, and a failed lookup words its reason.
        let has_world = frames.may_have_world();
        let placed = has_world.then(|| frames.world_from_grasp()).flatten();
        let (stamp, pose) = placed.unwrap_or_default();
        self.poses.push(stamp, pose, self.settings.gravity);
        self.told_object.place(frames)?;

        let object = self.object();
        let is_needed = has_masses || (object.mass.is_some() && !self.sources.is_empty());
        let support = (is_needed || has_world || self.settings.imu.is_some())
            .then(|| support(&self.imu, &self.poses, frames));
        let motion = support.as_ref().and_then(|it| it.as_ref().ok()).copied();
        let down = motion.and_then(|support| support.gravity.try_normalize(0.0));
        let support = support.filter(|_| is_needed).transpose();
        let mut support = support.map_err(|why| why.about("gravity is unknown"))?;
        if let Some(support) = &mut support {
            support.motion.linear_acceleration += self.imu.vibration();
        }
        Ok(Loads {
            object,
            support,
            down,
            carrier: motion,
            travel: self.poses.travel(),
            wrist: self.settings.wrist.as_ref().map(|_| self.wrist.load),
        })
    }

    /// The newest transform into `frame` from `other`.
    pub fn transform(
        &self,
        frame: &str,
        other: &str,
        now: Time,
    ) -> Result<Isometry3<f64>, Rejection> {
        self.transforms
            .lookup(frame, other, None, now, self.settings.tf_timeout)
    }
}

fn squeeze(settings: &SensingSettings, told: Option<f64>, effort: Option<f64>) -> Option<f64> {
    match settings.squeeze.as_ref()? {
        Squeeze::Newtons(force) => Some(*force),
        Squeeze::Topic(_) => told,
        Squeeze::PerEffort(factor) => effort.map(|effort| effort * factor),
    }
}

/// Gravity and the hand's motion: from the IMU if there is one, and otherwise from TF.
fn support(imu: &Imu, poses: &PoseHistory, frames: Frames) -> Result<Support, Rejection> {
    if frames.settings.imu.is_some() {
        return Ok(imu.support(frames));
    }
    Ok(Support {
        gravity: frames.gravity_in_grasp()?,
        motion: poses.motion,
    })
}
