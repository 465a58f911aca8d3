//! The surface of a growing polytope in `D` dimensions, as simplices that know their neighbours.

use super::offsets::Offsets;
use super::pairing::{Buckets, MAX_ROUNDS};
use super::{Span, Vec6, vectorized};

/// The points `x` with `normal . x = offset`; the normal is a unit vector that points outwards.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub normal: Vec6,
    pub offset: f64,
}

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct Facet<const D: usize> {
    /// Its offset is infinite once the facet is gone.
    plane: Plane,
    /// How far the vertex `measured` is beyond the plane.
    height: f64,
    vertices: [u32; D],
    /// The facet across the ridge that lacks the vertex in the same slot.
    neighbours: [u32; D],
    /// The exclusive-or of its vertices' keys.
    key: u64,
    measured: u32,
}

/// A facet and one of its slots are one number: the facet times this, plus the slot.
const SLOTS: u32 = 8;

#[derive(Debug, Default)]
pub struct Mesh<const D: usize> {
    facets: Vec<Facet<D>>,
    offsets: Offsets,
    vacant: Vec<u32>,
    /// A random key for each vertex; their exclusive-or names a set of vertices.
    keys: Vec<u64>,
    visible: Vec<u32>,
    /// Visible facets, each with the slot of a neighbour that is hidden.
    horizon: Vec<u32>,
    /// New facets, each with a slot whose neighbour is not yet known.
    unpaired: Vec<u32>,
    buckets: Buckets,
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

    /// Moves each facet's plane along its normal, to the nearest of its vertices at `points`.
    pub fn shift(&mut self, points: &[Vec6]) {
        for (index, facet) in (0..).zip(&mut self.facets) {
            if facet.plane.offset.is_finite() {
                let heights = facet
                    .vertices
                    .iter()
                    .map(|&vertex| facet.plane.normal.dot(&points[vertex as usize]));
                facet.plane.offset =
                    heights.fold(f64::INFINITY, |least, x| if x < least { x } else { least });
                self.offsets.set(index, facet.plane.offset);
            }
        }
    }

