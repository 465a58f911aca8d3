//! The surface of a growing polytope in `D` dimensions, as simplices that know their neighbours.

use super::Vec6;
use super::span::Span;

/// The points `x` with `normal . x = offset`; the normal is a unit vector that points outwards.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub normal: Vec6,
    pub offset: f64,
}

#[derive(Clone, Copy, Debug)]
struct Facet<const D: usize> {
    /// Its offset is NaN once the facet is gone.
    plane: Plane,
    /// How far the vertex `measured` is beyond the plane.
    height: f64,
    measured: u32,
    vertices: [u32; D],
    /// The facet across the ridge that lacks the vertex in the same slot.
    neighbours: [u32; D],
}

/// A ridge of a new facet that waits for the other facet that has it.
#[derive(Clone, Copy, Debug, Default)]
struct OpenRidge {
    key: u64,
    /// The vertex being added when this was written; older entries are empty.
    vertex: u32,
    /// The facet times 8 plus the slot, or `PAIRED`.
    side: u32,
}

const PAIRED: u32 = u32::MAX;

#[derive(Debug, Default)]
pub struct Mesh<const D: usize> {
    facets: Vec<Facet<D>>,
    vacant: Vec<u32>,
    /// A random key for each vertex; their exclusive-or names a set of vertices.
    keys: Vec<u64>,
    visible: Vec<u32>,
    /// Visible facets, each with the slot of a neighbour that is hidden.
    horizon: Vec<(u32, u32)>,
    ridges: Vec<OpenRidge>,
}

impl<const D: usize> Mesh<D> {
    /// Starts again from the simplex of `base` and the `D` edges from it in `span`.
    pub fn reset(&mut self, base: Vec6, span: &Span, mut created: impl FnMut(u32, f64)) {
        self.facets.clear();
        self.vacant.clear();
        self.keys.clear();
        self.ridges.clear();
        // The gradient of a vertex's barycentric coordinate is normal to the facet opposite it.
        let mut gradients = [Vec6::ZERO; 7];
        for (index, axis) in span.basis().iter().enumerate() {
            let weights = span.weights(Vec6::axis(index).0);
            for (edge, weight) in weights.into_iter().enumerate().take(index + 1) {
                gradients[edge + 1] += *axis * weight;
                gradients[0] -= *axis * weight;
            }
        }
        for (opposite, gradient) in gradients.into_iter().enumerate().take(D + 1) {
            self.add_vertex();
            let normal = -gradient.unit();
            let beyond_base = if opposite == 0 {
                1.0 / gradient.norm()
            } else {
                0.0
            };
            let offset = normal.dot(&base) + beyond_base;
            let others = std::array::from_fn(|slot| (slot + usize::from(slot >= opposite)) as u32);
            self.facets.push(Facet {
                plane: Plane { normal, offset },
                height: 0.0,
                measured: 0,
                vertices: others,
                neighbours: others,
            });
            created(opposite as u32, offset);
        }
    }

    pub fn plane(&self, facet: u32) -> &Plane {
        &self.facets[facet as usize].plane
    }

    /// Replaces the facets that `point` is more than `tolerance` beyond, of which `seed` is one.
    /// Returns how many facets it made, or `None` if rounding has torn the mesh.
    pub fn insert(
        &mut self,
        point: &Vec6,
        seed: u32,
        tolerance: f64,
        mut created: impl FnMut(u32, f64),
    ) -> Option<usize> {
        let vertex = self.add_vertex();
        self.find_horizon(point, vertex, seed, tolerance);
        let slots = (4 * D * self.horizon.len()).next_power_of_two();
        if self.ridges.len() < slots {
            self.ridges.resize(slots, OpenRidge::default());
        }
        for index in 0..self.horizon.len() {
            let (visible, slot) = self.horizon[index];
            let facet = self.raise(visible, slot as usize, vertex);
            self.stitch(facet, slot as usize, vertex, slots - 1)?;
            created(facet, self.plane(facet).offset);
        }
        for &facet in &self.visible {
            self.facets[facet as usize].plane.offset = f64::NAN;
        }
        self.vacant.extend_from_slice(&self.visible);
        (!self.horizon.is_empty()).then_some(self.horizon.len())
    }

