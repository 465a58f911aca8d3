//! What the jaws and their command say. Positions are closures: 0 is open and 1 shut.

use super::Evidence;
use super::grip::{Grip, Pressing};
use crate::monitor::Cause;
use crate::sensing::{GripperSettings, Time, after, seconds_between};

/// Seconds for which an opening goes on excusing the end of the contacts: the slowest release of
/// the simulated picks.
const OPENING_WINDOW: f64 = 0.5;
/// The share of the stroke by which stiff jaws have opened when their contacts end: just over one
/// of a Robotiq's 227 counts.
const BACKING_OFF: f64 = 0.005;
/// Jaws that are not where the object was settle the matter in about 50 ms.
const ELSEWHERE: f64 = 150.0;
/// The share of the stroke that no held object gives unless it is squeezed harder.
const LONGEST_GIVE: f64 = 0.12;
/// Jaws that are shut or moving may hold a sheet or a sponge, which another sensor can show.
const UNLIKELY: f64 = 40.0;

pub struct Jaws {
    settings: GripperSettings,
    pub closure: f64,
    pub read_at: Time,
    /// Where they last came to rest, and since when.
    rest: (f64, Time),
    /// They left their last rest so slowly that they still count as stalled.
    creeps: bool,
    /// They left it towards open.
    last_opened: bool,
    /// Seconds between their last two readings.
    pub interval: f64,
    /// The furthest that they have shut since they last opened.
    tightest: f64,
    grip: Grip,
    /// The widest that they have been in this grasp, and whether the fingers measure its squeeze.
    widest: f64,
    is_felt: bool,
    /// Then only a stall shows the object, which may give by any amount short of their goal.
    is_squeeze_unknown: bool,
    /// They have run on in this grasp, so they are not jaws that lock.
    pub run_freely: bool,
    command: Option<f64>,
    /// The furthest that they have been told to shut since they were last told to open.
    tightest_command: f64,
    /// When, and from where, they were first asked to close further than they are.
    asked: Option<(Time, f64)>,
    told_to_open_until: Option<Time>,
    has_opened: bool,
}

impl Jaws {
    pub fn new(settings: GripperSettings) -> Self {
        Self {
            command: None,
            settings,
            closure: f64::NAN,
            read_at: Time::MIN,
            rest: (f64::NAN, Time::MIN),
            creeps: false,
            last_opened: false,
            interval: 0.0,
            tightest: 0.0,
            grip: Grip::default(),
            widest: 0.0,
            is_felt: false,
            is_squeeze_unknown: false,
            run_freely: false,
            tightest_command: f64::NAN,
            asked: None,
            told_to_open_until: None,
            has_opened: false,
        }
    }

    pub fn reconfigure(&mut self, settings: GripperSettings) {
        self.settings = settings;
    }

    /// The object has not left its support, so what it gives in the next reading is no slide.
    pub fn let_seat(&mut self) {
        self.grip.let_seat(self.interval);
    }

