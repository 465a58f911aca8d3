//! Single results, for asking what would happen if things were otherwise. Each costs a fraction
//! of a whole analysis. All use the exact cone.

use nalgebra::Point3;

use super::loads::{EXACT, is_usable_load, live_load};
use crate::mechanics::equilibrium::{balance, limits_of, verdict};
use crate::mechanics::model::{Contact, Frame, Model, Scene, Wrench, is_usable};
use crate::mechanics::solver::{Load, load_capacity};

/// The `required_force` of one body under a load about the origin; NaN if it is undecided.
pub fn required_force(contacts: &[Contact], load: &Wrench) -> f64 {
    if !is_usable_load(load) || !is_usable(contacts, EXACT) {
        return f64::NAN;
    }
    let frame = Frame::of_contacts(contacts);
    let model = Model::grasp(contacts, false, EXACT, frame);
    let load = live_load(&model, frame.scale(load, &Point3::origin()));
    if load.size == 0.0 {
        return 0.0;
    }
    let capacity = load_capacity(&model, &vec![1.0; contacts.len()], &load);
    capacity.map_or(f64::NAN, |capacity| load.size / capacity.size)
}

/// Whether a scene's bodies are proven to be held.
pub fn scene_holds(scene: &Scene) -> bool {
    loaded(scene).is_some_and(|(model, load)| {
        verdict(&model, &limits_of(&scene.contacts), &load).is_ok_and(|(holds, _)| holds)
    })
}

/// A scene's `required_force` if it is proven to be held, and otherwise infinity.
pub fn holding_force(scene: &Scene) -> f64 {
    let force = loaded(scene).and_then(|(model, load)| {
        let balance = balance(&model, &limits_of(&scene.contacts), &load);
        let holds = balance.margin.is_ok_and(|margin| margin.holds());
        balance.required_force.ok().filter(|_| holds)
    });
    force.unwrap_or(f64::INFINITY)
}

fn loaded(scene: &Scene) -> Option<(Model, Load)> {
    (scene.validate().is_ok() && !scene.bodies.is_empty()).then(|| {
        let model = Model::of_scene(scene, EXACT);
        let load = Load::of_scene(&model, scene, &scene.motion);
        (model, load)
    })
}
