//! Contacts as the solvers see them: each is four scaled wrenches and a cone section.

use nalgebra::Vector3;

use super::frame::{Frame, halves};
use super::geometry::Vec6;
use super::section::Section;
use super::{Cone, Contact, ContactForce, Scene, Wrench};

const PRECISION: f64 = 1e-9;

/// A contact's normal force, then its two frictions and its torque, each over its coefficient.
pub type Local = [f64; 4];

/// The wrench on a body for one unit of each part of a [`Local`].
#[derive(Clone, Copy, Debug)]
pub struct Basis(pub [Vec6; 4]);

impl Basis {
    fn new(contact: &Contact, planar: bool, cone: Cone, frame: &Frame) -> Self {
        let Axes {
            directions,
            coefficients,
        } = Axes::new(contact, planar, cone);
        let zero = Vector3::zeros();
        Self(std::array::from_fn(|part| {
            let vector = directions[part] * coefficients[part];
            let (force, torque) = if part < 3 {
                (vector, zero)
            } else {
                (zero, vector)
            };
            frame.scale(&Wrench { force, torque }, &contact.position)
        }))
    }

    #[inline(always)]
    pub fn wrench(&self, local: &Local) -> Vec6 {
        let [normal, first, second, torsion] = self.0;
        normal * local[0] + first * local[1] + second * local[2] + torsion * local[3]
    }

    /// The power of each part on a twist.
    #[inline(always)]
    pub fn powers(&self, twist: &Vec6) -> Local {
        let [normal, first, second, torsion] = &self.0;
        [
            normal.dot(twist),
            first.dot(twist),
            second.dot(twist),
            torsion.dot(twist),
        ]
    }

    /// Which of the three friction axes admit anything.
    pub fn used(&self) -> [bool; 3] {
        [1, 2, 3].map(|part| self.0[part] != Vec6::ZERO)
    }

    /// No wrench of unit normal force is larger.
    pub fn size(&self) -> f64 {
        let friction: f64 = self.0[1..].iter().map(|axis| axis.dot(axis)).sum();
        self.0[0].norm() + friction.sqrt()
    }
}

/// The direction of each part of a [`Local`], and its size in newtons or newton metres.
pub struct Axes {
    pub directions: [Vector3<f64>; 4],
    pub coefficients: [f64; 4],
}

impl Axes {
    pub fn new(contact: &Contact, planar: bool, cone: Cone) -> Self {
        let normal = contact.normal.into_inner();
        if planar {
            return Self {
                directions: [normal, Vector3::z().cross(&normal), Vector3::z(), normal],
                coefficients: [1.0, contact.friction.mu[0], 0.0, 0.0],
            };
        }
        let [first, second] = contact.tangents();
        let friction = contact
            .friction
            .scaled(cone.widening(contact.friction.torsion > 0.0));
        Self {
            directions: [normal, first, second, normal],
            coefficients: [1.0, friction.mu[0], friction.mu[1], friction.torsion],
        }
    }
}

/// One contact: what it does to its body, and to the body that takes the reaction.
#[derive(Clone, Debug)]
pub struct Link {
    pub body: usize,
    pub basis: Basis,
    pub against: Option<Box<(usize, Basis)>>,
}

impl Link {
    pub fn sides(&self) -> impl Iterator<Item = (usize, &Basis)> {
        let reaction = self.against.as_deref().map(|(body, basis)| (*body, basis));
        std::iter::once((self.body, &self.basis)).chain(reaction)
    }
}

#[derive(Clone, Debug)]
pub struct Model {
    pub planar: bool,
    pub section: Section,
    /// One for each body.
    pub frames: Vec<Frame>,
    pub links: Vec<Link>,
}

impl Model {
    /// One body, which every contact touches.
    pub fn grasp(contacts: &[Contact], planar: bool, cone: Cone, frame: Frame) -> Self {
        let link = |contact| Link {
            body: 0,
            basis: Basis::new(contact, planar, cone, &frame),
            against: None,
        };
        Self {
            planar,
            section: Section::new(cone, planar),
            frames: vec![frame],
            links: contacts.iter().map(link).collect(),
        }
    }

