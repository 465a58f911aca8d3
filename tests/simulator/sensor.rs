//! What a real pad makes of the forces on its cells. The sizes of its faults are those that were
//! measured on PapillArray and uSkin pads.

use rand::Rng;
use rand::rngs::StdRng;
use rand_distr::{Distribution, StandardNormal};

use super::pad::{CELLS, place};

pub type Taxels = [[f64; 3]; CELLS];

/// The share of its grip that a pad remembers, and the seconds in which that comes and goes.
const CREEP: f64 = 0.03;
const CREEP_TIME: f64 = 1.0;
/// The seconds over which slow noise is correlated.
const SLOW_NOISE_TIME: f64 = 0.2;

pub struct Sensor {
    gain: f64,
    offsets: Taxels,
    /// Newtons a second, on each taxel's push.
    drift: f64,
    cross_talk: [[f64; 2]; CELLS],
    white_noise: f64,
    slow_noise: f64,
    dead: Option<usize>,
    /// Newtons at which a taxel's push is clipped.
    range: f64,
    wander: Taxels,
    memory: [f64; CELLS],
}

impl Sensor {
    /// `offset` is about the most that its resultant is off by, and `squeeze` its usual grip.
    pub fn new(offset: f64, squeeze: f64, random: &mut StdRng) -> Self {
        let mut spread = |size: f64| size * random.random_range(-1.0..1.0);
        let shared_offset = [0.4, 0.4, 1.0].map(|share| spread(share * offset / CELLS as f64));
        let shared_talk = [spread(0.08), spread(0.08)];
        Self {
            offsets: std::array::from_fn(|_| shared_offset.map(|shared| shared + spread(0.02))),
            cross_talk: std::array::from_fn(|_| shared_talk.map(|shared| shared + spread(0.08))),
            drift: spread(0.01 / CELLS as f64),
            gain: random.random_range(0.8..1.2),
            white_noise: random.random_range(0.002..0.006),
            slow_noise: random.random_range(0.0..0.005),
            dead: random
                .random_bool(0.2)
                .then(|| random.random_range(0..CELLS)),
            range: squeeze * if random.random_bool(0.15) { 0.09 } else { 10.0 },
            wander: [[0.0; 3]; CELLS],
            memory: [0.0; CELLS],
        }
    }

    /// The same sensor, with this share of its gain and this many times its noise.
    pub fn scaled(mut self, gain: f64, noise: f64) -> Self {
        self.gain *= gain;
        self.white_noise *= noise;
        self.slow_noise *= noise;
        self
    }

    pub fn read(
        &mut self,
        forces: &Taxels,
        time: f64,
        interval: f64,
        random: &mut StdRng,
    ) -> Taxels {
        let kept = (-interval / SLOW_NOISE_TIME).exp();
        let mut normal = || -> f64 { StandardNormal.sample(random) };
        std::array::from_fn(|cell| {
            let [along, above, push] = forces[cell];
            self.memory[cell] += (CREEP * push - self.memory[cell]) * interval / CREEP_TIME;
            let [talk_along, talk_above] = self.cross_talk[cell].map(|slope| slope * push);
            let felt = [
                along + talk_along,
                above + talk_above,
                push + self.memory[cell],
            ];
            let gain = if self.dead == Some(cell) {
                0.0
            } else {
                self.gain
            };
            let mut reading: [f64; 3] = std::array::from_fn(|axis| {
                let wander = &mut self.wander[cell][axis];
                *wander = kept * *wander + self.slow_noise * (1.0 - kept * kept).sqrt() * normal();
                gain * felt[axis] + self.offsets[cell][axis] + *wander + self.white_noise * normal()
            });
            reading[2] = (reading[2] + self.drift * time).min(self.range);
            reading
        })
    }
}

/// The force, and the torque about the pad's middle.
pub fn resultant(taxels: &Taxels) -> [[f64; 3]; 2] {
    let mut sums = [[0.0; 3]; 2];
    for (cell, [along, above, push]) in taxels.iter().enumerate() {
        let [x, y] = place(cell);
        let parts = [
            [*along, *above, *push],
            [y * push, -x * push, x * above - y * along],
        ];
        for (sum, part) in sums.as_flattened_mut().iter_mut().zip(parts.as_flattened()) {
            *sum += part;
        }
    }
    sums
}
