//! The full analysis of one moment, which may run on another thread.

use nalgebra::{Point3, Vector3};

use super::LoadSource;
use crate::mechanics::{Cone, Contact, LiveAnalysis, LiveAnalyzer, Scene, Wrench};
use crate::sensing::Time;

pub struct Job {
    pub(super) time: Time,
    pub(super) question: Question,
}

pub(super) enum Question {
    Grasp {
        contacts: Vec<Contact>,
        cone: Cone,
        /// Alternatives about the origin, of which the worst counts.
        loads: Vec<(LoadSource, Wrench)>,
        /// The load without the hand's motion.
        resting_load: Option<Wrench>,
        /// A grasp that needs more force than this is asked what else would help.
        affordable_force: f64,
    },
    /// The scene as it is, with its tilt and motion exaggerated, and without its motion.
    Assembly(Box<[Scene; 3]>),
}

pub struct Solution {
    pub(super) time: Time,
    pub(super) contacts: Vec<Contact>,
    pub(super) analysis: LiveAnalysis,
    /// About the analysis's centre.
    pub(super) load: Wrench,
    pub(super) load_source: LoadSource,
    /// Whether an assembly would stand the exaggeration.
    pub(super) has_reserve: bool,
    /// The required force at rest, and with the grip on the load's line of action. NaN unless asked.
    pub(super) force_at_rest: f64,
    pub(super) force_if_centered: f64,
}

impl Solution {
    /// From the centre of the grasp to the nearest point on the load's line of action.
    pub(super) fn offset_to_load(&self) -> Vector3<f64> {
        let Wrench { force, torque } = self.load;
        if force.norm() > 1e-9 {
            force.cross(&torque) / force.norm_squared()
        } else {
            Vector3::zeros()
        }
    }
}

/// Keeps work from one cycle to the next.
#[derive(Default)]
pub struct Solver {
    actual: LiveAnalyzer,
    supposed: [LiveAnalyzer; 2],
}

impl Solver {
    pub fn solve(&mut self, Job { time, question }: Job) -> Solution {
        let solution =
            |contacts, analysis: LiveAnalysis, (load_source, load): (_, Wrench)| Solution {
                time,
                contacts,
                load: load.moved(&Point3::origin(), &analysis.center),
                analysis,
                load_source,
                has_reserve: true,
                force_at_rest: f64::NAN,
                force_if_centered: f64::NAN,
            };
        match question {
            Question::Grasp {
                contacts,
                cone,
                loads,
                resting_load,
                affordable_force,
            } => {
                let wrenches: Vec<_> = loads.iter().map(|(_, load)| *load).collect();
                let analysis = self.actual.grasp(&contacts, &wrenches, cone);
                let worst = loads
                    .get(analysis.worst_load.unwrap_or(0))
                    .copied()
                    .unwrap_or_default();
                let mut solved = solution(contacts, analysis, worst);
                if solved.analysis.required_force > affordable_force
                    || solved.analysis.required_force == f64::INFINITY
                {
                    let centered = Wrench {
                        torque: solved.load.torque
                            - solved.offset_to_load().cross(&solved.load.force),
                        ..solved.load
                    };
                    let mut required = |which: usize, load| {
                        self.supposed[which]
                            .grasp(&solved.contacts, &[load], cone)
                            .required_force
                    };
                    solved.force_at_rest = resting_load.map_or(f64::NAN, |load| required(0, load));
                    solved.force_if_centered = required(
                        1,
                        centered.moved(&solved.analysis.center, &Point3::origin()),
                    );
                }
                solved
            }
            Question::Assembly(scenes) => {
                let [actual, exaggerated, resting] = *scenes;
                let loads = actual.bodies.iter().map(|body| {
                    body.total_load(&actual.gravity, &actual.motion)
                        .moved(&body.com, &Point3::origin())
                });
                let load = loads.fold(Wrench::default(), |sum, load| sum + load);
                let analysis = self.actual.assembly(&actual);
                let mut solved = solution(actual.contacts, analysis, (LoadSource::Scene, load));
                solved.has_reserve = self.supposed[0].assembly(&exaggerated).holds;
                if !solved.has_reserve {
                    let at_rest = self.supposed[1].assembly(&resting);
                    solved.force_at_rest = if at_rest.holds {
                        at_rest.required_force
                    } else {
                        f64::INFINITY
                    };
                }
                solved
            }
        }
    }
}
