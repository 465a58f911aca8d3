//! The least friction and the largest acceleration at which a load is still held.

use nalgebra::{Unit, Vector3};

use super::equilibrium::{Margin, limits_of, margin};
use super::model::Model;
use super::reach::{Load, Undecided};
use super::{Bounds, Invalid, Motion, Scene, Wrench};

/// Friction that must grow more than this is no help.
const MAX_FACTOR: f64 = 1024.0;
/// A bracket's width is measured against no less than this.
const SMALL: f64 = 0.01;

/// When a search stops.
#[derive(Clone, Copy, Debug)]
pub struct Resolution {
    /// The bracket's width over its upper end.
    pub width: f64,
    /// In rough nanoseconds of sparse solves.
    pub work: f64,
}

/// A value at which the load is held, and one at which it is not.
struct Bracket<F> {
    held: f64,
    lost: f64,
    attempt: F,
    work_left: f64,
}

impl<F: Fn(f64) -> Result<Margin, Undecided>> Bracket<F> {
    /// Moves one end to `value`, and says whether the load is held there.
    fn test(&mut self, value: f64) -> Result<bool, Undecided> {
        if self.work_left <= 0.0 {
            return Err(Undecided);
        }
        let margin = (self.attempt)(value)?;
        self.work_left -= margin.work;
        *(if margin.holds() {
            &mut self.held
        } else {
            &mut self.lost
        }) = value;
        Ok(margin.holds())
    }

    fn narrow(&mut self, width: f64, small: f64) -> Result<(), Undecided> {
        while (self.held - self.lost).abs()
            > width * self.held.abs().max(self.lost.abs()).max(small)
        {
            let (held, lost) = (self.held, self.lost);
            // Solvers fail right at a threshold, which a round midpoint may hit exactly.
            let between = |share: f64| held + share * (lost - held);
            self.test(between(0.501))
                .or_else(|_| self.test(between(0.3)))?;
        }
        Ok(())
    }

    fn bounds(&self, outcome: Result<(), Undecided>) -> Bounds {
        let (lower, upper) = (self.held.min(self.lost), self.held.max(self.lost));
        Bounds {
            lower,
            upper,
            converged: outcome.is_ok(),
        }
    }
}

/// The least factor on all friction that holds the load; its upper bound does hold it.
/// `at_present` is the margin at a factor of 1, and `guess` is an earlier answer.
pub fn friction_factor(
    model: &Model,
    limits: &[f64],
    load: &Load,
    at_present: &Margin,
    guess: Option<Bounds>,
    resolution: Resolution,
) -> Bounds {
    let (held, lost) = if at_present.holds() {
        (1.0, 0.0)
    } else {
        (f64::INFINITY, 1.0)
    };
    let attempt = |factor| margin(&model.with_friction(factor), limits, load);
    let work_left = resolution.work - at_present.work;
    let mut bracket = Bracket {
        held,
        lost,
        attempt,
        work_left,
    };
    let mut search = || {
        for factor in guess
            .into_iter()
            .flat_map(|guess| [guess.upper, guess.lower])
        {
            if bracket.lost < factor && factor < bracket.held {
                bracket.test(factor)?;
            }
        }
        if bracket.lost == 0.0 && bracket.test(0.0)? {
            return Ok(());
        }
        while bracket.held.is_infinite() {
            if bracket.lost >= MAX_FACTOR {
                bracket.lost = f64::INFINITY;
                return Ok(());
            }
            bracket.test((2.0 * bracket.lost * bracket.lost).min(MAX_FACTOR))?;
        }
        bracket.narrow(resolution.width, SMALL)
    };
    let outcome = search();
    bracket.bounds(outcome)
}

/// The largest acceleration of the support along `direction`, in m/s², that the bodies survive.
/// The rest of the scene's motion stays. The lower bound is survived.
///
/// `None` if they survive neither the scene's own acceleration along `direction` nor none.
///
/// ```
/// use grasp_monitor::nalgebra::{Vector3, point};
/// use grasp_monitor::{Body, Contact, Friction, Scene, max_acceleration};
///
/// // A low box on a tray slides at mu g.
/// let feet = [-0.1, 0.1].map(|x| {
///     Contact::new(point![x, 0.0, 0.0], Vector3::y_axis()).with_friction(Friction::point(0.3))
/// });
/// let mut tray = Scene::planar(feet.to_vec());
/// tray.bodies.push(Body::new(1.0, point![0.0, 0.05, 0.0]));
/// let limit = max_acceleration(&tray, Vector3::x_axis())?.expect("it stands at rest");
/// assert!((limit.lower - 0.3 * 9.81).abs() < 1e-4);
/// # Ok::<(), grasp_monitor::Invalid>(())
/// ```
pub fn max_acceleration(
    scene: &Scene,
    direction: Unit<Vector3<f64>>,
) -> Result<Option<Bounds>, Invalid> {
    scene.validate()?;
    if scene.bodies.is_empty() {
        return Err(Invalid::new("bodies", "an acceleration limit needs bodies"));
    }
    if !direction.norm().is_finite() || (scene.planar && direction.z != 0.0) {
        return Err(Invalid::new(
            "direction",
            "the direction must be finite, and in a planar scene's plane",
        ));
    }
    let (model, limits) = (
        Model::of_scene(scene, scene.cone),
        limits_of(&scene.contacts),
    );
    let present = scene.motion.linear_acceleration.dot(&direction);
    let attempt = |value: f64| {
        let linear_acceleration =
            scene.motion.linear_acceleration + direction.scale(value - present);
        let motion = Motion {
            linear_acceleration,
            ..scene.motion
        };
        margin(&model, &limits, &Load::of_scene(&model, scene, &motion))
    };
    let inertia = scene.bodies.iter().zip(&model.frames).map(|(body, frame)| {
        let force = direction.scale(-body.mass);
        frame.scale(
            &Wrench {
                force,
                torque: Vector3::zeros(),
            },
            &body.com,
        )
    });
    let inertia = Load::new(&model, inertia.collect(), 0.0);
    let unit = [scene.gravity.norm(), present.abs(), 1.0]
        .into_iter()
        .find(|&size| size > 0.0)
        .unwrap_or(1.0);
    let mut bracket = Bracket {
        held: f64::NEG_INFINITY,
        lost: f64::INFINITY,
        attempt,
        work_left: 3e10,
    };
    let mut search = || {
        if !bracket.test(present)? && (present == 0.0 || !bracket.test(0.0)?) {
            return Ok(());
        }
        if margin(&model, &limits, &inertia)?.factor.is_infinite() {
            (bracket.held, bracket.lost) = (f64::INFINITY, f64::INFINITY);
            return Ok(());
        }
        if bracket.lost < bracket.held {
            bracket.lost = f64::INFINITY;
        }
        while bracket.lost.is_infinite() {
            let next = bracket.held + unit + 3.0 * bracket.held.abs();
            bracket.test(Some(next).filter(|next| *next < 1e100).ok_or(Undecided)?)?;
        }
        let width = if scene.bodies.len() == 1 { 1e-6 } else { 1e-4 };
        bracket.narrow(width, SMALL * unit)
    };
    let outcome = search();
    let never_held = outcome.is_ok() && bracket.held == f64::NEG_INFINITY;
    Ok((!never_held).then(|| bracket.bounds(outcome)))
}
