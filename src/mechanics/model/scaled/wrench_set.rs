//! The convex sets of wrenches that the contacts of one body span.

use nalgebra::{Matrix6, Vector6};

use super::{Basis, Local, Model, Section};
use crate::mechanics::geometry::{ConvexSet, LANES, Lanes, Vec6, vectorized};

/// The [`Basis`] of four contacts: each part's six coordinates, with a contact in each lane.
type Pack = [[Lanes; 6]; 4];

/// Either the hull of all edges, or a load plus the Minkowski sum of the limited cones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WrenchSet {
    planar: bool,
    section: Section,
    /// Spare lanes repeat the last contact, with a limit of zero.
    packs: Vec<Pack>,
    limits: Vec<Lanes>,
    count: usize,
    /// `None` for a hull.
    load: Option<Vec6>,
    size: f64,
    precision: f64,
}

impl WrenchSet {
    /// The hull of the edges of unit normal force.
    pub fn hull(model: &Model) -> Self {
        let sizes = model.contacts.iter().map(|contact| contact.basis.size());
        Self::new(model, &[], None, sizes.fold(0.0, f64::max))
    }

    /// `load` plus all that the contacts exert together within the finite `limits`.
    pub fn sum(model: &Model, limits: &[f64], load: Vec6) -> Self {
        Self::new(
            model,
            limits,
            Some(load),
            model.sum_size(limits) + load.norm(),
        )
    }

    fn new(model: &Model, limits: &[f64], load: Option<Vec6>, size: f64) -> Self {
        let count = model.contacts.len();
        let mut packs = vec![Pack::default(); count.div_ceil(LANES)];
        let mut packed_limits = vec![Lanes::ZERO; packs.len()];
        for index in 0..packs.len() * LANES {
            let pack = index / LANES;
            let lane = index % LANES;
            let basis = &model.contacts[index.min(count - 1)].basis;
            for (part, wrench) in packs[pack].iter_mut().zip(&basis.0) {
                for (lanes, value) in part.iter_mut().zip(wrench.0) {
                    lanes.0[lane] = value;
                }
            }
            packed_limits[pack].0[lane] = limits.get(index).copied().unwrap_or(0.0);
        }
        Self {
            planar: model.planar,
            section: model.section.clone(),
            packs,
            limits: packed_limits,
            count,
            load,
            size,
            precision: model.precision(),
        }
    }

    pub fn contacts(&self) -> usize {
        self.count
    }

    /// No point is further from the origin.
    pub fn size(&self) -> f64 {
        self.size
    }

    /// The set as the searches see it.
    pub fn convex(&self) -> ConvexSet<impl Fn(&Vec6) -> Vec6> {
        ConvexSet {
            support: |direction: &Vec6| self.support(direction),
            // Measured: two packs take as long as a facet.
            cost: 1 + self.packs.len() / 2,
            planar: self.planar,
            size: self.size,
            precision: self.precision,
        }
    }

    /// The point of the set that is furthest along `direction`.
    pub fn support(&self, direction: &Vec6) -> Vec6 {
        vectorized(
            #[inline(always)]
            || match self.load {
                Some(load) => self.sum_support(direction) + load,
                None => self
                    .best_contact(direction)
                    .map_or(Vec6::ZERO, |(index, edge)| self.basis(index).wrench(&edge)),
            },
        )
    }

    /// Appends what each contact gives to that point, as a share of its limit.
    pub fn push_edges(&self, direction: &Vec6, edges: &mut Vec<Local>) {
        let start = edges.len();
        if self.load.is_none() {
            edges.resize(start + self.count, [0.0; 4]);
            if let Some((index, edge)) = self.best_contact(direction) {
                edges[start + index] = edge;
            }
            return;
        }
        for pack in &self.packs {
            let (edge, power) = self.best_edges(pack, direction);
            edges.extend((0..LANES).map(|lane| {
                if power.0[lane] > 0.0 {
                    local(&edge, lane)
                } else {
                    [0.0; 4]
                }
            }));
        }
        edges.truncate(start + self.count);
    }

    /// The point of the set at which each contact gives this share of its limit.
    pub fn point(&self, edges: &[Local]) -> Vec6 {
        let parts = edges.iter().enumerate();
        parts.fold(self.load.unwrap_or_default(), |sum, (index, edge)| {
            sum + self.basis(index).wrench(edge) * self.limit(index)
        })
    }

