//! Matches up the new facets that share a ridge, by the ridges' random keys. The loops have no
//! branch that depends on a key, which makes this several times faster than a hash map.
//!
//! A bucket sums the facets that fall into it, and counts them. Where it holds two, each finds the
//! other by subtraction. The rest try again with other bits of their keys.

/// Ridges that outlast this many rounds are not in pairs. An eighth or so outlast each.
pub const MAX_ROUNDS: u32 = 24;
/// The low bits of a bucket count. That leaves room for 33 million facets.
const COUNT_BITS: u32 = 7;

#[derive(Debug, Default)]
pub struct Buckets(Vec<u32>);

/// The buckets of one round.
pub struct Round<'a>(&'a mut [u32]);

impl Buckets {
    #[inline(always)]
    pub fn round(&mut self, ridges: usize) -> Round<'_> {
        self.0.clear();
        self.0.resize((8 * ridges + 64).next_power_of_two(), 0);
        Round(&mut self.0)
    }
}

impl Round<'_> {
    #[inline(always)]
    pub fn add(&mut self, key: u32, facet: u32) {
        let bucket = &mut self.0[key as usize & (self.0.len() - 1)];
        *bucket = bucket.wrapping_add(facet << COUNT_BITS | 1);
    }

    /// The facet that shares this key with `facet`, and whether that is to be believed.
    #[inline(always)]
    pub fn partner(&self, key: u32, facet: u32) -> (u32, bool) {
        let rest = self.0[key as usize & (self.0.len() - 1)].wrapping_sub(facet << COUNT_BITS);
        (rest >> COUNT_BITS, rest % (1 << COUNT_BITS) == 2)
    }
}