    fn add_vertex(&mut self) -> u32 {
        // SplitMix64.
        let mut key = (self.keys.len() as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        key = (key ^ (key >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        key = (key ^ (key >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.keys.push(key ^ (key >> 31));
        self.keys.len() as u32 - 1
    }

    fn find_horizon(&mut self, point: &Vec6, vertex: u32, seed: u32, tolerance: f64) {
        let measure = |facet: &mut Facet<D>| {
            facet.height = facet.plane.normal.dot(point) - facet.plane.offset;
            facet.measured = vertex;
        };
        measure(&mut self.facets[seed as usize]);
        self.horizon.clear();
        self.visible.clear();
        self.visible.push(seed);
        let mut next = 0;
        while let Some(&visible) = self.visible.get(next) {
            next += 1;
            for (slot, index) in (0..).zip(self.facets[visible as usize].neighbours) {
                let neighbour = &mut self.facets[index as usize];
                let is_new = neighbour.measured != vertex;
                measure(neighbour);
                if neighbour.height <= tolerance {
                    self.horizon.push((visible, slot));
                } else if is_new {
                    self.visible.push(index);
                }
            }
        }
    }

    /// Makes the facet that joins a ridge of the horizon to the new vertex.
    fn raise(&mut self, visible: u32, slot: usize, vertex: u32) -> u32 {
        let index = self.vacant.pop().unwrap_or(self.facets.len() as u32);
        let mut facet = self.facets[visible as usize];
        let hidden = &mut self.facets[facet.neighbours[slot] as usize];
        for neighbour in &mut hidden.neighbours {
            *neighbour = if *neighbour == visible {
                index
            } else {
                *neighbour
            };
        }
        // Every mix of the two planes contains their ridge, and this one contains the vertex.
        let (above, below) = (facet.height, (-hidden.height).max(0.0));
        let normal = facet.plane.normal * below + hidden.plane.normal * above;
        let offset = facet.plane.offset * below + hidden.plane.offset * above;
        let scale = 1.0 / normal.norm();
        facet.plane = Plane {
            normal: normal * scale,
            offset: offset * scale,
        };
        facet.vertices[slot] = vertex;
        match self.facets.get_mut(index as usize) {
            Some(vacant) => *vacant = facet,
            None => self.facets.push(facet),
        }
        index
    }

    /// Links a new facet with the new facets that share its ridges through the new vertex.
    fn stitch(&mut self, facet: u32, apex_slot: usize, vertex: u32, mask: usize) -> Option<()> {
        let keys = self.facets[facet as usize]
            .vertices
            .map(|v| self.keys[v as usize]);
        let whole = keys.iter().fold(0, |whole, key| whole ^ key);
        for step in 0..D - 1 {
            let slot = step + usize::from(step >= apex_slot);
            let key = whole ^ keys[slot];
            let mut place = key as usize & mask;
            while self.ridges[place].vertex == vertex && self.ridges[place].key != key {
                place = (place + 1) & mask;
            }
            let ridge = &mut self.ridges[place];
            if ridge.vertex != vertex {
                *ridge = OpenRidge {
                    key,
                    vertex,
                    side: facet * 8 + slot as u32,
                };
                continue;
            }
            let side = std::mem::replace(&mut ridge.side, PAIRED);
            if side == PAIRED {
                return None;
            }
            self.facets[side as usize / 8].neighbours[side as usize % 8] = facet;
            self.facets[facet as usize].neighbours[slot] = side / 8;
        }
        self.plane(facet).offset.is_finite().then_some(())
    }
}
