//! The load that the contacts carry, told apart from what their sensors' errors make of a squeeze.

use nalgebra::{Point3, Vector3, Vector6};

use super::{Load, Squeeze, as_column, per_kilogram};
use crate::mechanics::{Contact, Wrench};
use crate::monitor::MonitorSettings;
use crate::monitor::contact::Contacts;
use crate::monitor::contact::TrackedContact;
use crate::monitor::contact::signal::Smoothing::{Newest, Reported};
use crate::sensing::{
    CLOSING_TIME, CROSS_TALK_DRIFT, Envelope, ForceLimit, Loads, MOST_CROSS_TALK, NOTABLE_CHANGE,
    SIGNIFICANT, Time, WANDER, seconds_between,
};

/// The share of the squeeze that two calibrated load cells show as a load, if their gains differ by 4%.
const GAIN_IMBALANCE: f64 = 0.02;
/// Sensors that sample 10 ms apart show a load of this share of a change in the squeeze, in the
/// quickest real closings.
const TIMING_IMBALANCE: f64 = 0.15;
/// Real opposed pads read as little as 0.35 of each other, which shows this share of their squeeze as a load.
const MOST_MISMATCH: f64 = 0.5;
/// The mismatch of PapillArray pads changes by this share of itself with the squeeze.
const MISMATCH_WANDER: f64 = 0.4;
/// The share of a load that is put off because the hand's acceleration is known later than it.
const LATE_MOTION_ERROR: f64 = 0.07;
/// An error that is never exceeded is about this many standard deviations.
const DEVIATIONS: f64 = 3.0;

/// What the contacts exert, summed about their centre, with torque over `length`.
#[derive(Default)]
struct Sums {
    net: Vector6<f64>,
    newest: Vector6<f64>,
    newest_squeeze: f64,
    by_friction: Vector6<f64>,
    /// Of the force and of the torque.
    variance: [f64; 2],
    newest_variance: f64,
    /// The error of the cross-talk that was taken off, and the push of the sensors that have none fitted.
    cross_talk_error: f64,
    unfitted_push: f64,
}

#[derive(Default)]
pub struct FingertipLoad {
    /// For the margins: about the origin, at the peak of any vibration, and zero if insignificant.
    pub peak: Wrench,
    /// The squeeze of the last notable rise, and its time.
    closed_to: (f64, Time),
    /// The load that each newton of squeeze showed while the hand closed on a resting object.
    mismatch: Option<Vector6<f64>>,
    /// As much of that as it shows now, as a force and a torque in newton metres.
    disagreement: Wrench,
    pub envelope: Envelope,
}

impl FingertipLoad {
    /// The mismatch is the sensors', so it stands until another closing replaces it.
    pub fn restart(&mut self) {
        *self = Self {
            mismatch: self.mismatch,
            ..Self::default()
        };
    }

    /// Makes a contact what it would be if the sensors agreed, which is what the load refers to.
    /// Otherwise the mechanics would spend friction on balancing their errors.
    pub fn reconcile(&self, tracked: &TrackedContact) -> Contact {
        let mut contact = tracked.contact();
        contact.position -= contact.normal.cross(&self.disagreement.torque);
        contact.max_force = contact.max_force.map(|push| push / self.gain(tracked));
        contact
    }

    /// What this contact's sensor reads for each newton that the sensors would agree on.
    pub fn gain(&self, tracked: &TrackedContact) -> f64 {
        if tracked.touch.limit == ForceLimit::Present {
            1.0 + self.disagreement.force.dot(&tracked.touch.contact.normal)
        } else {
            1.0
        }
    }

    /// The squeeze as it is read, over the squeeze that the mechanics see. A force that is asked
    /// for is compared with the reading, so it must be on that scale.
    pub fn squeeze_gain(&self, contacts: &Contacts) -> f64 {
        let agreed = |tracked| TrackedContact::normal_force(tracked) / self.gain(tracked);
        let largest = contacts.touching().map(agreed).reduce(f64::max);
        let largest = largest.filter(|largest| *largest > 0.0);
        largest.map_or(1.0, |largest| contacts.largest_force() / largest)
    }

