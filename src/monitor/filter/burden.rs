//! What the hand has borne in this grasp, and how that went. At rest, a supported object and one
//! that has gone read the same, and only this tells them apart.

use nalgebra::Vector3;

use super::STEP;
use super::course::Course;
use super::down::PresumedDown;
use super::fall::{FALL_STEPS, Fall};
use crate::mechanics::STANDARD_GRAVITY;
use crate::monitor::contact::points_up;
use crate::monitor::evidence::{Load, Squeeze};
use crate::sensing::{RESIDUE, smoothing};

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
pub const SAME_WEIGHT: f64 = 0.2;
/// Under this share of its weight, something else bears an object. A pour seldom leaves less.
pub const SUPPORTED_SHARE: f64 = 0.25;
/// The share of the least load from which a weight is missed, and under which it is none at all.
const MISSED_SHARE: f64 = 0.75;
const WEIGHTLESS_SHARE: f64 = 0.25;

/// Shares from 0 to 1 are degrees of belief.
#[derive(Default)]
pub struct Burden {
    /// Newtons that would hang on the hand now, by the weighed mass or else by what has hung.
    pub weight: f64,
    pub is_pushed_up: bool,
    /// Seconds for which the load has been something other than a weight, and that part of it when
    /// the hand last moved.
    pushed_for: f64,
    push_on_arrival: Vector3<f64>,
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
    pub presumed_down: PresumedDown,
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
    fn has_pulled(&self) -> bool {
        self.hung_steps > BLIP_STEPS
    }

    pub fn has_borne(&self) -> bool {
        self.hung_steps > FALL_STEPS || self.strain > 0.0
    }

