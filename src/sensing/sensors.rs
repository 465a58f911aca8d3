//! All of a configuration's sensors, and what they know together.

use nalgebra::Isometry3;

use super::decode::cdr::decode;
use super::decode::fields::Fields;
use super::decode::messages::{Imu, JointState, TransformStamped, WrenchStamped};
use super::jaws::Jaws;
use super::load::{Inertial, Wrist};
use super::sources::{Context, Source};
use super::tf::frames::Frames;
use super::tf::transforms::Transforms;
use super::{
    Loads, Object, Reading, Rejection, Role, Sample, Schemas, SensingSettings, SourceKind, Squeeze,
    Time,
};
use crate::mechanics::Wrench;

pub struct Sensors {
    settings: SensingSettings,
    transforms: Transforms,
    sources: Vec<Source>,
    scalars: Vec<(Role, Fields)>,
    jaws: Jaws,
    /// The last `JointState` had our joint, so the pads have news too.
    joint_was_read: bool,
    told_squeeze: Option<f64>,
    told_object: Object,
    inertial: Inertial,
    wrist: Wrist,
}

fn stored(stamp: Option<Time>, hint: Option<String>) -> Sample {
    Sample {
        stamp,
        reading: Reading::Stored,
        hint,
    }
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
            jaws: Jaws::default(),
            joint_was_read: false,
            told_squeeze: None,
            told_object: Object::default(),
            inertial: Inertial::default(),
            wrist: Wrist::default(),
        })
    }

    pub fn settings(&self) -> &SensingSettings {
        &self.settings
    }

    /// The new settings must read the same fields of the same feeds.
    pub fn reconfigure(&mut self, settings: SensingSettings) {
        if settings.object != self.settings.object {
            (self.told_object.mass, self.told_object.com) = (None, None);
        }
        self.settings = settings;
    }

    /// Forgets all that goes by time. Tares, static transforms and the object stay.
    pub fn restart(&mut self) {
        self.transforms.restart();
        self.sources.iter_mut().for_each(Source::restart);
        self.jaws = Jaws::default();
        self.inertial = Inertial::default();
    }

    pub fn can_tare(&self) -> bool {
        self.wrist.offset.has_reading()
            || self
                .sources
                .iter()
                .any(|source| source.offset.has_reading())
    }

    /// Takes each force sensor's present reading as zero.
    pub fn tare(&mut self) {
        self.sources
            .iter_mut()
            .for_each(|source| source.offset.tare());
        self.wrist.offset.tare();
    }

    pub fn read(&mut self, role: Role, bytes: &[u8], now: Time) -> Result<Sample, Rejection> {
        match role {
            Role::Source(index) => self.read_source(index, bytes, now),
            Role::Joint => self.read_joint(bytes, now),
            Role::Command | Role::Detected | Role::Squeeze => self.read_scalar(role, bytes),
            Role::Wrist => self.read_wrist(&decode(bytes)?, now),
            Role::Imu => self.read_imu(&decode(bytes)?, now),
            Role::Object => {
                self.told_object = Object::from_message(&decode(bytes)?, self.frames(now))?;
                Ok(Sample {
                    stamp: None,
                    reading: Reading::NewObject,
                    hint: None,
                })
            }
            Role::Transforms | Role::StaticTransforms => {
                let arrived = (role == Role::Transforms).then_some(now);
                self.transforms.insert(
                    &decode::<Vec<TransformStamped>>(bytes)?,
                    arrived,
                    self.settings.tf_timeout,
                )?;
                Ok(stored(None, None))
            }
        }
    }

    fn frames(&self, now: Time) -> Frames<'_> {
        Frames {
            transforms: &self.transforms,
            settings: &self.settings,
            now,
        }
    }

    fn read_source(&mut self, index: usize, bytes: &[u8], now: Time) -> Result<Sample, Rejection> {
        let settings = &self.settings.sources[index];
        if matches!(settings.kind, SourceKind::Pad(_)) && !self.joint_was_read {
            return Err(Rejection::Unrelated);
        }
        let squeeze = match self.settings.squeeze {
            Some(Squeeze::Newtons(force)) => Some(force),
            Some(Squeeze::Topic(_)) => self.told_squeeze,
            Some(Squeeze::PerEffort(factor)) => self.jaws.effort().map(|effort| effort * factor),
            None => None,
        };
        let frames = Frames {
            transforms: &self.transforms,
            settings: &self.settings,
            now,
        };
        self.sources[index].read(
            bytes,
            &Context {
                settings,
                frames,
                object: &self.told_object,
                jaws: &self.jaws,
                squeeze,
            },
        )
    }

    fn read_joint(&mut self, bytes: &[u8], now: Time) -> Result<Sample, Rejection> {
        self.joint_was_read = false;
        let gripper = self.settings.gripper.as_ref().ok_or(Rejection::Unrelated)?;
        let message: JointState = decode(bytes)?;
        let wrist_loaded = self.wrist_is_loaded();
        let jaws = self.jaws.read(&message, gripper, wrist_loaded, now)?;
        self.joint_was_read = true;
        Ok(Sample {
            stamp: Some(message.header.stamp()),
            reading: Reading::Jaws(jaws),
            hint: None,
        })
    }

    fn read_scalar(&mut self, role: Role, bytes: &[u8]) -> Result<Sample, Rejection> {
        let (_, fields) = self
            .scalars
            .iter()
            .find(|(known, _)| *known == role)
            .ok_or(Rejection::Unrelated)?;
        let value = fields.read(bytes)?.columns[0][0];
        let mut sample = stored(None, None);
        match (role, &self.settings.gripper) {
            (Role::Command, Some(gripper)) => {
                sample.reading = Reading::Jaws(self.jaws.command(value, gripper))
            }
            (Role::Detected, _) => self.jaws.detect(value != 0.0),
            _ => self.told_squeeze = Some(value.abs()),
        }
        Ok(sample)
    }

    fn read_wrist(&mut self, message: &WrenchStamped, now: Time) -> Result<Sample, Rejection> {
        let wrist = self.settings.wrist.as_ref().ok_or(Rejection::Unrelated)?;
        let frames = Frames {
            transforms: &self.transforms,
            settings: &self.settings,
            now,
        };
        let origin = frames.origin(Some(&message.header), wrist.frame.as_deref())?;
        let hand = match wrist.hand_mass > 0.0 {
            true => self
                .inertial
                .support_or_rest(frames)?
                .load(wrist.hand_mass, &wrist.hand_com),
            false => Wrench::default(),
        };
        self.wrist.read(
            message.wrench.checked()?,
            hand,
            &origin.grasp_from_message,
            wrist,
            frames,
        );
        let is_empty = self
            .settings
            .gripper
            .as_ref()
            .is_some_and(|gripper| self.jaws.is_wide_open(gripper));
        let hint = if is_empty {
            self.wrist.check_empty(&hand, wrist)?
        } else {
            None
        };
        Ok(stored(origin.stamp, hint.or(origin.hint)))
    }

    fn read_imu(&mut self, message: &Imu, now: Time) -> Result<Sample, Rejection> {
        let imu = self.settings.imu.as_ref().ok_or(Rejection::Unrelated)?;
        let frames = Frames {
            transforms: &self.transforms,
            settings: &self.settings,
            now,
        };
        let origin = frames.origin(Some(&message.header), imu.frame.as_deref())?;
        self.inertial
            .read(message, &origin.grasp_from_message, frames)?;
        Ok(stored(origin.stamp, origin.hint))
    }

    fn wrist_is_loaded(&self) -> bool {
        self.settings
            .wrist
            .as_ref()
            .is_some_and(|wrist| self.wrist.is_loaded(wrist))
    }

    /// What the topic told, and the parameters for the rest.
    pub fn object(&self) -> Object {
        let (told, configured) = (self.told_object, &self.settings.object);
        Object {
            mass: told.mass.or(configured.mass),
            com: told.com.or(configured.com),
            ..told
        }
    }

    /// Gravity is looked up only if a mass needs it: the object's, or the caller's.
    pub fn loads(&self, has_masses: bool, now: Time) -> Result<Loads, Rejection> {
        let object = self.object();
        let support = (has_masses || object.mass.is_some())
            .then(|| self.inertial.support_or_rest(self.frames(now)));
        Ok(Loads {
            object,
            support: support.transpose()?,
            wrist: self.settings.wrist.as_ref().map(|_| self.wrist.load),
            wrist_loaded: self.wrist_is_loaded(),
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