    pub fn update(
        &mut self,
        contacts: &Contacts,
        loads: &Loads,
        is_unloaded: bool,
        grip: &Squeeze,
        settings: &MonitorSettings,
        now: Time,
    ) -> Load {
        let center = contacts.center();
        let length = contacts.reach();
        let sums = sums(contacts, &center, length, |contact| self.gain(contact));
        let (squeeze, recent_squeeze) = (grip.present, grip.recent);
        let sizes = |load: &Vector6<f64>| [0, 3].map(|row| load.fixed_rows::<3>(row).norm());
        // A pad lags its squeeze, so the error stays at that of the recent peak.
        let cross_talk = sums.cross_talk_error * recent_squeeze / squeeze.max(1e-9);
        let floor = |variance: f64| settings.min_load + SIGNIFICANT * variance.sqrt() + cross_talk;
        let floors = sums.variance.map(floor);
        let by_friction = sizes(&sums.by_friction);
        let has_friction = [0, 1].map(|part| by_friction[part] > floors[part]);

        let saw_closing = contacts
            .touching()
            .all(|contact| contact.signal.errors.saw_closing);
        let unfitted = MOST_CROSS_TALK * sums.unfitted_push;
        if squeeze > (1.0 + NOTABLE_CHANGE) * self.closed_to.0 {
            self.closed_to = (squeeze, now);
        }
        let is_closing = seconds_between(self.closed_to.1, now) <= CLOSING_TIME;
        let has_no_friction = (0..2).all(|part| by_friction[part] <= floors[part] + unfitted);
        if is_closing && saw_closing && is_unloaded && has_no_friction {
            let mismatch = (sums.net - sums.by_friction) / squeeze.max(1e-9);
            // More comes from fingers that are not opposed, or from one pad's late sample.
            if sizes(&mismatch)[0] <= MOST_MISMATCH && self.mismatch.replace(mismatch).is_none() {
                // Until now the sensors' errors counted as load, so the peaks so far were false.
                self.envelope = Envelope::default();
            }
        }
        // A real load along the mismatch is hidden only up to its size, and none is made up.
        let mismatch = self.mismatch.unwrap_or_default() * squeeze;
        let share = sums.net.dot(&mismatch) / mismatch.norm_squared().max(f64::MIN_POSITIVE);
        let explained = mismatch * share.clamp(0.0, 1.0 + MISMATCH_WANDER);
        let net = sums.net - explained;
        self.disagreement = Wrench {
            force: explained.xyz() / squeeze.max(1e-9),
            torque: explained.fixed_rows::<3>(3) * (length / squeeze.max(1e-9)),
        };

        // Fingers may also be leaning on one that presses too lightly to count.
        let unseen = if contacts.touching().count() > 1 {
            settings.contact_force
        } else {
            0.0
        };
        let unsteady = TIMING_IMBALANCE * (recent_squeeze - squeeze);
        let imbalance = GAIN_IMBALANCE * squeeze + MISMATCH_WANDER * mismatch.norm() + unseen;
        // Friction is measured directly, so it counts from its floor up, however hard the squeeze.
        let errors = [0, 1].map(|part| {
            floors[part]
                + if has_friction[part] {
                    0.0
                } else {
                    imbalance + unsteady
                }
        });
        let is_significant = |load| (0..2).any(|part| sizes(&load)[part] > errors[part]);

        let on_object = |exerted: Vector6<f64>| {
            let load = Wrench {
                force: -exerted.xyz(),
                torque: -exerted.fixed_rows::<3>(3) * length,
            };
            load.moved(&center, &Point3::origin())
        };
        let recent_change = recent_squeeze - squeeze + (sums.newest_squeeze - squeeze).abs();
        let floor = settings.min_load
            + SIGNIFICANT * sums.newest_variance.sqrt()
            + GAIN_IMBALANCE * squeeze
            + TIMING_IMBALANCE * recent_change;
        let arm = length + center.coords.norm();
        // The mismatch follows the squeeze, so a quick change of squeeze is no vibration.
        let newest = sums.newest - explained * (sums.newest_squeeze / squeeze.max(1e-9));
        self.envelope.push(on_object(newest), arm, floor, now);
        let steady = on_object(net) * f64::from(is_significant(net));
        self.peak = self.envelope.peak().unwrap_or(steady);

        // A pad more often reads too little than too much, so the highest reading sets the scale.
        let gain = self.squeeze_gain(contacts);
        let twists = |contact: &TrackedContact| contact.signal.force(Reported).w != 0.0;
        let has_torque = contacts.touching().count() > 2 || contacts.touching().any(twists);
        // The imbalance acts along the pushes. It hides a weight only as far as that does too.
        let by_push = |load: Vector6<f64>| (load - sums.by_friction).xyz();
        let felt = less_imbalance(net, by_push(net).cap_magnitude(imbalance + unsteady));
        let per_kilogram = per_kilogram(loads.carrier, &center);
        // Pushes that fail to cancel across gravity are no weight, and pads of unlike gain or timing
        // show them. A pose that never changes may be a placeholder, and its gravity with it.
        let down = loads.travel.and(per_kilogram.try_normalize(0.0));
        let [net, felt] = [net, felt].map(|load| {
            let across = down.map(|down| down.cross(&by_push(load)).cross(&down));
            less_imbalance(load, across.unwrap_or_default())
        });
        let along = |down| {
            contacts
                .touching()
                .map(move |tip| tip.touch.contact.normal.dot(&down).abs())
        };
        let hidden =
            (imbalance + unsteady) * loads.down.into_iter().flat_map(along).fold(0.0, f64::max);
        let intervals = contacts.touching().map(|contact| contact.interval);
        Load {
            wrench: on_object(if hidden > floors[0] { net } else { felt }) * gain,
            sensor: center,
            force: -felt.xyz() * gain,
            error: (floors[0] + hidden) * gain,
            drift: 0.0,
            torque_error: if has_torque {
                errors[1] * length * gain
            } else {
                f64::INFINITY
            },
            is_significant: is_significant(net),
            least: settings.min_load,
            // A jump counts only from its second sample on.
            span: settings.filter_time + 2.0 * intervals.fold(0.0, f64::max),
            prompt: None,
            noise: sums.variance[0]
                .sqrt()
                .hypot(LATE_MOTION_ERROR * net.xyz().norm())
                .hypot((settings.min_load + WANDER + unsteady) / DEVIATIONS)
                * gain,
            bias: (hidden + cross_talk + CROSS_TALK_DRIFT * sums.unfitted_push) / DEVIATIONS * gain,
            per_kilogram,
        }
    }
}

