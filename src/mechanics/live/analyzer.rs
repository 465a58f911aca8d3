//! The analysis that the monitor repeats on every cycle.

use nalgebra::Point3;

use super::LiveAnalysis;
use crate::mechanics::Bounds;
use crate::mechanics::analysis::escape;
use crate::mechanics::closure::{
    Budget, WarmStart, closure_depth, depths, disturbance, epsilon, is_closed,
};
use crate::mechanics::equilibrium::{
    Margin, Resolution, balance, friction_factor, limits_of, relax, tighten,
};
use crate::mechanics::geometry::{Depth, Polytope, Vec6};
use crate::mechanics::model::{Cone, Contact, Fit, Frame, Model, Scene, Wrench, is_usable};
use crate::mechanics::solver::{Load, Undecided};

/// Newtons of a live load that may be the rounding of the sum that made it.
const LOAD_NOISE: f64 = 1e-11;
/// For the disturbance margin, an unlimited contact gives this many times the other forces.
const UNLIMITED: f64 = 300.0;
const FRICTION_RESOLUTION: Resolution = Resolution {
    width: 0.01,
    work: 2e8,
};

/// Analyses a grasp again and again, with bounded work. Each cycle goes on from the last, which
/// changes no result by more than its tolerance.
///
/// `holds`, `load_margin` and `required_force` use the exact cone, and the rest the given one.
/// Input that is not finite gives an undecided result.
///
/// ```
/// use grasp_monitor::nalgebra::{Vector3, point, vector};
/// use grasp_monitor::{Cone, Contact, Friction, LiveAnalyzer, Wrench};
///
/// let pads = [
///     Contact::new(point![-0.02, 0.0, 0.0], Vector3::x_axis()),
///     Contact::new(point![0.02, 0.0, 0.0], -Vector3::x_axis()),
/// ]
/// .map(|pad| pad.with_friction(Friction::soft(0.5, 0.004)).with_max_force(10.0));
/// let weight = Wrench { force: vector![0.0, 0.0, -5.0], ..Wrench::default() };
/// let now = LiveAnalyzer::default().grasp(&pads, &[weight], Cone::default());
/// assert!(now.holds && (now.load_margin - 2.0).abs() < 1e-6);
/// ```
#[derive(Debug, Default)]
pub struct LiveAnalyzer {
    polytope: Polytope,
    /// One for each load.
    warm_starts: Vec<WarmStart>,
    /// The last grasp's contacts and cone, and the results that need nothing else.
    last_shape: Option<(Vec<Contact>, Cone, LiveAnalysis)>,
    last_assembly: Option<(Scene, LiveAnalysis)>,
    last_friction: Option<Bounds>,
}

impl LiveAnalyzer {
    /// Judges one body against the worst of `loads`, whose torques are about the origin.
    pub fn grasp(&mut self, contacts: &[Contact], loads: &[Wrench], cone: Cone) -> LiveAnalysis {
        let are_usable = loads
            .iter()
            .all(|load| load.is_finite() && load.force.amax().max(load.torque.amax()) < 1e30);
        if !are_usable || !is_usable(contacts, cone) {
            return LiveAnalysis {
                undecided: true,
                ..LiveAnalysis::default()
            };
        }
        let frame = Frame::of_contacts(contacts);
        let model = Model::grasp(contacts, false, cone, frame);
        let mut result = self.shape(contacts, cone, &model);
        let exact = Model::grasp(contacts, false, exact(cone), frame);
        let limits = limits_of(contacts);
        let wrenches: Vec<Vec6> = loads
            .iter()
            .map(|load| frame.scale(load, &Point3::origin()))
            .collect();
        let noise = LOAD_NOISE * (1.0 + frame.remoteness());
        let loads = wrenches
            .iter()
            .map(|&wrench| Load::new(&exact, vec![wrench], noise));
        match judge_loads(&exact, &limits, loads, &mut result) {
            Ok(Some(_)) => self.disturb(&model, &limits, &wrenches, &mut result),
            Ok(None) => {}
            Err(Undecided) => result.undecided = true,
        }
        result
    }

    /// Judges a scene's bodies. Closure and the margins that go with it need at most one.
    pub fn assembly(&mut self, scene: &Scene) -> LiveAnalysis {
        if let Some((_, result)) = self
            .last_assembly
            .as_ref()
            .filter(|(last, _)| last == scene)
        {
            return result.clone();
        }
        let mut result = LiveAnalysis::default();
        result.undecided |=
            scene.validate().is_err() || self.judge_scene(scene, &mut result).is_err();
        self.last_assembly = Some((scene.clone(), result.clone()));
        result
    }

    fn judge_scene(&mut self, scene: &Scene, result: &mut LiveAnalysis) -> Result<(), Undecided> {
        let frame = Frame::of_scene(scene);
        (result.center, result.length) = (frame.center, frame.length);
        if scene.bodies.len() <= 1 {
            let model = Model::of_scene(scene, scene.cone);
            let (natural, epsilon) = depths(scene, &model, &mut self.polytope, Budget::LIVE);
            self.judge_closure(&model, &natural, &epsilon, result);
        }
        let (model, limits) = (
            Model::of_scene(scene, exact(scene.cone)),
            limits_of(&scene.contacts),
        );
        let load = Load::of_scene(&model, scene, &scene.motion);
        let loads = (!scene.bodies.is_empty()).then(|| load.clone());
        let Some(margin) = judge_loads(&model, &limits, loads.into_iter(), result)? else {
            return Ok(());
        };
        let factor = friction_factor(
            &model,
            &limits,
            &load,
            &margin,
            self.last_friction,
            FRICTION_RESOLUTION,
        );
        (self.last_friction, result.friction_factor) = (Some(factor), factor.upper);
        result.work_limited |= !factor.converged;
        if let [body] = &scene.bodies[..] {
            let load = frame.scale(&body.total_load(&scene.gravity, &scene.motion), &body.com);
            self.disturb(&Model::in_margin_frame(scene), &limits, &[load], result);
        }
        Ok(())
    }

