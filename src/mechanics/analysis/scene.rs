//! Answers every question about a scene.

use super::proofs::{closure, motions, plainest_escape};
use super::{Analysis, Closure, Equilibrium};
use crate::mechanics::Bounds;
use crate::mechanics::closure::{self, Budget, Demand, closure_depth, depths, disturbance};
use crate::mechanics::equilibrium::{
    Balance, Resolution, balance, friction_factor, limits_of, relax,
};
use crate::mechanics::geometry::{Depth, Polytope, Vec6};
use crate::mechanics::model::{Frame, Invalid, Model, Scene};
use crate::mechanics::solver::Load;

/// Every result that applies to the scene, each verdict with its proof.
/// The [crate's documentation](crate) has examples.
pub fn analyze(scene: &Scene) -> Result<Analysis, Invalid> {
    scene.validate()?;
    let (frame, model) = (Frame::of_scene(scene), Model::of_scene(scene, scene.cone));
    let mut analysis = Analysis {
        center: frame.center,
        length: frame.length,
        ..Analysis::default()
    };
    if scene.bodies.len() <= 1 {
        let polytope = &mut Polytope::default();
        let (natural, epsilon) =
            depths(scene, &model, polytope, Budget::THOROUGH, closure::epsilon);
        let frictionless = model.with_friction(0.0);
        let form = closure_depth(&frictionless, polytope, Budget::THOROUGH);
        analysis.force_closure = Some(closure(&model, &natural, &frame.center));
        analysis.form_closure = Some(closure(&frictionless, &form, &frame.center));
        analysis.epsilon = Some(bounds(&epsilon));
    }
    if !scene.bodies.is_empty() {
        judge_load(scene, &model, &mut analysis);
    }
    let has_load = !scene.bodies.is_empty();
    let outcomes = [
        (
            "force_closure",
            analysis.force_closure == Some(Closure::Undecided),
        ),
        (
            "form_closure",
            analysis.form_closure == Some(Closure::Undecided),
        ),
        (
            "holds",
            analysis.equilibrium == Some(Equilibrium::Undecided),
        ),
        ("load_margin", has_load && analysis.load_margin.is_none()),
        (
            "required_force",
            has_load && analysis.required_force.is_none(),
        ),
        (
            "friction_factor",
            has_load && analysis.friction_factor.is_none(),
        ),
    ];
    analysis.undecided = outcomes
        .iter()
        .filter(|(_, failed)| *failed)
        .map(|(name, _)| *name)
        .collect();
    Ok(analysis)
}

/// The Ferrari-Canny radius alone, for ranking many grasps of one body. It is positive exactly
/// when there is force closure.
///
/// ```
/// use grasp_monitor::nalgebra::{Unit, vector};
/// use grasp_monitor::{Contact, Friction, Scene, epsilon};
///
/// let fingers = [0.0_f64, 120.0, 240.0].map(|degrees| {
///     let (sin, cos) = degrees.to_radians().sin_cos();
///     let outwards = vector![cos, sin, 0.0];
///     Contact::new(outwards.into(), Unit::new_normalize(-outwards))
///         .with_friction(Friction::point(0.5))
/// });
/// let quality = epsilon(&Scene::planar(fingers.to_vec()))?;
/// assert!((quality.lower - 0.5).abs() < 1e-9);
/// # Ok::<(), grasp_monitor::Invalid>(())
/// ```
pub fn epsilon(scene: &Scene) -> Result<Bounds, Invalid> {
    scene.validate_grasp()?;
    let model = Model::of_scene(scene, scene.cone);
    let (_, depth) = Polytope::borrow(|polytope| {
        depths(scene, &model, polytope, Budget::THOROUGH, closure::epsilon)
    });
    Ok(bounds(&depth))
}

fn bounds(depth: &Depth) -> Bounds {
    Bounds {
        lower: depth.lower,
        upper: depth.upper,
        converged: depth.converged,
    }
}

fn judge_load(scene: &Scene, model: &Model, analysis: &mut Analysis) {
    let (limits, load) = (
        limits_of(&scene.contacts),
        Load::of_scene(model, scene, &scene.motion),
    );
    let balance = balance(model, &limits, &load);
    analysis.equilibrium = Some(equilibrium(scene, model, &limits, &load, &balance));
    analysis.required_force = balance.required_force.ok();
    if let Ok(margin) = &balance.margin {
        let width = if scene.bodies.len() == 1 { 1e-6 } else { 1e-3 };
        let resolution = Resolution {
            width,
            work: 1e10,
            coarse_work: 1e11,
        };
        analysis.load_margin = Some(margin.factor);
        analysis.friction_factor = Some(friction_factor(
            model, &limits, &load, margin, None, resolution,
        ));
    }
    let ([body], true) = (
        &scene.bodies[..],
        limits.iter().all(|limit| limit.is_finite()),
    ) else {
        return;
    };
    if balance.margin.is_ok_and(|margin| !margin.holds()) {
        analysis.disturbance_margin = Some(Bounds {
            lower: 0.0,
            upper: 0.0,
            converged: true,
        });
        return;
    }
    let chosen = Model::in_margin_frame(scene);
    let frame = chosen.frames[0];
    let load = frame.scale(&body.total_load(&scene.gravity, &scene.motion), &body.com);
    let depth = disturbance(
        &chosen,
        &limits,
        load,
        f64::INFINITY,
        Demand::Value,
        &mut Vec::new(),
        Budget::THOROUGH,
    );
    analysis.disturbance_margin = Some(bounds(&depth));
    analysis.weakest_direction = Some(frame.wrench(&-depth.direction));
}

fn equilibrium(
    scene: &Scene,
    model: &Model,
    limits: &[f64],
    load: &Load,
    balance: &Balance,
) -> Equilibrium {
    let Ok(margin) = &balance.margin else {
        return Equilibrium::Undecided;
    };
    if margin.holds() {
        let least = &balance.least_forces;
        let fits = !least.is_empty()
            && least
                .iter()
                .zip(limits)
                .all(|(force, limit)| force[0] <= *limit);
        let mut forces = if fits {
            least.clone()
        } else {
            margin.forces.clone()
        };
        if scene.bodies.len() == 1 {
            relax(model, &mut forces);
        }
        return Equilibrium::Holds {
            forces: model.contact_forces(&forces),
        };
    }
    if let Some(escape) = &balance.escape {
        let plainest: Option<[Vec6; 1]> = plainest_escape(model, load).map(|twist| [twist]);
        let twists = plainest.as_ref().map_or(&escape[..], |twist| twist);
        return Equilibrium::Moves {
            motions: motions(scene, model, twists),
        };
    }
    let resistances: Vec<f64> = model
        .contacts
        .iter()
        .map(|contact| model.resistance(contact, &margin.twists))
        .collect();
    let strongest = resistances.iter().copied().fold(0.0, f64::max);
    let is_at_limit =
        |&index: &usize| limits[index].is_finite() && resistances[index] > 1e-4 * strongest;
    Equilibrium::Overloaded {
        motions: motions(scene, model, &margin.twists),
        at_limit: (0..limits.len()).filter(is_at_limit).collect(),
    }
}
