//! One search for the facet of a set that is nearest the origin.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::mesh::Mesh;
use super::span::Span;
use super::{ConvexSet, Depth, Termination, Vec6};

/// How far beyond a facet a point must be to see it, as a share of the set's size.
/// Each later value is for another try, after rounding has torn the mesh.
const SIGHT_TOLERANCES: [f64; 4] = [1e-11, 2e-13, 2e-10, 5e-9];
/// The same for a mesh whose vertices have moved, as a share of the gap that the bounds may have.
const MOVED_SIGHT: f64 = 0.3;

/// A facet's offset and index, ordered so that the nearest is the greatest.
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

/// What a search leaves behind, beside its mesh.
#[derive(Debug, Default)]
pub struct SearchState {
    queue: BinaryHeap<Nearest>,
    pub directions: Vec<Vec6>,
    weakest: Vec6,
    pub work: usize,
}

pub struct Search<'a, F> {
    set: &'a ConvexSet<F>,
    termination: Termination,
    state: &'a mut SearchState,
    depth: Depth,
}

impl<'a, F: Fn(&Vec6) -> Vec6> Search<'a, F> {
    pub fn new(
        set: &'a ConvexSet<F>,
        termination: Termination,
        state: &'a mut SearchState,
    ) -> Self {
        state.work = 0;
        let depth = Depth {
            lower: 0.0,
            upper: f64::INFINITY,
            direction: Vec6::ZERO,
            converged: false,
        };
        Self {
            set,
            termination,
            state,
            depth,
        }
    }

    pub fn start<const D: usize>(&mut self, mesh: &mut Mesh<D>) {
        let Some((base, span)) = self.simplex() else {
            return;
        };
        for share in SIGHT_TOLERANCES {
            let SearchState {
                queue, directions, ..
            } = self.state;
            queue.clear();
            directions.truncate(D + 1);
            mesh.reset(base, &span, |facet, offset| {
                queue.push(Nearest(offset, facet))
            });
            if self.expand(mesh, share * self.set.size).is_some() {
                return;
            }
        }
        self.state.directions.clear();
    }

    /// The moved mesh need not be convex. Each facet keeps its normal and takes the offset of its
    /// nearest vertex; while all offsets stay positive, the mesh still surrounds the origin, and
    /// the least of them is still a lower bound.
    pub fn resume<const D: usize>(&mut self, mesh: &mut Mesh<D>, vertices: &[Vec6]) -> Option<()> {
        self.support(self.state.weakest);
        let (upper, queue) = (self.depth.upper, &mut self.state.queue);
        queue.clear();
        mesh.shift(vertices, |facet, offset| {
            if offset < upper {
                queue.push(Nearest(offset, facet));
            }
        });
        let nearest = queue.peek().map_or(upper, |nearest| nearest.0);
        (nearest > self.zero())
            .then(|| self.expand(mesh, MOVED_SIGHT * self.termination.gap * nearest))?
    }

    pub fn finish(self) -> Depth {
        let depth = if self.is_outside() {
            Depth {
                lower: 0.0,
                upper: 0.0,
                converged: true,
                ..self.depth
            }
        } else {
            Depth {
                lower: self.depth.lower.min(self.depth.upper),
                ..self.depth
            }
        };
        self.state.weakest = depth.direction;
        if depth.lower == 0.0 {
            self.state.directions.clear();
        }
        depth
    }

    fn zero(&self) -> f64 {
        self.set.precision * self.set.size
    }

    fn is_outside(&self) -> bool {
        self.depth.upper <= self.zero()
    }

    /// Every support point also bounds the depth from above.
    fn support(&mut self, direction: Vec6) -> Vec6 {
        let point = (self.set.support)(&direction);
        let height = point.dot(&direction);
        if height < self.depth.upper {
            (self.depth.upper, self.depth.direction) = (height, direction);
        }
        self.state.work += self.set.cost;
        point
    }

    /// A simplex of full dimension. A flat set has none, and then the origin is not inside it.
    fn simplex(&mut self) -> Option<(Vec6, Span)> {
        let axes = Vec6::axes(self.set.planar);
        let mut span = Span::default();
        let base = self.support(Vec6::axis(0));
        self.state.directions.clear();
        self.state.directions.push(Vec6::axis(0));
        for _ in axes {
            let across = span.across(axes);
            let [ahead, behind] = [across, -across].map(|way| self.support(way) - base);
            let (edge, way) = if (ahead + behind).dot(&across) > 0.0 {
                (ahead, across)
            } else {
                (behind, -across)
            };
            if self.is_outside() || !span.push(edge, 0.0) {
                return None;
            }
            self.state.directions.push(way);
        }
        Some((base, span))
    }

    /// `None` if the mesh tears. The bounds found until then stay true.
    fn expand<const D: usize>(&mut self, mesh: &mut Mesh<D>, tolerance: f64) -> Option<()> {
        while let Some(Nearest(offset, facet)) = self.state.queue.pop() {
            let plane = *mesh.plane(facet);
            if plane.offset != offset {
                continue;
            }
            if offset > 0.5 * self.zero() {
                self.depth.lower = self.depth.lower.max(offset);
            }
            let point = self.support(plane.normal);
            self.depth.converged = self.is_outside() || self.is_close(2.0 * tolerance);
            if self.depth.converged || self.state.work > self.termination.limit {
                return Some(());
            }
            if point.dot(&plane.normal) - offset <= tolerance {
                return None;
            }
            let (
                upper,
                SearchState {
                    queue,
                    directions,
                    work,
                    ..
                },
            ) = (self.depth.upper, &mut *self.state);
            directions.push(plane.normal);
            *work += mesh.insert(&point, facet, tolerance, |facet, offset| {
                if offset < upper {
                    queue.push(Nearest(offset, facet));
                }
            })?;
        }
        // No facet is nearer than the upper bound.
        (self.depth.lower, self.depth.converged) = (self.depth.upper, true);
        Some(())
    }

    fn is_close(&self, rounding: f64) -> bool {
        let Depth { lower, upper, .. } = self.depth;
        let gap = if self.state.work < self.termination.polish {
            0.0
        } else {
            self.termination.gap
        };
        lower > 0.0
            && (upper - lower <= rounding.max(gap * upper) || lower >= self.termination.enough)
    }
}
