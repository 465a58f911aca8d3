//! What the hand has borne in this grasp, and how that went. At rest, a supported object and one
//! that has gone read the same, and only this tells them apart.

use nalgebra::Vector3;

use super::STEP;
use super::course::Course;
use super::fall::{FALL_STEPS, Fall};
use crate::monitor::contact::points_up;
use crate::monitor::evidence::{Load, Squeeze};
use crate::sensing::{CLOSING_TIME, RESIDUE, smoothing};

/// Seconds in which a load is believed to have come, or to have passed to a support.
const TAKING_TIME: f64 = 0.04;
/// The same in mid-air, where a hand must take it: half of the quickest handover.
const HANDING_TIME: f64 = 0.1;
/// Seconds for which a load that went unexplained is remembered: a slow slide out of the fingers.
const FORGETTING_TIME: f64 = 1.0;
/// Seconds over which a load is averaged into a weight: more than a knock or a closing's overshoot.
const BEARING_TIME: f64 = 0.3;
/// Steps for which a slow sensor's error can pass for a load: one sample at 30 Hz.
const BLIP_STEPS: usize = 3;
/// Steps for which a falling load is taken to go on falling.
const LOOKING_AHEAD: usize = 3;
/// Seconds for which a load that went at once goes on speaking for a drop.
const VANISHING_TIME: f64 = 0.3;
/// The same for a load that went by degrees, which leaves the odds about even.
const DWINDLING_TIME: f64 = 0.15;
/// Metres that a hand moves before a supported object would drag on it or hang from it.
const STRAYING: f64 = 0.01;
/// Metres of travel over which a sensor's drift with the pose is averaged.
const DRIFT_TRAVEL: f64 = 0.05;
/// The most drift that is believed, in its standard deviations. An arm that estimates its wrench from
/// its joints drifts that much more than a wrist sensor.
const MOST_DRIFT: f64 = 10.0;
/// The share by which a weight may differ from itself, as it sways or after a jolt.
const SAME_WEIGHT: f64 = 0.2;
/// Under this share of its weight, something else bears an object. A pour seldom leaves less.
const SUPPORTED_SHARE: f64 = 0.25;
/// The share of the least load from which a weight is missed, and under which it is none at all.
const MISSED_SHARE: f64 = 0.75;
const WEIGHTLESS_SHARE: f64 = 0.25;

/// Shares from 0 to 1 are degrees of belief.
#[derive(Default)]
pub struct Burden {
    /// The object would fall if the fingers let go.
    pub falls: f64,
    pulls: bool,
    /// The load over the squeeze, while the grip was firm and the load pulled.
    ratio: f64,
    pub is_pushed_up: bool,
    /// The load points down, as a weight does.
    pub may_hang: bool,
    /// The load that has lately hung on the hand, in units of a kilogram's.
    borne: f64,
    hung_steps: usize,
    /// The same for a load that was more than the grasp holds, until a steady load hangs again.
    strain: f64,
    /// What the sensor has lately read beyond the weighed mass, which may be its own drift.
    unexplained: Vector3<f64>,
    fall: Fall,
    /// The weight has gone, and nothing pushes in its place.
    pub is_unloaded: bool,
    /// It has also fallen, and is not merely a light load that a growing error has come to hide.
    pub has_gone_off: bool,
    /// It is no longer felt, though noise may hide it.
    pub has_faded: bool,
    /// It has faded, or has yet to show that it came along with the hand.
    pub is_missing: bool,
    /// It has just gone at once, from a hand that was not landing.
    pub vanished: f64,
    /// It has just gone in any way, so it was taken or has slid out.
    pub dwindled: f64,
    /// Where gravity is unknown: the largest load that came with the closing, and the mean way
    /// of the one that came later.
    seating: Vector3<f64>,
    later: Vector3<f64>,
    steps: usize,
    /// Newtons that a sensor may keep of the weight, and that it may still show of it just now.
    residue: f64,
    leeway: f64,
    /// The load is more than any weighed mass, most of the weight, or under half of it.
    pub exceeds_weight: bool,
    pub is_whole: bool,
    pub is_short: bool,
    /// It is nearer to the weighed mass than to none. A lasting error hides a light load, but not
    /// whether it has changed.
    pub keeps_weight: bool,
    /// Jaws that feel nothing have lifted something that weighs nothing.
    pub is_weightless: bool,
    pub is_weight_back: bool,
    /// Where the hand was when it last had its load, and when that last did and did not hang.
    loaded_at: Vector3<f64>,
    hung_at: Vector3<f64>,
    unhung_at: Vector3<f64>,
}

