//! Whether the object would fall if the contacts ended.
//!
//! In a place or a handover the load goes first, and the squeeze after it. In a drop they go together.

use nalgebra::Vector3;

use crate::sensing::{MOST_CROSS_TALK, Time, seconds_between, smoothing};

/// Seconds for which a change must last where it could be a moment of a shake or of a release.
const PERSISTENCE: f64 = 0.1;
/// The time constant in seconds of the weight that has been carried.
const WEIGHING_TIME: f64 = 0.3;
/// Under this share of that weight, something else bears the object.
const BORNE_ELSEWHERE: f64 = 0.3;
/// The cosine within which a load that points up is a table pushing back.
const UPWARDS: f64 = 0.7;
/// The ratio of shear to squeeze that may be all cross-talk, with a tenth more for noise.
const CROSS_TALK_RATIO: f64 = 1.1 * MOST_CROSS_TALK;
/// Cross-talk keeps its ratio within this factor.
const SAME_RATIO: f64 = 1.3;

/// One measurement of the load. Forces are in newtons.
#[derive(Clone, Copy)]
pub struct Measured {
    pub force: Vector3<f64>,
    pub is_significant: bool,
    pub down: Option<Vector3<f64>>,
    pub squeeze: f64,
    /// The squeeze is near its recent level.
    pub is_firm: bool,
    /// No closing has shown how much of this is cross-talk.
    pub may_be_cross_talk: bool,
}

/// The last moment at which the load was carried firmly.
#[derive(Default)]
struct Carried {
    /// Of load to squeeze.
    ratio: f64,
    squeeze: f64,
    time: Time,
}

#[derive(Default)]
pub struct Stake {
    pub is_at_stake: bool,
    /// The load hangs on the hand at this moment.
    pub bears: bool,
    bears_since: Time,
    updated: Option<Time>,
    weight: f64,
    most_weight: f64,
    carried: Carried,
}

impl Stake {
    pub fn in_the_air() -> Self {
        Self {
            is_at_stake: true,
            ..Self::default()
        }
    }

    pub fn update(&mut self, seen: &Measured, min_load: f64, now: Time) {
        let since = |time: Time| seconds_between(time, now);
        let interval = self.updated.replace(now).map_or(0.0, since);
        let size = seen.force.norm();
        let hanging = seen.down.map(|down| seen.force.dot(&down));
        self.weight += (hanging.unwrap_or(0.0) - self.weight) * smoothing(interval, WEIGHING_TIME);
        self.most_weight = self.most_weight.max(self.weight);
        let is_relieved = hanging.filter(|_| size > min_load).is_some_and(|hanging| {
            let is_taken_off = self.most_weight > min_load
                && hanging < BORNE_ELSEWHERE * self.most_weight.min(size);
            is_taken_off || hanging < -UPWARDS * size
        });

        // A real load that is squeezed half as hard has twice the ratio, or slides.
        let ratio = size / seen.squeeze.max(1e-9);
        let is_cross_talk = seen.may_be_cross_talk
            && seen.squeeze < self.carried.squeeze / 2.0
            && since(self.carried.time) > PERSISTENCE
            && ratio < CROSS_TALK_RATIO.min(SAME_RATIO * self.carried.ratio);

        let bears = seen.is_significant && !is_relieved && !is_cross_talk;
        if bears != self.bears {
            self.bears = bears;
            self.bears_since = now;
        }
        let has_lasted = since(self.bears_since) >= PERSISTENCE;
        if bears && seen.is_firm {
            self.carried = Carried {
                ratio,
                squeeze: seen.squeeze,
                time: now,
            };
        }
        let is_sure = match (bears, seen.is_significant) {
            (true, _) => seen.is_firm || has_lasted,
            (false, true) => has_lasted || is_cross_talk,
            (false, false) => seen.is_firm || is_cross_talk || ratio < self.carried.ratio / 2.0,
        };
        if is_sure {
            self.is_at_stake = bears;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After a second of 4 N in a squeeze of 20 N, goes linearly to this load and squeeze.
    fn is_at_stake_after(load: [f64; 2], squeeze: f64, may_be_cross_talk: bool) -> bool {
        let mut stake = Stake::default();
        for step in 0..150 {
            let share = (f64::from(step - 100) / 30.0).clamp(0.0, 1.0);
            let force =
                Vector3::new(0.0, 0.0, -4.0).lerp(&Vector3::new(load[0], 0.0, load[1]), share);
            let squeeze = 20.0 + (squeeze - 20.0) * share;
            let seen = Measured {
                force,
                is_significant: force.norm() > 0.3,
                down: Some(-Vector3::z()),
                squeeze,
                is_firm: squeeze > 16.0,
                may_be_cross_talk,
            };
            stake.update(&seen, 0.2, Time::from(step) * 10_000_000);
        }
        stake.is_at_stake
    }

    #[test]
    fn a_place_a_press_on_the_table_and_a_handover_take_the_object_off_the_hand() {
        for load in [[0.0, 0.0], [0.0, 3.0], [2.0, 0.0]] {
            assert!(!is_at_stake_after(load, 20.0, false), "{load:?}");
        }
    }

    #[test]
    fn a_lighter_load_a_pull_and_a_load_that_fades_with_the_squeeze_do_not() {
        assert!(is_at_stake_after([0.0, -0.8], 20.0, false));
        assert!(is_at_stake_after([15.0, -4.0], 20.0, false));
        assert!(is_at_stake_after([0.0, -0.2], 0.5, false));
    }

    #[test]
    fn a_small_shear_that_keeps_its_ratio_was_cross_talk() {
        assert!(!is_at_stake_after([0.0, -0.4], 2.0, true));
    }
}
