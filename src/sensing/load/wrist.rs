//! A wrist sensor's reading, less the hand and the offset, with its error.

use std::collections::VecDeque;

use nalgebra::{Point3, Vector3};

use super::{Axes, Support};
use crate::mechanics::Wrench;
use crate::sensing::errors::clipping::Clipping;
use crate::sensing::errors::zero::Channel::{Force, Torque};
use crate::sensing::errors::zero::Zero;
use crate::sensing::messages::WrenchStamped;
use crate::sensing::tf::frames::{Frames, rotated, transformed};
use crate::sensing::tf::motion::{MotionFit, WINDOW};
use crate::sensing::{
    Envelope, Gate, Pace, ROUNDING, Rejection, SIGNIFICANT, Sample, Time, WristSettings, after,
    seconds_between, smoothing,
};

/// A UR e-Series wrist has 0.12 N of noise at rest, and up to 0.34 N while the arm moves.
const MOVING_NOISE: f64 = 2.8;
/// The share of the hand's own load that its stated mass leaves unexplained. It is an assumption:
/// 20 g of a 1 kg hand, for its cable.
const HAND_ERROR: f64 = 0.02;
/// Metres by which its stated centre is off. It is an assumption: the fingers move it that far.
const HAND_COM_ERROR: f64 = 0.004;
/// Metres: the radius of gyration of the field trial's 0.9 kg hand, which the stated mass leaves out.
const HAND_RADIUS: f64 = 0.05;
/// Newtons by which the offset drifts for each metre that the hand travels, as one standard
/// deviation. Users of Franka and UR arms report a few newtons across the workspace.
const DRIFT_WITH_POSE: f64 = 1.5;
/// Seconds of readings that are kept: four poses at 10 Hz, and their delay.
const HISTORY: f64 = 0.5;
/// The share of the hand's inertia that is misjudged, for each second between samples of its force:
/// a fifth at 15 Hz, in the quickest simulated moves.
const COARSENESS: f64 = 3.0;
/// The share of that which as slow a pose costs, since the force is averaged to match it.
const POSE_COARSENESS: f64 = 0.7;
/// The share of an acceleration that is misjudged if its own fit is unsure of it, by the search.
const UNSURE_SHARE: f64 = 0.25;
/// Seconds over which a load's newest samples are averaged: a third of a fall out of a pad.
pub const PROMPT_TIME: f64 = 0.03;
/// A hand's inertia peaks at up to this many times what TF's window shows, in the quickest simulated moves.
const PEAK_INERTIA: f64 = 4.0;
/// Seconds by which a force and a pose with one stamp may be apart: a wrist sensor's own filter.
const SKEW: f64 = 0.01;

/// What is known of the hand besides the wrist's reading.
pub struct HandState {
    pub support: Support,
    /// Set where the motion comes from TF, which shows it only after a delay.
    pub fit: Option<MotionFit>,
    pub is_moving: bool,
    /// It moves faster than a creep.
    pub is_under_way: bool,
    pub is_wide_open: bool,
    /// In the world, if the hand can move.
    pub position: Option<Vector3<f64>>,
    /// The mass that the driver takes off the reading, and its centre.
    pub payload: Option<(f64, Point3<f64>)>,
}

/// What the wrist says is on the object. Wrenches are about the grasp frame's origin.
#[derive(Clone, Copy, Debug, Default)]
pub struct WristLoad {
    pub load: Wrench,
    /// Gravity and the hand's motion at the instant of `load`.
    pub support: Support,
    /// The seconds over which it is averaged.
    pub span: f64,
    pub prompt: Prompt,
    /// The force that the peak of any vibration adds, at the object's centre of mass.
    pub vibration: Vector3<f64>,
    /// Without a torque, nothing says where the force acts.
    pub has_torque: bool,
    pub is_clipped: bool,
    pub sensor: Point3<f64>,
    /// The standard deviations of a force, and of a torque about `sensor`.
    pub noise: [f64; 2],
    /// The most that an error in the hand's own load adds to each. No averaging removes it.
    pub bias: [f64; 2],
    /// The part of the force's that passes with the hand's acceleration.
    pub misjudged: f64,
    /// The most by which the hand's own load is misjudged, either way, while its acceleration changes.
    pub skew: Wrench,
    /// The standard deviation of the force's offset.
    pub offset_error: f64,
}

/// A load's newest sample, which shows when and how fast it changed. An average blurs both.
#[derive(Clone, Copy, Debug, Default)]
pub struct Prompt {
    pub force: Vector3<f64>,
    /// The standard deviation of its mean over [`PROMPT_TIME`].
    pub noise: f64,
    /// Seconds since the sample before.
    pub interval: f64,
    /// The most newtons of the hand's own inertia that may be left in it.
    pub inertia: f64,
}

