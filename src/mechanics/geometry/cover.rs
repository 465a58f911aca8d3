//! The depth of the origin in a round set, which has too many facets near the origin to list.
//!
//! Branch and bound covers all directions with boxes on the faces of a cube. The set reaches at
//! least as far in each direction of a box as any one of its points does in the box's worst corner,
//! because `point . u / |u|` is quasiconcave where it is positive. The weakest box is halved.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::{ConvexSet, Depth, LANES, Lanes, Termination, Vec6, vectorized};

/// The work of bounding a box, in facets; measured.
const BOX_COST: usize = 3;
/// A box has five dimensions, and so 32 corners.
const CORNER_PACKS: usize = 32 / LANES;
/// The shares of the way from a box's point to its support point that are tried. On a flat face
/// of the set, a mix of the two is far better than either.
const MIXES: [f64; 4] = [0.125, 0.25, 0.5, 1.0];
/// How much a box's width counts beside its point's slope in choosing the cut; the best of 0.5 to
/// 2 on balls and cylinders.
const WIDTH_WEIGHT: f64 = 2.0;

/// A box of directions, and a point of the set that is far along all of them.
#[derive(Clone, Copy, Debug)]
struct Cell {
    center: Vec6,
    half_widths: Vec6,
    /// The axis across the cube's face, along which the box has no width.
    face: usize,
    point: Vec6,
}

impl Cell {
    /// For each corner, the sum over all axes of `term(axis, coordinate)`.
    #[inline(always)]
    fn corner_sums(&self, term: impl Fn(usize, f64) -> f64) -> [Lanes; CORNER_PACKS] {
        let mut ends = [[0.0; 2]; 5];
        for (index, ends) in ends.iter_mut().enumerate() {
            let axis = index + usize::from(index >= self.face);
            let center = self.center.0[axis];
            let half = self.half_widths.0[axis];
            *ends = [term(axis, center - half), term(axis, center + half)];
        }
        let [[a, b], [c, d], third, fourth, fifth] = ends;
        let first =
            Lanes([a, b, a, b]) + Lanes([c, c, d, d]) + term(self.face, self.center.0[self.face]);
        let mut sums = [first; CORNER_PACKS];
        for (bits, sum) in sums.iter_mut().enumerate() {
            *sum = *sum + (third[bits & 1] + fourth[bits >> 1 & 1] + fifth[bits >> 2]);
        }
        sums
    }

    /// How far `point` is along the unit direction of each corner.
    #[inline(always)]
    fn heights(&self, point: &Vec6, scales: &[Lanes; CORNER_PACKS]) -> [Lanes; CORNER_PACKS] {
        let mut heights = self.corner_sums(|axis, coordinate| point.0[axis] * coordinate);
        for (height, &scale) in heights.iter_mut().zip(scales) {
            *height = *height * scale;
        }
        heights
    }

    /// The halves on either side of the axis along which the bound loses most.
    fn halves(&self, radius: f64) -> [Self; 2] {
        let square = self.center.dot(&self.center);
        let slopes = self.point - self.center * (self.point.dot(&self.center) / square);
        let curvature = WIDTH_WEIGHT * radius / square.sqrt();
        let mut axis = 0;
        let mut most = f64::NEG_INFINITY;
        for (index, half) in self.half_widths.0.into_iter().enumerate() {
            let across = 1.0 - self.center.0[index].powi(2) / square;
            let loss = half * (slopes.0[index].abs() + curvature * half * across);
            if loss > most {
                axis = index;
                most = loss;
            }
        }
        [-1.0, 1.0].map(|side| {
            let mut half = *self;
            half.half_widths.0[axis] *= 0.5;
            half.center.0[axis] += side * half.half_widths.0[axis];
            half
        })
    }
}

#[inline(always)]
fn least_of_mix(from: &[Lanes; CORNER_PACKS], to: &[Lanes; CORNER_PACKS], share: f64) -> f64 {
    let mut least = Lanes::splat(f64::INFINITY);
    for (&from, &to) in from.iter().zip(to) {
        least = least.min(from + (to - from) * share);
    }
    least.least()
}

/// A bound and the index of its cell, ordered so that the nearest is the greatest.
#[derive(Debug, PartialEq)]
struct Nearest(f64, u32);

impl Eq for Nearest {}

impl Ord for Nearest {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.total_cmp(&self.0)
    }
}

impl PartialOrd for Nearest {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A search in six dimensions that can be taken up again.
#[derive(Debug)]
pub struct Cover {
    cells: Vec<Cell>,
    /// Each cell's bound and index.
    queue: BinaryHeap<Nearest>,
    pub depth: Depth,
    pub work: usize,
}

impl Cover {
    /// Starts from the upper bound in `known`.
    pub fn new(set: &ConvexSet<impl Fn(&Vec6) -> Vec6>, known: Depth) -> Self {
        let mut cover = Self {
            cells: Vec::new(),
            queue: BinaryHeap::new(),
            depth: Depth {
                lower: 0.0,
                ..known
            },
            work: 0,
        };
        for (face, side) in (0..6).flat_map(|face| [(face, 1.0), (face, -1.0)]) {
            let center = Vec6::axis(face) * side;
            let cell = Cell {
                center,
                half_widths: Vec6([1.0; 6]) - Vec6::axis(face),
                face,
                point: (set.support)(&center),
            };
            cover.cells.push(cell);
            cover.bound(set, cover.cells.len() - 1, 0.0);
        }
        cover
    }

    /// Goes on with the same set, for up to `termination.limit` more work.
    pub fn proceed(&mut self, set: &ConvexSet<impl Fn(&Vec6) -> Vec6>, termination: Termination) {
        let limit = self.work + termination.limit;
        while let Some(&Nearest(bound, index)) = self.queue.peek() {
            if bound > 0.5 * set.zero() {
                self.depth.lower = self.depth.lower.max(bound);
            }
            let goal = termination
                .enough
                .min((1.0 - termination.gap) * self.depth.upper);
            self.depth.converged = self.depth.upper <= set.zero() || self.depth.lower > goal;
            if self.depth.converged || self.work > limit {
                break;
            }
            self.queue.pop();
            let [first, second] = self.cells[index as usize].halves(self.depth.upper);
            self.cells[index as usize] = first;
            self.cells.push(second);
            self.bound(set, index as usize, goal);
            self.bound(set, self.cells.len() - 1, goal);
        }
        self.depth = self.depth.settled(set.zero());
    }

    /// Queues a cell, after improving its point unless that already reaches the `goal`.
    fn bound(&mut self, set: &ConvexSet<impl Fn(&Vec6) -> Vec6>, index: usize, goal: f64) {
        let cell = &mut self.cells[index];
        self.work += BOX_COST;
        let bound = vectorized(
            #[inline(always)]
            || {
                let mut scales = cell.corner_sums(|_, coordinate| coordinate * coordinate);
                for scale in &mut scales {
                    *scale = Lanes::splat(1.0) / scale.sqrt();
                }
                let inherited = cell.heights(&cell.point, &scales);
                let mut bound = least_of_mix(&inherited, &inherited, 0.0);
                let mut best_share = 0.0;
                if bound > goal {
                    return bound;
                }
                let support = self.depth.probe(set, cell.center.unit());
                self.work += set.cost;
                let heights = cell.heights(&support, &scales);
                for share in MIXES {
                    let mixed = least_of_mix(&inherited, &heights, share);
                    if mixed > bound {
                        bound = mixed;
                        best_share = share;
                    }
                }
                cell.point += (support - cell.point) * best_share;
                bound
            },
        );
        self.queue.push(Nearest(bound, index as u32));
    }
}
