//! The load that a wrist sensor shows, averaged for as long as its noise requires.
//!
//! Each axis takes the slowest average that still agrees with the quicker ones within their errors
//! (Lepski's rule). So a clean sensor is not delayed, and a noisy one not believed too soon.

use nalgebra::{Point3, Vector3, Vector6};

use crate::mechanics::Wrench;
use crate::sensing::{SIGNIFICANT, Support, WristLoad, smoothing, tune};

/// Time constants in seconds. Each halves the noise of the one before, from TF's window on.
const AVERAGES: [f64; 2] = [0.1, 0.4];

#[derive(Default)]
pub struct AveragedWrist {
    /// About the origin.
    averages: [Wrench; AVERAGES.len()],
    /// The standard deviation of a force in the first average, which remembers a noisy move.
    noise: f64,
    /// Seconds since the averages began.
    age: f64,
    /// For the margins, about the origin.
    pub load: Wrench,
    /// The force as quickly as it can be known, and its error in newtons.
    pub force: Vector3<f64>,
    pub error: f64,
    pub support: Support,
}

impl AveragedWrist {
    /// `center` is where the contacts are.
    pub fn update(&mut self, wrist: &WristLoad, center: &Point3<f64>, interval: f64) {
        let mut newest = wrist.load;
        if !wrist.has_torque {
            newest.torque = center.coords.cross(&newest.force);
        }
        let about_center = |wrench: &Wrench| {
            let Wrench { force, torque } = wrench.moved(&Point3::origin(), center);
            Vector6::from_iterator(force.iter().chain(&torque).copied())
        };
        // A force's noise at the sensor is a torque about the contacts.
        let arm = center - wrist.sensor;
        let spread = |[force, torque]: [f64; 2]| {
            Vector6::from_fn(|row, _| match row.checked_sub(3) {
                None => force,
                Some(axis) => torque.hypot(force * arm.cross(&Vector3::ith(axis, 1.0)).norm()),
            })
        };
        let (noise, bias) = (spread(wrist.noise), spread(wrist.bias));
        // A change that noise cannot explain starts the averages again.
        let change = about_center(&newest) - about_center(&self.averages[0]);
        let has_changed = (change.abs() - noise * tune("KR", 4.0) - bias).max() > 0.0;
        self.age = if has_changed {
            0.0
        } else {
            self.age + interval
        };
        // Until it has lasted its time constant, an average is a plain mean.
        let plain = if self.age > 0.0 {
            interval / self.age
        } else {
            1.0
        };
        let times = [tune("T1", 0.1), tune("T2", 0.4)];
        for (average, time) in self.averages.iter_mut().zip(times) {
            *average = *average + (newest - *average) * smoothing(interval, time).max(plain);
        }
        self.noise += (wrist.noise[0] - self.noise) * smoothing(interval, AVERAGES[0]).max(plain);

        let [quick, slow] = self.averages.each_ref().map(about_center);
        let within = |value: Vector6<f64>, middle: Vector6<f64>, error: Vector6<f64>| {
            value.sup(&(middle - error)).inf(&(middle + error))
        };
        let quick = within(quick, about_center(&newest), noise * tune("K0", 2.0) + bias);
        let slow = within(slow, quick, noise * tune("K1", 0.5) + bias);

        let load = Wrench {
            force: slow.xyz(),
            torque: slow.fixed_rows::<3>(3).into(),
        };
        self.load = load.moved(center, &Point3::origin());
        self.force = quick.xyz();
        self.error = tune("KE", 0.75) * SIGNIFICANT * self.noise + wrist.bias[0];
        self.support = wrist.support;
    }
}
