//! Follows one contact: whether it touches, and with what force.

use super::filter::{Filters, LocalForce, STEADY, demand, utilization};
use super::slip::{Evidence, SlipDetector};
use super::{Cause, ContactState, MonitorSettings};
use crate::mechanics::{Contact, ContactForce};
use crate::sensing::{Sensed, Slide, Touch};

/// Slower sensors cannot spare a sample to confirm a jump.
const FAST_INTERVAL: f64 = 0.0055;
/// A loaded contact that comes back twice within this long is skipping over the object.
const CHATTER_TIME: f64 = 0.06;
/// Under this utilization, no error in the stated friction is believed to explain a slip.
pub const LEAST_SLIDING_SHARE: f64 = 0.25;
/// How long a force must point the wrong way before the configuration is blamed.
const MISFIT_TIME: f64 = 0.25;

#[derive(Clone, Copy, PartialEq)]
enum Presence {
    Free,
    Touching,
    /// Not seen for so many seconds and samples, which is too few to call it ended.
    Missing(f64, u32),
}

pub struct Track {
    pub source: usize,
    /// Unique among the tracks, unlike the touch's.
    pub name: String,
    /// The newest that touched, with its tangent set.
    pub touch: Touch,
    pub filters: Filters,
    pub slip: SlipDetector,
    /// The state that the last warning gave.
    pub announced: ContactState,
    /// The static friction believed, as a share of the stated.
    pub static_share: f64,
    /// What the last analysis found, for a contact that measures no shear.
    pub modelled: Option<(LocalForce, f64)>,
    presence: Presence,
    skipped_interval: Option<f64>,
    since_return: f64,
    misfit_time: f64,
}

/// What the grasp as a whole allows a contact to conclude.
#[derive(Clone, Copy)]
pub struct Arming {
    pub held: bool,
    pub loaded: bool,
    pub letting_go: bool,
}

impl Track {
    pub fn new(source: usize, name: String, touch: Touch) -> Self {
        let mut track = Self {
            source,
            name,
            touch,
            filters: Filters::default(),
            slip: SlipDetector::default(),
            announced: ContactState::Stuck,
            static_share: 1.0,
            modelled: None,
            presence: Presence::Free,
            skipped_interval: None,
            since_return: f64::INFINITY,
            misfit_time: 0.0,
        };
        track
            .filters
            .restart_at(local(&track.touch.contact, &track.touch.exerted));
        track
    }

    pub fn is_touching(&self) -> bool {
        self.presence == Presence::Touching
    }

    pub fn has_ended(&self) -> bool {
        self.presence == Presence::Free
    }

    pub fn is_slipping(&self) -> bool {
        self.slip.state == ContactState::Slipping
    }

    pub fn end(&mut self) {
        self.presence = Presence::Free;
        self.filters.restart_at(LocalForce::zeros());
        self.forget_slip();
    }

    pub fn forget_slip(&mut self) {
        self.slip = SlipDetector::default();
        if self.has_ended() {
            self.announced = ContactState::Stuck;
        }
    }

    /// The source's newest sample has no sign of this contact.
    pub fn miss(&mut self, interval: f64, settings: &MonitorSettings) {
        let (time, samples) = match self.presence {
            Presence::Free => return,
            Presence::Touching => (interval, 1),
            Presence::Missing(time, samples) => (time + interval, samples + 1),
        };
        self.presence = Presence::Missing(time, samples);
        self.since_return += interval;
        if time >= settings.dropout_time - 1e-6 && samples >= 2 {
            self.end();
        }
    }

    /// Gives the friction coefficient that the contact was seen to slide at, if it chatters.
    pub fn update(
        &mut self,
        mut touch: Touch,
        mut interval: f64,
        settings: &MonitorSettings,
        arming: Arming,
    ) -> Option<f64> {
        let contact = &mut touch.contact;
        contact.tangent = contact.tangent.or(self.touch.contact.tangent);
        contact.tangent = Some(contact.tangents()[0]);
        let force = local(contact, &touch.exerted);
        if let Some(skipped) = self.skipped_interval.take() {
            interval += skipped;
        } else if self.may_be_a_glitch(&force, &touch, interval) {
            self.skipped_interval = Some(interval);
            return None;
        }

        let was = self.presence;
        if !self.is_pressed(&force, touch.sensed, settings) {
            if was == Presence::Free {
                self.touch = touch;
                self.rest(force, interval, settings);
            }
            self.miss(interval, settings);
            return None;
        }
        if was == Presence::Free || !touch.sensed.is_measured() || touch.sensed != self.touch.sensed
        {
            self.filters.restart_at(force);
        } else {
            if was == Presence::Touching && !self.is_slipping() {
                self.filters.learn_noise(force);
            }
            self.filters.push(force, interval, settings.filter_time);
        }
        (self.touch, self.presence, self.misfit_time) = (touch, Presence::Touching, 0.0);
        self.since_return += interval;
        let returned = matches!(was, Presence::Missing(..));
        let chatters = returned && std::mem::take(&mut self.since_return) < CHATTER_TIME;
        if !arming.held {
            self.forget_slip();
            return None;
        }
        if returned && arming.loaded {
            self.slip
                .settle(Some(Cause::TooFewContacts), false, settings, interval);
        }
        self.judge(chatters, interval, settings, arming)
    }

