//! Scores a grasp that a planner proposes.

use nalgebra::{Point3, Vector3};

use super::Pipeline;
use crate::mechanics::{Cone, Contact, LiveAnalysis, LiveAnalyzer, Wrench};
use crate::sensing::{Rejection, Support, Time};

pub const MAX_CANDIDATE_CONTACTS: usize = 1024;

pub struct CandidateRequest {
    /// Empty for the grasp frame.
    pub frame: String,
    /// A negative `mu` or `torsion` is the first source's; no `max_force` is `advice.max_force`.
    pub contacts: Vec<Contact>,
    pub mass: Option<f64>,
    pub com: Option<Point3<f64>>,
}

/// A checked request that needs nothing more from the pipeline.
pub struct Candidate {
    contacts: Vec<Contact>,
    weight: Option<Wrench>,
    cone: Cone,
}

impl Candidate {
    pub fn score(&self) -> LiveAnalysis {
        LiveAnalyzer::default().grasp(&self.contacts, self.weight.as_slice(), self.cone)
    }
}

impl Pipeline {
    /// Fills in what the request leaves to the configuration. The object is taken to be at rest.
    pub fn candidate(&self, request: CandidateRequest, now: Time) -> Result<Candidate, String> {
        let CandidateRequest {
            frame,
            mut contacts,
            mass,
            com,
        } = request;
        if !(1..=MAX_CANDIDATE_CONTACTS).contains(&contacts.len()) {
            return Err(format!(
                "a candidate has {} contacts; 1 to {MAX_CANDIDATE_CONTACTS} are allowed",
                contacts.len()
            ));
        }
        let (sensing, monitor, object) = (
            self.sensors.settings(),
            self.monitor.settings(),
            self.sensors.object(),
        );
        let configured = sensing
            .sources
            .first()
            .map(|source| object.friction(source.surface.friction));
        for (index, contact) in contacts.iter_mut().enumerate() {
            let friction = &mut contact.friction;
            if friction.mu[0] < 0.0 {
                let [along, across] = configured
                    .ok_or_else(|| format!("contact {index} has no mu, and no source gives one"))?
                    .mu;
                friction.mu = [along.min(across); 2];
            }
            if friction.torsion < 0.0 {
                friction.torsion = configured.unwrap_or_default().torsion;
            }
            contact.max_force = contact.max_force.or(monitor.max_squeeze);
            let numbers = [
                friction.mu[0],
                friction.mu[1],
                friction.torsion,
                contact.max_force.unwrap_or(0.0),
            ];
            if !contact
                .position
                .iter()
                .chain(contact.normal.iter())
                .chain(&numbers)
                .all(|number| number.is_finite())
            {
                return Err(format!(
                    "contact {index} has a zero normal, or a number that is not finite"
                ));
            }
        }
        let weight = mass.or(object.mass).map(|mass| {
            if mass == 0.0 {
                return Ok(Wrench::default());
            }
            let frame = if frame.is_empty() {
                &sensing.grasp_frame
            } else {
                &frame
            };
            let frame_from_world = self
                .sensors
                .transform(frame, &sensing.world_frame, now)
                .map_err(|rejection| match rejection {
                    Rejection::NoTransform(problem) => format!("gravity is unknown: {problem}"),
                    _ => "gravity is unknown".into(),
                })?;
            let middle = contacts
                .iter()
                .map(|contact| contact.position.coords)
                .sum::<Vector3<f64>>()
                / contacts.len() as f64;
            let support = Support {
                gravity: frame_from_world * Vector3::z() * -sensing.gravity,
                ..Support::default()
            };
            let weight = support.load(mass, &com.unwrap_or(middle.into()));
            if weight.is_finite() {
                Ok(weight)
            } else {
                Err("the mass or its centre is not finite".to_owned())
            }
        });
        Ok(Candidate {
            weight: weight.transpose()?,
            contacts,
            cone: monitor.cone,
        })
    }
}
