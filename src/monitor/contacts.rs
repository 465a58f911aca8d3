//! All of the contacts together: how many touch, and what they carry.

use nalgebra::{Point3, Vector3};

use super::MonitorSettings;
use super::filter::{REPORTED, demand};
use super::pinned::Totals;
use super::track::{Arming, Track};
use crate::mechanics::Wrench;
use crate::sensing::{Sensed, Touch};

/// Sensors that differ in gain show a load of this share of the squeeze.
const GAIN_IMBALANCE: f64 = 0.02;
/// Sensors that sample at different times show a load of this share of a recent fall in the squeeze.
const TIMING_IMBALANCE: f64 = 0.15;

/// A source whose contacts never stay put cannot make us remember more than about this many.
const MOST_TRACKED: usize = 256;

#[derive(Default)]
pub struct Contacts {
    pub tracks: Vec<Track>,
}

impl Contacts {
    /// Takes one source's newest touches. Gives a friction coefficient that a slip revealed.
    pub fn update(
        &mut self,
        source: usize,
        touches: Vec<Touch>,
        interval: f64,
        settings: &MonitorSettings,
        arming: Arming,
    ) -> Option<f64> {
        self.tracks.retain_mut(|track| {
            if track.source != source
                || touches
                    .iter()
                    .any(|touch| touch.contact.name == track.touch.contact.name)
            {
                return true;
            }
            track.miss(interval, settings);
            !track.has_ended()
        });
        if self.tracks.len() > MOST_TRACKED {
            self.tracks
                .retain(|track| track.source != source || track.is_touching());
        }
        let mut revealed = None;
        for touch in touches {
            let known = self.tracks.iter().position(|track| {
                track.source == source && track.touch.contact.name == touch.contact.name
            });
            let index = known.unwrap_or_else(|| self.add(source, &touch));
            revealed = self.tracks[index]
                .update(touch, interval, settings, arming)
                .or(revealed);
        }
        revealed
    }

    /// Tracks stay in their sources' order, whichever spoke first.
    fn add(&mut self, source: usize, touch: &Touch) -> usize {
        let mut name = touch.contact.name.clone();
        while self.tracks.iter().any(|track| track.name == name) {
            name.push('\'');
        }
        let index = self.tracks.partition_point(|track| track.source <= source);
        self.tracks
            .insert(index, Track::new(source, name, touch.clone()));
        index
    }

    pub fn touching(&self) -> impl Iterator<Item = &Track> + Clone {
        self.tracks.iter().filter(|track| track.is_touching())
    }

    /// Those that touch, or did until a moment ago.
    pub fn lingering(&self) -> impl Iterator<Item = &Track> {
        self.tracks.iter().filter(|track| !track.has_ended())
    }

    pub fn is_whole(&self) -> bool {
        self.lingering().all(Track::is_touching)
    }

    pub fn measure_shear(&self) -> bool {
        self.lingering().next().is_some()
            && self
                .lingering()
                .all(|track| track.touch.sensed == Sensed::Shear)
    }

    pub fn largest_force(&self) -> f64 {
        self.touching().map(Track::normal_force).fold(0.0, f64::max)
    }

    pub fn total_force(&self) -> f64 {
        self.touching().map(Track::normal_force).sum()
    }

    pub fn center(&self) -> Point3<f64> {
        let sum: Vector3<f64> = self
            .touching()
            .map(|track| track.touch.contact.position.coords)
            .sum();
        (sum / self.touching().count().max(1) as f64).into()
    }

    /// The load that the measured forces balance, about `point`.
    pub fn carried(&self, point: &Point3<f64>) -> Wrench {
        self.touching().fold(Wrench::default(), |load, track| {
            let (exerted, contact) = (track.measured(), &track.touch.contact);
            load - Wrench {
                force: exerted.force,
                torque: *contact.normal * exerted.torque,
            }
            .moved(&contact.position, point)
        })
    }

    /// Whether the carried load is more than offsets, noise and imbalance. Friction is measured
    /// directly, so it counts from `min_load` up, however hard the squeeze.
    pub fn carry_load(&self, recent_squeeze: f64, settings: &MonitorSettings) -> bool {
        let center = self.center();
        let net = self.carried(&center);
        let (mut by_friction, mut variance, mut length, mut patch) =
            (Wrench::default(), [0.0; 2], 0.0f64, f64::INFINITY);
        for track in self.touching() {
            let (exerted, contact) = (track.measured(), &track.touch.contact);
            let shear = exerted.force - *contact.normal * track.normal_force();
            by_friction = by_friction
                + Wrench {
                    force: shear,
                    torque: *contact.normal * exerted.torque,
                }
                .moved(&contact.position, &center);
            let arm = (contact.position - center).norm();
            let noise = track.filters.force_noise(REPORTED);
            variance[0] += noise.powi(2);
            variance[1] += (noise * arm).powi(2) + track.filters.torque_noise(REPORTED).powi(2);
            length = length.max(arm);
            if contact.friction.torsion > 0.0 {
                patch = patch.min(contact.friction.torsion);
            }
        }
        let length = if patch.is_finite() {
            length.max(patch)
        } else {
            length.max(1e-3)
        };
        let least = [settings.min_load, settings.min_load * length];
        // Fingers may also be leaning on one that presses too lightly to count.
        let unseen = if self.touching().count() > 1 {
            settings.contact_force
        } else {
            0.0
        };
        let squeeze = self.total_force();
        let mismatch = GAIN_IMBALANCE * squeeze + TIMING_IMBALANCE * (recent_squeeze - squeeze);
        let imbalance = [1.0, length].map(|arm| (mismatch + unseen) * arm);
        let sizes = |wrench: &Wrench| [wrench.force.norm(), wrench.torque.norm()];
        (0..2).any(|part| {
            let floor = least[part] + 4.0 * variance[part].sqrt();
            sizes(&net)[part]
                > floor
                    + if sizes(&by_friction)[part] > floor {
                        0.0
                    } else {
                        imbalance[part]
                    }
        })
    }

    /// Against the stated friction.
    pub fn totals(&self) -> Totals {
        let (mut total, mut variance) = (0.0, [0.0; 2]);
        for Track { filters, touch, .. } in self.touching() {
            total += demand(&filters.levels[REPORTED].force, &touch.contact.friction);
            variance[0] += filters
                .demand_noise(REPORTED, &touch.contact.friction)
                .powi(2);
            variance[1] += filters.force_noise(REPORTED).powi(2);
        }
        let squeeze = self.total_force();
        Totals {
            squeeze,
            demand: total,
            noise: (variance[0] / total.powi(2) + variance[1] / squeeze.powi(2)).sqrt(),
        }
    }
}
