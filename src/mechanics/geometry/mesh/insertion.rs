//! Adds a vertex to a mesh, by the beneath-beyond method.

use super::Mesh;
use super::facet::{Facet, Plane, SLOTS, make_room};
use crate::mechanics::geometry::{Vec6, vectorized};

/// Which facets a new vertex replaces.
///
/// Any of those that it is beyond will do. A new facet's plane is a mix of two old ones, so its
/// vertices are on or beyond it, and the middle of the first simplex is behind it. The surface
/// therefore goes on surrounding that point, and with it every point behind all the planes.
#[derive(Clone, Copy)]
pub struct Visibility {
    /// The vertex must be more than this beyond a facet.
    pub tolerance: f64,
    /// Facets that are further from the origin are left alone.
    pub range: f64,
    /// A mesh that has moved, or had facets left alone, is not convex, and its horizon may touch
    /// itself. In a convex one, that is a tear that rounding made.
    pub is_convex: bool,
}

impl<const D: usize> Mesh<D> {
    /// Replaces the facets that `point` sees, of which `seed` is one. Returns how many facets
    /// it made, or `None` if the mesh is torn.
    pub fn insert(&mut self, point: &Vec6, seed: u32, visibility: Visibility) -> Option<usize> {
        let (vertex, _) = self.add_vertex();
        vectorized(
            #[inline(always)]
            || {
                let (visible, made) = self.find_horizon(*point, vertex, seed, visibility);
                let needed = made.saturating_sub(self.vacant.len());
                let end = self.facets.len();
                self.vacant.extend(end as u32..(end + needed) as u32);
                self.facets.resize(end + needed, self.facets[seed as usize]);
                self.offsets.make_room(end + needed);
                let first = self.vacant.len() - made;
                self.raise(vertex, first)?;
                self.normalize(first)?;
                self.pairing.join(
                    &mut self.facets,
                    &self.keys,
                    &self.vacant[first..],
                    !visibility.is_convex,
                )?;
                self.unfitted.clear();
                self.unfitted.extend_from_slice(&self.vacant[first..]);
                self.vacant.truncate(first);
                for &facet in &self.visible[..visible] {
                    self.facets[facet as usize].plane.offset = f64::INFINITY;
                    self.offsets.set(facet, f64::INFINITY);
                }
                self.vacant.extend_from_slice(&self.visible[..visible]);
                (made > 0).then_some(made)
            },
        )
    }

    /// Fills the fronts of `visible` and `horizon`, and returns their lengths.
    #[inline(always)]
    fn find_horizon(
        &mut self,
        point: Vec6,
        vertex: u32,
        seed: u32,
        visibility: Visibility,
    ) -> (usize, usize) {
        let Visibility {
            tolerance, range, ..
        } = visibility;
        let facets = &mut self.facets[..];
        make_room(&mut self.visible, facets.len() + D);
        make_room(&mut self.measured, facets.len() + D);
        let visible = &mut self.visible[..];
        let measured = &mut self.measured[..];
        measured[0] = seed;
        facets[seed as usize].measured = vertex;
        let mut visible_end = 0;
        let mut measured_end = 1;
        // Ring by ring, so that each loop's steps do not wait for each other.
        while measured_end > 0 {
            let ring_start = visible_end;
            for &index in &measured[..measured_end] {
                let facet = &mut facets[index as usize];
                let height = facet.plane.normal.dot(&point) - facet.plane.offset;
                let most = if facet.plane.offset > range {
                    0.0
                } else {
                    f64::INFINITY
                };
                facet.height = if height < most { height } else { most };
                visible[visible_end] = index;
                visible_end += usize::from(facet.height > tolerance);
            }
            measured_end = 0;
            for &facet in &visible[ring_start..visible_end] {
                for index in facets[facet as usize].neighbours {
                    let last = std::mem::replace(&mut facets[index as usize].measured, vertex);
                    measured[measured_end] = index;
                    measured_end += usize::from(last != vertex);
                }
            }
        }
        make_room(&mut self.horizon, visible_end * D + 1);
        let horizon = &mut self.horizon[..];
        let mut horizon_end = 0;
        for &facet in &visible[..visible_end] {
            for (side, index) in (facet * SLOTS..).zip(facets[facet as usize].neighbours) {
                horizon[horizon_end] = side;
                horizon_end += usize::from(facets[index as usize].height <= tolerance);
            }
        }
        (visible_end, horizon_end)
    }

    /// Joins each ridge of the horizon to `vertex`, in the vacant places from `first`.
    /// The vertex takes the last slot.
    #[inline(always)]
    fn raise(&mut self, vertex: u32, first: usize) -> Option<()> {
        let facets = &mut self.facets[..];
        let keys = &self.keys[..];
        let vertex_key = keys[vertex as usize];
        for (&side, &index) in self.horizon.iter().zip(&self.vacant[first..]) {
            let visible = side / SLOTS;
            let slot = (side % SLOTS) as usize;
            let across = facets[visible as usize].neighbours[slot];
            let places = [visible, across, index].map(|at| at as usize);
            let [seen, hidden, new]: [&mut Facet<D>; 3] = facets.get_disjoint_mut(places).ok()?;
            if seen.key == hidden.key {
                // Facets of the same vertices may meet at several ridges.
                let back = hidden
                    .vertices
                    .iter()
                    .position(|&other| other == seen.vertices[slot])?;
                hidden.neighbours[back] = index;
            } else {
                for neighbour in &mut hidden.neighbours {
                    *neighbour = if *neighbour == visible {
                        index
                    } else {
                        *neighbour
                    };
                }
            }
            // Every mix of the two planes contains their ridge, and this one contains the vertex.
            let above = seen.height;
            let below = if hidden.height < 0.0 {
                -hidden.height
            } else {
                0.0
            };
            new.plane = Plane {
                normal: seen.plane.normal * below + hidden.plane.normal * above,
                offset: seen.plane.offset * below + hidden.plane.offset * above,
            };
            new.key = seen.key ^ keys[seen.vertices[slot] as usize] ^ vertex_key;
            new.measured = vertex;
            new.vertices = seen.vertices;
            new.vertices[slot] = seen.vertices[D - 1];
            new.vertices[D - 1] = vertex;
            new.neighbours[D - 1] = across;
        }
        Some(())
    }

    /// In a loop of its own, many square roots are under way at once.
    #[inline(always)]
    fn normalize(&mut self, first: usize) -> Option<()> {
        let mut total = 0.0;
        for &index in &self.vacant[first..] {
            let plane = &mut self.facets[index as usize].plane;
            let scale = 1.0 / plane.normal.norm();
            plane.normal = plane.normal * scale;
            plane.offset *= scale;
            self.offsets.set(index, plane.offset);
            total += plane.offset;
        }
        total.is_finite().then_some(())
    }
}