    /// `pressing` is given while they have a grasp.
    pub fn on_joint(&mut self, closure: f64, pressing: Option<Pressing>, now: Time) {
        let interval = seconds_between(self.read_at, now).clamp(0.0, self.settings.timeout);
        let before = std::mem::replace(&mut self.closure, closure);
        (self.read_at, self.interval) = (now, interval);
        let stall_travel = self.settings.tolerance / 2.0;
        if before.is_nan() {
            self.rest = (closure, after(now, -self.settings.stall_time));
        } else if (closure - self.rest.0).abs() > stall_travel {
            let is_slow = (closure - self.rest.0).abs() <= self.settings.tolerance;
            self.last_opened = closure < self.rest.0;
            self.creeps = is_slow && seconds_between(self.rest.1, now) >= self.settings.stall_time;
            self.rest = (closure, now);
        }
        if self.is_short_of_goal() {
            // Quick jaws are under way before a streamed command is believed.
            let is_under_way = !self.is_still() && !self.last_opened;
            let start = if is_under_way { 0.0 } else { before };
            let (_, from) = self.asked.get_or_insert((now, start));
            *from = from.min(closure);
        } else {
            self.asked = None;
        }
        if self.is_told_to_open(now) && self.command < Some(closure - self.settings.tolerance) {
            self.told_to_open_until = Some(after(now, OPENING_WINDOW));
        }
        self.tightest = self.tightest.max(closure);
        if self.tightest - closure > self.settings.release_travel {
            self.tightest = closure;
            // A servo that settles back on its goal has not been opened.
            self.has_opened |=
                self.command.is_none() || self.is_wide_open() || self.is_told_to_open(now);
        }

        let rested = self.rested();
        let has_caught_it = self.has_run_on() && self.stall() == Some(true);
        self.is_felt = matches!(pressing, Some(Pressing::Measured(_)));
        self.is_squeeze_unknown = matches!(pressing, Some(Pressing::Unknown));
        let has_eased = self.is_felt
            && self.has_parted()
            && rested > OPENING_WINDOW
            && !self.is_told_to_close();
        self.run_freely = pressing.is_some() && (self.run_freely || has_caught_it);
        match pressing {
            Some(pressing) if !has_caught_it && !has_eased => {
                self.grip
                    .follow(closure, pressing, rested, interval, &self.settings);
            }
            _ => self.grip = Grip::new(closure, &self.settings),
        }
        self.widest = if closure < self.grip.closure {
            self.widest.min(closure)
        } else {
            closure
        };
    }

    /// Tells whether they are told to open.
    pub fn on_command(&mut self, command: f64, now: Time) -> bool {
        let was_told_to_close = self.is_told_to_close();
        let before = self.command.replace(command).unwrap_or(self.closure);
        if before.is_finite() {
            self.grip.allow(command - before);
        }
        // A goal may ramp towards open, and the grip ends before it has passed the jaws.
        let tightest = self.tightest_command.max(before);
        let has_ramped = tightest - command > self.settings.release_travel;
        let is_past_jaws = was_told_to_close || command < self.closure - self.settings.slip_travel;
        let has_jumped = before - command > self.settings.tolerance && is_past_jaws;
        // A gentle grip is over as soon as its goal has come back to the jaws.
        let has_eased = self.is_squeeze_unknown && was_told_to_close;
        self.tightest_command = tightest.max(command);
        if has_ramped || ((has_jumped || has_eased) && !self.is_told_to_close()) {
            self.tightest_command = command;
            self.told_to_open_until = Some(after(now, OPENING_WINDOW));
            self.has_opened |= !self.is_told_to_close();
        } else if command - before > self.settings.tolerance && self.is_told_to_close() {
            self.told_to_open_until = None;
        }
        self.is_told_to_open(now)
    }

    /// The clock has jumped back. The command stands, since nobody sends it again.
    pub fn restart(&mut self, now: Time) {
        self.asked = self.asked.map(|(_, from)| (now, from));
        self.rest.1 = after(now, -self.settings.stall_time);
        self.told_to_open_until = None;
    }

    /// Whether they have opened, or were told to, since the last call.
    pub fn take_opening(&mut self) -> bool {
        std::mem::take(&mut self.has_opened)
    }

    pub fn is_wide_open(&self) -> bool {
        self.closure < self.settings.tolerance
    }

    pub fn is_opening(&self) -> bool {
        self.last_opened && !self.is_still() && !self.is_told_to_close()
    }

    pub fn have_let_go(&self) -> bool {
        let has_left = self.are_plainly_open() || (self.has_parted() && self.is_still());
        self.is_wide_open() || (has_left && !self.is_told_to_close())
    }

    pub fn is_shut(&self) -> bool {
        self.closure > 1.0 - self.settings.tolerance
    }

    pub fn is_told_to_close(&self) -> bool {
        self.command.is_some() && self.is_short_of_goal()
    }

    pub fn is_told_to_open(&self, now: Time) -> bool {
        self.told_to_open_until.is_some_and(|until| now <= until)
    }

    /// No command would have told of an opening, and they have neither opened nor gone on closing.
    /// Jaws that have eased off, or whose motor `is_limp`, may follow a taper in before they open.
    pub fn may_yet_answer(&self, is_limp: bool) -> bool {
        let has_eased = is_limp || self.grip.closure - self.widest > BACKING_OFF;
        let have_run_on = self.closure - self.grip.closure > LONGEST_GIVE;
        let close_on = self.is_shut() || (self.are_closing() && (have_run_on || !has_eased));
        self.command.is_none() && !self.are_plainly_open() && !close_on
    }

