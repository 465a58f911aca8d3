//! The sparse Cholesky factors of a matrix with a 6 by 6 block for each pair of bodies that touch.

use crate::mechanics::geometry::{Vec6, vectorized};

/// The share of each diagonal entry that is added to it: some tens of roundings, so that no
/// pivot is only noise.
const RIDGE: f64 = 1e-14;
/// The pivot of an axis along which no contact pushes at all.
const LEAST_PIVOT: f64 = 1e-18;

/// Its six columns.
type Block = [Vec6; 6];

/// The lower triangle, with the bodies in the order of their elimination.
pub struct Cholesky {
    /// Each body's place in that order.
    places: Vec<usize>,
    /// Where each column's blocks start. The diagonal one is first, and the rest follow by row.
    starts: Vec<usize>,
    rows: Vec<usize>,
    /// For each row, the column and index of its blocks left of the diagonal.
    lefts: Vec<Vec<(usize, usize)>>,
    blocks: Vec<Block>,
}

impl Cholesky {
    /// Lays out the factors. Eliminating the body with the fewest neighbours first keeps them
    /// sparse.
    pub fn new(bodies: usize, pairs: impl Iterator<Item = [usize; 2]>) -> Self {
        let mut graph = vec![vec![0_u64; bodies.div_ceil(64)]; bodies];
        let loops = (0..bodies).map(|body| [body, body]);
        for [from, to] in pairs.flat_map(|[a, b]| [[a, b], [b, a]]).chain(loops) {
            graph[from][to / 64] |= 1 << (to % 64);
        }
        let count = |set: &[u64]| set.iter().map(|word| word.count_ones()).sum::<u32>();
        let mut degrees: Vec<u32> = graph.iter().map(|set| count(set)).collect();
        let mut places = vec![0; bodies];
        let mut starts = vec![0];
        let mut rows = Vec::new();
        for place in 0..bodies {
            let body = (0..bodies).min_by_key(|&body| degrees[body]).unwrap_or(0);
            let clique = graph[body].clone();
            for member in (0..bodies).filter(|other| clique[other / 64] >> (other % 64) & 1 == 1) {
                rows.push(member);
                let set = &mut graph[member];
                set.iter_mut()
                    .zip(&clique)
                    .for_each(|(word, more)| *word |= more);
                set[body / 64] &= !(1 << (body % 64));
                degrees[member] = count(set);
            }
            places[body] = place;
            degrees[body] = u32::MAX;
            starts.push(rows.len());
        }
        rows.iter_mut().for_each(|row| *row = places[*row]);
        let mut lefts = vec![Vec::new(); bodies];
        for column in 0..bodies {
            rows[starts[column]..starts[column + 1]].sort_unstable();
            for index in starts[column] + 1..starts[column + 1] {
                lefts[rows[index]].push((column, index));
            }
        }
        Self {
            places,
            starts,
            rows,
            lefts,
            blocks: Vec::new(),
        }
    }

    /// The products of two blocks that `factor` takes.
    pub fn products(&self) -> usize {
        let heights = self.starts.windows(2).map(|ends| ends[1] - ends[0]);
        heights.map(|height| height * (height + 1) / 2).sum()
    }

    pub fn clear(&mut self) {
        self.blocks.clear();
        self.blocks.resize(self.rows.len(), [Vec6::ZERO; 6]);
    }

    /// Adds `left right'` to the block of their two bodies, if that is in the lower triangle.
    pub fn add(&mut self, (body, left): &(usize, [Vec6; 4]), (other, right): &(usize, [Vec6; 4])) {
        let row = self.places[*body];
        let column = self.places[*other];
        let start = self.starts[column];
        if let Ok(offset) = self.rows[start..self.starts[column + 1]].binary_search(&row) {
            for (axis, sum) in self.blocks[start + offset].iter_mut().enumerate() {
                *sum += combination(left, right, axis);
            }
        }
    }

    pub fn factor(&mut self) {
        let mut offsets = vec![0; self.places.len()];
        for (column, ends) in self.starts.windows(2).enumerate() {
            let (done, own) = self.blocks[..ends[1]].split_at_mut(ends[0]);
            for (offset, &row) in self.rows[ends[0]..ends[1]].iter().enumerate() {
                offsets[row] = offset;
            }
            let ridges: [f64; 6] =
                std::array::from_fn(|axis| RIDGE * own[0][axis].0[axis] + LEAST_PIVOT);
            vectorized(
                #[inline(always)]
                || {
                    for &(earlier, first) in &self.lefts[column] {
                        let below = first..self.starts[earlier + 1];
                        let right = done[first];
                        for (left, &row) in done[below.clone()].iter().zip(&self.rows[below]) {
                            let left = *left;
                            let block = &mut own[offsets[row]];
                            for (axis, sum) in block.iter_mut().enumerate() {
                                *sum -= combination(&left, &right, axis);
                            }
                        }
                    }
                },
            );
            for (axis, ridge) in ridges.into_iter().enumerate() {
                let pivot = own[0][axis].0[axis].abs() + ridge;
                own[0][axis].0[axis] = pivot;
                let scale = 1.0 / pivot.sqrt();
                let top = own[0][axis] * scale;
                for block in own.iter_mut() {
                    block[axis] = block[axis] * scale;
                    for later in axis + 1..6 {
                        block[later] -= block[axis] * top.0[later];
                    }
                }
            }
        }
    }

    /// The twists that the matrix takes to `wrenches`.
    pub fn solve(&self, wrenches: &[Vec6]) -> Vec<Vec6> {
        let mut values = vec![Vec6::ZERO; wrenches.len()];
        for (wrench, &place) in wrenches.iter().zip(&self.places) {
            values[place] = *wrench;
        }
        for (column, ends) in self.starts.windows(2).enumerate() {
            let Vec6(value) = &mut values[column];
            let diagonal = &self.blocks[ends[0]];
            for axis in 0..6 {
                let known: f64 = (0..axis)
                    .map(|earlier| diagonal[earlier].0[axis] * value[earlier])
                    .sum();
                value[axis] = (value[axis] - known) / diagonal[axis].0[axis];
            }
            let Vec6(value) = values[column];
            for index in ends[0] + 1..ends[1] {
                for (part, weight) in self.blocks[index].iter().zip(value) {
                    values[self.rows[index]] -= *part * weight;
                }
            }
        }
        for (column, ends) in self.starts.windows(2).enumerate().rev() {
            let Vec6(mut value) = values[column];
            let diagonal = &self.blocks[ends[0]];
            for index in ends[0] + 1..ends[1] {
                for (entry, part) in value.iter_mut().zip(&self.blocks[index]) {
                    *entry -= part.dot(&values[self.rows[index]]);
                }
            }
            for axis in (0..6).rev() {
                let known: f64 = (axis + 1..6)
                    .map(|later| diagonal[axis].0[later] * value[later])
                    .sum();
                value[axis] = (value[axis] - known) / diagonal[axis].0[axis];
            }
            values[column] = Vec6(value);
        }
        self.places.iter().map(|&place| values[place]).collect()
    }
}

/// Column `axis` of `left right'`.
#[inline(always)]
fn combination<const N: usize>(left: &[Vec6; N], right: &[Vec6; N], axis: usize) -> Vec6 {
    let mut sum = left[0] * right[0].0[axis];
    for index in 1..N {
        sum += left[index] * right[index].0[axis];
    }
    sum
}