    /// A lasting push from the side or from below needs an object to act on, and no drop leaves one behind.
    pub fn is_vouched_for(&self) -> bool {
        self.pushed_for > BEARING_TIME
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

    /// No sensor gives the load.
    pub fn follow_blindly(&mut self) {
        (self.may_hang, self.is_whole, self.keeps_weight) = (false, false, false);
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
        let (down, is_felt) = (load.down(), load.is_felt());
        if down.is_none() {
            self.presumed_down.follow(load.force * f64::from(is_felt));
        }
        let likely_down = down.or(self.presumed_down.get());
        self.is_pushed_up =
            is_felt && likely_down.is_some_and(|down| points_up(&load.force, &down));
        self.may_hang = is_felt && down.is_some_and(|down| points_up(&-load.force, &down));
        self.follow_pull(load, is_overloaded, course);
        self.weight = mass.unwrap_or(self.borne * f64::from(self.has_borne())) * load.gravity();

        // Without motion or gravity, a firm grip that is put down or a pull that ends looks the same.
        let may_fall =
            down.is_some() && squeeze.is_none_or(|squeeze| course.is_aloft() && squeeze.is_firm());
        let (was_short, was_missing) = (self.is_short, self.is_missing);
        self.compare_with_mass(load, mass.unwrap_or(0.0), course);
        self.follow_weight(load, mass, may_fall, course);
        if squeeze.is_none() {
            self.doubt_unfelt_object(load, mass, course);
        } else {
            self.is_weightless = false;
        }
        // The average still shows a weight that a hand at rest has plainly stopped reading.
        let least = SUPPORTED_SHARE * self.weight.min(load.force.norm() - load.error);
        let reads_none = |mean: &Option<Vector3<f64>>| mean.is_some_and(|mean| mean.norm() < least);
        self.is_missing |= course.speed == 0.0 && self.prompt_means(load).iter().all(reads_none);
        self.follow_push(load, course);
        self.is_missing &= !self.is_vouched_for();
        // Near free fall, a full hand and an empty one read alike.
        if down.is_some() && load.gravity() < STANDARD_GRAVITY / 2.0 {
            self.is_missing = was_missing;
        }
        self.follow_places(was_short, course);
    }

    /// A wrist's newest samples, as [`Fall::prompt_means`] gives them, less its drift.
    pub fn prompt_means(&self, load: &Load) -> [Option<Vector3<f64>>; 2] {
        let less_drift = |mean| self.less_drift(mean, load);
        self.fall.prompt_means().map(|mean| mean.map(less_drift))
    }

    /// Newtons of load that point down, with as little delay as the sensor allows.
    pub fn newest_pull(&self, load: &Load) -> f64 {
        let newest = self.prompt_means(load)[0].unwrap_or(load.force);
        let down = load.down().or(self.presumed_down.get());
        down.map_or(newest.norm(), |down| newest.dot(&down))
    }

    fn follow_pull(&mut self, load: &Load, is_overloaded: bool, course: &Course) {
        let (size, pull) = (load.force.norm(), load.pull(&load.force));
        if pull > load.error {
            self.hung_steps += 1;
            let share = smoothing(STEP, BEARING_TIME).max(1.0 / self.hung_steps as f64);
            let change = (pull - load.noise).max(0.0) / load.gravity() - self.borne;
            // Without gravity, nothing shows that what is left of a pull is a weight.
            if load.down().is_some() || change > 0.0 {
                self.borne += change * share;
            }
            self.hung_at = course.position;
            if !is_overloaded && size > self.borne * load.gravity() / 2.0 {
                self.strain = 0.0;
            }
        }
        if is_overloaded && load.is_felt() {
            self.strain = self.strain.max((size - 2.0 * load.noise) / load.gravity());
        }
    }

    fn follow_push(&mut self, load: &Load, course: &Course) {
        let pull = load.pull(&load.force);
        let push = load.down().map(|down| load.force - down * pull.max(0.0));
        let push = push.unwrap_or_default();
        // A push that came with the hand's own travel may be its sensor's drift.
        if course.speed > 0.0 || course.is_tilting() {
            self.push_on_arrival = push;
        }
        let newtons = push.norm().min((push - self.push_on_arrival).norm());
        let is_plain = newtons > (load.error + load.bias).max(pull);
        // An average goes on showing a snatch as it dies away.
        let is_steady = self.fall.within(FALL_STEPS) < SAME_WEIGHT * newtons + load.error;
        self.pushed_for = (self.pushed_for + STEP) * f64::from(is_plain && is_steady);
    }

    /// Where no finger feels it, the object may have stayed on its table until a weight has come along.
    fn doubt_unfelt_object(&mut self, load: &Load, mass: Option<f64>, course: &Course) {
        self.is_weightless =
            !load.is_felt() && mass.is_some() && self.weight < WEIGHTLESS_SHARE * load.least;
        let is_unweighed = mass.is_none() && !(self.may_hang && self.has_pulled());
        self.is_missing |= (course.is_aloft() && is_unweighed) || self.is_weightless;
    }

    fn follow_places(&mut self, was_short: bool, course: &Course) {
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
    }

    /// A sensor's force, less what its drift and a weight that has just gone may leave in it.
    pub fn unborne(&self, force: &Vector3<f64>, load: &Load) -> Vector3<f64> {
        let force = self.less_drift(*force, load);
        let down = load.down().unwrap_or_default();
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

    /// The newtons whose absence would be noticed, given those that have lately been `borne`.
    fn expected(&self, load: &Load, mass: Option<f64>, borne: f64, course: &Course) -> f64 {
        // What seemed to hang may have been the offset, as far as the hand has travelled since.
        let travelled = ((course.position - self.hung_at).norm() / DRIFT_TRAVEL).min(1.0);
        let hung = borne - load.drift * travelled;
        // A mass too light to be missed may have grown since, and its own return would still show.
        let is_light = (2.0 * load.noise..load.least).contains(&self.weight);
        let weight = match mass {
            Some(_) if is_light => self.weight.max(hung),
            Some(_) => self.weight,
            None => hung,
        };
        weight.max(self.strain * load.gravity())
    }

    /// Compares the load with the weighed mass, which is zero until there is one.
    fn compare_with_mass(&mut self, load: &Load, mass: f64, course: &Course) {
        let weighed = mass * load.gravity();
        let beyond = load.wrench.force - load.per_kilogram * mass;
        self.is_weight_back = weighed > load.error && beyond.norm() < SAME_WEIGHT * weighed;
        let remainder = self.less_drift(load.wrench.force, load);
        self.fall.push(remainder, load);
        if mass > 0.0 && remainder.norm() > weighed / 2.0 {
            let beyond = beyond.cap_magnitude(MOST_DRIFT * load.drift);
            self.unexplained +=
                (beyond - self.unexplained) * smoothing(course.speed * STEP, DRIFT_TRAVEL);
        }
        let mean = self.less_drift(load.force, load);
        self.keeps_weight = weighed > 2.0 * load.noise && load.pull(&mean) > weighed / 2.0;
        self.exceeds_weight = mean.norm() > (1.0 + SAME_WEIGHT) * weighed;
    }

    fn follow_weight(&mut self, load: &Load, mass: Option<f64>, may_fall: bool, course: &Course) {
        // However briefly it hung, a load that rose with the hand may have been all there was.
        let has_hung = self.has_borne() || (course.is_aloft() && self.has_pulled());
        let borne = self.borne * f64::from(has_hung) * load.gravity();
        let weight = self.expected(load, mass, borne, course);
        let mean_size = self.less_drift(load.force, load).norm();
        // A step shows through a lasting error, and a slow change does not.
        let is_halved = mean_size < weight / 2.0;
        let is_sure = weight - mean_size > 2.0 * load.noise;
        self.is_short =
            is_halved && is_sure && weight >= MISSED_SHARE * load.least && !self.keeps_weight;
        self.is_whole = self.may_hang && mean_size > (1.0 - SAME_WEIGHT) * weight;
        self.vanished *= 1.0 - smoothing(STEP, VANISHING_TIME);
        if !self.is_short {
            (self.vanished, self.residue) = (0.0, 0.0);
        } else if may_fall && weight > load.error - load.bias {
            let is_sudden = self.fall.suddenness(load, weight, mass.is_some(), course);
            self.vanished = self.vanished.max(is_sudden);
            // What stays of a load that was never weighed may be the weight itself.
            let weighed = mass.map_or(0.0, |_| self.weight);
            self.residue = self.residue.max(RESIDUE * is_sudden * weighed);
        }
        // An error that grows afterwards does not undo what was seen to go.
        let is_plain = self.is_unloaded || self.vanished > 0.0 || weight - mean_size > load.error;
        // A load that is still falling has not shown where it will end.
        self.leeway = self.residue + self.vanished * self.fall.within(LOOKING_AHEAD);
        let is_within_error = self.unborne(&load.force, load).norm() <= load.error + load.bias;
        self.is_unloaded = self.is_short && is_plain && is_within_error;
        let has_fallen = borne - load.force.norm() > (borne / 2.0).max(2.0 * load.noise);
        self.has_gone_off = self.is_unloaded && (borne == 0.0 || has_fallen);
        let pull = weight.max(borne * f64::from(course.is_aloft()));
        let is_unfelt = !self.may_hang && !self.is_pushed_up;
        self.has_faded = self.is_unloaded
            || (is_unfelt
                && pull >= MISSED_SHARE * load.least
                && load.pull(&load.force) < pull / 2.0);
        self.is_missing = self.has_faded || (is_halved && self.strain > 0.0);
    }
}
