//! Analyses whose proofs have been verified.

use grasp_monitor::{Analysis, Scene, analyze};

use crate::verify;

pub fn analysed(scene: &Scene) -> Result<Analysis, String> {
    let analysis = analyze(scene).map_err(|fault| fault.to_string())?;
    verify::proofs(scene, &analysis)
        .map_err(|why| format!("{} bodies, {:?}: {why}", scene.bodies.len(), scene.cone))?;
    Ok(analysis)
}

pub fn holds(scene: &Scene) -> Result<bool, String> {
    Ok(analysed(scene)?
        .equilibrium
        .is_some_and(|equilibrium| equilibrium.holds() == Some(true)))
}

pub fn with_friction(scene: &Scene, factor: f64) -> Scene {
    let mut scene = scene.clone();
    scene
        .contacts
        .iter_mut()
        .for_each(|contact| contact.friction = contact.friction.scaled(factor));
    scene
}
