//! One sequential test of what bears the object. docs/monitor.md gives its table.

use nalgebra::Vector3;

use super::FIRM;
use super::mass::FREE_TRAVEL;
use crate::monitor::contact::points_up;
use crate::sensing::{CLOSING_TIME, RESIDUE, Time, Travel, seconds_between, smoothing};

/// Seconds for which a change must last: the half period of a 5 Hz shake, and the ringing of a wrist.
const PERSISTENCE: f64 = 0.1;
/// Seconds in which an object falls out of a pad: it covers 8 cm. In the field trial, less misses
/// drops and more takes slow handovers for them.
const FALL_TIME: f64 = 0.125;
/// A hand that goes down faster than this, in m/s, may be putting its object down. It is an
/// assumption: half of a careful approach at 1 cm/s.
const DESCENDING: f64 = 0.005;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ObjectState {
    /// A table, a socket or a person bears it.
    #[default]
    Supported,
    /// The hand carries its weight, and perhaps an outside pull as well.
    Hanging,
    /// Its weight has gone from jaws that feel nothing, and it is too soon or too noisy to say why.
    Unknown,
    Gone,
}

/// What the load shows at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Evidence {
    #[default]
    Nothing,
    Carried,
    /// The weight is off the hand, and something pushes instead.
    Pushed,
}

/// One measurement. Forces are in newtons, as they would be with the hand at rest.
#[derive(Clone, Copy)]
pub struct Measured {
    pub force: Vector3<f64>,
    pub error: f64,
    /// The force or the torque is more than its error.
    pub is_significant: bool,
    /// A lighter object cannot be weighed.
    pub least_weight: f64,
    /// Of a load that has travelled with the hand.
    pub weight: Option<f64>,
    pub down: Option<Vector3<f64>>,
    pub travel: Option<Travel>,
    /// Where the fingers measure it, so that they would feel the object go.
    pub squeeze: Option<f64>,
    /// The share of its recent level that the squeeze has.
    pub kept: f64,
    /// Some motion shows a slide.
    pub slides: bool,
}

impl Measured {
    /// The part of the force that could be a weight.
    fn hanging(&self) -> f64 {
        let along = self.down.map(|down| self.force.dot(&down));
        along.unwrap_or(self.force.norm())
    }
}

/// The last moment at which the hand bore the whole load.
#[derive(Clone, Copy)]
struct Borne {
    time: Time,
    weight: f64,
    /// Of load to squeeze.
    ratio: f64,
    /// The load has since been under what a sensor may keep of it.
    has_gone: bool,
}

#[derive(Default)]
pub struct SupportTest {
    pub state: ObjectState,
    pub is_pushed_up: bool,
    evidence: Evidence,
    evidence_since: Time,
    /// The load along gravity, averaged.
    recent: f64,
    borne: Option<Borne>,
    descended: Option<Time>,
    /// Since the weight went: whether it did at once, and whether from a hand that was going down.
    went_at_once: bool,
    has_landed: bool,
    /// Where the hand was when it last felt anything.
    last_felt_at: Option<Vector3<f64>>,
}

impl SupportTest {
    /// Whether the load hangs on the hand at this moment.
    pub fn carries(&self) -> bool {
        self.evidence == Evidence::Carried
    }

    /// It does, or is too light ever to have shown.
    pub fn may_hang(&self) -> bool {
        self.carries() || self.borne.is_none()
    }

    /// Whether it would be a loss if the contacts ended now.
    pub fn would_fall(&self) -> bool {
        match self.state {
            ObjectState::Supported => false,
            ObjectState::Unknown => self.went_at_once && !self.has_landed,
            ObjectState::Hanging | ObjectState::Gone => true,
        }
    }