impl Burden {
    pub fn would_fall(&self) -> bool {
        (self.pulls || self.falls > 0.5) && !self.is_pushed_up
    }

    fn has_pulled(&self) -> bool {
        self.hung_steps > BLIP_STEPS
    }

    pub fn has_borne(&self) -> bool {
        self.hung_steps > FALL_STEPS || self.strain > 0.0
    }

    /// The hand has moved on since its load went.
    pub fn has_strayed(&self, course: &Course) -> bool {
        let is_far = |position: &Vector3<f64>| (position - self.loaded_at).norm() > STRAYING;
        self.has_gone_off && is_far(&course.position) && is_far(&course.newest_position)
    }

    /// The load has travelled with the hand, which a push does not.
    pub fn is_carried(&self, course: &Course) -> bool {
        (course.position - self.unhung_at).norm() > STRAYING && !self.is_unloaded
    }

    /// No sensor gives the load. An object is then in the air if the hand has risen with it, or
    /// if no load is ever measured.
    pub fn follow_blindly(&mut self, is_ever_measured: bool, course: &Course) {
        (self.may_hang, self.is_whole, self.keeps_weight) = (false, false, false);
        let is_lifted = course.is_aloft() && !self.has_faded && !self.has_borne();
        if is_lifted || !is_ever_measured {
            self.falls = 1.0;
        }
    }

