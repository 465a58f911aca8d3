//! Matches up the new facets that share a ridge, by the ridges' random keys. The loops have no
//! branch that depends on a key, which makes this several times faster than a hash map.
//!
//! A bucket sums the facets that fall into it, and counts them. Where it holds two, each finds the
//! other by subtraction. The rest try again with other bits of their keys.

use super::facet::{Facet, SLOTS, make_room};

/// About a twentieth of the ridges outlast each round. Those that outlast all are sorted.
const ROUNDS: u32 = 4;
/// The low bits of a bucket count. That leaves room for 33 million facets.
const COUNT_BITS: u32 = 7;
/// The count's top bit stays once it is set, or a count that wraps round could pass for two.
const CROWDED: u32 = 1 << (COUNT_BITS - 1);

#[derive(Debug, Default)]
pub struct Pairing {
    /// New facets, each with a slot whose neighbour is not yet known.
    unpaired: Vec<u32>,
    buckets: Buckets,
}

impl Pairing {
    /// Makes neighbours of the `new` facets, in all slots but the last. `None` unless each ridge
    /// has two facets or, if the mesh `may_touch` itself, any even number: however those are
    /// paired, the surface stays closed.
    #[inline(always)]
    pub fn join<const D: usize>(
        &mut self,
        facets: &mut [Facet<D>],
        keys: &[u64],
        new: &[u32],
        may_touch: bool,
    ) -> Option<()> {
        let ridge = |facet: &Facet<D>, slot: usize| facet.key ^ keys[facet.vertices[slot] as usize];
        let place = |side: u32| ((side / SLOTS) as usize, (side % SLOTS) as usize);
        // A slot holds its ridge's key until the neighbour takes its place.
        let mut round = self.buckets.round(new.len() * (D - 1));
        for &index in new {
            let facet = &mut facets[index as usize];
            for slot in 0..D - 1 {
                facet.neighbours[slot] = ridge(facet, slot) as u32;
                round.add(facet.neighbours[slot], index);
            }
        }
        make_room(&mut self.unpaired, new.len() * D);
        let unpaired = &mut self.unpaired[..];
        let mut left = 0;
        for &index in new {
            for (side, neighbour) in
                (index * SLOTS..).zip(&mut facets[index as usize].neighbours[..D - 1])
            {
                unpaired[left] = side;
                left += usize::from(!round.take_partner(neighbour, index));
            }
        }
        for attempt in 1..ROUNDS {
            if left == 0 {
                return Some(());
            }
            let mut round = self.buckets.round(left);
            for &side in &unpaired[..left] {
                let (facet, slot) = place(side);
                let key = ridge(&facets[facet], slot).rotate_right(19 * attempt) as u32;
                facets[facet].neighbours[slot] = key;
                round.add(key, side / SLOTS);
            }
            for at in 0..std::mem::take(&mut left) {
                let (facet, slot) = place(unpaired[at]);
                unpaired[left] = unpaired[at];
                left += usize::from(
                    !round.take_partner(&mut facets[facet].neighbours[slot], facet as u32),
                );
            }
        }
        let places = unpaired[..left].iter().map(|&side| place(side));
        let mut rest: Vec<_> = places
            .map(|(facet, slot)| (ridge(&facets[facet], slot), facet, slot))
            .collect();
        rest.sort_unstable();
        for sides in rest.chunk_by(|a, b| a.0 == b.0) {
            if sides.len() % 2 == 1 || (sides.len() > 2 && !may_touch) {
                return None;
            }
            for (at, &(_, facet, slot)) in sides.iter().enumerate() {
                facets[facet].neighbours[slot] = sides[at ^ 1].1 as u32;
            }
        }
        Some(())
    }
}

#[derive(Debug, Default)]
struct Buckets(Vec<u32>);

/// The buckets of one round.
struct Round<'a>(&'a mut [u32]);

impl Buckets {
    #[inline(always)]
    fn round(&mut self, ridges: usize) -> Round<'_> {
        self.0.clear();
        self.0.resize((4 * ridges + 64).next_power_of_two(), 0);
        Round(&mut self.0)
    }
}

impl Round<'_> {
    #[inline(always)]
    fn add(&mut self, key: u32, facet: u32) {
        let bucket = &mut self.0[key as usize & (self.0.len() - 1)];
        *bucket = bucket.wrapping_add(facet << COUNT_BITS | 1) | (*bucket & CROWDED);
    }

    /// Replaces a key with the facet that shares it, and says whether that is to be believed.
    #[inline(always)]
    fn take_partner(&self, key: &mut u32, facet: u32) -> bool {
        let rest = self.0[*key as usize & (self.0.len() - 1)].wrapping_sub(facet << COUNT_BITS);
        *key = rest >> COUNT_BITS;
        rest % (1 << COUNT_BITS) == 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hundreds of facets can share a ridge where a moved mesh folds over itself.
    #[test]
    fn only_a_bucket_of_two_gives_a_partner() {
        let mut buckets = Buckets::default();
        for count in 1..600 {
            let mut round = buckets.round(count as usize);
            (0..count).for_each(|facet| round.add(7, 26_000 + facet));
            let mut key = 7;
            assert_eq!(round.take_partner(&mut key, 26_000), count == 2, "{count}");
            assert!(count != 2 || key == 26_001);
        }
    }
}
