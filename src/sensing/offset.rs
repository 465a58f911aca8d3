//! Taring: what a sensor reads with nothing on it.

use super::{Time, seconds_between, smoothing};
use crate::mechanics::Wrench;

/// A tare takes the mean over about this long, so that one sample's noise is not kept for good.
const AVERAGING_TIME: f64 = 0.04;

#[derive(Default)]
pub struct Offset {
    recent: Vec<f64>,
    bias: Vec<f64>,
    updated: Time,
}

impl Offset {
    /// Takes the bias off each channel.
    pub fn correct(&mut self, channels: &mut [f64], now: Time) {
        if self.recent.len() != channels.len() {
            self.recent = channels.to_vec();
            self.bias = vec![0.0; channels.len()];
        }
        let weight = smoothing(seconds_between(self.updated, now).abs(), AVERAGING_TIME);
        self.updated = now;
        for ((channel, recent), bias) in channels.iter_mut().zip(&mut self.recent).zip(&self.bias) {
            *recent += weight * (*channel - *recent);
            *channel -= bias;
        }
    }

    pub fn corrected(&mut self, Wrench { force, torque }: Wrench, now: Time) -> Wrench {
        let mut channels = [force.into(), torque.into()];
        self.correct(<[[f64; 3]]>::as_flattened_mut(&mut channels), now);
        Wrench {
            force: channels[0].into(),
            torque: channels[1].into(),
        }
    }

    pub fn has_reading(&self) -> bool {
        !self.recent.is_empty()
    }

    pub fn tare(&mut self) {
        self.bias.clone_from(&self.recent);
    }
}
