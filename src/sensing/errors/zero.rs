//! What a force sensor reads with nothing on it: its offsets and its noise.
//!
//! Samples are averaged in blocks. A block is offered for learning only once the next one has
//! agreed with it, so the first moments of a touch never become the zero. Whether the sensor was
//! free is for the monitor to say.

use nalgebra::Vector3;

use self::Channel::{Force, Taxels, Torque};
use super::{SIGNIFICANT, WANDER};
use crate::sensing::{Time, seconds_between};

/// Seconds. Two blocks fit into the 0.15 s that a quick gripper takes to reach its object.
const BLOCK_TIME: f64 = 0.05;
/// The fewest samples whose scatter a steady ramp cannot pass for.
const BLOCK_SAMPLES: f64 = 3.0;
/// Blocks that are averaged: a second, which is five times as long as a PapillArray's noise is correlated.
const MEMORY: f64 = 20.0;

/// A sensor's channels, in their order. Each taxel has one, from the last on.
#[derive(Clone, Copy)]
pub enum Channel {
    Force,
    Torque,
    Taxels,
}

/// The variance of one sample, on the noisiest axis.
#[derive(Clone, Copy, Debug, Default)]
pub struct Noise {
    /// The part that averaging removes.
    pub white: f64,
    /// The part that it does not.
    pub slow: f64,
}

impl Noise {
    /// The standard deviation behind a filter that leaves this share of white noise's variance.
    pub fn behind(self, share: f64) -> f64 {
        (self.white * share + self.slow).sqrt()
    }
}

/// The sensor's reading has stood still.
#[derive(Clone, Copy, Debug)]
pub struct Rest {
    pub since: Time,
    /// The force that it reads, before and after the present offset is taken off.
    pub raw: Vector3<f64>,
    pub zeroed: Vector3<f64>,
    /// It is further from the present zero than wander and noise explain.
    pub is_new_level: bool,
}

/// Welford's running mean and squared deviations of each channel.
#[derive(Clone, Default)]
struct Block {
    start: Time,
    count: f64,
    means: Vec<Vector3<f64>>,
    squares: Vec<Vector3<f64>>,
}

impl Block {
    fn add(&mut self, channels: &[Vector3<f64>], now: Time) {
        if self.count == 0.0 {
            self.start = now;
            self.means = vec![Vector3::zeros(); channels.len()];
            self.squares = self.means.clone();
        }
        self.count += 1.0;
        for ((value, mean), squares) in channels.iter().zip(&mut self.means).zip(&mut self.squares)
        {
            let deviation = value - *mean;
            *mean += deviation / self.count;
            *squares += deviation.component_mul(&(value - *mean));
        }
    }

    fn variance(&self, channel: usize) -> Vector3<f64> {
        self.squares[channel] / (self.count - 1.0).max(1.0)
    }

    /// Whether wander and noise explain the difference of the forces. The calmer block sets the
    /// standard error, because a touch scatters the other; and so does any `known` noise, because
    /// the peak of a touch scatters both.
    fn agrees_with(&self, other: &Self, known: Option<Noise>) -> bool {
        let most = known.map_or(f64::INFINITY, |noise| 3.0 * noise.behind(1.0).powi(2));
        let error = |block: &Self| block.variance(Force as usize).sum().min(most) / block.count;
        let allowed = WANDER + SIGNIFICANT * (2.0 * error(self).min(error(other))).sqrt();
        (self.means[Force as usize] - other.means[Force as usize]).norm() <= allowed
    }
}

#[derive(Default)]
pub struct Zero {
    offsets: Vec<Vector3<f64>>,
    /// Of the force, the torque and one taxel.
    noise: [Noise; 3],
    offset_blocks: f64,
    noise_blocks: f64,
    /// What the sensor read at first, until a zero is known.
    first_force: Option<Vector3<f64>>,
    filling: Block,
    newest: Option<Block>,
    /// The first block of the present rest, and the last that another has confirmed.
    anchor: Option<Block>,
    confirmed: Option<Block>,
}

impl Zero {
    /// Takes the offsets off `channels`. Now and then it tells that the reading is at rest.
    pub fn correct(&mut self, channels: &mut [Vector3<f64>], now: Time) -> Option<Rest> {
        if self.offsets.len() != channels.len() {
            *self = Self::default();
            self.offsets = vec![Vector3::zeros(); channels.len()];
            self.first_force = Some(channels[Force as usize]);
        }
        self.filling.add(channels, now);
        // Exact zeros are a driver's word for no reading or no touch, and have no offset.
        if channels[Force as usize] != Vector3::zeros() {
            for (channel, offset) in channels.iter_mut().zip(&self.offsets) {
                *channel -= offset;
            }
        }
        let is_full = self.filling.count >= BLOCK_SAMPLES
            && seconds_between(self.filling.start, now).abs() >= BLOCK_TIME;
        if is_full { self.close_block() } else { None }
    }