    /// A valid scene, with each body in the frame that suits it, whatever the scene's own is.
    pub fn of_scene(scene: &Scene, cone: Cone) -> Self {
        let planar = scene.planar;
        if scene.bodies.len() <= 1 {
            return Self::grasp(
                &scene.contacts,
                planar,
                cone,
                Frame::of_contacts(&scene.contacts),
            );
        }
        let mut points: Vec<_> = scene.bodies.iter().map(|body| vec![body.com]).collect();
        for contact in &scene.contacts {
            for body in contact.against.into_iter().chain([contact.body]) {
                points[body].push(contact.position);
            }
        }
        let frames: Vec<_> = points
            .iter()
            .map(|p| Frame::natural(p.iter().copied()))
            .collect();
        let link = |contact: &Contact| {
            let on = |body: usize| Basis::new(contact, planar, cone, &frames[body]);
            let reaction = |body| Box::new((body, Basis(on(body).0.map(|axis| -axis))));
            Link {
                body: contact.body,
                basis: on(contact.body),
                against: contact.against.map(reaction),
            }
        };
        let links = scene.contacts.iter().map(link).collect();
        Self {
            planar,
            section: Section::new(cone, planar),
            frames,
            links,
        }
    }

    /// The same with every friction coefficient times `factor`.
    pub fn with_friction(&self, factor: f64) -> Self {
        let mut model = self.clone();
        for link in &mut model.links {
            let reaction = link.against.as_deref_mut().map(|(_, basis)| basis);
            for basis in reaction.into_iter().chain([&mut link.basis]) {
                basis.0[1..]
                    .iter_mut()
                    .for_each(|axis| *axis = *axis * factor);
            }
        }
        model
    }

    /// Whether the cones are curved, and so have no finite set of edges.
    pub fn is_round(&self) -> bool {
        self.section.is_ball() && !self.planar
    }

    /// The share of a wrench that the rounding of the positions can account for.
    pub fn rounding(&self) -> f64 {
        let remoteness = self
            .frames
            .iter()
            .map(Frame::remoteness)
            .fold(0.0, f64::max);
        (f64::EPSILON * remoteness).min(1e-5)
    }

    /// Shares of a wrench set's size up to this count as nothing.
    pub fn precision(&self) -> f64 {
        PRECISION + 8.0 * self.rounding()
    }

    /// The edge of unit normal force with the most power, given its parts' powers, and that power.
    #[inline(always)]
    pub fn best_edge(&self, [normal, first, second, torsion]: Local) -> (Local, f64) {
        let ([x, y, z], power) = self.section.furthest([first, second, torsion]);
        ([1.0, x, y, z], normal + power)
    }

    /// The most power that a newton at this contact can put into the bodies' `twists`.
    /// Positive means that the contact resists the opposite motion.
    pub fn resistance(&self, link: &Link, twists: &[Vec6]) -> f64 {
        let mut powers = [0.0; 4];
        for (body, basis) in link.sides() {
            let side = basis.powers(&twists[body]);
            powers = std::array::from_fn(|part| powers[part] + side[part]);
        }
        self.best_edge(powers).1
    }

    /// For one body: the support point of the hull of all edges.
    pub fn hull_support(&self, direction: &Vec6) -> Vec6 {
        let (mut best, mut most) = (None, f64::NEG_INFINITY);
        for link in &self.links {
            let (edge, power) = self.best_edge(link.basis.powers(direction));
            if power > most {
                (best, most) = (Some((link, edge)), power);
            }
        }
        best.map_or(Vec6::ZERO, |(link, edge)| link.basis.wrench(&edge))
    }

    /// For one body: the support point of all that the contacts exert together within `limits`.
    pub fn sum_support(&self, limits: &[f64], direction: &Vec6) -> Vec6 {
        let mut sum = Vec6::ZERO;
        for (link, &limit) in self.links.iter().zip(limits) {
            let (edge, power) = self.best_edge(link.basis.powers(direction));
            if power > 0.0 {
                sum += link.basis.wrench(&edge) * limit;
            }
        }
        sum
    }

    /// No such sum is larger.
    pub fn sum_size(&self, limits: &[f64]) -> f64 {
        self.links
            .iter()
            .zip(limits)
            .map(|(link, limit)| link.basis.size() * limit)
            .sum()
    }

    /// The work of one support point, in facets of a mesh.
    pub fn support_cost(&self) -> usize {
        self.links.len().div_ceil(2)
    }

    /// `forces` in newtons and newton metres.
    pub fn contact_forces(&self, forces: &[Local]) -> Vec<ContactForce> {
        let convert = |(link, local): (&Link, &Local)| {
            let normal = halves(&link.basis.0[0]).0;
            let torsion = self.frames[link.body]
                .wrench(&link.basis.0[3])
                .torque
                .dot(&normal);
            ContactForce {
                force: halves(&link.basis.wrench(local)).0,
                torque: torsion * local[3],
            }
        };
        self.links.iter().zip(forces).map(convert).collect()
    }
}

pub fn scaled(forces: &[Local], factor: f64) -> Vec<Local> {
    forces
        .iter()
        .map(|local| local.map(|part| part * factor))
        .collect()
}