    fn are_plainly_open(&self) -> bool {
        self.grip.closure - self.closure > LONGEST_GIVE || self.is_wide_open()
    }

    pub fn are_closing(&self) -> bool {
        self.have_turned() && !self.is_still() && !self.last_opened
    }

    /// Seconds since they last moved.
    pub fn rested(&self) -> f64 {
        seconds_between(self.rest.1, self.read_at)
    }

    fn have_turned(&self) -> bool {
        self.closure - self.widest.min(self.grip.closure) > BACKING_OFF
    }

    /// They are leaving their grip, with no command against it. While the fingers `feel` the
    /// object, a little of that is only its grip easing.
    pub fn back_off(&self, feel: bool) -> bool {
        let least = if feel {
            self.settings.release_travel
        } else {
            BACKING_OFF
        };
        let is_moving = self.rested() <= OPENING_WINDOW;
        let is_leaving =
            self.grip.closure - self.closure > least && (is_moving || self.has_parted());
        (self.is_wide_open() || (is_leaving && !self.have_turned())) && !self.is_told_to_close()
    }

    fn is_short_of_goal(&self) -> bool {
        let goal = self.command.or(self.settings.closes_fully.then_some(1.0));
        goal.is_some_and(|goal| goal.min(1.0) - self.closure > self.settings.tolerance)
    }

    pub fn is_still(&self) -> bool {
        self.creeps || self.rested() >= self.settings.stall_time
    }

    /// They are at neither stop, and not where they were told to be.
    pub fn is_midway(&self) -> bool {
        let is_at_command = self.command.is_some() && !self.is_short_of_goal();
        !self.is_wide_open() && !self.is_shut() && !is_at_command
    }

    /// Whether they have stalled short of their goal, and are not merely about to start.
    pub fn stall(&self) -> Option<bool> {
        let Some((since, from)) = self.asked else {
            return self.command.filter(|_| !self.is_shut()).map(|_| false);
        };
        let has_started = self.closure - from > self.settings.tolerance
            || seconds_between(since, self.read_at) >= self.settings.start_delay;
        (has_started && self.is_still()).then_some(true)
    }

    pub fn has_run_on(&self) -> bool {
        self.closure - self.grip.closure > self.settings.slip_travel
    }

    pub fn has_parted(&self) -> bool {
        self.grip.closure - self.closure > self.settings.slip_travel
    }

    /// What their motion says of the object that they hold.
    pub fn slide(&self) -> Option<Cause> {
        let yields = self.has_parted() && self.is_told_to_close();
        let yielding = yields.then_some(Cause::JawsYielding);
        self.has_run_on().then_some(Cause::JawsClosing).or(yielding)
    }

    pub fn evidence(&self, holds: bool) -> Evidence {
        let has_arrived = self.is_shut() || (self.command.is_some() && !self.is_short_of_goal());
        // A soft object can follow the jaws for a little way, in either direction.
        let travel = (self.closure - self.grip.closure).abs() - self.settings.slip_travel;
        let sureness = |is_plain| {
            (travel / LONGEST_GIVE)
                .powi(2)
                .clamp(f64::from(is_plain), 1.0)
        };
        if self.is_wide_open() || (self.has_parted() && !self.is_told_to_close()) {
            let is_plain = self.is_wide_open() || self.command.is_some() || self.is_felt;
            Evidence::against_held(ELSEWHERE * sureness(is_plain), "the jaws have opened")
        } else if self.has_run_on() && (has_arrived || !self.is_squeeze_unknown) {
            Evidence::against_held(
                ELSEWHERE * sureness(has_arrived),
                "the jaws have run on past where it was",
            )
        } else if self.is_shut() {
            Evidence::against_held(UNLIKELY, "the jaws are shut")
        } else if !holds && !self.is_still() {
            Evidence::against_held(UNLIKELY, "the jaws are still moving")
        } else {
            Evidence::default()
        }
    }
}
