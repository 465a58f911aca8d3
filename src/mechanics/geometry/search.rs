//! One search for the facet of a set that is nearest the origin.

use super::mesh::{Mesh, Visibility};
use super::span::Span;
use super::{ConvexSet, Depth, Termination, Vec6};

/// How far beyond a facet a point must be to see it, as a share of the set's size.
/// Each later value is for another try, after rounding has torn the mesh.
const VISIBILITY_TOLERANCES: [f64; 4] = [1e-11, 2e-13, 2e-10, 5e-9];
/// The same for a mesh whose vertices have moved, as a share of the gap that the bounds may have.
const MOVED_TOLERANCE: f64 = 0.3;
/// Up to this many vertices, facets beyond the upper bound are left alone, which saves a fifth of
/// the work on average. With more, the same points come back ever more often.
const FRUGAL_VERTICES: usize = 100;
/// The work of an insertion beside the facets that it makes; measured.
const INSERTION_COST: usize = 20;

/// What a search leaves behind, beside its mesh.
#[derive(Debug, Default)]
pub struct SearchState {
    pub directions: Vec<Vec6>,
    /// The first simplex, as a vertex and the edges from it, for as long as the mesh can grow.
    pub simplex: Option<(Vec6, Span)>,
    /// How many meshes rounding has torn.
    tears: usize,
    /// Whether the mesh is to serve again once the set has moved, when its far side may matter.
    pub is_kept: bool,
    pub depth: Depth,
    pub work: usize,
    /// The further work of following a moved mesh, which does not make it grow.
    pub upkeep: usize,
}

pub struct Search<'a, F> {
    set: &'a ConvexSet<F>,
    termination: Termination,
    state: &'a mut SearchState,
    /// The vertices of a mesh that has moved; empty for one that has not.
    moved: Vec<Vec6>,
}

impl<'a, F: Fn(&Vec6) -> Vec6> Search<'a, F> {
    pub fn new(
        set: &'a ConvexSet<F>,
        termination: Termination,
        state: &'a mut SearchState,
    ) -> Self {
        state.work = 0;
        state.upkeep = 0;
        state.depth = Depth::default();
        Self::continued(set, termination, state)
    }

    pub fn continued(
        set: &'a ConvexSet<F>,
        mut termination: Termination,
        state: &'a mut SearchState,
    ) -> Self {
        termination.limit += state.work;
        Self {
            set,
            termination,
            state,
            moved: Vec::new(),
        }
    }

    pub fn start<const D: usize>(&mut self, mesh: &mut Mesh<D>) {
        self.state.simplex = self.simplex();
        self.state.tears = 0;
        self.reset(mesh);
        self.grow(mesh);
    }

    pub fn grow<const D: usize>(&mut self, mesh: &mut Mesh<D>) {
        while self.state.simplex.is_some()
            && self
                .expand(
                    mesh,
                    VISIBILITY_TOLERANCES[self.state.tears] * self.set.size,
                )
                .is_none()
        {
            self.state.tears += 1;
            if self.state.tears == VISIBILITY_TOLERANCES.len() {
                self.state.simplex = None;
            }
            self.reset(mesh);
        }
    }

    fn reset<const D: usize>(&mut self, mesh: &mut Mesh<D>) {
        let SearchState {
            directions,
            simplex,
            ..
        } = self.state;
        if let Some((base, span)) = simplex {
            directions.truncate(D + 1);
            mesh.reset(*base, span);
        }
    }

    /// The moved mesh need not be convex. Each facet keeps its normal and takes the offset of its
    /// nearest vertex; while all offsets stay positive, the mesh still surrounds the origin, and
    /// the least of them is still a lower bound.
    pub fn mend<const D: usize>(
        &mut self,
        mesh: &mut Mesh<D>,
        vertices: Vec<Vec6>,
        weakest: Vec6,
    ) -> Option<()> {
        self.support(weakest);
        self.state.upkeep += mesh.shift(&vertices);
        self.moved = vertices;
        let nearest = mesh.nearest()?.1.offset.min(self.state.depth.upper);
        (nearest > self.set.zero())
            .then(|| self.expand(mesh, MOVED_TOLERANCE * self.termination.gap * nearest))?
    }

    pub fn finish(self) -> Depth {
        self.state.depth = self.state.depth.settled(self.set.zero());
        self.state.depth
    }

    fn is_outside(&self) -> bool {
        self.state.depth.upper <= self.set.zero()
    }

    fn support(&mut self, direction: Vec6) -> Vec6 {
        self.state.work += self.set.cost;
        self.state.depth.probe(self.set, direction)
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
        loop {
            if !self.moved.is_empty() {
                self.state.upkeep += mesh.fit(
                    &self.moved,
                    (1.0 - self.termination.gap) * self.state.depth.upper,
                );
            }
            let (facet, plane) = mesh.nearest()?;
            let offset = plane.offset;
            if offset > 0.5 * self.set.zero() {
                self.state.depth.lower = self.state.depth.lower.max(offset);
            }
            let point = self.support(plane.normal);
            self.state.depth.converged = self.is_outside() || self.is_close(2.0 * tolerance);
            if self.state.depth.converged || self.state.work > self.termination.limit {
                return Some(());
            }
            if point.dot(&plane.normal) - offset <= tolerance {
                return None;
            }
            self.state.directions.push(plane.normal);
            if !self.moved.is_empty() {
                self.moved.push(point);
            }
            self.state.work +=
                INSERTION_COST + mesh.insert(&point, facet, self.visibility(tolerance))?;
        }
    }

    fn visibility(&self, tolerance: f64) -> Visibility {
        let is_frugal = !self.state.is_kept && self.state.tears == 0;
        let is_ranged = is_frugal && self.state.directions.len() < FRUGAL_VERTICES;
        Visibility {
            tolerance,
            range: if is_ranged {
                self.state.depth.upper + self.set.zero()
            } else {
                f64::INFINITY
            },
            is_convex: !is_frugal && self.moved.is_empty(),
        }
    }

    fn is_close(&self, rounding: f64) -> bool {
        let Depth { lower, upper, .. } = self.state.depth;
        let gap = if self.state.work < self.termination.polish {
            0.0
        } else {
            self.termination.gap
        };
        lower > 0.0
            && (upper - lower <= rounding.max(gap * upper) || lower >= self.termination.enough)
    }
}
