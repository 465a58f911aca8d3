//! The life of a grasp: established, carried, and then released or lost.

use super::MonitorSettings;
use super::contacts::Contacts;
use super::pinned::{self, PinnedRatio};
use super::track::{Arming, Track};
use crate::sensing::{JawReading, Role, Time, Touch, after, seconds_between, smoothing};

/// How long a movement of the jaws towards open goes on excusing the end of the contacts.
const OPENING_WINDOW: f64 = 0.5;
/// Stiff jaws lose their contacts before they have opened far. Once none touches, opening by this
/// share of the stroke is a release, since jaws that lose their object close instead.
const BACKING_OFF: f64 = 0.005;
/// How long the squeeze is remembered, and how far under that memory it counts as being let go.
const SQUEEZE_MEMORY: f64 = 0.3;
const LETTING_GO: f64 = 0.8;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Ending {
    #[default]
    None,
    Released,
    Dropped,
}

#[derive(Default)]
pub struct Grasp {
    pub contacts: Contacts,
    pub id: u32,
    pub held: bool,
    /// How the last grasp ended.
    pub ending: Ending,
    /// Since when enough contacts have touched.
    pub gathered_since: Option<Time>,
    pub jaws: JawReading,
    pub friction_estimate: Option<f64>,
    /// Whether there was a load when the grasp was last whole.
    pub loaded: bool,
    /// Whether the hand has ever been seen without a grasp.
    pub has_been_empty: bool,
    /// What a wrist sensor says of the load.
    pub wrist_loaded: Option<bool>,
    began_shut: bool,
    /// The jaws' closure when something last touched.
    touched_at: Option<f64>,
    /// Set from a slip until all contacts are seen to have recovered, even if they end meanwhile.
    slipping: bool,
    /// The friction coefficient that this slip last showed.
    sliding_friction: Option<f64>,
    recent_squeeze: f64,
    updated: Time,
    expected_until: Option<Time>,
    opening_until: Option<Time>,
    pinned: PinnedRatio,
    next_pinned: Time,
}

impl Grasp {
    /// Forgets the hand's contents, as after a jump in time or a tare.
    pub fn restart(&mut self) {
        *self = Self {
            id: self.id,
            friction_estimate: self.friction_estimate,
            has_been_empty: self.has_been_empty,
            jaws: self.jaws,
            ..Self::default()
        };
    }

    fn forget_slip(&mut self) {
        self.contacts.tracks.iter_mut().for_each(Track::forget_slip);
        (self.slipping, self.sliding_friction) = (false, None);
        self.pinned = PinnedRatio::default();
    }

    pub fn reset(&mut self) {
        self.forget_slip();
        self.ending = Ending::None;
        (self.friction_estimate, self.expected_until) = (None, None);
    }

    pub fn expect_release(&mut self, settings: &MonitorSettings, now: Time) {
        self.expected_until = Some(after(now, settings.release_window));
    }

    pub fn is_releasing(&self, now: Time) -> bool {
        self.expected_until
            .max(self.opening_until)
            .is_some_and(|until| now <= until)
    }

    /// The squeeze is falling on an object that something else supports.
    pub fn is_letting_go(&self) -> bool {
        !self.loaded && self.contacts.total_force() < LETTING_GO * self.recent_squeeze
    }

    pub fn take_jaws(&mut self, jaws: JawReading, role: Role, now: Time) {
        let mut backs_off = false;
        if role == Role::Joint {
            self.jaws = jaws;
            if self.contacts.touching().next().is_some() {
                self.touched_at = Some(jaws.closure);
            }
            let is_clear = self
                .touched_at
                .is_some_and(|closure| closure - jaws.closure > BACKING_OFF);
            backs_off = is_clear && self.held && !self.slipping;
        }
        if jaws.opening || backs_off {
            self.opening_until = Some(after(now, OPENING_WINDOW));
            if self.ending == Ending::Dropped {
                self.ending = Ending::None;
            }
        } else if jaws.closing && (role == Role::Command || !self.held) {
            self.opening_until = None;
        }
    }

