//! The grip reflex's policy: what to add to the commands that pass through it.
//!
//! It does no I/O and reads no clock. Its time is that of the monitor's statuses, and it commands
//! only in answer to one, so without a monitor it is a plain relay.

mod application;
mod controller;
mod evidence;
mod hindrance;
mod reading;
pub mod relay;
mod servo;
mod settings;

pub use application::Command;
pub use controller::Controller;
pub use hindrance::Hindrance;
pub use reading::{Reading, StatusFields};
pub use settings::{Control, Interface, Loosen, ReflexSettings};

use crate::monitor::State;
use application::{Application, Intent};
use evidence::Evidence;
use reading::{Change, LATE, Lateness, Recent, exceeds};
use servo::Servo;

/// Seconds: several periods of the slowest drivers, which publish at 15 Hz.
const JOINT_TIMEOUT: f64 = 0.5;
/// Stamps jitter, and a status that comes this share of a period early must not halve the rate.
const JITTER: f64 = 0.01;

/// Whether a command of the reflex's own could go to the controller now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gate {
    Open,
    /// An earlier goal awaits its answer. None must queue up behind it.
    Busy,
    /// The controller is not known to obey what the reflex would change.
    Shut,
}

pub struct Reflex {
    settings: ReflexSettings,
    application: Application,
    /// It lives from the application's closing to whatever ends that.
    servo: Result<Servo, Hindrance>,
    evidence: Evidence,
    reading: Reading,
    squeezes: Recent,
    lateness: Lateness,
    /// The joint's last position as a level, and the time of the status before it.
    joint: Option<(f64, f64)>,
    quiet_until: f64,
}

impl Reflex {
    pub fn new(settings: ReflexSettings) -> Self {
        Self {
            application: Application::default(),
            servo: Err(Hindrance::NoCommand),
            evidence: Evidence::default(),
            reading: Reading::default(),
            squeezes: Recent::new(settings.response_time),
            lateness: Lateness::default(),
            joint: None,
            quiet_until: f64::NEG_INFINITY,
            settings,
        }
    }

    /// Gives what to pass on for a command of the application. That is the command itself, unless
    /// it renews a closing and so would take back a squeeze that the grasp needs.
    pub fn pass(&mut self, command: Command) -> Command {
        let closure = self.closure();
        let intent = self.application.interpret(command, closure, &self.settings);
        self.follow(intent);
        self.standing().unwrap_or(command)
    }

    /// The controller reports that the application's last goal has stalled.
    pub fn on_stalled(&mut self) {
        if let Some(intent) = self.application.interpret_stall(&self.settings) {
            self.follow(intent);
        }
    }

    fn follow(&mut self, intent: Intent) {
        match (intent, &mut self.servo) {
            (Intent::Other(reason), _) => self.stand_back(reason),
            (Intent::Close(level), Ok(servo)) if !self.reading.is_empty() => {
                let added = (servo.addition() > 0.0).then_some(servo.standing());
                servo.rebase(level, level.max(added.unwrap_or(level)), &self.reading);
            }
            // An easing may be a letting go by degrees, so each step of it starts the wait anew.
            (Intent::Close(level) | Intent::Ease(level), _) => {
                self.servo = Ok(Servo::new(level, &self.settings));
                self.squeezes.note_gap();
            }
        }
    }

    /// Commands nothing until the application closes again.
    pub fn stand_back(&mut self, reason: Hindrance) {
        self.servo = Err(reason);
    }

    /// The reflex's own command, while it differs from the application's.
    pub fn standing(&self) -> Option<Command> {
        let servo = self.servo.as_ref().ok();
        let level = servo.filter(|servo| servo.addition() != 0.0)?.standing();
        Some(self.application.command.at_level(level, &self.settings))
    }

    pub fn on_joint(&mut self, position: f64) {
        if position.is_finite() {
            self.joint = Some((self.settings.closing_sign() * position, self.reading.time));
        }
    }

    fn closure(&self) -> Option<f64> {
        let (closure, heard_at) = self.joint?;
        (self.reading.time <= heard_at + JOINT_TIMEOUT).then_some(closure)
    }