    /// Replaces the facets that `point` is more than `tolerance` beyond, of which `seed` is one.
    /// Returns how many facets it made, or `None` if rounding has torn the mesh.
    pub fn insert(&mut self, point: &Vec6, seed: u32, tolerance: f64) -> Option<usize> {
        let (vertex, _) = self.add_vertex();
        vectorized(
            #[inline(always)]
            || {
                let (visible, made) = self.find_horizon(point, vertex, seed, tolerance);
                let needed = made.saturating_sub(self.vacant.len());
                let end = self.facets.len();
                self.vacant.extend(end as u32..(end + needed) as u32);
                self.facets.resize(end + needed, self.facets[seed as usize]);
                self.offsets.make_room(end + needed);
                let first_taken = self.vacant.len() - made;
                self.raise(vertex, first_taken)?;
                self.join(first_taken)?;
                self.vacant.truncate(first_taken);
                for &facet in &self.visible[..visible] {
                    self.facets[facet as usize].plane.offset = f64::INFINITY;
                    self.offsets.set(facet, f64::INFINITY);
                }
                self.vacant.extend_from_slice(&self.visible[..visible]);
                (made > 0).then_some(made)
            },
        )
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

    /// Fills the fronts of `visible` and `horizon`, and returns their lengths.
    #[inline(always)]
    fn find_horizon(
        &mut self,
        point: &Vec6,
        vertex: u32,
        seed: u32,
        tolerance: f64,
    ) -> (usize, usize) {
        let measure = |facet: &mut Facet<D>| {
            facet.height = facet.plane.normal.dot(point) - facet.plane.offset;
            facet.measured = vertex;
        };
        measure(&mut self.facets[seed as usize]);
        // Both lists are written past their ends, which then move or stay: a branch would be
        // mispredicted half of the time.
        let (facets, mut next, mut visible_end, mut horizon_end) = (&mut self.facets[..], 0, 1, 0);
        make_room(&mut self.visible, 1);
        self.visible[0] = seed;
        while next < visible_end {
            make_room(&mut self.visible, visible_end + D);
            make_room(&mut self.horizon, horizon_end + D);
            let (visible, horizon) = (&mut self.visible[..], &mut self.horizon[..]);
            let facet = visible[next];
            next += 1;
            for (side, index) in (facet * SLOTS..).zip(facets[facet as usize].neighbours) {
                let neighbour = &mut facets[index as usize];
                let is_new = neighbour.measured != vertex;
                measure(neighbour);
                let sees = neighbour.height > tolerance;
                (visible[visible_end], horizon[horizon_end]) = (index, side);
                visible_end += usize::from(sees & is_new);
                horizon_end += usize::from(!sees);
            }
        }
        (visible_end, horizon_end)
    }

    /// Joins each ridge of the horizon to `vertex`, in the vacant places from `first`.
    /// The vertex takes the last slot.
    #[inline(always)]
    fn raise(&mut self, vertex: u32, first: usize) -> Option<()> {
        let (facets, keys) = (&mut self.facets[..], &self.keys[..]);
        let mut total = 0.0;
        for (&side, &index) in self.horizon.iter().zip(&self.vacant[first..]) {
            let (visible, slot) = (side / SLOTS, (side % SLOTS) as usize);
            let across = facets[visible as usize].neighbours[slot];
            let places = [visible, across, index].map(|at| at as usize);
            let [seen, hidden, new] = facets.get_disjoint_mut(places).ok()?;
            for neighbour in &mut hidden.neighbours {
                *neighbour = if *neighbour == visible {
                    index
                } else {
                    *neighbour
                };
            }
            // Every mix of the two planes contains their ridge, and this one contains the vertex.
            let (above, below) = (
                seen.height,
                if hidden.height < 0.0 {
                    -hidden.height
                } else {
                    0.0
                },
            );
            let normal = seen.plane.normal * below + hidden.plane.normal * above;
            let scale = 1.0 / normal.norm();
            let offset = (seen.plane.offset * below + hidden.plane.offset * above) * scale;
            new.plane = Plane {
                normal: normal * scale,
                offset,
            };
            new.key = seen.key ^ keys[seen.vertices[slot] as usize] ^ keys[vertex as usize];
            new.measured = vertex;
            new.vertices = seen.vertices;
            new.vertices[slot] = seen.vertices[D - 1];
            new.vertices[D - 1] = vertex;
            new.neighbours[D - 1] = across;
            self.offsets.set(index, offset);
            total += offset;
        }
        total.is_finite().then_some(())
    }

    /// Makes neighbours of the new facets, in the vacant places from `first`, that share a ridge.
    #[inline(always)]
    fn join(&mut self, first: usize) -> Option<()> {
        let (facets, keys, new) = (&mut self.facets[..], &self.keys[..], &self.vacant[first..]);
        let ridge = |facet: &Facet<D>, slot: usize| facet.key ^ keys[facet.vertices[slot] as usize];
        let mut round = self.buckets.round(new.len() * (D - 1));
        for &index in new {
            let facet = &mut facets[index as usize];
            for slot in 0..D - 1 {
                facet.neighbours[slot] = ridge(facet, slot) as u32;
                round.add(facet.neighbours[slot], index);
            }
        }
        make_room(&mut self.unpaired, new.len() * D);
        let (unpaired, mut left) = (&mut self.unpaired[..], 0);
        for &index in new {
            for (side, neighbour) in
                (index * SLOTS..).zip(&mut facets[index as usize].neighbours[..D - 1])
            {
                let (partner, is_sure) = round.partner(*neighbour, index);
                *neighbour = partner;
                unpaired[left] = side;
                left += usize::from(!is_sure);
            }
        }
        for attempt in 1..MAX_ROUNDS {
            if left == 0 {
                return Some(());
            }
            let mut round = self.buckets.round(left);
            for &side in &unpaired[..left] {
                let (facet, slot) = (
                    &mut facets[(side / SLOTS) as usize],
                    (side % SLOTS) as usize,
                );
                facet.neighbours[slot] = ridge(facet, slot).rotate_right(19 * attempt) as u32;
                round.add(facet.neighbours[slot], side / SLOTS);
            }
            for place in 0..std::mem::take(&mut left) {
                let side = unpaired[place];
                let neighbour =
                    &mut facets[(side / SLOTS) as usize].neighbours[(side % SLOTS) as usize];
                let (partner, is_sure) = round.partner(*neighbour, side / SLOTS);
                *neighbour = partner;
                unpaired[left] = side;
                left += usize::from(!is_sure);
            }
        }
        None
    }
}

#[inline(always)]
fn make_room(list: &mut Vec<u32>, len: usize) {
    if list.len() < len {
        list.resize(2 * len + 64, 0);
    }
}
