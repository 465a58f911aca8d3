//! Follows a mesh whose vertices have moved.

use super::Mesh;
use super::facet::Plane;
use crate::mechanics::geometry::{LANES, Lanes, Vec6, vectorized};

/// An edge that rises less than this share of its length out of the others' span is rounding.
/// Flat simplices are common, because the faces of a sum of cones are not simplices.
const LEAST_RISE: f64 = 1e-9;
/// Measured: this many shifts take as long as making a facet, or fitting one.
const SHIFTS_PER_FACET: usize = 6;

impl<const D: usize> Mesh<D> {
    /// Moves each facet's plane along its normal, to the nearest of its vertices at `points`.
    /// Returns the work, in facets made.
    pub fn shift(&mut self, points: &[Vec6]) -> usize {
        self.unfitted.clear();
        vectorized(
            #[inline(always)]
            || {
                for (index, facet) in (0..).zip(&mut self.facets) {
                    if facet.plane.offset.is_finite() {
                        facet.plane.offset = facet.offset_along(&facet.plane.normal, points);
                        self.unfitted.push(index);
                        self.offsets.set(index, facet.plane.offset);
                    }
                }
            },
        );
        self.unfitted.len() / SHIFTS_PER_FACET
    }

    /// Turns the planes that are nearer than `goal` onto their vertices, where that takes them
    /// further. It looks only at those that were shifted or made since. Returns the work.
    pub fn fit(&mut self, points: &[Vec6], goal: f64) -> usize {
        self.unfitted
            .retain(|&index| self.facets[index as usize].plane.offset < goal);
        let count = self.unfitted.len();
        let filler = self.unfitted.first().copied().unwrap_or(0);
        self.unfitted.resize(count.next_multiple_of(LANES), filler);
        vectorized(
            #[inline(always)]
            || {
                for indices in self.unfitted.as_chunks::<LANES>().0 {
                    let facets = indices.map(|index| &self.facets[index as usize]);
                    let normals = fitted_normals(
                        facets.map(|facet| (&facet.plane.normal, &facet.vertices)),
                        points,
                    );
                    for (&index, normal) in indices.iter().zip(normals) {
                        let facet = &mut self.facets[index as usize];
                        let offset = facet.offset_along(&normal, points);
                        if offset > facet.plane.offset && offset.is_finite() {
                            facet.plane = Plane { normal, offset };
                            self.offsets.set(index, offset);
                        }
                    }
                }
            },
        );
        self.unfitted.clear();
        count
    }
}

/// Four vectors, coordinate by coordinate.
type Vectors = [Lanes; 6];

#[inline(always)]
fn gather(vectors: [&Vec6; LANES]) -> Vectors {
    let mut gathered = [Lanes::ZERO; 6];
    for (axis, lanes) in gathered.iter_mut().enumerate() {
        let [a, b, c, d] = vectors;
        *lanes = Lanes([a.0[axis], b.0[axis], c.0[axis], d.0[axis]]);
    }
    gathered
}

#[inline(always)]
fn dot(a: &Vectors, b: &Vectors) -> Lanes {
    (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) + (a[3] * b[3] + a[4] * b[4] + a[5] * b[5])
}

#[inline(always)]
fn subtract(from: &mut Vectors, vectors: &Vectors, amounts: Lanes) {
    for (from, &vector) in from.iter_mut().zip(vectors) {
        *from = *from - vector * amounts;
    }
}

/// For four simplices, the part of each one's `normal` that is across its edges, as a unit vector.
/// It is not finite if there is none.
#[inline(always)]
fn fitted_normals<const D: usize>(
    simplices: [(&Vec6, &[u32; D]); LANES],
    points: &[Vec6],
) -> [Vec6; LANES] {
    let [a, b, c, d] = simplices;
    let mut edges = [[Lanes::ZERO; 6]; D];
    for (slot, edge) in edges.iter_mut().enumerate() {
        let point = |vertices: &[u32; D]| &points[vertices[slot] as usize];
        *edge = gather([point(a.1), point(b.1), point(c.1), point(d.1)]);
    }
    let base = edges[D - 1];
    let mut floors = [Lanes::ZERO; D];
    for (edge, floor) in edges.iter_mut().zip(&mut floors) {
        subtract(edge, &base, Lanes::splat(1.0));
        *floor = dot(edge, edge) * (LEAST_RISE * LEAST_RISE);
    }
    // Modified Gram-Schmidt, with the normal as the last vector.
    edges[D - 1] = gather([a.0, b.0, c.0, d.0]);
    for slot in 0..D - 1 {
        let edge = edges[slot];
        let square = dot(&edges[slot], &edges[slot]);
        let scale = square.if_above(floors[slot], Lanes::splat(1.0) / square, Lanes::ZERO);
        for later in &mut edges[slot + 1..] {
            subtract(later, &edge, dot(later, &edge) * scale);
        }
    }
    let scale = Lanes::splat(1.0) / dot(&edges[D - 1], &edges[D - 1]).sqrt();
    let mut normals = [Vec6::ZERO; LANES];
    for (axis, lanes) in edges[D - 1].into_iter().enumerate() {
        for (normal, value) in normals.iter_mut().zip((lanes * scale).0) {
            normal.0[axis] = value;
        }
    }
    normals
}
