//! What a force sensor reads with nothing on it: its offsets and its noise.
//!
//! They are learnt while the filter believes the hand to be empty, and an offset moves no further than
//! it can have drifted. Samples are averaged in blocks, and a block counts only once the next one
//! has agreed with it, so the first moments of a touch never become the zero.

use nalgebra::Vector3;

use self::Channel::{Force, Taxels, Torque};
use super::{RESIDUE, SIGNIFICANT, WANDER};
use crate::sensing::{Time, seconds_between};

/// Seconds. Two blocks fit into the 0.15 s that a quick gripper takes to reach its object.
const BLOCK_TIME: f64 = 0.05;
/// With fewer samples in a block, a steady ramp would pass for noise.
const BLOCK_SAMPLES: f64 = 3.0;
/// Blocks that are averaged: a second, which is five times as long as a PapillArray's noise is correlated.
const MEMORY: f64 = 20.0;
/// Blocks that are averaged while a pad's memory of a load fades: under a third of the 0.7 s that it takes.
const RECOVERY_BLOCKS: f64 = 4.0;
/// Newtons a second at which an offset can drift: five times a warming UR wrist's.
const DRIFT: f64 = 0.05;
/// Newtons by which a zero that was learnt in a move may be off: a 1 kg hand whose acceleration is misjudged by 0.2 g.
const SHAKEN_ERROR: f64 = 2.0;

/// Indices into a sensor's channels: its force, its torque, and then one for each taxel.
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

/// What is known of whether anything touches a sensor.
#[derive(Clone, Copy, Debug, Default)]
pub struct Freedom {
    /// The filter is sure that the hand is empty.
    pub is_empty: bool,
    /// Nothing is within reach, as with the jaws wide open.
    pub is_clear: bool,
    /// No other finger feels a force, and one finger alone holds nothing.
    pub is_lone: bool,
    /// Where the sensor is, scaled so that no touch keeps its force over a distance of 1.
    pub place: Vector3<f64>,
    /// Newtons by which travel can have moved the offset since it was last found right.
    pub drift: f64,
    /// It is being moved, and its own inertia is known too roughly to take off.
    pub is_shaken: bool,
}

/// Welford's running mean and squared deviations of each channel.
#[derive(Clone, Default)]
struct Block {
    start: Time,
    count: f64,
    means: Vec<Vector3<f64>>,
    squares: Vec<Vector3<f64>>,
    is_shaken: bool,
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
    /// Newtons by which time and loads can have moved the offset since it was learnt.
    allowance: f64,
    /// The force's offset before the last load, which a pad's memory of that load fades back to.
    before_load: Option<Vector3<f64>>,
    /// What the sensor read at first, until a zero is known.
    first_force: Option<Vector3<f64>>,
    filling: Block,
    newest: Option<Block>,
    /// The first block of the present rest, and the sensor's place then.
    anchor: Option<(Block, Vector3<f64>)>,
    pub freedom: Freedom,
}

impl Zero {
    /// Takes the offsets off `channels`, and tells whether a resting block has just confirmed them.
    /// `raw` is the force as it came. A step of `max_jump` newtons or more is a load, not an offset.
    /// Unless `is_wanted`, only the noise is learnt.
    pub fn correct(
        &mut self,
        channels: &mut [Vector3<f64>],
        raw: Vector3<f64>,
        max_jump: f64,
        is_wanted: bool,
        now: Time,
    ) -> bool {
        if self.offsets.len() != channels.len() {
            *self = Self::default();
            self.offsets = vec![Vector3::zeros(); channels.len()];
            self.first_force = Some(channels[Force as usize]);
        }
        self.filling.add(channels, now);
        let own_force = raw - channels[Force as usize];
        // Exact zeros are a driver's word for no reading or no touch, and have no offset.
        if channels[Force as usize] != Vector3::zeros() {
            for (channel, offset) in channels.iter_mut().zip(&self.offsets) {
                *channel -= offset;
            }
        }
        let span = seconds_between(self.filling.start, now).abs();
        if self.filling.count < BLOCK_SAMPLES || span < BLOCK_TIME {
            return false;
        }
        self.filling.is_shaken = self.freedom.is_shaken;
        let has_rested = self.noise_blocks > 0.0;
        if self.filling.is_shaken && has_rested {
            self.filling = Block::default();
            return false;
        }
        self.allowance = self.allowance.max(self.freedom.drift);
        if !self.freedom.is_empty {
            let load = channels[Force as usize].norm();
            self.allowance = self.allowance.max(RESIDUE * load).min(max_jump);
            self.before_load = self.offset(Force).filter(|_| self.first_force.is_none());
        }
        let Some((block, travel)) = self.close_block().filter(|_| self.freedom.is_empty) else {
            return false;
        };

        // The end of one grip and the start of the next agree with each other, and are no rest.
        let variance = block.variance(Force as usize).max();
        // Until the first rest, the calmest moment of a move stands in for one.
        let is_calmest = self.first_force.is_some() || variance < self.noise(Force).white;
        if variance.sqrt() > max_jump || (block.is_shaken && (has_rested || !is_calmest)) {
            return false;
        }
        let level = block.means[Force as usize];
        let step = (level - self.offsets[Force as usize]).norm();
        let unread = (level + own_force).norm();
        let scatter = WANDER + SIGNIFICANT * self.noise(Force).behind(1.0 / block.count);
        // A sensor that reads nothing at all has been tared by its driver, or let go of.
        let is_untouched = self.freedom.is_clear || travel >= 1.0 || unread <= WANDER;
        let is_plausible = step.min(unread) < max_jump;
        let offset = self.offsets[Force as usize];
        if self
            .before_load
            .is_some_and(|old| (level - old).norm() < (offset - old).norm())
        {
            self.allowance = self.allowance.max(step);
            self.offset_blocks = self.offset_blocks.min(RECOVERY_BLOCKS);
        }
        match self.first_force {
            Some(_) if !(is_plausible || is_untouched || self.freedom.is_lone) => return false,
            None if !(is_plausible && is_untouched) => {}
            _ => self.allowance = f64::INFINITY,
        }
        if step > scatter && step <= self.allowance {
            self.offset_blocks = 0.0;
        }
        let is_zero = step <= scatter.max(self.allowance);
        // The scatter of a touch is no noise.
        if is_zero || step < SIGNIFICANT * variance.sqrt() {
            self.learn_noise(&block, is_zero);
        }
        if is_wanted {
            self.offset_blocks = (self.offset_blocks + 1.0).min(MEMORY);
            let weight = if is_zero {
                1.0 / self.offset_blocks
            } else {
                DRIFT * span / step
            };
            for (offset, mean) in self.offsets.iter_mut().zip(&block.means) {
                *offset += (mean - *offset) * weight;
            }
            self.first_force = None;
        }
        self.allowance = 0.0;
        if block.is_shaken {
            (self.noise_blocks, self.offset_blocks) = (0.0, 0.0);
            self.allowance = SHAKEN_ERROR;
        }
        is_zero
    }

