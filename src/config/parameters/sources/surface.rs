//! The parameters of a source's friction, and of the limit on its force.

use nalgebra::{Point3, Unit, Vector3};

use super::Source;
use crate::config::parameters::reader::kind::{
    Kind, POSITIVE, Range, direction, numbers, per_axis,
};
use crate::config::parameters::{Value, ValueType};
use crate::mechanics::{Contact, Friction};
use crate::sensing::{ForceLimit, Surface};

const COEFFICIENT: Range = Range(0.0, 100.0, "a number from 0 to 100");
/// Gripper pads on everyday objects. It is a choice, and no measurement.
pub const USUAL_RANGE: [f64; 2] = [0.25, 1.2];
/// Near the geometric mean of that range. A stated `torsion` or `mu_kinetic` refers to it.
const FIRST_GUESS: f64 = 0.5;

impl Source<'_, '_> {
    pub fn surface(&mut self, normal: Option<Unit<Vector3<f64>>>) -> Surface {
        let stated = self
            .declare("mu", per_axis::<2>(COEFFICIENT))
            .means(
                "The friction coefficient, or a pair for `tangent` and across it. Without it, the \
                 first guess is 0.5, and `mu_range` is [0.25, 1.2] unless you set that",
            )
            .optional();
        let mu = stated.unwrap_or([FIRST_GUESS; 2]);
        let torsion = self
            .declare("torsion", COEFFICIENT)
            .means(
                "The torque about the normal that one newton of squeeze resists, in metres. With \
                 0, a patch of points or taxels gives its own",
            )
            .or(0.0);
        let tangent = self
            .declare("tangent", direction())
            .means("The direction that the first of a pair of `mu` refers to")
            .optional()
            .map(Unit::into_inner);
        if mu[0] != mu[1] {
            self.reader.require(
                &self.key("tangent"),
                "A pair of mu needs the direction of its first",
            );
        }
        if normal.zip(tangent).is_some_and(|(normal, tangent)| {
            Contact::new(Point3::origin(), normal)
                .across(&tangent)
                .is_none()
        }) {
            self.reader
                .refuse(&self.key("tangent"), "must not lie along the normal");
        }
        let kinetic = self
            .declare("mu_kinetic", POSITIVE)
            .means("The friction coefficient while sliding, at most `mu`. `torsion` scales with it")
            .optional();
        if kinetic.is_some_and(|kinetic| kinetic > mu[0]) {
            self.reader.refuse(
                &self.key("mu_kinetic"),
                format!("must not be above mu, which is {}", mu[0]),
            );
        }
        let mu_range = self
            .declare("mu_range", friction_range())
            .means(
                "Each object's friction is unknown, but lies between these. `mu` is then only a \
                 first guess, and `torsion` scales with it",
            )
            .optional();
        if mu_range.is_some() && mu[0] == 0.0 {
            self.reader
                .refuse(&self.key("mu"), "must be above 0 beside mu_range");
        }
        let assumed_range = stated.is_none().then_some(USUAL_RANGE);
        Surface {
            mu_range: mu_range.map(|ends| [ends[0], ends[1]]).or(assumed_range),
            friction: Friction { mu, torsion },
            kinetic_share: kinetic.map_or(1.0, |kinetic| kinetic / mu[0]),
            tangent,
        }
    }

    pub fn limit(&mut self) -> ForceLimit {
        self.declare("max_force", force_limit())
            .means("The limit on the normal force. A palm or a hook is `unlimited`")
            .or("present")
    }
}

fn friction_range() -> Kind<Vec<f64>> {
    let is_range = |ends: &[f64]| match *ends {
        [low, high] => 0.0 < low && low <= high && COEFFICIENT.admits(&high),
        _ => false,
    };
    numbers(
        "[low, high], above 0 and up to 100, such as [0.25, 1.2]",
        is_range,
    )
}

fn force_limit() -> Kind<ForceLimit> {
    Kind::new(
        ValueType::Text,
        "present, unlimited or a number of newtons above 0",
        |value| match value {
            Value::Text(word) if word.trim().eq_ignore_ascii_case("present") => {
                Some((ForceLimit::Present, value.clone()))
            }
            Value::Text(word) if word.trim().eq_ignore_ascii_case("unlimited") => {
                Some((ForceLimit::Unlimited, value.clone()))
            }
            _ => value
                .as_number()
                .filter(|force| POSITIVE.admits(force))
                .map(|force| (ForceLimit::Newtons(force), Value::Double(force))),
        },
    )
}
