//! Reduces a vendor's message to one press on one pad.

use nalgebra::Vector3;

use super::fingertip::Press;
use crate::mechanics::{ContactForce, Wrench};
use crate::sensing::decode::fields::{Fields, Picked};
use crate::sensing::offset::Offset;
use crate::sensing::{
    Fingertip, MappedPaths, Mapping, Placement, Rejection, Schemas, Sensed, Time,
};

pub struct VendorSample {
    pub press: Press,
    pub sensed: Sensed,
    pub slipping: bool,
    pub friction: Option<f64>,
}

impl MappedPaths {
    fn in_order(&self) -> impl Iterator<Item = &String> {
        self.force
            .iter()
            .chain(&self.torque)
            .chain(&self.slip)
            .chain(&self.touching)
            .chain(&self.friction)
    }
}

impl Mapping {
    pub(super) fn fields(&self, schemas: &Schemas) -> Result<Fields, String> {
        Fields::new(
            schemas,
            &self.message_type,
            self.paths.in_order().cloned().collect(),
        )
    }

    pub(super) fn reduce(
        &self,
        picked: &Picked,
        tip: &Fingertip,
        offset: &mut Offset,
        least_force: f64,
        now: Time,
    ) -> Result<VendorSample, Rejection> {
        let (forces, rest) = picked.columns.split_at(self.paths.force.len());
        let (torques, rest) = rest.split_at(self.paths.torque.len());
        let mut rest = rest.iter();
        let [slip, touching, friction] =
            [&self.paths.slip, &self.paths.touching, &self.paths.friction]
                .map(|path| path.as_ref().and_then(|_| rest.next()));

        let count = self.taxels.len().max(1);
        if let Some(column) = forces.iter().find(|column| column.len() != count) {
            return Err(Rejection::Invalid(format!(
                "a message has {} taxels, and the taxels parameters place {count}",
                column.len()
            )));
        }
        let mut channels: Vec<f64> = forces.concat();
        channels.extend(torques.iter().map(|column| column[0]));
        offset.correct(&mut channels, now);

        let sign = tip.force_on.sign();
        let triple = |first: usize, stride: usize| {
            Vector3::from_fn(|axis, _| channels[first + axis * stride])
        };
        let measures_shear = forces.len() == 3;
        let force_of = |taxel: usize| match measures_shear {
            true => triple(taxel, count).component_mul(&self.force_scale) * sign,
            false => *tip.placement.normal * channels[taxel] * self.force_scale.x,
        };
        let press = if !self.taxels.is_empty() {
            self.patch(&(0..count).map(force_of).collect::<Vec<_>>(), tip.placement)
        } else if torques.is_empty() {
            tip.press_by_force(force_of(0))
        } else {
            let torque = triple(3, 1).component_mul(&self.torque_scale) * sign;
            tip.press_by_wrench(
                &Wrench {
                    force: force_of(0),
                    torque,
                },
                least_force,
            )
        };
        Ok(VendorSample {
            press,
            sensed: if measures_shear {
                Sensed::Shear
            } else {
                Sensed::Normal
            },
            slipping: slip.is_some_and(|flags| self.most_slip(flags, touching)),
            friction: friction.map(|column| column[0]).filter(|mu| *mu > 0.0),
        })
    }

    /// The resultant at the centre of pressure. Taxels that read only noise would make the patch
    /// look wider than it is, so they count towards the force but not the shape.
    fn patch(&self, forces: &[Vector3<f64>], Placement { position, normal }: Placement) -> Press {
        let pressed = || {
            let pressures = forces.iter().map(|force| force.dot(&normal));
            self.taxels
                .iter()
                .zip(pressures)
                .filter(|(_, pressure)| *pressure > self.taxel_min_force)
        };
        let total = pressed()
            .map(|(_, pressure)| pressure)
            .sum::<f64>()
            .max(f64::MIN_POSITIVE);
        let center = pressed()
            .map(|(place, pressure)| place * (pressure / total))
            .sum::<Vector3<f64>>();
        let radius = pressed()
            .map(|(place, pressure)| (place - center).cross(&normal).norm() * pressure / total)
            .sum();
        let torque = self
            .taxels
            .iter()
            .zip(forces)
            .map(|(place, force)| (place - center).cross(force).dot(&normal))
            .sum();
        Press {
            placement: Placement {
                position: position + center,
                normal,
            },
            exerted: ContactForce {
                force: forces.iter().sum(),
                torque,
            },
            radius,
        }
    }

    /// A pad's rim slips long before the pad does, so it takes more than half of what touches.
    fn most_slip(&self, flags: &[f64], touching: Option<&Vec<f64>>) -> bool {
        let touches = |index: usize| {
            touching.is_none_or(|touching| touching.get(index).is_some_and(|flag| *flag != 0.0))
        };
        let slips = |flag: f64| self.slip_value.map_or(flag != 0.0, |value| flag == value);
        let votes = flags
            .iter()
            .enumerate()
            .filter(|(index, _)| touches(*index));
        votes
            .map(|(_, flag)| if slips(*flag) { 1 } else { -1 })
            .sum::<i32>()
            > 0
    }
}