/// Takes off as much of an imbalance of the pushes as the load shows. Friction balances the pushes
/// of fingers that are not opposed, and that must not be undone.
fn less_imbalance(load: Vector6<f64>, imbalance: Vector3<f64>) -> Vector6<f64> {
    let share = load.xyz().dot(&imbalance) / imbalance.norm_squared().max(f64::MIN_POSITIVE);
    load - (imbalance * share.clamp(0.0, 1.0)).insert_fixed_rows::<3>(3, 0.0)
}

/// A pad that reads too little of the squeeze reads too little of its friction too, so that is
/// divided by its `gain`. Otherwise the load would seem to hang on the pad that reads most.
fn sums(
    contacts: &Contacts,
    center: &Point3<f64>,
    length: f64,
    gain: impl Fn(&TrackedContact) -> f64,
) -> Sums {
    let mut sums = Sums::default();
    for contact in contacts.touching() {
        let (signal, place) = (&contact.signal, &contact.touch.contact);
        let gain = gain(contact);
        let arm = (place.position - center) / length;
        let push_and_friction = |[push, friction]: [Wrench; 2]| {
            let scaled = |wrench: Wrench| {
                let Wrench { force, torque } = wrench.moved(&Point3::origin(), center);
                as_column(Wrench {
                    force,
                    torque: torque / length,
                })
            };
            (scaled(push), scaled(friction) / gain)
        };
        let (push, friction) = push_and_friction(contact.wrenches);
        sums.net += push + friction;
        sums.by_friction += friction;
        let (push, friction) = push_and_friction(contact.newest_wrenches());
        sums.newest += push + friction;
        sums.newest_squeeze += signal.force(Newest).x.max(0.0);

        let force_noise = |level| signal.force_noise(level) / gain.min(1.0);
        let torque_noise = |level| signal.torque_noise(level) / gain / length;
        let noise = force_noise(Reported);
        sums.variance[0] += noise * noise;
        sums.variance[1] += (noise * arm.norm()).powi(2) + torque_noise(Reported).powi(2);
        sums.newest_variance += force_noise(Newest).powi(2) + torque_noise(Newest).powi(2);
        sums.cross_talk_error += signal.errors.cross_talk_error / gain;
        if contact.touch.sensor.is_some() && signal.errors.cross_talk.is_none() {
            sums.unfitted_push += contact.normal_force() / gain;
        }
    }
    sums
}
