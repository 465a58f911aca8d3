//! The radius of the largest ball about the origin inside a set. A polytope of support points
//! grows only where it is nearest the origin, so most of the hull is never built.

use std::cell::Cell;
use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::Vec6;
use super::mesh::Mesh;
use super::span::Span;

/// How far beyond a facet a point must be to see it, as a share of the set's size.
/// Each later value is for another try, after rounding has torn the mesh.
const SIGHT_TOLERANCES: [f64; 4] = [1e-11, 2e-13, 2e-10, 5e-9];
const MAX_KEPT_FACETS: usize = 50_000;

/// A convex set, described by its support point in any unit direction.
pub struct Probe<F> {
    pub support: F,
    /// The work of one call of `support`, in facets.
    pub cost: usize,
    pub planar: bool,
    /// No point is further from the origin.
    pub size: f64,
    /// A depth up to this share of `size` is none.
    pub precision: f64,
}

/// When to stop. Work is counted in facets made.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The share of the upper bound by which the bounds may differ.
    pub gap: f64,
    /// Until this much work is done, they must meet.
    pub polish: usize,
    pub limit: usize,
    /// A lower bound that settles the question.
    pub enough: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Depth {
    /// Positive only if the origin is inside.
    pub lower: f64,
    /// Zero only if it is not.
    pub upper: f64,
    /// The unit direction in which the set reaches no further than `upper`.
    pub direction: Vec6,
    /// False if the work ran out first.
    pub converged: bool,
}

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

/// Memory that one search leaves to the next.
#[derive(Debug, Default)]
pub struct Expander {
    planar: Mesh<3>,
    spatial: Mesh<6>,
    queue: BinaryHeap<Nearest>,
}

impl Expander {
    /// Lends this thread's memory, since touching fresh pages costs a third of a small search.
    /// Memory that a large search has grown is given back.
    pub fn borrow<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local! {
            static SPARE: Cell<Option<Box<Expander>>> = const { Cell::new(None) };
        }
        let mut expander = SPARE.take().unwrap_or_default();
        let result = work(&mut expander);
        if expander.planar.capacity() + expander.spatial.capacity() <= MAX_KEPT_FACETS {
            SPARE.set(Some(expander));
        }
        result
    }

    pub fn depth(&mut self, set: &Probe<impl Fn(&Vec6) -> Vec6>, effort: Effort) -> Depth {
        let mut search = Search {
            set,
            effort,
            zero: set.precision * set.size,
            work: 0,
            depth: Depth {
                lower: 0.0,
                upper: f64::INFINITY,
                direction: Vec6::ZERO,
                converged: false,
            },
        };
        if let Some((base, span)) = search.simplex() {
            for tolerance in SIGHT_TOLERANCES.map(|share| share * set.size) {
                let queue = &mut self.queue;
                let finished = match set.planar {
                    true => search.expand(&mut self.planar, queue, base, &span, tolerance),
                    false => search.expand(&mut self.spatial, queue, base, &span, tolerance),
                };
                if finished.is_some() {
                    break;
                }
            }
        }
        let depth = search.depth;
        match search.is_outside() {
            true => Depth {
                lower: 0.0,
                upper: 0.0,
                converged: true,
                ..depth
            },
            false => Depth {
                lower: depth.lower.min(depth.upper),
                ..depth
            },
        }
    }
}

struct Search<'a, F> {
    set: &'a Probe<F>,
    effort: Effort,
    zero: f64,
    work: usize,
    depth: Depth,
}

impl<F: Fn(&Vec6) -> Vec6> Search<'_, F> {
    fn is_outside(&self) -> bool {
        self.depth.upper <= self.zero
    }

    /// Every support point also bounds the depth from above.
    fn support(&mut self, direction: Vec6) -> Vec6 {
        let point = (self.set.support)(&direction);
        let reach = point.dot(&direction);
        if reach < self.depth.upper {
            (self.depth.upper, self.depth.direction) = (reach, direction);
        }
        self.work += self.set.cost;
        point
    }

    /// A simplex of full dimension. A flat set has none, and then the origin is not inside it.
    fn simplex(&mut self) -> Option<(Vec6, Span)> {
        let axes = Vec6::axes(self.set.planar);
        let mut span = Span::default();
        let base = self.support(Vec6::axis(0));
        for _ in axes {
            let across = span.across(axes);
            let [ahead, behind] = [across, -across].map(|way| self.support(way) - base);
            let edge = if (ahead + behind).dot(&across) > 0.0 {
                ahead
            } else {
                behind
            };
            if self.is_outside() || !span.push(edge, 0.0) {
                return None;
            }
        }
        Some((base, span))
    }

    /// `None` if the mesh tears. The bounds found until then stay true.
    fn expand<const D: usize>(
        &mut self,
        mesh: &mut Mesh<D>,
        queue: &mut BinaryHeap<Nearest>,
        base: Vec6,
        span: &Span,
        tolerance: f64,
    ) -> Option<()> {
        queue.clear();
        mesh.reset(base, span, |facet, offset| {
            queue.push(Nearest(offset, facet))
        });
        while let Some(Nearest(offset, facet)) = queue.pop() {
            let plane = *mesh.plane(facet);
            if plane.offset != offset {
                continue;
            }
            if offset > 0.5 * self.zero {
                self.depth.lower = self.depth.lower.max(offset);
            }
            let point = self.support(plane.normal);
            self.depth.converged = self.is_outside() || self.is_close(2.0 * tolerance);
            if self.depth.converged || self.work > self.effort.limit {
                return Some(());
            }
            if point.dot(&plane.normal) - offset <= tolerance {
                return None;
            }
            let upper = self.depth.upper;
            self.work += mesh.insert(&point, facet, tolerance, |facet, offset| {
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
        let gap = if self.work < self.effort.polish {
            0.0
        } else {
            self.effort.gap
        };
        lower > 0.0 && (upper - lower <= rounding.max(gap * upper) || lower >= self.effort.enough)
    }
}
