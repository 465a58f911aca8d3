//! The signs of sliding that no one contact can show.

use super::breakaway::{Breakaway, SPACING, Totals};
use super::contacts::Contacts;
use crate::monitor::Cause;
use crate::monitor::contact::TrackedContact;
use crate::monitor::contact::signal::{REPORTED, demand};
use crate::sensing::{Time, after};

/// When the grasp slides, a contact under this share of its mean ratio is one that the object rolls on.
const TAKING_PART: f64 = 0.8;

#[derive(Default)]
pub struct Signs {
    breakaway: Breakaway,
    due: Time,
}

impl Signs {
    pub fn look(&mut self, contacts: &mut Contacts, now: Time) {
        if now < self.due {
            return;
        }
        self.due = after(now, SPACING);
        let least_share = contacts.touching().map(TrackedContact::least_sliding_share);
        let least_share = least_share.fold(f64::INFINITY, f64::min);
        let totals = contacts.measure_shear().then(|| totals(contacts));
        let fall = totals
            .and_then(|totals| Some((self.breakaway.push(totals, least_share)?, totals.ratio())));
        let travels =
            totals.is_none_or(|totals| totals.ratio() >= least_share) && all_travel(contacts);

        for contact in contacts
            .all
            .iter_mut()
            .filter(|contact| contact.is_touching())
        {
            let share = contact.stated_utilization();
            if let Some((cause, _)) = fall.filter(|(_, mean)| share >= TAKING_PART * mean) {
                contact.on_slide(cause, share);
            }
            if travels && contact.travelled().is_some() {
                contact.slip.on_sign(Cause::ContactTravels);
            }
        }
    }
}

/// An object that rocks moves opposed contacts opposite ways. One that slides moves them alike.
fn all_travel(contacts: &Contacts) -> bool {
    let steps: Option<Vec<_>> = contacts
        .touching()
        .filter_map(TrackedContact::travelled)
        .collect();
    let steps = steps.unwrap_or_default();
    !steps.is_empty() && steps.iter().all(|step| step.dot(&steps[0]) > 0.0)
}

fn totals(contacts: &Contacts) -> Totals {
    let (mut total, mut variance) = (0.0, [0.0; 2]);
    for TrackedContact { signal, touch, .. } in contacts.touching() {
        let stated = &touch.contact.friction;
        total += demand(&signal.force(REPORTED), stated);
        variance[0] += signal.demand_noise(REPORTED, stated).powi(2);
        variance[1] += signal.force_noise(REPORTED).powi(2);
    }
    let squeeze = contacts.total_force().max(1e-9);
    let demand = f64::max(total, 1e-9);
    Totals {
        squeeze,
        demand,
        noise: (variance[0] / demand.powi(2) + variance[1] / squeeze.powi(2)).sqrt(),
    }
}
