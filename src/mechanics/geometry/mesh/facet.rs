//! One simplex of a mesh.

use crate::mechanics::geometry::Vec6;

/// The points `x` with `normal . x = offset`; the normal is a unit vector that points outwards.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub normal: Vec6,
    pub offset: f64,
}

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub struct Facet<const D: usize> {
    /// Its offset is infinite once the facet is gone.
    pub plane: Plane,
    /// How far the vertex `measured` is beyond the plane.
    pub height: f64,
    pub vertices: [u32; D],
    /// The facet across the ridge that lacks the vertex in the same slot.
    pub neighbours: [u32; D],
    /// The exclusive-or of its vertices' keys.
    pub key: u64,
    pub measured: u32,
}

impl<const D: usize> Facet<D> {
    /// How far its nearest vertex is along `normal`; infinite if that is not finite.
    #[inline(always)]
    pub fn offset_along(&self, normal: &Vec6, points: &[Vec6]) -> f64 {
        let mut least = f64::INFINITY;
        for vertex in self.vertices {
            let height = normal.dot(&points[vertex as usize]);
            least = if height < least { height } else { least };
        }
        least
    }
}

/// A facet and one of its slots are one number: the facet times this, plus the slot.
pub const SLOTS: u32 = 8;

/// Lists are written past their ends, which then move or stay: a branch would be mispredicted half
/// of the time.
#[inline(always)]
pub fn make_room(list: &mut Vec<u32>, len: usize) {
    if list.len() < len {
        list.resize(2 * len + 64, 0);
    }
}
