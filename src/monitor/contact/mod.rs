//! Follows one contact: whether it touches, with what force, on what friction, and whether it slips.

mod alarm;
mod evidence;
mod friction;
mod presence;
mod report;
pub mod signal;
mod slip;
mod surface;

use nalgebra::Vector3;

pub use evidence::CROSS_TALK_ERROR;
pub use friction::FrictionInterval;

use crate::mechanics::{ContactForce, Friction};
use crate::monitor::{Cause, ContactState, MonitorSettings};
use crate::sensing::{Sensed, Slide, Touch};
use presence::Presence;
use signal::{LocalForce, NEWEST, REPORTED, STEADY, Signal, local};
use slip::{Cones, Slip};
use surface::Surface;

/// Seconds for which a force must point the wrong way before the configuration is blamed.
const STRAY_TIME: f64 = 0.25;

/// What the grasp as a whole allows a contact to conclude.
#[derive(Clone, Copy)]
pub struct Arming {
    pub held: bool,
    pub loaded: bool,
    pub letting_go: bool,
}

pub struct TrackedContact {
    /// Unlike the name, it is never used again.
    pub id: u64,
    pub source: usize,
    /// Unique among the contacts, unlike the touch's.
    pub name: String,
    /// The newest that touched, with its tangent set.
    pub touch: Touch,
    pub signal: Signal,
    pub presence: Presence,
    pub friction: FrictionInterval,
    pub slip: Slip,
    surface: Surface,
    /// The ends of the friction's interval, as shares of the stated.
    bounds: [f64; 2],
    /// The state that the last warning gave.
    pub announced: ContactState,
    /// The force and the utilization that the last analysis found, where no shear is measured.
    pub modelled: Option<(LocalForce, f64)>,
    /// The interval of a sample that waits for the next one.
    withheld: f64,
    since_bounce: f64,
    stray_time: f64,
    /// It has pushed too hard for its sign to be wrong.
    has_pushed: bool,
}

impl TrackedContact {
    pub fn new(id: u64, source: usize, name: String, touch: Touch) -> Self {
        let mut signal = Signal::default();
        signal.restart_at(local(&touch.contact, &touch.exerted));
        Self {
            id,
            source,
            name,
            touch,
            signal,
            presence: Presence::default(),
            friction: FrictionInterval::default(),
            slip: Slip::default(),
            surface: Surface::default(),
            bounds: [1.0; 2],
            announced: ContactState::Stuck,
            modelled: None,
            withheld: 0.0,
            since_bounce: f64::INFINITY,
            stray_time: 0.0,
            has_pushed: false,
        }
    }

    pub fn is_touching(&self) -> bool {
        self.presence.is_touching()
    }

    pub fn is_slipping(&self) -> bool {
        self.slip.state() == ContactState::Slipping
    }

    /// All that the verdict must hear of at once.
    pub fn condition(&self) -> (bool, bool, ContactState, Sensed) {
        (
            self.is_touching(),
            self.presence.is_free(),
            self.slip.state(),
            self.touch.sensed,
        )
    }

    pub fn measures_shear(&self) -> bool {
        self.touch.sensed == Sensed::Shear
    }

    /// Its own signal casts doubt on its friction. A risk that the analysis gave it does not.
    pub fn is_troubled(&self) -> bool {
        self.is_slipping() || (self.measures_shear() && self.slip.state() == ContactState::AtRisk)
    }

    pub fn normal_force(&self) -> f64 {
        self.signal.force(REPORTED).x.max(0.0)
    }

    /// The share of its stated friction that it uses.
    pub fn stated_utilization(&self) -> f64 {
        self.signal
            .utilization(REPORTED, &self.touch.contact.friction)
    }

    pub fn least_sliding_share(&self) -> f64 {
        friction::least_sliding_share(&self.touch)
    }

    /// The most friction that is possible, over the friction in use.
    pub fn friction_spread(&self) -> f64 {
        self.bounds[1] / self.bounds[0]
    }

    /// Which way the object has slid over the pad. The outer `None` is a sensor that cannot tell.
    pub fn travelled(&self) -> Option<Option<Vector3<f64>>> {
        self.touch.pad.as_ref().map(|_| self.surface.travelled)
    }

    pub fn forget_slip(&mut self) {
        self.slip = Slip::default();
        self.surface = Surface::default();
        if self.presence.is_free() {
            self.announced = ContactState::Stuck;
        }
    }

    /// The source's newest sample has no sign of this contact.
    pub fn on_missed(&mut self, interval: f64, settings: &MonitorSettings) {
        let was_free = self.presence.is_free();
        self.presence.on_missed(interval, settings);
        self.since_bounce += interval;
        if self.presence.is_free() && !was_free {
            self.signal.restart_at(LocalForce::zeros());
            self.forget_slip();
        }
    }