    fn may_be_a_glitch(&self, force: &LocalForce, touch: &Touch, interval: f64) -> bool {
        let last = &self.filters.levels[0].force;
        let change = (force - last)
            .x
            .abs()
            .max(demand(&(force - last), &touch.contact.friction));
        let noise = self
            .filters
            .demand_noise(0, &touch.contact.friction)
            .max(self.filters.force_noise(0));
        self.is_touching()
            && touch.sensed.is_measured()
            && interval < FAST_INTERVAL
            && change > 0.25 * last.x + 6.0 * noise
    }

    fn is_pressed(&self, force: &LocalForce, sensed: Sensed, settings: &MonitorSettings) -> bool {
        let surely = |level: usize, force: f64| force - 4.0 * self.filters.force_noise(level);
        match self.presence {
            _ if !sensed.is_measured() => true,
            Presence::Touching => force.x >= settings.contact_force / 2.0,
            Presence::Missing(..) => surely(0, force.x) >= settings.contact_force / 2.0,
            Presence::Free => {
                surely(0, force.x).max(self.filters.levels[STEADY].force.x.min(force.x))
                    >= settings.contact_force
            }
        }
    }

    /// A free sensor still shows its noise, and any force that its configuration cannot explain.
    fn rest(&mut self, force: LocalForce, interval: f64, settings: &MonitorSettings) {
        self.filters.learn_noise(force);
        self.filters.push(force, interval, settings.filter_time);
        let strays = self.filters.levels[STEADY].force.xyz().norm() > 2.0 * settings.contact_force;
        self.misfit_time = if strays {
            self.misfit_time + interval
        } else {
            0.0
        };
    }

    fn judge(
        &mut self,
        chatters: bool,
        interval: f64,
        settings: &MonitorSettings,
        arming: Arming,
    ) -> Option<f64> {
        if let Some(slide) = self.touch.slide {
            self.slip.slips(
                if slide == Slide::JawsClosing {
                    Cause::JawsClosing
                } else {
                    Cause::Sliding
                },
                None,
            );
            return None;
        }
        if self.touch.sensed != Sensed::Shear {
            if self.is_slipping() {
                self.slip.settle(None, true, settings, interval);
            }
            return None;
        }
        let evidence = evidence(&self.filters, &self.touch, self.static_share);
        self.slip
            .judge(&evidence, settings, !arming.letting_go, interval);
        let share = self.stated_utilization();
        let skips = chatters
            && arming.loaded
            && share >= LEAST_SLIDING_SHARE
            && settings.slip.detect_low_friction;
        skips.then(|| self.slips_at(share))
    }

    /// Declares a slip at this share of the stated friction, and gives that coefficient.
    pub fn slips_at(&mut self, share: f64) -> f64 {
        self.slip.slips(Cause::LowFriction, Some(share));
        self.touch.contact.friction.mu[0] * share
    }

    pub fn stated_utilization(&self) -> f64 {
        utilization(
            &self.filters.levels[STEADY].force,
            &self.touch.contact.friction,
        )
    }

    /// The force in newtons that a free sensor has long read, and what to check.
    pub fn misfit(&self) -> Option<(f64, String)> {
        let force =
            (self.misfit_time >= MISFIT_TIME).then_some(self.filters.levels[STEADY].force.xyz())?;
        let (name, size) = (&self.name, force.norm());
        Some(match -force.x > size / 2.0 {
            true => (
                size,
                format!(
                    "{name} pulls on the object with {size:.1} N, so its sign is wrong; check force_on and normal, or call ~/tare"
                ),
            ),
            false => (
                size,
                format!(
                    "{name} reads {size:.1} N across its normal and no push along it; check normal and frame, or call ~/tare"
                ),
            ),
        })
    }
}

pub fn evidence<'a>(filters: &'a Filters, touch: &Touch, static_share: f64) -> Evidence<'a> {
    Evidence {
        filters,
        stated: touch.contact.friction,
        static_share,
        kinetic_share: touch.kinetic_share,
    }
}

pub fn local(contact: &Contact, exerted: &ContactForce) -> LocalForce {
    let [first, second] = contact.tangents();
    let force = &exerted.force;
    LocalForce::new(
        force.dot(&contact.normal),
        force.dot(&first),
        force.dot(&second),
        exerted.torque,
    )
}
