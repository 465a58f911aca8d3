//! The facets' distances from the origin, of which the least is wanted after each insertion.
//!
//! An insertion replaces hundreds of facets and asks once, so a heap would mostly sort facets
//! that are gone. This keeps only the least of each block, and looks again at those that changed.

use crate::mechanics::geometry::{LANES, Lanes};

/// Rescanning a block then costs about as much as making one facet.
const BLOCK: usize = 64;
const EMPTY: [Lanes; BLOCK / LANES] = [Lanes([f64::INFINITY; LANES]); BLOCK / LANES];

#[derive(Debug, Default)]
pub struct Offsets {
    blocks: Vec<[Lanes; BLOCK / LANES]>,
    /// Each block's least offset, or NaN if it has changed.
    minima: Vec<f64>,
}

impl Offsets {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.minima.clear();
    }

    pub fn make_room(&mut self, facets: usize) {
        self.blocks.resize(facets.div_ceil(BLOCK), EMPTY);
        self.minima.resize(self.blocks.len(), f64::NAN);
    }

    /// A facet that is gone has an infinite offset.
    #[inline(always)]
    pub fn set(&mut self, facet: u32, offset: f64) {
        let block = facet as usize / BLOCK;
        let place = facet as usize % BLOCK;
        self.blocks[block][place / LANES].0[place % LANES] = offset;
        self.minima[block] = f64::NAN;
    }

    /// The facet of least offset.
    #[inline(always)]
    pub fn nearest(&mut self) -> Option<u32> {
        let mut nearest = 0;
        let mut least = f64::INFINITY;
        for (index, (block, minimum)) in self.blocks.iter().zip(&mut self.minima).enumerate() {
            if minimum.is_nan() {
                let mut lowest = [Lanes::splat(f64::INFINITY); 2];
                for pair in block.as_chunks::<2>().0 {
                    lowest = [lowest[0].min(pair[0]), lowest[1].min(pair[1])];
                }
                *minimum = lowest[0].min(lowest[1]).least();
            }
            if *minimum < least {
                nearest = index;
                least = *minimum;
            }
        }
        let block = self.blocks.get(nearest).filter(|_| least.is_finite())?;
        let pack = block.iter().position(|lanes| {
            lanes
                .0
                .iter()
                .fold(false, |found, &offset| found | (offset == least))
        })?;
        let lane = block[pack].0.iter().position(|&offset| offset == least)?;
        Some((nearest * BLOCK + pack * LANES + lane) as u32)
    }
}
