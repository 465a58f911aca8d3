//! The surface of a growing polytope in `D` dimensions, as simplices that know their neighbours.

mod facet;
mod fit;
mod insertion;
mod offsets;
mod pairing;

use facet::{Facet, Plane};
pub use insertion::Visibility;
use offsets::Offsets;
use pairing::Pairing;

use super::{Span, Vec6, vectorized};

#[derive(Debug, Default)]
pub struct Mesh<const D: usize> {
    facets: Vec<Facet<D>>,
    offsets: Offsets,
    vacant: Vec<u32>,
    /// A random key for each vertex; their exclusive-or names a set of vertices.
    keys: Vec<u64>,
    /// The next ring of facets to measure against a new vertex.
    measured: Vec<u32>,
    visible: Vec<u32>,
    /// Visible facets, each with the slot of a neighbour that is hidden.
    horizon: Vec<u32>,
    pairing: Pairing,
    /// Facets whose planes may miss their vertices, if the mesh has moved.
    unfitted: Vec<u32>,
}

impl<const D: usize> Mesh<D> {
    /// Starts again from the simplex of `base` and the `D` edges from it in `span`.
    pub fn reset(&mut self, base: Vec6, span: &Span) {
        self.facets.clear();
        self.offsets.clear();
        self.offsets.make_room(D + 1);
        self.vacant.clear();
        self.keys.clear();
        // The gradient of a vertex's barycentric coordinate is normal to the facet opposite it.
        let mut gradients = [Vec6::ZERO; 7];
        for (index, axis) in span.basis().iter().enumerate() {
            let weights = span.weights(Vec6::axis(index).0);
            for (edge, weight) in weights.into_iter().enumerate().take(index + 1) {
                gradients[edge + 1] += *axis * weight;
                gradients[0] -= *axis * weight;
            }
        }
        let all = (0..=D).fold(0, |all, _| all ^ self.add_vertex().1);
        for (opposite, gradient) in gradients.into_iter().enumerate().take(D + 1) {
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
                vertices: others,
                neighbours: others,
                key: all ^ self.keys[opposite],
                measured: 0,
            });
            self.offsets.set(opposite as u32, offset);
        }
    }

    pub fn capacity(&self) -> usize {
        self.facets.capacity()
    }

    /// The facet nearest the origin, and its plane.
    pub fn nearest(&mut self) -> Option<(u32, Plane)> {
        let facet = vectorized(
            #[inline(always)]
            || self.offsets.nearest(),
        )?;
        Some((facet, self.facets[facet as usize].plane))
    }

    /// Its index and its key, from SplitMix64.
    fn add_vertex(&mut self) -> (u32, u64) {
        let mut key = (self.keys.len() as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        key = (key ^ (key >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        key = (key ^ (key >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        key ^= key >> 31;
        self.keys.push(key);
        (self.keys.len() as u32 - 1, key)
    }
}
