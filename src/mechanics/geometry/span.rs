//! The QR factors of a simplex's edges, built one edge at a time.

use super::Vec6;

#[derive(Clone, Debug, Default)]
pub struct Span {
    len: usize,
    basis: [Vec6; 6],
    /// Each edge's coordinates in `basis`: the columns of a triangular matrix.
    edges: [[f64; 6]; 6],
}

impl Span {
    pub fn basis(&self) -> &[Vec6] {
        &self.basis[..self.len]
    }

    /// Keeps only the first `len` edges.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Adds an edge, unless it rises no more than `least_height` out of the span.
    pub fn push(&mut self, edge: Vec6, least_height: f64) -> bool {
        let (mut coordinates, rest) = self.split(edge);
        let height = rest.norm();
        let rises = self.len < 6 && height > least_height;
        if rises {
            coordinates[self.len] = height;
            self.edges[self.len] = coordinates;
            self.basis[self.len] = rest * (1.0 / height);
            self.len += 1;
        }
        rises
    }

    /// The coordinates of `vector` in the basis, and its part across the span.
    pub fn split(&self, vector: Vec6) -> ([f64; 6], Vec6) {
        let mut coordinates = [0.0; 6];
        let mut rest = vector;
        // The second pass restores the orthogonality that cancellation took from the first.
        for _ in 0..2 {
            let before = rest;
            for (axis, coordinate) in self.basis().iter().zip(&mut coordinates) {
                let along = axis.dot(&before);
                *coordinate += along;
                rest -= *axis * along;
            }
            if rest.dot(&rest) > 0.25 * before.dot(&before) {
                break;
            }
        }
        (coordinates, rest)
    }

    /// The weights on the edges that give these coordinates.
    pub fn weights(&self, mut coordinates: [f64; 6]) -> [f64; 6] {
        for (index, edge) in self.edges[..self.len].iter().enumerate().rev() {
            let weight = coordinates[index] / edge[index];
            coordinates[index] = weight;
            for earlier in 0..index {
                coordinates[earlier] -= weight * edge[earlier];
            }
        }
        coordinates
    }

    /// A unit vector across the span, within `axes`, which the span must not fill.
    pub fn across(&self, axes: &[usize]) -> Vec6 {
        let covered = |axis: usize| -> f64 { self.basis().iter().map(|b| b.0[axis].powi(2)).sum() };
        let covers = axes.iter().map(|&axis| (covered(axis), axis));
        let freest = covers.min_by(|a, b| a.0.total_cmp(&b.0));
        self.split(Vec6::axis(freest.map_or(0, |(_, axis)| axis)))
            .1
            .unit()
    }
}