    /// Whether edges of the one set, contact by contact, are edges of the other.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.count, self.planar, self.load.is_some())
            == (other.count, other.planar, other.load.is_some())
            && self.section == other.section
    }

    /// The radius of a ball about the origin inside this set, given one inside `earlier`.
    ///
    /// Each point of `earlier`, scaled as the limits are, has a point of this set at which the
    /// contacts use the same edges. The ball shrinks by no more than those two can differ.
    pub fn carried_depth(&self, earlier: &Self, depth: f64) -> f64 {
        if !self.is_like(earlier) || depth <= 0.0 {
            return 0.0;
        }
        let ratios = (0..self.count).map(|index| self.limit(index) / earlier.limit(index));
        let mut ratios: Vec<f64> = ratios.filter(|ratio| ratio.is_finite()).collect();
        ratios.sort_by(f64::total_cmp);
        // The least ratio loses nothing where only the limits change, and the median least where
        // one of many contacts fades.
        let scales = [0, ratios.len() / 2].map(|rank| ratios.get(rank).copied().unwrap_or(1.0));
        let [by_least, by_median] = scales;
        let depth_at = |scale: f64| (scale * depth - self.distance(earlier, scale)).max(0.0);
        if by_least == by_median {
            return depth_at(by_least);
        }
        depth_at(by_least).max(depth_at(by_median))
    }

    /// No point of `earlier` times `scale` is further from this set.
    fn distance(&self, earlier: &Self, scale: f64) -> f64 {
        let changes = (0..self.count).map(|index| {
            let wanted = scale * earlier.limit(index);
            let given = wanted.min(self.limit(index));
            let before = earlier.basis(index).0;
            let now = self.basis(index).0;
            Basis(std::array::from_fn(|part| {
                before[part] * wanted - now[part] * given
            }))
        });
        match self.load.zip(earlier.load) {
            Some((now, before)) => sum_radius(changes, before * scale - now),
            None => changes.map(|change| change.size()).fold(0.0, f64::max),
        }
    }

    #[inline(always)]
    fn basis(&self, index: usize) -> Basis {
        let pack = &self.packs[index / LANES];
        let mut basis = Basis([Vec6::ZERO; 4]);
        for (wrench, part) in basis.0.iter_mut().zip(pack) {
            for (value, lanes) in wrench.0.iter_mut().zip(part) {
                *value = lanes.0[index % LANES];
            }
        }
        basis
    }

    fn limit(&self, index: usize) -> f64 {
        if self.load.is_some() {
            self.limits[index / LANES].0[index % LANES]
        } else {
            1.0
        }
    }

    /// For each contact, the friction of its edge with the most power, and that power.
    #[inline(always)]
    fn best_edges(&self, pack: &Pack, Vec6(twist): &Vec6) -> ([Lanes; 3], Lanes) {
        let mut powers = [Lanes::ZERO; 4];
        for (power, part) in powers.iter_mut().zip(pack) {
            *power = (part[0] * twist[0] + part[1] * twist[1] + part[2] * twist[2])
                + (part[3] * twist[3] + part[4] * twist[4] + part[5] * twist[5]);
        }
        let (edge, power) = self
            .section
            .furthest_of_four([powers[1], powers[2], powers[3]]);
        (edge, powers[0] + power)
    }

    #[inline(always)]
    fn best_contact(&self, direction: &Vec6) -> Option<(usize, Local)> {
        let mut most = Lanes::splat(f64::NEG_INFINITY);
        let mut index = Lanes::ZERO;
        let mut best = [Lanes::ZERO; 3];
        for (place, pack) in self.packs.iter().enumerate() {
            let (edge, power) = self.best_edges(pack, direction);
            for (best, part) in best.iter_mut().zip(edge) {
                *best = power.if_above(most, part, *best);
            }
            index = power.if_above(most, Lanes::splat(place as f64), index);
            most = power.if_above(most, power, most);
        }
        let lane = (1..LANES).fold(0, |best, lane| {
            if most.0[lane] > most.0[best] {
                lane
            } else {
                best
            }
        });
        let index = (index.0[lane] as usize * LANES + lane).min(self.count.checked_sub(1)?);
        Some((index, local(&best, lane)))
    }

    #[inline(always)]
    fn sum_support(&self, direction: &Vec6) -> Vec6 {
        let mut sums = [Lanes::ZERO; 6];
        for (pack, &limit) in self.packs.iter().zip(&self.limits) {
            let ([x, y, z], power) = self.best_edges(pack, direction);
            let force = power.if_above(Lanes::ZERO, limit, Lanes::ZERO);
            for (axis, sum) in sums.iter_mut().enumerate() {
                let edge =
                    (pack[0][axis] + pack[1][axis] * x) + (pack[2][axis] * y + pack[3][axis] * z);
                *sum = *sum + edge * force;
            }
        }
        let [a, b, c, d, e, f] = sums;
        Vec6([a.sum(), b.sum(), c.sum(), d.sum(), e.sum(), f.sum()])
    }
}

#[inline(always)]
fn local([x, y, z]: &[Lanes; 3], lane: usize) -> Local {
    [1.0, x.0[lane], y.0[lane], z.0[lane]]
}

/// No sum of `offset` and a wrench of at most unit normal force from each of `bases` is larger.
///
/// About half of its normal force, a contact's [`Local`] is in a ball of radius `sqrt(5)/2`. So the
/// sum is in a sum of ellipsoids, which Cauchy-Schwarz puts inside one.
fn sum_radius(bases: impl Iterator<Item = Basis>, offset: Vec6) -> f64 {
    let mut middle = offset;
    let mut shape = Matrix6::zeros();
    let mut total = 0.0;
    for Basis(parts) in bases {
        middle += parts[0] * 0.5;
        let size = parts.iter().map(|part| part.dot(part)).sum::<f64>().sqrt();
        total += size;
        for part in parts.iter().filter(|_| size > 0.0) {
            let part = Vector6::from(part.0);
            shape += part * (part.transpose() / size);
        }
    }
    if total == 0.0 {
        return middle.norm();
    }
    // The Frobenius norm of the fourth power bounds the largest eigenvalue, within 25%.
    let eigenvalue = total * (shape / total).pow(4).norm().powf(0.25);
    middle.norm() + (1.25 * total * eigenvalue).sqrt()
}