    /// `squeeze` is given where the fingers measure it, and `mass` once the object is weighed.
    pub fn follow(
        &mut self,
        load: &Load,
        squeeze: Option<&Squeeze>,
        mass: Option<f64>,
        is_overloaded: bool,
        course: &Course,
    ) {
        let down = load.per_kilogram.try_normalize(0.0);
        let size = load.force.norm();
        let is_felt = size > load.error;
        if down.is_none() {
            self.presume_down(load.force * f64::from(is_felt));
        }
        let likely_down = down.or(self.presumed_down());
        self.is_pushed_up =
            is_felt && likely_down.is_some_and(|down| points_up(&load.force, &down));
        self.may_hang = is_felt && down.is_some_and(|down| points_up(&-load.force, &down));
        let hanging = likely_down.map_or(size, |down| load.force.dot(&down));
        // What pushes sideways is no weight.
        let pull = if down.is_some() { hanging } else { size };
        if pull > load.error {
            self.hung_steps += 1;
            let weight = smoothing(STEP, BEARING_TIME).max(1.0 / self.hung_steps as f64);
            let borne =
                self.borne + ((pull - load.noise).max(0.0) / load.gravity() - self.borne) * weight;
            // Without gravity, nothing shows that what is left of a pull is a weight.
            self.borne = if down.is_some() {
                borne
            } else {
                borne.max(self.borne)
            };
            self.hung_at = course.position;
            if !is_overloaded && size > self.borne * load.gravity() / 2.0 {
                self.strain = 0.0;
            }
        }
        if is_overloaded && is_felt {
            self.strain = self.strain.max((size - 2.0 * load.noise) / load.gravity());
        }
        // Without motion or gravity, a firm grip that is put down or a pull that ends looks the same.
        let may_fall =
            down.is_some() && squeeze.is_none_or(|squeeze| course.is_aloft() && squeeze.is_firm());
        self.is_weightless = squeeze.is_none()
            && !is_felt
            && mass.is_some_and(|mass| mass * load.gravity() < WEIGHTLESS_SHARE * load.least);
        let was_short = self.is_short;
        self.follow_weight(load, mass, f64::from(may_fall), course);
        // The object may have stayed on its table, until some weight has come along.
        let is_unweighed =
            squeeze.is_none() && mass.is_none() && !(self.may_hang && self.has_pulled());
        self.is_missing |= (course.is_aloft() && is_unweighed) || self.is_weightless;
        let in_the_air = if course.has_moved { course.aloft } else { 1.0 };
        self.dwindled = if self.has_gone_off {
            self.dwindled * (1.0 - smoothing(STEP, DWINDLING_TIME))
        } else {
            in_the_air
        };
        if course.is_landing() && !self.has_gone_off {
            self.loaded_at = course.newest_position;
        } else if self.may_hang || !self.is_missing {
            self.loaded_at = course.position;
        }
        if !self.may_hang || (self.is_short && !was_short) {
            self.unhung_at = course.position;
        }

        let weight = mass.unwrap_or(self.borne * f64::from(self.has_borne())) * load.gravity();
        let is_lightened = hanging < SUPPORTED_SHARE * weight
            && weight - hanging > 2.0 * (load.noise + load.bias)
            && !self.is_carried(course);
        // The average still shows a weight that a hand at rest has plainly stopped reading.
        let reads_none = |newest| {
            self.less_drift(newest, load).norm() < SUPPORTED_SHARE * weight.min(size - load.error)
        };
        let mut lately = self.fall.prompt_means().into_iter();
        self.is_missing |= course.speed == 0.0 && lately.all(|mean| mean.is_some_and(reads_none));
        // Fingers may let go of an object that has landed before the average shows it.
        let is_going = self.fall.prompt_means()[0].is_some_and(|newest| {
            let newest = self.less_drift(newest, load);
            let is_off = newest.norm() < SUPPORTED_SHARE * hanging
                || down.is_some_and(|down| points_up(&newest, &down));
            is_off && hanging > load.error && squeeze.is_some_and(Squeeze::is_firm)
        });
        let has_landed = (self.is_short || is_going) && course.is_landing();
        // What drags on fingers that are already opening is no new load, unless the hand lifts it.
        let is_opening = squeeze.is_some_and(|squeeze| !squeeze.is_firm())
            && self.falls < 0.5
            && (self.has_borne() || mass.is_some() || course.is_aloft())
            && !(course.is_aloft() && course.speed > 0.0);
        let is_taken_off = self.is_unloaded || has_landed || is_lightened || is_opening;
        // An object too light to feel hangs once the hand has risen.
        let hangs_unfelt = self.keeps_weight || (course.is_aloft() && !self.has_faded);
        let pulls = (load.is_significant || hangs_unfelt) && !self.is_pushed_up && !is_taken_off;
        // In a place the load goes first, and the squeeze after it. In a drop they go together.
        let may_be_placed = !course.is_aloft() || course.is_landing();
        let has_gone_first = squeeze.map(|squeeze| {
            if squeeze.is_firm() && pulls {
                self.ratio = size / squeeze.present;
            }
            let is_ahead = is_felt || size < self.ratio * squeeze.present / 2.0;
            f64::from(squeeze.is_firm() || (is_ahead && may_be_placed))
        });
        let is_shown = has_gone_first.unwrap_or(course.landing.max(f64::from(is_felt)));
        let is_explained = f64::from(pulls).max(is_shown);
        // A weight that goes as the hand lands is believed at once, and a push in mid-air may be a knock.
        let is_knocked =
            !pulls && course.is_aloft() && is_felt && size > (1.0 + SAME_WEIGHT) * weight;
        let time = if is_knocked {
            BEARING_TIME
        } else if !pulls && !may_be_placed {
            HANDING_TIME
        } else {
            TAKING_TIME
        };
        let taking = smoothing(STEP, time * f64::from(!has_landed));
        let weight = smoothing(STEP, FORGETTING_TIME).max(is_explained * taking);
        self.pulls = pulls;
        self.falls += (f64::from(pulls) - self.falls) * weight;
    }

    /// Where gravity is unknown, the way that a load has hung for a while.
    pub fn presumed_down(&self) -> Option<Vector3<f64>> {
        self.later.try_normalize(0.5)
    }

    /// A grasp starts on a support, so what comes with the closing is no weight. The next load is.
    fn presume_down(&mut self, load: Vector3<f64>) {
        self.steps += 1;
        if self.steps as f64 * STEP <= CLOSING_TIME {
            if load.norm() > self.seating.norm() {
                self.seating = load;
            }
        } else if load.dot(&self.seating) <= 0.0 {
            self.seating = Vector3::zeros();
            let is_along =
                |way: &Vector3<f64>| self.presumed_down().is_none_or(|down| way.dot(&down) > 0.5);
            if let Some(way) = load.try_normalize(0.0).filter(is_along) {
                self.later += (way - self.later) * smoothing(STEP, BEARING_TIME);
            }
        }
    }

