//! Where the jaws hold their object, and how far they have moved from there without a cause.

use crate::sensing::GripperSettings;

/// The share by which a squeeze changes when it is meant to: more than a pad's creep of 3%.
const SQUEEZE_CHANGE: f64 = 0.04;
/// The share of the stroke that a soft object springs back by, if all of its squeeze goes.
const SPRINGING_BACK: f64 = 0.2;
/// Seconds for which a soft object goes on following a change of the squeeze.
const FOLLOWING_TIME: f64 = 0.5;

/// The squeeze on the object, in newtons.
#[derive(Clone, Copy)]
pub enum Pressing {
    Measured(f64),
    Assumed(f64),
}

/// Positions are closures.
#[derive(Default)]
pub struct Grip {
    pub closure: f64,
    /// How fast the object may yet give, in strokes a second.
    give: f64,
    /// How far commands and easing let the jaws move from here: open, and shut.
    commanded: [f64; 2],
    /// The squeeze when it last changed, and the seconds for which the jaws may follow a rise.
    squeeze: Option<f64>,
    follows_for: f64,
}

impl Grip {
    pub fn new(closure: f64, gripper: &GripperSettings) -> Self {
        Self {
            closure,
            give: gripper.tolerance / gripper.stall_time,
            ..Self::default()
        }
    }

    pub fn on_command(&mut self, change: f64) {
        self.commanded = [self.commanded[0] - change, self.commanded[1] + change].map(|travel| travel.max(0.0));
    }

    /// `most_speed` is the fastest that the jaws can lately have been moving.
    pub fn follow(&mut self, closure: f64, pressing: Pressing, most_speed: f64, interval: f64) {
        let (Pressing::Measured(squeeze) | Pressing::Assumed(squeeze)) = pressing;
        let is_measured = matches!(pressing, Pressing::Measured(_));
        let before = *self.squeeze.get_or_insert(squeeze);
        let has_eased = squeeze < (1.0 - SQUEEZE_CHANGE) * before;
        self.follows_for -= interval;
        if squeeze > (1.0 + SQUEEZE_CHANGE) * before {
            (self.squeeze, self.follows_for) = (Some(squeeze), FOLLOWING_TIME);
        } else if has_eased && !is_measured {
            self.squeeze = Some(squeeze);
            self.commanded[0] = (self.commanded[0] + SPRINGING_BACK * (1.0 - squeeze / before)).min(SPRINGING_BACK);
        }
        // A soft object gives ever more slowly, and one that slides out lets the jaws speed up.
        self.give = if self.follows_for > 0.0 { most_speed } else { self.give.min(most_speed) };

        let step = closure - self.closure;
        let way = usize::from(step > 0.0);
        let is_pushed_apart = step < 0.0 && is_measured && !has_eased;
        let free = if (step > 0.0 && self.follows_for > 0.0) || is_pushed_apart {
            step.abs()
        } else {
            step.clamp(0.0, self.give * interval)
        };
        let commanded = (step.abs() - free).min(self.commanded[way]);
        self.commanded[way] -= commanded;
        self.closure += (free + commanded).copysign(step);
    }
}