#[derive(Default)]
pub struct Wrist {
    pub zero: Zero,
    pub load: WristLoad,
    gate: Gate,
    admitted: Option<Wrench>,
    /// The reading that the gate has just left out, and its stamp.
    withheld: Option<(Time, Wrench)>,
    axes: Axes,
    clipping: Clipping,
    /// The vibration of the reading, and what is left of it after the averaging.
    swings: Envelope,
    swings_left: Envelope,
    pace: Pace,
    /// The recent readings less the offset, with their stamps, oldest first.
    history: VecDeque<(Time, Wrench)>,
    /// The reading and gravity, each low-pass filtered with `filter_time`.
    filtered: Wrench,
    filtered_gravity: Vector3<f64>,
    /// The recent peak of the hand's own inertia, in newtons.
    inertia: f64,
    /// The hand's own load at the last fit.
    last_own: Option<(Time, Wrench)>,
    /// The hand's own force and its position when the sensor last rested at its zero.
    hand_at_zero: Vector3<f64>,
    position_at_zero: Option<Vector3<f64>>,
}

impl Wrist {
    pub fn read(
        &mut self,
        message: &WrenchStamped,
        hand: &HandState,
        wrist: &WristSettings,
        frames: Frames,
    ) -> Result<Sample, Rejection> {
        let origin = frames.origin(Some(&message.header), wrist.frame.as_deref())?;
        let mut reading = self.axes.read(&message.wrench)? * -wrist.force_on.sign();
        if !self.axes.has_all_forces() {
            return Err(Rejection::invalid("a force is NaN"));
        }
        let raw = reading.force;
        let is_noisy = self.zero.noise(Force).white > ROUNDING;
        // An arm blanks its estimate near a singular pose, and noise never gives six zeros.
        if reading == Wrench::default() && is_noisy {
            return Err(Rejection::invalid(
                "it reads exact zeros, though it is noisy",
            ));
        }
        let mut sample = Sample {
            stamp: origin.stamp,
            raw: Some(raw),
            ..Sample::default()
        };
        // A driver that outruns its sensor stamps the last reading anew, which would misplace it in a move.
        if self.admitted == Some(reading) && is_noisy && hand.is_moving {
            return Ok(sample);
        }
        let before = self.admitted.unwrap_or(reading);
        let step_to = |reading: Wrench| {
            let step = reading - before;
            step.force.norm().hypot(step.torque.norm() / HAND_RADIUS)
        };
        if !self.gate.admits(step_to(reading), wrist.min_load) {
            self.withheld = origin.stamp.map(|stamp| (stamp, reading));
            return Ok(sample);
        }
        // Newtons of inertia that TF shows, of the hand and of what it carries.
        let swing = hand.fit.map_or(0.0, |fit| {
            let carried = self.load.load.force.norm() / frames.settings.gravity;
            fit.motion.linear_acceleration.norm() * (wrist.hand_mass + carried)
        });
        // A jump was real if it has lasted, or if the hand's motion has since shown its cause.
        let is_real = |(_, jumped): &(Time, Wrench)| {
            step_to(*jumped) < 2.0 * step_to(reading)
                || (jumped.force - before.force).norm() < PEAK_INERTIA * swing
        };
        let borne_out = self.withheld.take().filter(is_real);
        let mut borne_out = borne_out.map(|(stamp, jumped)| (stamp, jumped - reading));
        self.admitted = Some(reading);
        self.clipping.update(&[reading.force, reading.torque]);
        // The offset turns with the sensor, so it is kept in the axes of the torque's frame.
        let mut grasp_from_sensor = origin.grasp_from_message;
        if let Some(frame) = &wrist.torque_about {
            grasp_from_sensor = frames.grasp_from(frame, origin.stamp)?;
            let turn = grasp_from_sensor.rotation.inverse() * origin.grasp_from_message.rotation;
            reading = rotated(&turn, &reading);
            borne_out = borne_out.map(|(stamp, lead)| (stamp, rotated(&turn, &lead)));
        }
        let own = hand.own_load(&hand.support, wrist);
        let own_at_sensor = transformed(&grasp_from_sensor.inverse(), &own);
        let is_zeroed = self.zero.unexplained_force().is_none();
        if hand.is_wide_open && !is_zeroed {
            check_sign(&reading, &own_at_sensor, wrist)?;
        }

        let beyond_hand = reading - own_at_sensor;
        let mut channels = [beyond_hand.force, beyond_hand.torque];
        let positions = hand.position.zip(self.position_at_zero);
        let drift = DRIFT_WITH_POSE * positions.map_or(0.0, |(now, then)| (now - then).norm());
        (self.zero.freedom.drift, self.zero.freedom.is_shaken) =
            (SIGNIFICANT * drift, hand.is_under_way);
        let (is_wanted, now) = (frames.settings.auto_zero, frames.now);
        // A driver's own tare can move the reading by any amount.
        if self
            .zero
            .correct(&mut channels, reading.force, f64::INFINITY, is_wanted, now)
            || !is_zeroed
        {
            self.hand_at_zero = own.force;
            self.position_at_zero = hand.position;
        }
        let [force, torque] = channels;
        let on_object = transformed(&grasp_from_sensor, &Wrench { force, torque });
        let interval = self.pace.interval(origin.stamp, wrist.timeout, frames.now);
        self.load.sensor = grasp_from_sensor.translation.vector.into();
        if let Some((stamp, lead)) = borne_out.filter(|_| hand.fit.is_some()) {
            let earlier = on_object + own + transformed(&grasp_from_sensor, &lead);
            self.history.push_back((stamp, earlier));
        }
        self.follow(on_object + own, origin.stamp, interval, hand, wrist, frames);
        self.follow_vibration(on_object, wrist, frames);

        let unknown = self.zero.unexplained_force().filter(|_| is_wanted);
        let unknown = unknown.map_or(0.0, |first| first.norm().min(wrist.max_offset / 2.0));
        self.load.offset_error = unknown.hypot(drift);

        let offset = self.zero.offset(Force).unwrap_or_default().norm();
        let implausible = (offset > wrist.max_offset).then(|| {
            format!(
                "its offset of {offset:.1} N is more than wrist.max_offset; check wrist.hand_mass"
            )
        });
        sample.hint = implausible.or(origin.hint);
        Ok(sample)
    }

