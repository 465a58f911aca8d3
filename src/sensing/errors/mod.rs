//! How far real force sensors err. The estimators take their allowances from here.
//!
//! The sizes were measured on public recordings of PapillArray and uSkin pads and of a UR e-Series
//! wrist, which docs/slip.md credits.

pub(super) mod clipping;
pub(super) mod gate;
pub(super) mod zero;

/// Standard deviations that noise is taken never to reach: 3 in 100,000 Gaussian samples do.
pub const SIGNIFICANT: f64 = 4.0;
/// Newtons that a resting sensor wanders: twice the slow noise of a PapillArray pad.
pub const WANDER: f64 = 0.1;
/// The most shear that a PapillArray pillar shows for each newton of push.
pub const MOST_CROSS_TALK: f64 = 0.2;
/// The error of a fitted slope: a quarter of the worst cross-talk, which covers the 20 PapillArray
/// holds that were replayed.
pub const CROSS_TALK_DRIFT: f64 = 0.05;
/// Under this share of a recent or a neighbouring push, a reading is no touch. Real pads keep about
/// 3% of a grip after it, and a closing may dip to 30%.
pub const LINGERING_SHARE: f64 = 0.08;
/// The most of a firm grip that a pad goes on reading after it. Real pads keep about 3%.
pub const MEMORY_SHARE: f64 = 0.05;
/// The share of a light load that a sensor may go on reading after it: the 0.45 N that real pads
/// keep, of the lightest grip in the field trial.
pub const RESIDUE: f64 = 0.25;
/// Seconds from the first touch until a closing has overshot, dipped and settled, on PapillArrays.
pub const CLOSING_TIME: f64 = 0.3;
/// Metres: about the pitch of a uSkin pad's taxels. It makes a torque comparable with a force.
pub const PAD_RADIUS: f64 = 0.005;
/// A force that changes by less than this share has not changed: it is the swing of a carried
/// load that sways by 5%.
pub const NOTABLE_CHANGE: f64 = 0.1;
/// Under this share of a force, a part or a change of it is rounding: ten times that of a float32.
pub const ROUNDING: f64 = 1e-6;