    /// The results that depend on neither forces nor loads.
    fn shape(&mut self, contacts: &[Contact], cone: Cone, model: &Model) -> LiveAnalysis {
        let geometry = |c: &Contact| (c.position, c.normal, c.tangent, c.friction);
        if let Some((last, last_cone, result)) = &self.last_shape
            && *last_cone == cone
            && last.iter().map(geometry).eq(contacts.iter().map(geometry))
        {
            return result.clone();
        }
        let Frame { center, length } = model.frames[0];
        let mut result = LiveAnalysis {
            center,
            length,
            ..LiveAnalysis::default()
        };
        let epsilon = epsilon(model, &mut self.polytope, Budget::LIVE);
        self.judge_closure(model, &epsilon, &epsilon, &mut result);
        self.last_shape = Some((contacts.to_vec(), cone, result.clone()));
        result
    }

    fn judge_closure(
        &mut self,
        model: &Model,
        natural: &Depth,
        epsilon: &Depth,
        result: &mut LiveAnalysis,
    ) {
        (result.epsilon, result.epsilon_upper) = (epsilon.lower, epsilon.upper);
        result.work_limited |= !epsilon.converged;
        match is_closed(model, natural) {
            Ok(true) => result.force_closure = true,
            Ok(false) => result.escape = Some(escape(model, natural, &result.center)),
            Err(Undecided) => result.undecided = true,
        }
        result.form_closure = result.force_closure
            && model.contacts.len() > Vec6::axes(model.planar).len()
            && self.is_surely_closed(&model.with_friction(0.0));
    }

    fn is_surely_closed(&mut self, model: &Model) -> bool {
        closure_depth(model, &mut self.polytope, Budget::LIVE).lower > 0.0
    }

    /// The least disturbance margin under any of `loads`.
    fn disturb(
        &mut self,
        model: &Model,
        limits: &[f64],
        loads: &[Vec6],
        result: &mut LiveAnalysis,
    ) {
        result.disturbance_margin = if result.holds { f64::INFINITY } else { 0.0 };
        if !result.holds || self.is_unbreakable(model, limits, result.force_closure) {
            return;
        }
        let others: f64 = limits.iter().filter(|limit| limit.is_finite()).sum();
        let unlimited = UNLIMITED * (others + result.required_force);
        let finite = limits
            .iter()
            .map(|&limit| if limit.is_finite() { limit } else { unlimited });
        let limits: Vec<f64> = finite.collect();
        // The load of least margin is likely to be the weakest here too, and cuts the others short.
        let worst = result.worst_load.unwrap_or(0);
        self.warm_starts
            .resize_with(loads.len(), WarmStart::default);
        for index in (worst..loads.len()).chain(0..worst) {
            let least = result.disturbance_margin;
            let depth = disturbance(
                model,
                &limits,
                loads[index],
                least,
                &mut self.warm_starts[index],
                Budget::LIVE,
            );
            result.work_limited |= !depth.converged;
            if depth.lower < least {
                result.disturbance_margin = depth.lower;
                result.weakest_direction = Some(model.frames[0].wrench(&-depth.direction));
            }
        }
    }

    /// Whether the unlimited contacts alone have closure.
    fn is_unbreakable(&mut self, model: &Model, limits: &[f64], has_closure: bool) -> bool {
        has_closure && limits.contains(&f64::INFINITY) && {
            let mut unlimited = model.clone();
            let mut limits = limits.iter();
            unlimited
                .contacts
                .retain(|_| limits.next() == Some(&f64::INFINITY));
            self.is_surely_closed(&unlimited)
        }
    }
}

fn exact(cone: Cone) -> Cone {
    Cone {
        fit: Fit::Exact,
        ..cone
    }
}

/// Fills in the load results, and returns the margin of the worst load if there is one.
fn judge_loads(
    model: &Model,
    limits: &[f64],
    loads: impl Iterator<Item = Load>,
    result: &mut LiveAnalysis,
) -> Result<Option<Margin>, Undecided> {
    let mut worst = None;
    for (index, load) in loads.enumerate() {
        let balance = balance(model, limits, &load);
        let (margin, required) = (balance.margin?, balance.required_force?);
        // Between equal margins, such as two that are unbounded, the load that needs more is worse.
        let is_tied_and_heavier =
            margin.factor == result.load_margin && required > result.required_force;
        if index == 0 || margin.factor < result.load_margin || is_tied_and_heavier {
            (result.worst_load, result.load_margin) = (Some(index), margin.factor);
            worst = Some((margin, balance.least_forces));
        }
        result.required_force = result.required_force.max(required);
    }
    let Some((margin, least_forces)) = worst else {
        return Ok(None);
    };
    result.holds = margin.holds();
    let mut forces = if result.holds {
        margin.forces.clone()
    } else {
        least_forces
    };
    if model.frames.len() == 1 && !forces.is_empty() {
        if result.holds {
            tighten(model, limits, &mut forces);
        }
        relax(model, &mut forces);
    }
    result.forces = model.contact_forces(&forces);
    Ok(Some(margin))
}
