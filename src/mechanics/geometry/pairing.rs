//! Matches up items whose keys are equal, where every key comes exactly twice. The loops have no
//! branch that depends on a key, which makes this several times faster than a hash map.

/// Each round uses other bits of the keys. Items that outlast them all are not in pairs.
const MAX_ROUNDS: u32 = 24;
/// One more item in a bucket, whose low half sums their values.
const ONE: u64 = 1 << 40;

#[derive(Clone, Copy, Debug, Default)]
pub struct Item {
    /// Random in every bit.
    pub key: u64,
    pub value: u32,
}

#[derive(Debug, Default)]
pub struct Pairing {
    pub items: Vec<Item>,
    buckets: Vec<u64>,
}

impl Pairing {
    /// Empties `items`, and calls `join` with each value and its partner's. It may first be called
    /// with a wrong partner, which a later call corrects. `None` if some key is not a pair.
    pub fn resolve(&mut self, mut join: impl FnMut(u32, u32)) -> Option<()> {
        for round in 0..MAX_ROUNDS {
            if self.items.is_empty() {
                return Some(());
            }
            let size = (2 * self.items.len() + 16).next_power_of_two();
            self.buckets.clear();
            self.buckets.resize(size, 0);
            let (buckets, items) = (&mut self.buckets[..size], &mut self.items[..]);
            let place = |item: &Item| item.key.rotate_right(13 * round) as usize & (size - 1);
            for item in items.iter() {
                buckets[place(item)] += ONE + u64::from(item.value);
            }
            let mut crowded = 0;
            for index in 0..items.len() {
                let item = items[index];
                let bucket = buckets[place(&item)];
                join(item.value, (bucket as u32).wrapping_sub(item.value));
                items[crowded] = item;
                crowded += usize::from(bucket / ONE != 2);
            }
            self.items.truncate(crowded);
        }
        None
    }
}