    /// Takes the hand off `reading`, with both at one instant and behind one filter.
    fn follow(
        &mut self,
        reading: Wrench,
        stamp: Option<Time>,
        interval: f64,
        hand: &HandState,
        wrist: &WristSettings,
        frames: Frames,
    ) {
        let prompt = reading.force - hand.own_load(&hand.support.at_rest(), wrist).force;
        let weight = smoothing(interval, frames.settings.filter_time);
        self.filtered = self.filtered + (reading - self.filtered) * weight;
        self.filtered_gravity += (hand.support.gravity - self.filtered_gravity) * weight;

        let averaged = hand
            .fit
            .and_then(|fit| Some((fit, self.average(reading, stamp, interval, &fit)?)));
        let (reading, share, support, sure_motion) = match averaged {
            Some((fit, (reading, share))) => {
                let support = Support {
                    gravity: fit.gravity,
                    motion: fit.motion,
                };
                (reading, share, support, fit.sure_motion)
            }
            None => {
                let mut support = hand.support;
                if frames.settings.imu.is_none() {
                    support.gravity = self.filtered_gravity;
                }
                // An IMU is filtered alike. Motion from TF is too late to be relied on.
                let sure = hand.fit.map_or(support.motion, |_| Default::default());
                (self.filtered, weight / (2.0 - weight), support, sure)
            }
        };
        let own = hand.own_load(&support, wrist);
        let sure = Support {
            motion: sure_motion,
            ..support
        };
        let unsure = (own.force - hand.own_load(&sure, wrist).force).norm();
        let misstated = HAND_ERROR * (own.force - self.hand_at_zero).norm();
        let misplaced = HAND_COM_ERROR * (own.force - self.hand_at_zero).norm();
        let span = hand
            .fit
            .map_or(0.0, |fit| seconds_between(fit.start, fit.end));
        let inertia = (own.force - hand.own_load(&support.at_rest(), wrist).force).norm();
        let kept = 1.0 - smoothing(interval, span);
        self.inertia = inertia.max(self.inertia * kept);
        let fitted = hand.fit.map(|fit| (fit.end, own));
        let skew = match fitted.zip(std::mem::replace(&mut self.last_own, fitted)) {
            Some(((end, _), (then, _))) if end == then => self.load.skew,
            Some(((end, _), (then, last))) => (own - last) * (SKEW / seconds_between(then, end)),
            None => Wrench::default(),
        };
        let coarse = COARSENESS
            * self.inertia
            * hand.fit.map_or(0.0, |fit| {
                (POSE_COARSENESS * fit.spacing).max(interval.min(wrist.timeout))
            });
        let misjudged = coarse.max(UNSURE_SHARE * unsure);
        let turning = wrist.hand_mass * support.motion.angular_acceleration.norm();
        let motion_factor = if hand.is_moving { MOVING_NOISE } else { 1.0 };
        let is_clipped = |channel| self.clipping.clipped(channel, None).contains(&true);
        self.load = WristLoad {
            load: reading - own,
            support,
            span,
            prompt: Prompt {
                force: prompt,
                noise: motion_factor
                    * self
                        .zero
                        .noise(Force)
                        .behind((interval / PROMPT_TIME).min(1.0)),
                interval,
                inertia: PEAK_INERTIA * self.inertia,
            },
            has_torque: self.axes.has_all_torques(),
            is_clipped: (0..2).any(is_clipped),
            noise: [Force, Torque].map(|part| motion_factor * self.zero.noise(part).behind(share)),
            bias: [
                misstated + misjudged,
                misplaced + turning * HAND_RADIUS * HAND_RADIUS,
            ],
            misjudged,
            skew,
            ..self.load
        };
    }