    /// A sensor's force, less what its drift and a weight that has just gone may leave in it.
    pub fn unborne(&self, force: &Vector3<f64>, load: &Load) -> Vector3<f64> {
        let force = self.less_drift(*force, load);
        let down = load.per_kilogram / load.gravity();
        force - down * force.dot(&down).clamp(0.0, self.leeway)
    }

    fn less_drift(&self, force: Vector3<f64>, load: &Load) -> Vector3<f64> {
        let shifted = force - self.unexplained.cap_magnitude(MOST_DRIFT * load.drift);
        if shifted.norm() < force.norm() {
            shifted
        } else {
            force
        }
    }

    fn follow_weight(&mut self, load: &Load, mass: Option<f64>, may_fall: f64, course: &Course) {
        // What seemed to hang may have been the offset, as far as the hand has travelled since.
        let travelled = ((course.position - self.hung_at).norm() / DRIFT_TRAVEL).min(1.0);
        let borne = self.borne * f64::from(self.has_borne()) * load.gravity();
        let hung = borne - load.drift * travelled;
        let weight = mass
            .map_or(hung, |mass| mass * load.gravity())
            .max(self.strain * load.gravity());
        let newest = load.wrench.force;
        let beyond = newest - load.per_kilogram * mass.unwrap_or(0.0);
        let weighed = mass.unwrap_or(0.0) * load.gravity();
        self.is_weight_back = weighed > load.error && beyond.norm() < SAME_WEIGHT * weighed;
        let remainder = self.less_drift(newest, load);
        let (size, mean_size) = (remainder.norm(), self.less_drift(load.force, load).norm());
        if mass.is_some() && size > weighed / 2.0 {
            let beyond = beyond.cap_magnitude(MOST_DRIFT * load.drift);
            self.unexplained +=
                (beyond - self.unexplained) * smoothing(course.speed * STEP, DRIFT_TRAVEL);
        }

        let hanging = |force: &Vector3<f64>| force.dot(&load.per_kilogram) / load.gravity();
        self.keeps_weight = weighed > 2.0 * load.noise
            && hanging(&self.less_drift(load.force, load)) > weighed / 2.0;

        // A step shows through a lasting error, and a slow change does not.
        let is_halved = mean_size < weight / 2.0;
        let is_sure = weight - mean_size > 2.0 * load.noise;
        let is_short =
            is_halved && is_sure && weight >= MISSED_SHARE * load.least && !self.keeps_weight;
        self.is_short = is_short;
        self.exceeds_weight = mean_size > (1.0 + SAME_WEIGHT) * weighed;
        self.is_whole = self.may_hang && mean_size > (1.0 - SAME_WEIGHT) * weight;
        self.fall.push(remainder, load);
        self.vanished *= 1.0 - smoothing(STEP, VANISHING_TIME);
        if !is_short {
            (self.vanished, self.residue) = (0.0, 0.0);
        } else if weight > load.error - load.bias {
            let is_sudden = self.fall.suddenness(load, weight, mass.is_some(), course) * may_fall;
            self.vanished = self.vanished.max(is_sudden);
            // What stays of a load that was never weighed may be the weight itself.
            self.residue = self.residue.max(RESIDUE * is_sudden * weighed);
        }
        let is_plain = self.vanished > 0.0 || weight - mean_size > load.error;
        // A load that is still falling has not shown where it will end.
        self.leeway = self.residue + self.vanished * self.fall.within(LOOKING_AHEAD);
        let is_within_error = self.unborne(&load.force, load).norm() <= load.error + load.bias;
        self.is_unloaded = is_short && is_plain && is_within_error;
        let has_fallen = borne - load.force.norm() > (borne / 2.0).max(2.0 * load.noise);
        self.has_gone_off = self.is_unloaded && (borne == 0.0 || has_fallen);
        // However briefly it hung, a load that is no longer felt may have been all there was.
        let has_pulled = course.is_aloft() && self.has_pulled();
        let pull = weight.max(self.borne * load.gravity() * f64::from(has_pulled));
        let is_unfelt = !self.may_hang && !self.is_pushed_up;
        let left = if load.per_kilogram == Vector3::zeros() {
            mean_size
        } else {
            hanging(&load.force)
        };
        self.has_faded = self.is_unloaded
            || (is_unfelt && pull >= MISSED_SHARE * load.least && left < pull / 2.0);
        self.is_missing = self.has_faded || (is_halved && self.strain > 0.0);
    }
}
