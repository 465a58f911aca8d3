//! The inputs that a result answers, and how far the grasp has moved from them.

use nalgebra::Point3;

use super::request;
use crate::mechanics::Wrench;
use crate::monitor::MonitorSettings;
use crate::monitor::contact::Contacts;
use crate::monitor::grasp::Grasp;
use crate::sensing::{Loads, NOTABLE_CHANGE, Time};

#[derive(Clone)]
pub struct Basis {
    pub time: Time,
    /// Rises when the object, a parameter or the sight of the hand changes.
    pub revision: u64,
    /// The id of each contact that touches, and whether it is troubled.
    pub contacts: Vec<(u64, bool)>,
    squeeze: f64,
    pub load: f64,
    pub is_pushed_up: bool,
}

pub fn kinds(contacts: &Contacts) -> impl Iterator<Item = (u64, bool)> + Clone {
    contacts
        .touching()
        .map(|contact| (contact.id, contact.is_troubled()))
}

/// Of all that is known of the load, in newtons.
fn load_size(grasp: &Grasp, loads: &Loads, settings: &MonitorSettings) -> f64 {
    let known = request::known_loads(grasp, loads, settings);
    let (center, reach) = (grasp.contacts.center(), grasp.contacts.reach());
    let size = |load: &Wrench| {
        let Wrench { force, torque } = load.moved(&Point3::origin(), &center);
        force.norm().hypot(torque.norm() / reach)
    };
    let sizes = known.iter().filter_map(|(_, load)| load.as_ref()).map(size);
    sizes.sum()
}

impl Basis {
    pub fn new(
        revision: u64,
        grasp: &Grasp,
        loads: &Loads,
        settings: &MonitorSettings,
        now: Time,
    ) -> Self {
        Self {
            time: now,
            revision,
            contacts: kinds(&grasp.contacts).collect(),
            squeeze: grasp.contacts.total_force(),
            load: load_size(grasp, loads, settings),
            is_pushed_up: grasp.is_pushed_up(),
        }
    }

    /// By what factor the squeeze has fallen and the load risen, if that is notable.
    pub fn worsening(
        &self,
        grasp: &Grasp,
        loads: &Loads,
        settings: &MonitorSettings,
    ) -> Option<f64> {
        let fall = self.squeeze / grasp.contacts.total_force();
        let rise = load_size(grasp, loads, settings) / (self.load + settings.min_load);
        Some(fall.max(1.0) * rise.max(1.0)).filter(|factor| *factor > 1.0 + NOTABLE_CHANGE)
    }

    /// Whether a contact whose friction it counts on has gone, or has come into trouble.
    pub fn has_lost_a_contact(&self, contacts: &Contacts) -> bool {
        let now = kinds(contacts);
        let is_lost = |kind: &(u64, bool)| !kind.1 && !now.clone().any(|other| other == *kind);
        !now.clone().eq(self.contacts.iter().copied()) && self.contacts.iter().any(is_lost)
    }
}
