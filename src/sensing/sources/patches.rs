//! Merges the many points of one touch into one patch, which keeps its name and its side.

use nalgebra::{Point3, Unit, Vector3};

use super::points::ContactPoint;
use crate::mechanics::Wrench;
use crate::sensing::Rejection;

const MAX_PATCHES: usize = 64;
/// Points whose normals are within 15 degrees may be one touch.
const ALIGNED: f64 = 0.966;
/// A narrower spread is a solver's jitter, and must not pass for resistance to twisting.
pub const LEAST_RADIUS: f64 = 0.002;

#[derive(Clone)]
pub struct Patch {
    /// At the centre of pressure, with the resultant wrench.
    pub point: ContactPoint,
    /// The pressure's mean distance from that centre.
    pub radius: f64,
}

#[derive(Clone, Copy)]
pub struct Merging {
    /// Metres within which points of like normals are one patch.
    pub distance: f64,
    pub spread: Spread,
}

/// Where a patch's push is taken to act.
#[derive(Clone, Copy, PartialEq)]
pub enum Spread {
    ByPressure,
    /// The engine's share of each point is arbitrary. Opposed pads may load opposite corners, and
    /// balance that with friction that is not sent and that a slip would relax.
    Even,
}

/// Remembers the last message's patches.
#[derive(Default)]
pub struct Patches {
    previous: Vec<Patch>,
}

impl ContactPoint {
    pub fn pressure(&self) -> Option<f64> {
        self.wrench.map(|wrench| wrench.force.dot(&self.normal))
    }

    fn joins(&self, other: &Self, merge_distance: f64) -> bool {
        (self.position - other.position).norm() <= merge_distance
            && self.normal.dot(&other.normal) > ALIGNED
    }
}

impl Patches {
    pub fn merge(
        &mut self,
        points: Vec<ContactPoint>,
        Merging { distance, spread }: Merging,
        source: &str,
    ) -> Result<&[Patch], Rejection> {
        let mut groups: Vec<Vec<ContactPoint>> = Vec::new();
        for point in points {
            if let Some(group) = groups
                .iter_mut()
                .find(|group| group[0].joins(&point, distance))
            {
                group.push(point);
            } else if groups.len() < MAX_PATCHES {
                groups.push(vec![point]);
            } else {
                return Err(Rejection::Invalid(format!(
                    "a message has more separate contacts than the limit of {MAX_PATCHES}"
                )));
            }
        }
        let mut patches: Vec<_> = groups.iter().map(|group| merged(group, spread)).collect();
        self.name(&mut patches, distance, source);
        self.previous = patches;
        Ok(&self.previous)
    }

    /// Simulators swap the two bodies of a contact from one frame to the next. A point that faces
    /// against the patch that was there is turned to agree with its force or, failing that,
    /// inwards.
    pub fn undo_flips(&self, points: &mut [ContactPoint], merge_distance: f64) {
        let middle = points
            .iter()
            .map(|point| point.position.coords)
            .sum::<Vector3<f64>>()
            / points.len() as f64;
        let continued: Vec<bool> = self
            .previous
            .iter()
            .map(|old| {
                points
                    .iter()
                    .any(|point| old.point.joins(point, merge_distance))
            })
            .collect();
        for point in points {
            if self
                .previous
                .iter()
                .any(|old| old.point.joins(point, merge_distance))
            {
                continue;
            }
            let flipped = ContactPoint {
                normal: -point.normal,
                ..point.clone()
            };
            let pulls = point.pressure().is_some_and(|pressure| pressure < 0.0);
            let mut before = self.previous.iter().zip(&continued);
            // A patch that other points continue is the far side of a thin object, unless we pull.
            let Some((old, _)) = before.find(|(old, continued)| {
                (pulls || !**continued) && old.point.joins(&flipped, merge_distance)
            }) else {
                continue;
            };
            let old_pulled = old.point.pressure().is_some_and(|pressure| pressure < 0.0);
            let faces_inwards = (middle - point.position.coords).dot(&point.normal) > LEAST_RADIUS;
            if pulls {
                *point = flipped;
            } else if !old_pulled && !faces_inwards {
                *point = ContactPoint {
                    wrench: point.wrench.map(|wrench| -wrench),
                    ..flipped
                };
            }
        }
    }

    /// A patch keeps the name that it had, even if a simulator numbers its points afresh each time.
    /// A new one takes the message's name, or a free one.
    fn name(&self, patches: &mut [Patch], merge_distance: f64, source: &str) {
        for index in 0..patches.len() {
            let point = &patches[index].point;
            let is_free = |name: &String| {
                let mut others = patches
                    .iter()
                    .enumerate()
                    .filter(|(other, _)| *other != index);
                !name.is_empty()
                    && others.all(|(other, patch)| {
                        patch.point.name != *name || (other > index && point.name == *name)
                    })
            };
            let before = self
                .previous
                .iter()
                .filter(|old| old.point.joins(point, merge_distance))
                .map(|old| old.point.name.clone());
            let numbered = (1..).map(|number| {
                if number == 1 {
                    source.into()
                } else {
                    format!("{source}/{number}")
                }
            });
            let unused = numbered.filter(|name| {
                patches.len() == 1 || self.previous.iter().all(|old| old.point.name != *name)
            });
            let is_known = self.previous.iter().any(|old| old.point.name == point.name);
            let known = is_known.then(|| point.name.clone());
            let name = known
                .into_iter()
                .chain(before)
                .chain([point.name.clone()])
                .chain(unused)
                .find(is_free);
            patches[index].point.name = name.unwrap_or_default();
        }
    }
}

fn merged(group: &[ContactPoint], spread: Spread) -> Patch {
    let pressures: Vec<f64> = group
        .iter()
        .map(|point| point.pressure().unwrap_or(0.0).max(0.0))
        .collect();
    let total: f64 = pressures.iter().sum();
    let weighted = || {
        let shares = pressures.iter().map(|pressure| {
            if total > 0.0 && spread == Spread::ByPressure {
                pressure / total
            } else {
                1.0 / group.len() as f64
            }
        });
        group.iter().zip(shares)
    };
    let position = Point3::from(
        weighted()
            .map(|(point, share)| point.position.coords * share)
            .sum::<Vector3<f64>>(),
    );
    let normal = Unit::new_normalize(
        weighted()
            .map(|(point, share)| *point.normal * share)
            .sum::<Vector3<f64>>(),
    );
    let radius: f64 = weighted()
        .map(|(point, share)| (point.position - position).cross(&normal).norm() * share)
        .sum();
    let wrench = group.iter().try_fold(Wrench::default(), |sum, point| {
        Some(sum + point.wrench?.moved(&point.position, &position))
    });
    let least = |of: fn(&ContactPoint) -> Option<f64>| group.iter().filter_map(of).reduce(f64::min);
    let name = group
        .iter()
        .map(|point| &point.name)
        .min()
        .cloned()
        .unwrap_or_default();
    Patch {
        point: ContactPoint {
            name,
            position,
            normal,
            wrench,
            mu: least(|point| point.mu),
            torsion: least(|point| point.torsion),
        },
        radius: if radius < LEAST_RADIUS { 0.0 } else { radius },
    }
}
