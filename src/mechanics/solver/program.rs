//! A load capacity as a sparse conic program for Clarabel: maximize the size of the load,
//! subject to the balance of every body, each contact's cone and each contact's limit.

use clarabel::algebra::CscMatrix;
use clarabel::solver::{DefaultInfo, DefaultSettings, DefaultSolver, IPSolver, SupportedConeT};

use super::capacity::MAX_WORK;
use super::{Load, Undecided};
use crate::mechanics::geometry::Vec6;
use crate::mechanics::model::{Local, Model, ScaledContact};

/// Several times the 10 to 30 that an interior-point solve takes when it succeeds.
const MAX_ITERATIONS: f64 = 150.0;
/// A solve that cannot afford this many is not begun.
const LEAST_ITERATIONS: f64 = 10.0;
/// Rough nanoseconds an iteration, for each entry of the factors.
const ENTRY_WORK: f64 = 60.0;

/// The size of force to expect on each body, and the solver's regularization and relative gap.
pub struct Conditioning {
    pub body_scales: Vec<f64>,
    pub regularization: f64,
    pub tolerance: f64,
}

/// Where the solver stopped. Nothing in it is checked yet.
pub struct Iterate {
    pub size: f64,
    pub forces: Vec<Local>,
    pub twists: Vec<Vec6>,
    pub work: f64,
}

/// A contact's unknowns: the column of each part that it has, and their unit.
struct Unknowns {
    columns: [Option<usize>; 4],
    unit: f64,
}

/// The rows of `A x + s = b`, with `s` in `cones`.
#[derive(Default)]
struct Rows {
    /// The entries of `A`, as triplets.
    row_indices: Vec<usize>,
    column_indices: Vec<usize>,
    values: Vec<f64>,
    bounds: Vec<f64>,
    cones: Vec<SupportedConeT<f64>>,
}

impl Rows {
    fn set(&mut self, row: usize, column: usize, value: f64) {
        if value != 0.0 {
            self.row_indices.push(row);
            self.column_indices.push(column);
            self.values.push(value);
        }
    }

    fn push(&mut self, unknowns: &Unknowns, weights: Local, bound: f64) {
        for (column, weight) in unknowns.columns.into_iter().zip(weights) {
            if let Some(column) = column {
                self.set(self.bounds.len(), column, weight);
            }
        }
        self.bounds.push(bound);
    }

    fn constrain(
        &mut self,
        model: &Model,
        contact: &ScaledContact,
        unknowns: &Unknowns,
        limit: f64,
    ) {
        let faces = model.section.faces(contact.basis.used());
        self.push(unknowns, [unknowns.unit / limit, 0.0, 0.0, 0.0], 1.0);
        for &[x, y, z] in faces.iter().flatten() {
            self.push(unknowns, [-1.0, x, y, z], 0.0);
        }
        self.cones.push(SupportedConeT::NonnegativeConeT(
            1 + faces.as_ref().map_or(0, Vec::len),
        ));
        if faces.is_none() {
            let first_row = self.bounds.len();
            for &column in unknowns.columns.iter().flatten() {
                self.set(self.bounds.len(), column, -1.0);
                self.bounds.push(0.0);
            }
            self.cones.push(SupportedConeT::SecondOrderConeT(
                self.bounds.len() - first_row,
            ));
        }
    }
}

pub fn solve(
    model: &Model,
    limits: &[f64],
    load: &Load,
    conditioning: &Conditioning,
) -> Result<Iterate, Undecided> {
    let axes = Vec6::axes(model.planar);
    let scales = &conditioning.body_scales;
    let equations = axes.len() * model.frames.len();
    let mut rows = Rows::default();
    rows.bounds.resize(equations, 0.0);
    rows.cones.push(SupportedConeT::ZeroConeT(equations));
    let apply = |rows: &mut Rows, body: usize, column: usize, wrench: Vec6| {
        for (offset, &axis) in axes.iter().enumerate() {
            rows.set(
                body * axes.len() + offset,
                column,
                wrench.0[axis] / scales[body],
            );
        }
    };
    for (body, direction) in load.directions.iter().enumerate() {
        apply(&mut rows, body, 0, *direction);
    }
    let mut width = 1;
    let mut all_unknowns = Vec::new();
    for (contact, &limit) in model.contacts.iter().zip(limits) {
        let [first, second, torsion] = contact.basis.used();
        let columns = [true, first, second, torsion].map(|used| {
            (used && limit > 0.0).then(|| {
                width += 1;
                width - 1
            })
        });
        let unit = contact
            .sides()
            .map(|(body, _)| scales[body])
            .fold(limit, f64::min);
        let unknowns = Unknowns { columns, unit };
        for (body, basis) in contact.sides() {
            for (column, wrench) in columns.into_iter().zip(basis.0) {
                if let Some(column) = column {
                    apply(&mut rows, body, column, wrench * unit);
                }
            }
        }
        if limit > 0.0 {
            rows.constrain(model, contact, &unknowns, limit);
        }
        all_unknowns.push(unknowns);
    }

    let (solver, work) = run(rows, width, equations, conditioning)?;
    let primal = &solver.solution.x;
    let dual = &solver.solution.z;
    let force = |c: &Unknowns| {
        c.columns
            .map(|column| column.map_or(0.0, |at| primal[at] * c.unit))
    };
    let twist = |(prices, scale): (&[f64], &f64)| {
        let parts = axes
            .iter()
            .zip(prices)
            .map(|(&axis, price)| Vec6::axis(axis) * (-price / scale));
        parts.fold(Vec6::ZERO, |twist, part| twist + part)
    };
    Ok(Iterate {
        size: primal[0],
        forces: all_unknowns.iter().map(force).collect(),
        twists: dual.chunks(axes.len()).zip(scales).map(twist).collect(),
        work,
    })
}

/// Maximizes the first unknown. Returns the solver and its work.
fn run(
    rows: Rows,
    width: usize,
    equations: usize,
    conditioning: &Conditioning,
) -> Result<(DefaultSolver<f64>, f64), Undecided> {
    if !rows.values.iter().all(|value| value.is_finite()) {
        return Err(Undecided);
    }
    let height = rows.bounds.len();
    let matrix = CscMatrix::new_from_triplets(
        height,
        width,
        rows.row_indices,
        rows.column_indices,
        rows.values,
    );
    let mut cost = vec![0.0; width];
    cost[0] = -1.0;
    let settings = DefaultSettings {
        verbose: false,
        presolve_enable: false,
        tol_gap_abs: 1e-2 * conditioning.tolerance,
        tol_gap_rel: conditioning.tolerance,
        tol_feas: 1e-1 * conditioning.tolerance,
        static_regularization_constant: conditioning.regularization,
        ..DefaultSettings::default()
    };
    let no_quadratic = CscMatrix::zeros((width, width));
    let mut solver = DefaultSolver::new(
        &no_quadratic,
        &cost,
        &matrix,
        &rows.bounds,
        &rows.cones,
        settings,
    )
    .map_err(|_| Undecided)?;
    let factors = &solver.info.linsolver;
    let fill = factors.nnzL.saturating_sub(factors.nnzA) as f64;
    let step_work = ENTRY_WORK * factors.nnzL as f64 + fill * fill / equations as f64;
    let iterations = (MAX_WORK / step_work).min(MAX_ITERATIONS);
    if iterations < LEAST_ITERATIONS {
        return Err(Undecided);
    }
    solver.set_termination_callback(move |info: &DefaultInfo<f64>| {
        f64::from(info.iterations) >= iterations
    });
    solver.solve();
    let work = step_work * f64::from(solver.solution.iterations + 1);
    Ok((solver, work))
}
