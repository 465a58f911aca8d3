//! The load that a wrist sensor shows, averaged for as long as its noise requires.
//!
//! Each axis takes the slowest average that still agrees with the quicker ones within their errors
//! (Lepski's rule). So a clean sensor is not delayed, and a noisy one not believed too soon.

use nalgebra::{Point3, Vector3, Vector6};

use super::{Load, as_column, per_kilogram};
use crate::mechanics::Wrench;
use crate::sensing::{SIGNIFICANT, WristLoad, smoothing};

/// Seconds: TF's window, and four times that. Each average halves the noise of the one before.
const AVERAGES: [f64; 2] = [0.1, 0.4];
/// Standard deviations of the newest load by which each average may differ from the quicker one,
/// and by which a new load's torque is raised. The field trial set them: more of the first two, or
/// less of the third, lets a twist slide while `STABLE`, and the opposite raises `MARGINAL`.
const LAGS: [f64; 2] = [2.0, 0.5];
const NEW_LOAD_DOUBT: f64 = 1.5;
/// The share of a load that its sway, and the time between the force and the pose, put off.
const SWAY: f64 = 0.05;
/// The share of `wrist.min_load` that even a quiet wrist is taken to wander by.
const LEAST_NOISE: f64 = 0.1;
/// Where gravity is unknown, a hand that has pulled may have turned, and its own weight with it. A
/// UR wrist that picked apples went on reading up to this share of its pull.
const LEFT_WITHOUT_GRAVITY: f64 = 0.3;

#[derive(Default)]
pub struct AveragedWrist {
    /// About the contacts, and the seconds since they began.
    averages: [Vector6<f64>; AVERAGES.len()],
    age: f64,
    /// The standard deviation of a force in the first average, which remembers a noisy move.
    noise: f64,
    /// Seconds for which the load has been significant.
    loaded_for: f64,
    largest: f64,
    /// For the margins: about the origin, at the peak of any vibration, and zero if insignificant.
    pub peak: Wrench,
    /// The most by which its torque about the contacts errs, on each axis.
    pub twist_error: Vector3<f64>,
}

/// Until it has lasted its time constant, an average is a plain mean.
fn weight(interval: f64, time: f64, age: f64) -> f64 {
    smoothing(interval, time).max((interval / age).min(1.0))
}

/// From the contacts to where a load's force acts. A force under `least` says little of that.
fn lever(load: &Vector6<f64>, least: f64) -> Vector3<f64> {
    let squared = load.xyz().norm_squared().max(least * least);
    load.xyz().cross(&load.fixed_rows::<3>(3)) / squared.max(f64::MIN_POSITIVE)
}

impl AveragedWrist {
    /// `center` is where the contacts are, and `least` is `wrist.min_load`.
    pub fn update(
        &mut self,
        wrist: &WristLoad,
        center: &Point3<f64>,
        least: f64,
        interval: f64,
    ) -> Load {
        let mut newest = wrist.load;
        if !wrist.has_torque {
            newest.torque = center.coords.cross(&newest.force);
        }
        let mut now = newest.moved(&Point3::origin(), center);
        // The hand's inertia, taken off a moment too soon or too late, is a twist on its long lever.
        let skew = wrist.skew.moved(&Point3::origin(), center).torque;
        let surprise = now.torque - lever(&self.averages[1], least).cross(&now.force);
        let share = surprise.dot(&skew) / skew.norm_squared().max(f64::MIN_POSITIVE);
        now.torque -= skew * share.clamp(-1.0, 1.0);
        let now = as_column(now);
        // A force's noise at the sensor is a torque about the contacts.
        let arm = center - wrist.sensor;
        let spread = |[force, torque]: [f64; 2]| {
            Vector6::from_fn(|row, _| match row.checked_sub(3) {
                None => force,
                Some(axis) => torque.hypot(force * arm.cross(&Vector3::ith(axis, 1.0)).norm()),
            })
        };
        let noise = spread(wrist.noise);
        let bias = spread(wrist.bias);
        self.twist_error = (noise * SIGNIFICANT + bias).fixed_rows::<3>(3).into();
        // A change that noise cannot explain starts the averages again. It does so on every axis,
        // because a new load also brings a twist, which noise may hide.
        let change = (now - self.averages[0]).abs();
        let has_changed = (change - noise * SIGNIFICANT - bias).max() > 0.0;
        self.age = (self.age + interval) * f64::from(!has_changed);
        for (average, time) in self.averages.iter_mut().zip(AVERAGES) {
            *average += (now - *average) * weight(interval, time, self.age);
        }
        self.noise += (wrist.noise[0] - self.noise) * weight(interval, AVERAGES[0], self.age);

        let [quick, slow] = self.averages;
        let within = |value: Vector6<f64>, middle: Vector6<f64>, error: Vector6<f64>| {
            value.sup(&(middle - error)).inf(&(middle + error))
        };
        let quick = within(quick, now, noise * LAGS[0] + bias);
        let slow = within(slow, quick, noise * LAGS[1] + bias);

        // Noise on the sensor's lever can hide a twist, so a new load is taken at its worse side.
        let is_significant = slow.xyz().norm() > least + wrist.bias[0];
        if is_significant {
            self.loaded_for += interval;
        }
        let newness = (1.0 - self.loaded_for / AVERAGES[1]).max(0.0);
        let worst = slow + slow.map(f64::signum).component_mul(&noise) * newness * NEW_LOAD_DOUBT;
        // The wrist's own torque in a vibration is mostly the hand's, so the weight's lever is used.
        let peak = Wrench {
            force: slow.xyz() + wrist.vibration,
            torque: worst.fixed_rows::<3>(3) + lever(&slow, least).cross(&wrist.vibration),
        };
        self.peak = peak.moved(center, &Point3::origin()) * f64::from(is_significant);

        // The average errs by its lag and its own noise. Offsets drift, so a force under half of
        // the least load is never believed.
        let support = Some(wrist.support).filter(|support| support.gravity != Vector3::zeros());
        self.largest = self.largest.max(quick.xyz().norm());
        let left = LEFT_WITHOUT_GRAVITY * self.largest * f64::from(support.is_none());
        let error = left
            + ((LAGS[0] + 1.0) * self.noise + wrist.bias[0] + wrist.offset_error).max(least / 2.0);
        let mut torque_error = f64::INFINITY;
        if wrist.has_torque {
            torque_error =
                SIGNIFICANT * wrist.noise[1] + wrist.bias[1] + LEAST_NOISE * least * arm.norm();
        }
        Load {
            wrench: newest,
            sensor: wrist.sensor,
            force: quick.xyz(),
            error,
            torque_error,
            is_significant: quick.xyz().norm() > error,
            least,
            span: wrist.span,
            prompt: Some(wrist.prompt),
            noise: Vector3::new(
                wrist.noise[0] + wrist.misjudged,
                SWAY * newest.force.norm(),
                LEAST_NOISE * least,
            )
            .norm(),
            bias: wrist.offset_error + left,
            drift: wrist.offset_error,
            per_kilogram: per_kilogram(support, center),
        }
    }
}