    /// Gives a command that must now be sent, or why the grasp does not get the squeeze that it
    /// needs. `arrival` is the time on any steady clock that runs as fast as the stamps.
    pub fn on_status(
        &mut self,
        reading: Reading,
        arrival: f64,
        gate: Gate,
    ) -> Result<Option<Command>, Hindrance> {
        self.observe(reading, arrival);
        let Some((level, target)) = self.decide(gate)? else {
            return Ok(None);
        };
        if let Ok(servo) = &mut self.servo {
            debug_assert!(level >= servo.standing() || self.reading.state == State::Stable);
            servo.on_sent(level, target, &self.reading, &self.squeezes);
        }
        self.quiet_until = self.reading.time + (1.0 - JITTER) / self.settings.max_rate;
        let command = self.application.command;
        Ok(Some(command.at_level(level, &self.settings)))
    }

    fn observe(&mut self, mut reading: Reading, arrival: f64) {
        let interval = reading.time - self.reading.time;
        if interval < -LATE {
            // The clock has jumped back, so nothing that goes by it still applies.
            *self = Self::new(self.settings.clone());
        }
        if self.lateness.is_late(reading.time, arrival) {
            reading = Reading::blind(reading.time);
        }
        if reading.is_blind() || interval > self.settings.response_time + LATE {
            self.squeezes.note_gap();
        }
        self.reading = reading;
        if !self.reading.is_blind() {
            // This also holds of a monitor that has restarted, and has forgotten its sensors' errors.
            if !self.reading.has_grasp {
                self.evidence = Evidence::default();
            }
            self.squeezes.add(self.reading.time, self.reading.squeeze);
            let closure = self.closure();
            if let Ok(servo) = &mut self.servo {
                servo.observe(&self.reading, &self.squeezes, closure);
            }
        }
        let is_aided = self.is_aiding();
        self.evidence
            .observe(&self.reading, &self.squeezes, is_aided);
    }

    fn is_aiding(&self) -> bool {
        let servo = self.servo.as_ref();
        servo.is_ok_and(|servo| servo.addition() > 0.0)
    }

    /// Gives a level, and the squeeze that it is meant to give.
    fn decide(&self, gate: Gate) -> Result<Option<(f64, f64)>, Hindrance> {
        let reading = &self.reading;
        if !reading.is_held() {
            return Ok(None);
        }
        let step = match reading.change {
            Change::Tighten => self.tighten(gate)?,
            Change::Loosen => self.loosen(gate).map(|level| (level, reading.target)),
            Change::None => None,
        };
        let attainable = reading.limit.max(self.squeezes.peak());
        if step.is_none() && reading.wanted.is_some_and(|it| exceeds(it, attainable)) {
            let name = reading.limited_by.clone();
            return Err(Hindrance::MonitorLimit(name, reading.limit));
        }
        Ok(step.filter(|_| gate == Gate::Open && reading.time >= self.quiet_until))
    }

    fn servo_for(&self, gate: Gate) -> Result<&Servo, Hindrance> {
        let servo = self.servo.as_ref().map_err(Hindrance::clone)?;
        if gate == Gate::Shut {
            Err(Hindrance::OnlyRelays)
        } else if self.settings.control == Control::Position && self.closure().is_none() {
            Err(Hindrance::JointSilent)
        } else {
            Ok(servo)
        }
    }

    fn tighten(&self, gate: Gate) -> Result<Option<(f64, f64)>, Hindrance> {
        let servo = self.servo_for(gate)?;
        let Some(target) = self.evidence.target(&self.reading, self.is_aiding())? else {
            return Ok(None);
        };
        let level = servo.tighten(target, &self.reading, &self.squeezes)?;
        Ok(level.map(|level| (level, target)))
    }

    fn loosen(&self, gate: Gate) -> Option<f64> {
        let reading = &self.reading;
        let is_proven =
            reading.state == State::Stable && reading.is_measured && reading.is_closing_seen;
        if !is_proven || self.settings.loosen == Loosen::Never {
            return None;
        }
        self.servo_for(gate).ok()?.loosen(reading, &self.squeezes)
    }
}