    /// Gives the block before, if the reading has rested since, and how far the sensor has
    /// travelled in that rest.
    fn close_block(&mut self) -> Option<(Block, f64)> {
        let block = std::mem::take(&mut self.filling);
        let known = (self.noise_blocks >= BLOCK_SAMPLES).then(|| self.noise(Force));
        let place = self.freedom.place;
        self.anchor
            .take_if(|(first, _)| !first.agrees_with(&block, known));
        let travel = self
            .anchor
            .as_ref()
            .map(|(_, start)| (place - start).norm());
        self.anchor.get_or_insert_with(|| (block.clone(), place));
        self.newest.replace(block).zip(travel)
    }

    fn learn_noise(&mut self, block: &Block, is_zero: bool) {
        self.noise_blocks = (self.noise_blocks + 1.0).min(MEMORY);
        let [force, torque, taxels] = [Force, Torque, Taxels].map(|channel| channel as usize);
        let groups = [force..torque, torque..taxels, taxels..block.means.len()];
        for (noise, group) in self.noise.iter_mut().zip(groups) {
            let size = group.len().max(1) as f64;
            let variances = group.clone().map(|channel| block.variance(channel));
            let white = variances.sum::<Vector3<f64>>().max() / size;
            noise.white += (white - noise.white) / self.noise_blocks;
            if is_zero && self.offset_blocks > 0.0 {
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
        (self.first_force, self.before_load) = (None, None);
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

    /// Feeds one second of `force(t)` along z at 200 Hz, with the hand believed empty.
    fn trusting(force: impl Fn(f64) -> f64) -> Zero {
        let mut zero = Zero::default();
        for step in 0..200 {
            let reading = Vector3::z() * force(f64::from(step) / 200.0);
            let now = Time::from(step) * 5_000_000;
            zero.freedom.is_empty = true;
            zero.correct(&mut [reading; 2], reading, 3.0, true, now);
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
    fn a_squeeze_that_grows_in_small_steps_moves_the_offset_no_faster_than_drift() {
        let zero = trusting(|t| 1.0 + 0.3 * (4.0 * t).floor());
        assert!(zero.offset(Force).unwrap().z < 1.0 + DRIFT);
    }

    #[test]
    fn the_offset_follows_a_pad_s_memory_as_it_fades() {
        let mut zero = trusting(|_| 1.0);
        for step in 0..600 {
            let since = f64::from(step - 100) / 200.0;
            let memory = 0.6 * (-since / 0.7).exp();
            let reading = Vector3::z() * if since < 0.0 { 20.0 } else { 1.0 + memory };
            zero.freedom.is_empty = since >= 0.0;
            zero.correct(
                &mut [reading; 2],
                reading,
                3.0,
                true,
                Time::from(200 + step) * 5_000_000,
            );
        }
        assert!((zero.offset(Force).unwrap().z - 1.0).abs() < WANDER);
    }

    #[test]
    fn a_short_gap_between_two_grips_is_no_zero() {
        let mut zero = Zero::default();
        for step in 0..45 {
            let reading = Vector3::z() * if (27..39).contains(&step) { 0.0 } else { 20.0 };
            zero.freedom.is_empty = step >= 35;
            zero.freedom.is_lone = step >= 35;
            let now = Time::from(step) * 5_000_000;
            zero.correct(&mut [reading; 2], reading, 3.0, true, now);
        }
        assert_eq!(zero.offset(Force), Some(Vector3::zeros()));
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
