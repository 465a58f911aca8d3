//! A parallel gripper that makes a good pick, closes on nothing, and has an object pulled from it.
//! Its jaws close along the palm's x, and gravity is the palm's -z.

use nalgebra::{Isometry3, Vector3};

use crate::bag::Bag;

pub const SECONDS: f64 = 10.5;
pub const MU: f64 = 0.7;
/// Each finger's name, and the way that it pushes along x.
pub const SIDES: [(&str, f64); 2] = [("left", 1.0), ("right", -1.0)];

/// Straight lines between the corners, and level outside them.
pub fn profile(time: f64, corners: &[(f64, f64)]) -> f64 {
    let next = corners
        .partition_point(|corner| corner.0 <= time)
        .clamp(1, corners.len() - 1);
    let (start, from) = corners[next - 1];
    let (end, to) = corners[next];
    from + (to - from) * ((time - start) / (end - start)).clamp(0.0, 1.0)
}

/// Metres from the middle to each pad, which is the joint's position too.
#[rustfmt::skip]
pub fn opening(time: f64) -> f64 {
    profile(time, &[
        (1.0, 0.04), (1.2, 0.02), (3.6, 0.02), (3.8, 0.04), (4.5, 0.04), (4.8, 0.001), (5.2, 0.001),
        (5.5, 0.04), (6.0, 0.04), (6.2, 0.02), (9.4, 0.02), (9.6, 0.001),
    ])
}

/// One pad's force on the object, in the palm's axes.
#[rustfmt::skip]
pub fn force(time: f64, side: f64) -> Vector3<f64> {
    let squeeze = profile(time, &[
        (1.2, 0.0), (1.25, 10.0), (3.5, 10.0), (3.6, 0.0), (6.2, 0.0), (6.25, 10.0), (9.4, 10.0), (9.41, 0.0),
    ]);
    let load = profile(time, &[
        (1.7, 0.0), (1.9, 2.0), (2.9, 2.0), (3.1, 0.0), (6.7, 0.0), (6.9, 2.0), (7.2, 2.0),
        (9.2, 10.0 * MU), (9.4, 10.0 * MU), (9.41, 0.0),
    ]);
    Vector3::new(side * squeeze, 0.0, load)
}

/// The joint, and the frames `palm`, `left_pad` and `right_pad` after `prefix`. `mount` gives a
/// sensor's pose from its pad's face, along the palm's axes.
pub fn send_hand(bag: &mut Bag, time: f64, prefix: &str, mount: impl Fn(f64) -> Isometry3<f64>) {
    let palm = format!("{prefix}palm");
    let place = Isometry3::translation(0.0, prefix.len() as f64, 0.3);
    bag.transform("base", &palm, place);
    for (name, side) in SIDES {
        let face = Isometry3::translation(-side * opening(time), 0.0, 0.0);
        bag.transform(&palm, &format!("{prefix}{name}_pad"), face * mount(side));
    }
    bag.joint(&format!("{prefix}stroke"), opening(time));
}

/// The hand, with a sensor at each face that reads `force` of its side.
pub fn send_pinch(bag: &mut Bag, time: f64, force: impl Fn(f64) -> Vector3<f64>) {
    send_hand(bag, time, "", upright);
    for (name, side) in SIDES {
        let reading = upright(side).inverse() * force(side);
        bag.wrench(
            &format!("/{name}/wrench"),
            &format!("{name}_pad"),
            reading,
            Vector3::zeros(),
        );
    }
}

/// A sensor at the face, with z out of the pad.
pub fn upright(side: f64) -> Isometry3<f64> {
    Isometry3::rotation(Vector3::y() * side * std::f64::consts::FRAC_PI_2)
}