    pub fn on_touch(
        &mut self,
        mut touch: Touch,
        interval: f64,
        arming: Arming,
        settings: &MonitorSettings,
    ) {
        let contact = &mut touch.contact;
        contact.tangent = contact.tangent.or(self.touch.contact.tangent);
        contact.tangent = Some(contact.tangents()[0]);
        let force = local(contact, &touch.exerted);
        let is_measured = touch.sensed.is_measured();
        self.signal.errors = touch.sensor.unwrap_or_default();
        if is_measured
            && self.is_touching()
            && self
                .signal
                .is_lone_jump(&force, &contact.friction, interval)
        {
            self.withheld = interval;
            return;
        }
        let interval = interval + std::mem::take(&mut self.withheld);
        if touch.sensor.is_some() {
            // A wild reading must not leave a threshold that no grip reaches.
            let push = force.x.min(self.signal.force(NEWEST).x);
            self.presence.remember(push, interval);
        }
        let is_pressed = self
            .presence
            .is_pressed(&force, &self.signal, settings.contact_force);
        if is_measured && !is_pressed {
            if self.presence.is_free() {
                self.touch = touch;
                self.follow_free(force, interval, settings);
            }
            return self.on_missed(interval, settings);
        }

        let returns = !self.is_touching() && !self.presence.is_free();
        let bounces = returns
            && evidence::is_bounce(
                &force,
                &self.signal,
                &self.touch,
                self.least_sliding_share(),
            );
        if self.presence.is_free() || !is_measured || !self.touch.sensed.is_measured() {
            self.signal.restart_at(force);
        } else {
            self.signal.push(force, interval, settings.filter_time);
        }
        self.touch = touch;
        self.presence.on_seen();
        self.stray_time = 0.0;
        self.has_pushed |= self.signal.force(STEADY).x > settings.max_offset;
        self.friction.estimate = self.touch.friction_estimate.or(self.friction.estimate);
        if arming.held {
            self.gather_evidence(bounces, interval, arming, settings);
        }
        self.bounds = self.friction.bounds(&self.touch, settings);
        if !arming.held {
            return self.forget_slip();
        }
        if self.measures_shear() {
            self.judge(returns && arming.loaded, interval, arming, settings);
        } else if self.is_slipping() {
            self.slip.wait(interval, settings);
        }
    }

    /// A free sensor still shows any force that its configuration cannot explain.
    fn follow_free(&mut self, force: LocalForce, interval: f64, settings: &MonitorSettings) {
        self.signal.push(force, interval, settings.filter_time);
        let steady = self.signal.force(STEADY);
        let is_memory = steady.x > steady.y.hypot(steady.z);
        let strays = !is_memory && steady.xyz().norm() > 2.0 * settings.contact_force;
        self.stray_time = if strays {
            self.stray_time + interval
        } else {
            0.0
        };
    }

    /// The force that a free sensor has long read, if its sign or its normal may be to blame.
    pub fn stray_force(&self) -> Option<Vector3<f64>> {
        let is_suspect = self.stray_time >= STRAY_TIME && !self.has_pushed;
        is_suspect.then(|| self.signal.force(STEADY).xyz())
    }

    fn gather_evidence(
        &mut self,
        bounces: bool,
        interval: f64,
        arming: Arming,
        settings: &MonitorSettings,
    ) {
        match self.touch.slide {
            Some(Slide::JawsClosing) => self.slip.on_sign(Cause::JawsClosing),
            Some(Slide::Flagged) => self.slip.on_sign(Cause::Sliding),
            None => {}
        }
        let is_checked =
            self.surface
                .update(&self.touch, &self.signal, interval, settings.filter_time);
        let looks_for_signs = arming.loaded && settings.slip.detect_low_friction;
        if is_checked && arming.loaded {
            let least_share = looks_for_signs.then(|| self.least_sliding_share());
            let mu = self.touch.contact.friction.mu[0];
            if let Some(sign) =
                evidence::use_taxels(&mut self.friction, &self.surface, mu, least_share)
            {
                self.slip.on_sign(sign);
            }
        }
        self.since_bounce += interval;
        let bounces_again =
            bounces && std::mem::take(&mut self.since_bounce) < evidence::BOUNCE_MEMORY;
        if !self.measures_shear() || !arming.loaded {
            return;
        }
        if bounces_again && looks_for_signs {
            self.on_slide(Cause::LowFriction, self.stated_utilization());
        }
        let is_slipping = self.is_slipping();
        evidence::use_resultant(
            &mut self.friction,
            &self.signal,
            &self.touch,
            is_slipping,
            interval,
            settings,
        );
    }

    /// The contact slides at this share of its stated friction. The first slide of a grasp gives
    /// the estimate, since the forces were largest then, unless the stated cone was already reached.
    pub fn on_slide(&mut self, cause: Cause, share: f64) {
        let is_on_stated_cone = self.slip.cause() == Cause::Sliding;
        self.slip.on_sign(cause);
        if self.friction.slid_at().is_none() && !is_on_stated_cone {
            self.friction.on_slide(share);
            self.friction.estimate = Some(share * self.touch.contact.friction.mu[0]);
        }
    }

    fn cone(&self, share: f64) -> Friction {
        self.touch.contact.friction.scaled(share)
    }

    fn judge(
        &mut self,
        lost_touch: bool,
        interval: f64,
        arming: Arming,
        settings: &MonitorSettings,
    ) {
        let range = self.touch.friction_range;
        let cross_talk = ContactForce {
            force: self.signal.errors.cross_talk.unwrap_or_default(),
            torque: 0.0,
        };
        let cones = Cones {
            low: self.cone(self.bounds[0]),
            high: self.cone(range.map_or(self.bounds[1], |[_, most]| most)),
            has_range: range.is_some(),
            slid: self.friction.slid_at().map(|share| self.cone(share)),
            seen: self.friction.seen().map(|share| self.cone(share)),
            kinetic_share: self.touch.kinetic_share,
            cross_talk: local(&self.touch.contact, &cross_talk),
        };
        self.slip
            .judge(&self.signal, &cones, !arming.letting_go, interval, settings);
        if lost_touch {
            self.slip.on_risk(Cause::TooFewContacts);
        }
    }
}
