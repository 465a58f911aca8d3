//! How surely the object relies on the grip, so that it would fall if the fingers let go.

use super::STEP;
use super::burden::{Burden, SAME_WEIGHT, SUPPORTED_SHARE};
use super::course::Course;
use crate::mechanics::STANDARD_GRAVITY;
use crate::monitor::contact::points_up;
use crate::monitor::evidence::{Load, Squeeze};
use crate::sensing::{NOTABLE_CHANGE, smoothing};

/// Seconds in which a load is believed to have come, or to have passed to a support.
const TAKING_TIME: f64 = 0.04;
/// The same in mid-air, where a hand must take it: half of the quickest handover.
const HANDING_TIME: f64 = 0.1;
/// Seconds for which a load that went unexplained is remembered: a slow slide out of the fingers.
const FORGETTING_TIME: f64 = 1.0;
/// Metres that an object slides before it has left the fingers: the length of a Robotiq 2F-85's pad.
const PAD_LENGTH: f64 = 0.04;
/// Seconds over which a load is compared with itself, to tell a pull that grows from a steady one.
const GROWING_TIME: f64 = 0.1;

#[derive(Default)]
pub struct Reliance {
    /// From 0 to 1.
    pub belief: f64,
    /// The newest load says so.
    pub pulls: bool,
    /// Newtons.
    recent_load: f64,
    /// The metres, and metres a second, that the object would have sunk by if nothing else bore it.
    sunk: f64,
    sinking: f64,
}

impl Reliance {
    pub fn is_likely(&self) -> bool {
        self.belief > 0.5
    }

    /// No sensor gives the load. An object is then in the air if the hand has risen with it, or
    /// if no load is ever measured.
    pub fn follow_blindly(&mut self, is_ever_measured: bool, burden: &Burden, course: &Course) {
        let is_seen = burden.has_faded || burden.has_borne() || burden.is_pushed_up;
        if (course.is_aloft() && !is_seen) || !is_ever_measured {
            self.belief = 1.0;
        }
    }

    /// `squeeze` is given where the fingers measure it.
    pub fn follow(
        &mut self,
        load: &Load,
        squeeze: Option<&Squeeze>,
        burden: &Burden,
        course: &Course,
    ) {
        let is_firm = squeeze.is_some_and(Squeeze::is_firm);
        if is_firm {
            self.sink(load, burden, course);
        }
        let has_landed =
            course.is_landing() && (burden.is_short || (is_firm && is_going(load, burden)));
        let is_supported = has_landed || self.has_outlasted_a_fall(load, burden);
        // What drags on fingers that are already opening is no new load, unless the hand lifts it.
        let is_opening = squeeze.is_some()
            && !is_firm
            && !self.is_likely()
            && (burden.weight > 0.0 || course.is_aloft())
            && !(course.is_aloft() && course.speed > 0.0);
        let is_taken_off = burden.is_unloaded || burden.is_pushed_up || is_supported || is_opening;
        // An object too light to feel hangs once the hand has risen.
        let hangs_unfelt = burden.keeps_weight || (course.is_aloft() && !burden.has_faded);
        let is_torn = self.is_tearing(load, burden) && course.is_aloft() && squeeze.is_some();
        self.pulls = is_torn || ((load.is_significant || hangs_unfelt) && !is_taken_off);

        // In a place the load goes first, and the squeeze after it. In a drop they go together.
        let may_be_placed = !course.is_aloft() || course.is_landing();
        let is_explained = match squeeze {
            _ if self.pulls => 1.0,
            Some(_) => f64::from(is_firm || (load.is_felt() && may_be_placed)),
            None => course.landing.max(f64::from(load.is_felt())),
        };
        let time = if is_supported {
            0.0
        } else if self.pulls || may_be_placed {
            TAKING_TIME
        } else {
            HANDING_TIME
        };
        let share = smoothing(STEP, FORGETTING_TIME).max(is_explained * smoothing(STEP, time));
        self.belief += (f64::from(self.pulls) - self.belief) * share;
    }

    /// A steady pull is one that the grip holds, but one that still grows may tear the object out.
    fn is_tearing(&mut self, load: &Load, burden: &Burden) -> bool {
        let size = load.force.norm();
        self.recent_load += (size - self.recent_load) * smoothing(STEP, GROWING_TIME);
        let grows = size - self.recent_load > NOTABLE_CHANGE * size + load.noise;
        grows && load.is_felt() && size > (1.0 + SAME_WEIGHT) * burden.weight
    }

    /// By Newton's law, the weight that a still hand does not bear accelerates the object.
    fn sink(&mut self, load: &Load, burden: &Burden, course: &Course) {
        let unborne = burden.weight - burden.newest_pull(load) - 2.0 * load.noise;
        let is_still = course.speed == 0.0 && !course.is_tilting();
        if is_still && burden.weight > 0.0 && unborne > NOTABLE_CHANGE * burden.weight {
            self.sinking += (unborne / burden.weight).min(1.0) * STANDARD_GRAVITY * STEP;
            self.sunk += self.sinking * STEP;
        } else {
            (self.sunk, self.sinking) = (0.0, 0.0);
        }
    }

    /// Fingers that still grip after it would have slid out of them show that something else bears it.
    fn has_outlasted_a_fall(&self, load: &Load, burden: &Burden) -> bool {
        // The end of the grip, like any jump, counts only from its second sample on.
        let lag = load
            .prompt
            .map_or(load.span, |prompt| 2.0 * prompt.interval);
        self.sunk - self.sinking * lag > PAD_LENGTH
            && burden.newest_pull(load) < burden.weight / 2.0
    }
}

/// Fingers may let go of an object that has landed before a wrist's average shows it.
fn is_going(load: &Load, burden: &Burden) -> bool {
    let pull = load.pull(&load.force);
    let [Some(newest), _] = burden.prompt_means(load) else {
        return false;
    };
    let is_off = newest.norm() < SUPPORTED_SHARE * pull
        || load.down().is_some_and(|down| points_up(&newest, &down));
    is_off && pull > load.error
}