    pub fn update(&mut self, seen: &Measured, interval: f64, now: Time) {
        let age = |time: Time| seconds_between(time, now);
        if seen.travel.is_some_and(|hand| hand.descent > DESCENDING) {
            self.descended = Some(now);
        }
        if let Some(borne) = self.borne.as_mut().filter(|borne| !borne.has_gone) {
            let was_supported = self.state == ObjectState::Supported;
            self.went_at_once = !was_supported && age(borne.time) <= FALL_TIME;
            borne.has_gone = seen.hanging() < RESIDUE * borne.weight;
        }
        self.is_pushed_up = seen.down.is_some_and(|down| points_up(&seen.force, &down));
        let evidence = self.evidence(seen);
        if evidence != self.evidence {
            self.evidence = evidence;
            self.evidence_since = now;
        }
        if evidence != Evidence::Nothing || self.last_felt_at.is_none() {
            self.last_felt_at = seen.travel.map(|travel| travel.position);
        }
        let has_lasted = age(self.evidence_since) >= PERSISTENCE;
        let is_landing = self.descended.is_some_and(|time| age(time) <= FALL_TIME);
        if self.state == ObjectState::Hanging {
            self.has_landed = is_landing && evidence != Evidence::Carried;
        }
        self.remember(seen, interval, now);

        // In a place the load goes first, and the squeeze after it. In a drop they go together.
        let ratio = self.borne.map_or(f64::INFINITY, |borne| borne.ratio);
        let is_set_down = |squeeze: f64| {
            let has_gone_first = seen.kept >= FIRM || seen.force.norm() < ratio / 2.0 * squeeze;
            has_gone_first && age(self.evidence_since) >= PERSISTENCE / 2.0
        };
        // A load of twice its error needs no time to be believed, unless it is a bounce.
        let is_plain = seen.force.norm() > 2.0 * seen.error && !self.has_landed;
        self.state = match (self.state, evidence, seen.squeeze) {
            (ObjectState::Gone, ..) => ObjectState::Gone,
            (_, Evidence::Carried, _) if has_lasted => ObjectState::Hanging,
            (ObjectState::Supported, Evidence::Carried, _) if is_plain => ObjectState::Hanging,
            (_, Evidence::Pushed, _) if has_lasted => ObjectState::Supported,
            (_, Evidence::Nothing, None) => self.without_weight(seen, has_lasted, now),
            (_, Evidence::Nothing, Some(squeeze)) if is_set_down(squeeze) => ObjectState::Supported,
            (state, ..) => state,
        };
    }

    /// The weight that the hand has borne, if it was enough to be missed.
    fn weight(&self, seen: &Measured) -> Option<f64> {
        let weight = seen.weight.or(self.borne.map(|borne| borne.weight));
        weight.filter(|weight| *weight > seen.least_weight)
    }

    fn evidence(&self, seen: &Measured) -> Evidence {
        let size = seen.force.norm();
        let hanging = seen.hanging();
        let weight = self.weight(seen);
        if let (None, Some(weight)) = (seen.squeeze, weight) {
            // Noise can hide a light weight for a moment, so the nearer of the two answers counts.
            if hanging > weight / 2.0 {
                return Evidence::Carried;
            }
            // A sensor may go on reading a part of a weight that has gone at once.
            let may_linger = self.went_at_once && seen.weight.is_some();
            let residue = hanging.clamp(0.0, if may_linger { RESIDUE * weight } else { 0.0 });
            if size * size - residue * (2.0 * hanging - residue) <= seen.error * seen.error {
                return Evidence::Nothing;
            }
        }
        let is_taken_off = weight.is_some_and(|weight| hanging < RESIDUE * weight.min(size));
        if !seen.is_significant {
            Evidence::Nothing
        } else if size > seen.error && (is_taken_off || self.is_pushed_up) {
            Evidence::Pushed
        } else {
            Evidence::Carried
        }
    }

    fn remember(&mut self, seen: &Measured, interval: f64, now: Time) {
        let size = seen.force.norm();
        if self.evidence == Evidence::Carried {
            self.recent += (seen.hanging() - self.recent) * smoothing(interval, CLOSING_TIME);
        }
        let is_firm = seen.kept >= FIRM;
        let weight = seen
            .weight
            .map_or(self.recent, |weight| weight.min(self.recent));
        if self.evidence != Evidence::Nothing && is_firm && size >= (1.0 - RESIDUE) * weight {
            self.borne = Some(Borne {
                time: now,
                weight: self.recent,
                ratio: size / seen.squeeze.unwrap_or(f64::INFINITY),
                has_gone: false,
            });
        }
    }

    /// Jaws that feel nothing cannot tell a supported object from none, until the hand moves.
    fn without_weight(&self, seen: &Measured, has_lasted: bool, now: Time) -> ObjectState {
        let Some(weight) = self.weight(seen) else {
            return ObjectState::Supported;
        };
        let moved = seen.travel.zip(self.last_felt_at);
        let has_moved =
            moved.is_some_and(|(travel, then)| (travel.position - then).norm() > FREE_TRAVEL / 2.0);
        let has_fallen = self.went_at_once && !self.has_landed;
        let is_sure = weight - seen.force.norm() > seen.error / 2.0;
        if seen.slides || (is_sure && has_lasted && (has_fallen || has_moved)) {
            ObjectState::Gone
        } else if self.has_landed && self.descended != Some(now) {
            ObjectState::Supported
        } else {
            ObjectState::Unknown
        }
    }
}