    /// The mean reading over a fit's poses, and the share of white noise's variance that is left.
    /// `None` if those poses are old, slow or from another clock.
    fn average(
        &mut self,
        reading: Wrench,
        stamp: Option<Time>,
        interval: f64,
        fit: &MotionFit,
    ) -> Option<(Wrench, f64)> {
        let stamp = stamp?;
        let oldest = after(stamp, -HISTORY);
        let before = |time: Time| self.history.partition_point(|(earlier, _)| *earlier < time);
        let (stale, kept) = (before(oldest), before(stamp));
        self.history.truncate(kept);
        self.history.drain(..stale);
        self.history.push_back((stamp, reading));
        let window = fit.window(interval);
        let (mut sum, mut weights, mut squares) = (Wrench::default(), 0.0, 0.0);
        let first = self
            .history
            .partition_point(|(stamp, _)| *stamp < window.start);
        for index in first.saturating_sub(1)..self.history.len() {
            let (stamp, reading) = &self.history[index];
            // The force between two slow samples is a straight line, so each is weighted over the
            // interval on either side of it.
            let neighbours = [index.saturating_sub(1), index + 1].map(|at| self.history.get(at));
            let sides = neighbours.into_iter().flatten();
            let weight: f64 = sides.map(|(end, _)| window.weight(*stamp, *end)).sum();
            sum = sum + *reading * weight;
            weights += weight;
            squares += weight * weight;
        }
        let is_covered = weights > 0.0 && fit.start >= oldest && fit.end <= after(stamp, WINDOW);
        is_covered.then(|| (sum * (1.0 / weights), squares / (weights * weights)))
    }

    /// The hand shakes with its object, and only the object's share of that loads the grasp.
    fn follow_vibration(&mut self, on_object: Wrench, wrist: &WristSettings, frames: Frames) {
        let noise = MOVING_NOISE * self.zero.noise(Force).behind(1.0);
        let (load, length) = (self.load.load, 2.0 * HAND_RADIUS);
        self.swings
            .push(on_object, length, SIGNIFICANT * noise, frames.now);
        self.swings_left
            .push(load, length, SIGNIFICANT * self.load.noise[0], frames.now);
        let weight = load.force.norm();
        let both = weight + wrist.hand_mass * frames.settings.gravity;
        let share = weight / both.max(f64::MIN_POSITIVE);
        self.load.vibration = (self.swings.peak().unwrap_or(load) - load).force * share;
        // To the filter, the hand's own shaking is noise.
        self.load.noise[0] = self.load.noise[0].hypot(self.swings_left.sustained_force() / 2.0);
    }
}

impl HandState {
    /// What the sensor reads of an empty hand, in the grasp frame.
    fn own_load(&self, support: &Support, wrist: &WristSettings) -> Wrench {
        let payload = self.payload.map(|(mass, com)| support.load(mass, &com));
        support.load(wrist.hand_mass, &wrist.hand_com) - payload.unwrap_or_default()
    }
}

/// With the wrong sign, an empty hand reads its own weight upwards.
fn check_sign(reading: &Wrench, hand: &Wrench, wrist: &WristSettings) -> Result<(), Rejection> {
    let weight = hand.force.norm();
    if weight > wrist.min_load && (reading.force + hand.force).norm() < weight / 2.0 {
        return Err(Rejection::WrongSign(
            "the open hand's weight points up; check wrist.force_on, or call ~/tare".into(),
        ));
    }
    Ok(())
}
