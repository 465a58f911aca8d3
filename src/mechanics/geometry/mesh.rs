//! The surface of a growing polytope in `D` dimensions, as simplices that know their neighbours.

use super::Vec6;
use super::pairing::{Item, Pairing};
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

/// A facet and one of its slots are one number: the facet times this, plus the slot.
const SLOTS: u32 = 8;

#[derive(Debug, Default)]
pub struct Mesh<const D: usize> {
    facets: Vec<Facet<D>>,
    vacant: Vec<u32>,
    /// A random key for each vertex; their exclusive-or names a set of vertices.
    keys: Vec<u64>,
    visible: Vec<u32>,
    /// Visible facets, each with the slot of a neighbour that is hidden.
    horizon: Vec<u32>,
    /// The ridges through the new vertex, each of which two new facets share.
    ridges: Pairing,
}

impl<const D: usize> Mesh<D> {
    /// Starts again from the simplex of `base` and the `D` edges from it in `span`.
    pub fn reset(&mut self, base: Vec6, span: &Span, mut created: impl FnMut(u32, f64)) {
        self.facets.clear();
        self.vacant.clear();
        self.keys.clear();
        self.ridges.items.clear();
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

    pub fn capacity(&self) -> usize {
        self.facets.capacity()
    }

    pub fn plane(&self, facet: u32) -> &Plane {
        &self.facets[facet as usize].plane
    }

    /// Moves each facet's plane along its normal, to the nearest of its vertices at `points`.
    pub fn shift(&mut self, points: &[Vec6], mut shifted: impl FnMut(u32, f64)) {
        for (
            index,
            Facet {
                plane, vertices, ..
            },
        ) in (0..).zip(&mut self.facets)
        {
            if !plane.offset.is_nan() {
                let heights = vertices
                    .iter()
                    .map(|&vertex| plane.normal.dot(&points[vertex as usize]));
                plane.offset =
                    heights.fold(f64::INFINITY, |least, x| if x < least { x } else { least });
                shifted(index, plane.offset);
            }
        }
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
        let needed = self.horizon.len().saturating_sub(self.vacant.len());
        let end = self.facets.len();
        self.vacant.extend(end as u32..(end + needed) as u32);
        self.facets.resize(end + needed, self.facets[seed as usize]);
        let (first_taken, mut is_finite) = (self.vacant.len() - self.horizon.len(), true);
        for (&side, &facet) in self.horizon.iter().zip(&self.vacant[first_taken..]) {
            let (visible, slot) = (side / SLOTS, (side % SLOTS) as usize);
            let vertices = &self.facets[visible as usize].vertices;
            list_ridges(vertices, slot, facet, &self.keys, &mut self.ridges.items);
            let offset = raise(&mut self.facets, visible, slot, vertex, facet);
            is_finite &= offset.is_finite();
            created(facet, offset);
        }
        self.vacant.truncate(first_taken);
        let facets = &mut self.facets[..];
        self.ridges.resolve(|side, other| {
            facets[(side / SLOTS) as usize].neighbours[(side % SLOTS) as usize] = other / SLOTS;
        })?;
        for &facet in &self.visible {
            self.facets[facet as usize].plane.offset = f64::NAN;
        }
        self.vacant.extend_from_slice(&self.visible);
        (is_finite && !self.horizon.is_empty()).then_some(self.horizon.len())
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
        // Both lists are written past their ends, which then move or stay: a branch would be
        // mispredicted half of the time.
        let (facets, mut next, mut visible_end, mut horizon_end) = (&mut self.facets[..], 0, 1, 0);
        self.visible.clear();
        self.visible.push(seed);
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
        self.visible.truncate(visible_end);
        self.horizon.truncate(horizon_end);
    }
}

fn make_room(list: &mut Vec<u32>, len: usize) {
    if list.len() < len {
        list.resize(2 * len + 64, 0);
    }
}

/// Makes, at `index`, the facet that joins a ridge of the horizon to the new vertex.
/// Returns its offset.
#[inline(always)]
fn raise<const D: usize>(
    facets: &mut [Facet<D>],
    visible: u32,
    slot: usize,
    vertex: u32,
    index: u32,
) -> f64 {
    let hidden = facets[visible as usize].neighbours[slot];
    let Ok([seen, hidden, new]) =
        facets.get_disjoint_mut([visible, hidden, index].map(|at| at as usize))
    else {
        return f64::NAN;
    };
    let back = (0..D).fold(0, |back, at| {
        if hidden.neighbours[at] == visible {
            at
        } else {
            back
        }
    });
    hidden.neighbours[back] = index;
    // Every mix of the two planes contains their ridge, and this one contains the vertex.
    let (above, below) = (seen.height, (-hidden.height).max(0.0));
    let normal = seen.plane.normal * below + hidden.plane.normal * above;
    let scale = 1.0 / normal.norm();
    let offset = (seen.plane.offset * below + hidden.plane.offset * above) * scale;
    new.plane = Plane {
        normal: normal * scale,
        offset,
    };
    (new.measured, new.vertices) = (vertex, seen.vertices);
    new.vertices[slot] = vertex;
    new.neighbours[slot] = seen.neighbours[slot];
    offset
}

/// Lists the ridges through the new vertex of `facet`, which has it in place of `vertices[apex]`.
#[inline(always)]
fn list_ridges<const D: usize>(
    vertices: &[u32; D],
    apex: usize,
    facet: u32,
    keys: &[u64],
    ridges: &mut Vec<Item>,
) {
    let key = |slot: usize| keys[vertices[slot] as usize];
    let base = (0..D).fold(key(apex), |base, slot| base ^ key(slot));
    ridges.extend((0..D - 1).map(|step| {
        let slot = step + usize::from(step >= apex);
        Item {
            key: base ^ key(slot),
            value: facet * SLOTS + slot as u32,
        }
    }));
}
