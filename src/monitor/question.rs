//! Puts the present contacts and loads to the mechanics.

use nalgebra::Point3;

use super::grasp::Grasp;
use super::job::Question;
use super::steady::SteadyLoad;
use super::track::Track;
use super::{LoadSource, MonitorSettings};
use crate::mechanics::{ContactForce, Motion, Scene, Wrench};
use crate::sensing::{ForceLimit, Loads, Sensed, Support, Touch};

#[derive(Default)]
pub struct Questioner {
    steady: SteadyLoad,
}

impl Questioner {
    pub fn ask(&mut self, grasp: &Grasp, loads: &Loads, settings: &MonitorSettings) -> Question {
        if let Some((scene, support)) = settings.scene.as_ref().zip(loads.support) {
            let carried = |support: Support, factor| carried(scene, &support, factor);
            let reserve = settings.min_load_margin;
            return Question::Assembly(Box::new([
                carried(support, 1.0),
                carried(support, reserve),
                carried(support.at_rest(), reserve),
            ]));
        }
        let contacts = &grasp.contacts;
        let if_shown = |shown: bool, load: Wrench| if shown { load } else { Wrench::default() };
        let by_contacts = contacts
            .measure_shear()
            .then(|| if_shown(grasp.loaded, contacts.carried(&Point3::origin())));
        let by_wrist = loads.wrist.map(|load| if_shown(loads.wrist_loaded, load));
        let weighed = |support: Support| {
            loads
                .object
                .mass
                .map(|mass| support.load(mass, &loads.object.com.unwrap_or(contacts.center())))
        };

        let measured = by_contacts.or(by_wrist).filter(|_| grasp.loaded);
        let steady = self
            .steady
            .update(measured.unwrap_or_default(), &contacts.center(), settings);
        let [moving, resting] = [
            loads.support,
            loads.support.map(|support| support.at_rest()),
        ]
        .map(|support| support.and_then(weighed));
        let resting_load = match (measured, moving.zip(resting)) {
            (Some(measured), Some((moving, resting))) if moving != resting => {
                Some(measured - (moving - resting))
            }
            (Some(_), _) => steady.or(resting),
            (None, _) => resting,
        };
        let known = [
            (LoadSource::Contacts, by_contacts),
            (LoadSource::Wrist, by_wrist),
            (LoadSource::Mass, moving),
        ];
        let has_forces = !contacts.touching().any(Track::lacks_force);
        Question::Grasp {
            contacts: contacts.touching().map(Track::contact).collect(),
            cone: settings.cone,
            loads: known
                .into_iter()
                .filter_map(|(source, load)| Some((source, load.filter(|_| has_forces)?)))
                .collect(),
            resting_load,
            affordable_force: match allowed_squeeze(grasp, settings) {
                0.0 => f64::INFINITY,
                allowed => allowed / settings.min_load_margin.max(1.0),
            },
        }
    }
}

impl Track {
    /// Its limit is its present force, which nothing gives.
    pub fn lacks_force(&self) -> bool {
        self.touch.sensed == Sensed::Nothing && self.touch.limit == ForceLimit::Present
    }
}

/// The largest normal force that the hand may be advised to reach; 0 for a palm or a tray.
pub fn allowed_squeeze(grasp: &Grasp, settings: &MonitorSettings) -> f64 {
    let limits = grasp
        .contacts
        .lingering()
        .map(|track| match track.touch.limit {
            ForceLimit::Present => f64::INFINITY,
            ForceLimit::Newtons(force) => force,
            ForceLimit::Unlimited => 0.0,
        });
    limits
        .fold(0.0, f64::max)
        .min(settings.max_squeeze.unwrap_or(f64::INFINITY))
}

/// The scene on this support, with every departure from its own gravity multiplied by `factor`.
fn carried(scene: &Scene, support: &Support, factor: f64) -> Scene {
    let mut carried = scene.clone();
    carried.gravity += (support.gravity - scene.gravity) * factor;
    carried.motion = Motion::default();
    carried.motion.linear_acceleration = support.motion.linear_acceleration * factor;
    carried.motion.angular_acceleration = support.motion.angular_acceleration * factor;
    carried.motion.angular_velocity = support.motion.angular_velocity * factor.sqrt();
    carried
}

/// A scene's contacts, as if a source without force sensing reported them.
pub fn scene_touches(scene: &Scene) -> Vec<Touch> {
    let mut touches: Vec<Touch> = Vec::new();
    for (index, contact) in scene.contacts.iter().enumerate() {
        let mut contact = contact.clone();
        if contact.name.is_empty()
            || touches
                .iter()
                .any(|touch| touch.contact.name == contact.name)
        {
            contact.name = format!("contacts[{index}]");
        }
        touches.push(Touch {
            limit: contact
                .max_force
                .map_or(ForceLimit::Unlimited, ForceLimit::Newtons),
            contact,
            kinetic_share: 1.0,
            sensed: Sensed::Nothing,
            exerted: ContactForce::default(),
            slide: None,
            friction_estimate: None,
        });
    }
    touches
}
