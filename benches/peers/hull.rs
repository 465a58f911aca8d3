//! Epsilon as other tools find it: the nearest facet of Qhull's whole hull.

use grasp_monitor::nalgebra::{Point3, Vector3};
use grasp_monitor::{Cone, Contact};
use qhull::Qh;

/// Every edge wrench, six numbers each, with the default centre and length.
pub fn edge_wrenches(contacts: &[Contact]) -> Vec<f64> {
    let count = contacts.len() as f64;
    let center = Point3::from(
        contacts
            .iter()
            .map(|c| c.position.coords)
            .sum::<Vector3<f64>>()
            / count,
    );
    let length = (contacts
        .iter()
        .map(|c| (c.position - center).norm_squared())
        .sum::<f64>()
        / count)
        .sqrt();
    let mut numbers = Vec::new();
    for contact in contacts {
        for edge in contact.cone_edges(Cone::default()) {
            let wrench = edge.moved(&contact.position, &center);
            numbers.extend(wrench.force.iter().chain(&(wrench.torque / length)));
        }
    }
    numbers
}

/// The distance of each facet, with Qhull's default options, which triangulate nothing and check
/// nothing. `None` if it fails.
fn with_distances<T>(
    wrenches: &[f64],
    read: impl FnOnce(&mut dyn Iterator<Item = f64>) -> T,
) -> Option<T> {
    let mut points = wrenches.to_vec();
    // Capturing its messages would charge Qhull for a temporary file.
    let hull = Qh::builder()
        .capture_stderr(false)
        .build(6, &mut points)
        .ok()?;
    Some(read(&mut hull.facets().map(|facet| -facet.offset())))
}

pub fn epsilon(wrenches: &[f64]) -> Option<f64> {
    with_distances(wrenches, |distances| distances.min_by(f64::total_cmp))?
}

/// The share of the facets that are at most a tenth further than the nearest.
pub fn near_share(wrenches: &[f64]) -> Option<f64> {
    let distances: Vec<f64> = with_distances(wrenches, |distances| distances.collect())?;
    let nearest = distances.iter().copied().min_by(f64::total_cmp)?;
    let near = distances.iter().filter(|far| **far <= 1.1 * nearest);
    Some(near.count() as f64 / distances.len() as f64)
}
