//! Wolfe's nearest-point method, and a ray cast built on it. Neither needs the set to have
//! full dimension. The cast is 10 to 37 times as fast as Clarabel; see `docs/benchmarks.md`.

use crate::mechanics::geometry::{Span, Vec6};

/// Only a guard against cycling: a cast takes tens of steps, or hundreds on round cones.
const MAX_STEPS: usize = 3000;
/// The rounding in a sum of support points, as a share of their size.
const ROUNDING: f64 = 4e-15;

#[derive(Clone, Copy, Debug, Default)]
struct Corner {
    point: Vec6,
    /// The direction whose support point this is.
    direction: Vec6,
    weight: f64,
}

/// A simplex of support points, and its nearest point to a target.
struct Simplex {
    corners: Vec<Corner>,
    span: Span,
    /// From the nearest point to the target. It is updated, never recomputed, because the
    /// difference of the two would lose its direction once it is small.
    miss: Vec6,
}

impl Simplex {
    fn new(point: Vec6, direction: Vec6, target: Vec6) -> Self {
        let mut corners = Vec::with_capacity(7);
        corners.push(Corner {
            point,
            direction,
            weight: 1.0,
        });
        Self {
            corners,
            span: Span::default(),
            miss: target - point,
        }
    }

    fn add(&mut self, point: Vec6, direction: Vec6, least_height: f64) -> bool {
        let rises = self.span.push(point - self.corners[0].point, least_height);
        if rises {
            self.corners.push(Corner {
                point,
                direction,
                weight: 0.0,
            });
        }
        rises
    }

    /// Moves to the simplex's nearest point, and drops the corners that it does not need.
    fn settle(&mut self) {
        loop {
            let (coordinates, rest) = self.span.split(self.miss);
            let mut steps = [0.0; 7];
            steps[1..].copy_from_slice(&self.span.weights(coordinates));
            steps[0] = -steps.iter().sum::<f64>();
            let mut share = 1.0;
            let mut blocking = None;
            for (index, (corner, step)) in self.corners.iter().zip(steps).enumerate() {
                if corner.weight + share * step < 0.0 {
                    share = corner.weight / -step;
                    blocking = Some(index);
                }
            }
            for (corner, step) in self.corners.iter_mut().zip(steps) {
                corner.weight = (corner.weight + share * step).max(0.0);
            }
            self.miss = rest + (self.miss - rest) * (1.0 - share);
            match blocking {
                Some(index) => self.remove(index),
                None => return,
            }
        }
    }

    fn remove(&mut self, index: usize) {
        self.corners.remove(index);
        let mut next = index.max(1);
        self.span.truncate(next - 1);
        while next < self.corners.len() {
            if self
                .span
                .push(self.corners[next].point - self.corners[0].point, 0.0)
            {
                next += 1;
            } else {
                self.corners.remove(next);
            }
        }
    }
}

/// Where a ray from the origin leaves a set that contains the origin.
pub struct Hit {
    /// How far along the ray; 0 if it leaves at once.
    pub distance: f64,
    /// The unit normal of a plane that has the set on one side, and the rest of the ray on the
    /// other.
    pub normal: Vec6,
    /// Directions, and the weights on their support points that give the hit.
    pub mix: Vec<(Vec6, f64)>,
}

/// Casts the unit `ray` through a set of radius at most `size`, by coming in from outside along
/// separating planes until a mix of support points is within `tolerance` times the distance.
/// A distance up to `floor` counts as 0. `None` if the steps run out.
pub fn cast(
    support: impl Fn(&Vec6) -> Vec6,
    ray: Vec6,
    size: f64,
    tolerance: f64,
    floor: f64,
) -> Option<Hit> {
    let first = support(&ray);
    let mut distance = first.dot(&ray);
    let mut normal = ray;
    let mut simplex = Simplex::new(first, ray, ray * distance);
    for _ in 0..MAX_STEPS {
        if distance <= floor {
            return Some(Hit {
                distance: 0.0,
                normal,
                mix: Vec::new(),
            });
        }
        let allowed_miss = tolerance * distance + ROUNDING * size;
        if simplex.miss.norm() <= allowed_miss {
            let corners = simplex.corners.iter();
            let reached = corners
                .clone()
                .fold(Vec6::ZERO, |sum, c| sum + c.point * c.weight);
            let mix = corners.map(|c| (c.direction, c.weight)).collect();
            let is_true = (reached - ray * distance).norm() <= 4.0 * allowed_miss;
            return is_true.then_some(Hit {
                distance,
                normal,
                mix,
            });
        }
        let direction = simplex.miss.unit();
        let point = support(&direction);
        // A plane must cut off every ray within the tolerance too, or rounding alone would stop
        // one that grazes.
        let slope = direction.dot(&ray) - 0.5 * tolerance;
        let height = direction.dot(&point).max(0.0);
        let advances = height < slope * distance;
        if advances {
            simplex.miss += ray * (height / slope - distance);
            distance = height / slope;
            normal = direction;
        }
        if !simplex.add(point, direction, 0.25 * ROUNDING * size) && !advances {
            return None;
        }
        simplex.settle();
    }
    None
}

/// The point of a set that is nearest to a target.
pub struct Nearest(Simplex);

impl Nearest {
    /// The search ends early once it is within `floor` of the target. `None` if the steps run out.
    pub fn find(support: impl Fn(&Vec6) -> Vec6, target: Vec6, floor: f64) -> Option<Self> {
        let start = Vec6::axis(0);
        let mut simplex = Simplex::new(support(&start), start, target);
        for _ in 0..MAX_STEPS {
            let distance = simplex.miss.norm();
            if distance <= floor {
                return Some(Self(simplex));
            }
            let direction = simplex.miss.unit();
            let point = support(&direction);
            let gain = distance - direction.dot(&(target - point));
            if gain <= 1e-4 * floor || !simplex.add(point, direction, 0.0) {
                return Some(Self(simplex));
            }
            simplex.settle();
        }
        None
    }

    /// From the point to the target.
    pub fn miss(&self) -> Vec6 {
        self.0.miss
    }

    /// Directions, and the weights on their support points that give the point.
    #[cfg(feature = "python")]
    pub fn mix(&self) -> impl Iterator<Item = (Vec6, f64)> {
        self.0.corners.iter().map(|c| (c.direction, c.weight))
    }
}

/// The unit direction from the set's nearest point to `target`, unless they are within `floor`.
pub fn separation(support: impl Fn(&Vec6) -> Vec6, target: Vec6, floor: f64) -> Option<Vec6> {
    let miss = Nearest::find(support, target, floor)?.miss();
    (miss.norm() > floor).then(|| miss.unit())
}