    fn close_block(&mut self) -> Option<Rest> {
        let block = std::mem::take(&mut self.filling);
        let known = (self.noise_blocks >= BLOCK_SAMPLES).then(|| self.noise(Force));
        let anchor = self
            .anchor
            .take()
            .filter(|first| first.agrees_with(&block, known));
        let before = self.newest.replace(block.clone());
        self.confirmed = before.filter(|_| anchor.is_some());
        let since = self.anchor.insert(anchor.unwrap_or(block)).start;
        let raw = self.confirmed.as_ref()?.means[Force as usize];
        Some(Rest {
            since,
            raw,
            zeroed: raw - self.offsets[Force as usize],
            is_new_level: self.is_new_level(self.confirmed.as_ref()?),
        })
    }

    fn is_new_level(&self, block: &Block) -> bool {
        let step = (block.means[Force as usize] - self.offsets[Force as usize]).norm();
        step > WANDER + SIGNIFICANT * self.noise(Force).behind(1.0 / block.count)
    }

    /// The sensor was free in the rest that [`Self::correct`] has just told of.
    pub fn learn(&mut self, with_offsets: bool) {
        let Some(block) = self.confirmed.take() else {
            return;
        };
        if self.is_new_level(&block) {
            self.offset_blocks = 0.0;
        }
        self.learn_noise(&block);
        if with_offsets {
            self.offset_blocks = (self.offset_blocks + 1.0).min(MEMORY);
            for (offset, mean) in self.offsets.iter_mut().zip(&block.means) {
                *offset += (mean - *offset) / self.offset_blocks;
            }
            self.first_force = None;
        }
    }

    fn learn_noise(&mut self, block: &Block) {
        self.noise_blocks = (self.noise_blocks + 1.0).min(MEMORY);
        let [force, torque, taxels] = [Force, Torque, Taxels].map(|channel| channel as usize);
        let groups = [force..torque, torque..taxels, taxels..block.means.len()];
        for (noise, group) in self.noise.iter_mut().zip(groups) {
            let size = group.len().max(1) as f64;
            let variances = group.clone().map(|channel| block.variance(channel));
            let white = variances.sum::<Vector3<f64>>().max() / size;
            noise.white += (white - noise.white) / self.noise_blocks;
            if self.offset_blocks > 0.0 {
                let strays = group.map(|channel| block.means[channel] - self.offsets[channel]);
                let stray = strays.map(|stray| stray.norm_squared()).sum::<f64>() / (3.0 * size);
                let slow = (stray - white / block.count).max(0.0);
                noise.slow += (slow - noise.slow) / self.noise_blocks;
            }
        }
    }

    /// Takes the present reading as zero, whatever it is.
    pub fn tare(&mut self) {
        let block = self.newest.as_ref().unwrap_or(&self.filling);
        self.offsets.clone_from(&block.means);
        self.first_force = None;
    }

    /// The clock has jumped, so the present rest has no known start.
    pub fn restart(&mut self) {
        self.anchor = None;
    }

    /// `None` before the first reading.
    pub fn offset(&self, channel: Channel) -> Option<Vector3<f64>> {
        self.offsets.get(channel as usize).copied()
    }

    pub fn noise(&self, channel: Channel) -> Noise {
        self.noise[channel as usize]
    }

    /// The first force that was read, for as long as nothing shows how much of it is offset.
    pub fn unexplained_force(&self) -> Option<Vector3<f64>> {
        self.first_force
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Feeds one second of `force(t)` along z at 200 Hz, and learns from every rest.
    fn trusting(force: impl Fn(f64) -> f64) -> Zero {
        let mut zero = Zero::default();
        for step in 0..200 {
            let reading = Vector3::z() * force(f64::from(step) / 200.0);
            let now = Time::from(step) * 5_000_000;
            if zero.correct(&mut [reading; 2], now).is_some() {
                zero.learn(true);
            }
        }
        zero
    }

    #[test]
    fn the_start_of_a_touch_is_not_taken_for_the_zero() {
        let zero = trusting(|t| 1.0 + 20.0 * (t - 0.52).max(0.0));
        assert!((zero.offset(Force).unwrap().z - 1.0).abs() < 1e-9);
        assert!(zero.unexplained_force().is_none());
    }

    #[test]
    fn a_reading_that_never_rests_teaches_nothing() {
        let zero = trusting(|t| 1.0 + 5.0 * t);
        assert_eq!(zero.offset(Force), Some(Vector3::zeros()));
        assert_eq!(zero.unexplained_force(), Some(Vector3::z()));
    }

    #[test]
    fn averaging_is_known_to_remove_fast_noise_and_not_slow() {
        let left = |zero: Zero| zero.noise(Force).behind(0.01) / zero.noise(Force).behind(1.0);
        assert!(left(trusting(|t| 0.04 * (600.0 * t).sin())) < 0.2);
        assert!(left(trusting(|t| 0.04 * (9.0 * t).sin())) > 0.8);
    }
}