    pub fn take_touches(
        &mut self,
        source: usize,
        touches: Vec<Touch>,
        interval: f64,
        settings: &MonitorSettings,
    ) {
        let reported = touches
            .iter()
            .filter_map(|touch| touch.friction_estimate)
            .reduce(f64::min);
        let arming = Arming {
            held: self.held,
            loaded: self.loaded,
            letting_go: self.is_letting_go(),
        };
        let revealed = self
            .contacts
            .update(source, touches, interval, settings, arming);
        self.friction_estimate = revealed.or(reported).or(self.friction_estimate);
        let estimate = self
            .friction_estimate
            .filter(|_| settings.use_friction_estimate);
        for track in &mut self.contacts.tracks {
            let share = estimate
                .map(|mu| mu / track.touch.contact.friction.mu[0])
                .filter(|share| share.is_finite())
                .unwrap_or(1.0);
            track.static_share = if settings.allow_friction_increase {
                share
            } else {
                share.min(1.0)
            };
        }
    }

    /// Moves on from the contacts as they are now. With `excused`, no ending is a loss.
    pub fn advance(&mut self, settings: &MonitorSettings, excused: bool, now: Time) {
        let enough = self.contacts.touching().count() >= settings.min_contacts;
        // While a contact is only missing, the others' forces still answer to it and look like a load.
        if enough && self.contacts.is_whole() {
            self.weigh(settings, now);
        }
        if self.held {
            self.note_slip(settings, now);
        }
        let measures = self
            .contacts
            .touching()
            .all(|track| track.touch.sensed.is_measured());
        let pads_meet = self.jaws.shut && measures && !(self.loaded && self.knows_load());
        let gathered = enough && !self.jaws.wide_open && !pads_meet;
        self.gathered_since = gathered.then(|| self.gathered_since.unwrap_or(now));

        if !self.held {
            if self
                .gathered_since
                .is_some_and(|since| seconds_between(since, now) >= settings.settle_time)
            {
                (self.held, self.ending, self.began_shut) = (true, Ending::None, self.jaws.shut);
                self.id = self.id.wrapping_add(1);
            }
            return;
        }
        let remaining = self.contacts.lingering().count();
        let vanished = enough && pads_meet && !self.began_shut;
        let at_stake = self.loaded || self.slipping || vanished;
        let deliberate = excused || self.is_releasing(now);
        let is_over = remaining == 0
            || (enough && !gathered)
            || (remaining < settings.min_contacts && (deliberate || !at_stake));
        if is_over {
            self.end(if at_stake && !deliberate {
                Ending::Dropped
            } else {
                Ending::Released
            });
        }
    }

    pub fn end(&mut self, ending: Ending) {
        if ending == Ending::Dropped {
            self.friction_estimate = self.sliding_friction.or(self.friction_estimate);
        }
        (self.held, self.ending) = (false, ending);
        (self.expected_until, self.opening_until) = (None, None);
        self.forget_slip();
    }

    fn knows_load(&self) -> bool {
        self.contacts.measure_shear() || self.wrist_loaded.is_some()
    }

    /// Where nothing measures the load, the object is taken to be in the air.
    fn weigh(&mut self, settings: &MonitorSettings, now: Time) {
        let fading = smoothing(seconds_between(self.updated, now).abs(), SQUEEZE_MEMORY);
        self.updated = now;
        self.recent_squeeze = self
            .contacts
            .total_force()
            .max(self.recent_squeeze * (1.0 - fading));
        self.loaded = match self.contacts.measure_shear() {
            true => self.contacts.carry_load(self.recent_squeeze, settings),
            false => self.wrist_loaded.unwrap_or(true),
        };
    }

    fn note_slip(&mut self, settings: &MonitorSettings, now: Time) {
        let whole = self.contacts.is_whole() && self.contacts.measure_shear();
        if whole && self.loaded && settings.slip.detect_low_friction && now >= self.next_pinned {
            self.next_pinned = after(now, pinned::SPACING);
            let found = self.pinned.push(self.contacts.totals());
            // A slip that is already known keeps the estimate from its onset, when forces were largest.
            if let Some(share) = found.filter(|_| !self.contacts.touching().all(Track::is_slipping))
            {
                let tracks = self
                    .contacts
                    .tracks
                    .iter_mut()
                    .filter(|track| track.is_touching());
                self.friction_estimate = tracks.map(|track| track.slips_at(share)).reduce(f64::min);
            }
        }
        let slipping = self
            .contacts
            .lingering()
            .filter(|track| track.is_slipping());
        if let Some(track) = slipping.max_by(|a, b| a.normal_force().total_cmp(&b.normal_force())) {
            self.slipping = true;
            if whole && self.loaded {
                self.sliding_friction =
                    Some(track.stated_utilization() * track.touch.contact.friction.mu[0]);
            }
        } else if self.gathered_since.is_some()
            && self.contacts.touching().count() >= settings.min_contacts
        {
            (self.slipping, self.sliding_friction) = (false, None);
        }
    }
}
