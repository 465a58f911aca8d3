//! What the monitor is told from outside: services, parameters and the state of the clock.

use super::track::Track;
use super::{InputHealth, Monitor, MonitorSettings, State};
use crate::sensing::{Feed, Role, Time};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Reset,
    Tare,
    ExpectRelease,
    Enable(bool),
}

impl Monitor {
    /// Carries out the monitor's part of a command, and gives the answer for the caller.
    pub fn obey(&mut self, command: Command, now: Time) -> Result<String, String> {
        let answer = match command {
            Command::Reset => {
                self.grasp.reset();
                self.regrasp.dismiss();
                match self.regrasp.needed && self.verdict.state == State::NoData {
                    true => "reset; regrasp_needed falls once the data is back".into(),
                    false => "reset".into(),
                }
            }
            Command::Tare => {
                self.check_tare()?;
                self.grasp.restart();
                "the present readings are now zero".into()
            }
            Command::ExpectRelease => {
                self.grasp.expect_release(&self.settings, now);
                format!(
                    "contacts that end within {} s are a release",
                    self.settings.release_window
                )
            }
            Command::Enable(enabled) => {
                self.paused = !enabled;
                if enabled {
                    "the alarms are on"
                } else {
                    "the alarms are paused"
                }
                .into()
            }
        };
        self.evaluate(now);
        Ok(answer)
    }

    /// Without a gripper joint, offsets on two fingers look like a weak grasp that was always there.
    fn check_tare(&self) -> Result<(), String> {
        let grasp = &self.grasp;
        let has_joint = self
            .watches
            .iter()
            .any(|watch| watch.feed.role == Role::Joint);
        let measured = grasp
            .contacts
            .touching()
            .all(|track| track.touch.sensed.is_measured());
        let may_be_offsets = !has_joint
            && measured
            && !grasp.has_been_empty
            && grasp.contacts.largest_force() <= self.settings.max_offset;
        if (grasp.held || grasp.gathered_since.is_some()) && !may_be_offsets {
            return Err("refused while holding: the grasp's forces would be taken for zero".into());
        }
        Ok(())
    }

    /// The feeds must be the same ones, in the same order.
    pub fn reconfigure(&mut self, settings: MonitorSettings, feeds: Vec<Feed>) {
        if settings.scene != self.settings.scene {
            self.grasp.restart();
        }
        if settings.rate != self.settings.rate {
            self.next_cycle = Time::MIN;
        }
        self.settings = settings;
        for (watch, feed) in self.watches.iter_mut().zip(feeds) {
            watch.feed = feed;
        }
    }

    /// The clock has jumped back, so nothing that was seen still applies.
    pub fn restart(&mut self) {
        self.watches.iter_mut().for_each(|watch| watch.restart());
        self.grasp.restart();
        self.regrasp.restart_timers();
        (self.judged, self.collapsed_since) = (None, None);
        (self.next_cycle, self.trusted_since) = (Time::MIN, Time::MIN);
    }

    pub fn excuse_stall(&mut self, now: Time) {
        self.watches
            .iter_mut()
            .for_each(|watch| watch.excuse_stall(now));
    }

    pub fn handle_stopped_clock(&mut self, now: Time) {
        self.clock_stopped = true;
        self.conclude(true, now);
    }

    pub fn handle_running_clock(&mut self) {
        self.clock_stopped = false;
    }

    pub fn health(&mut self, now: Time) -> Vec<InputHealth> {
        let tracks = &self.grasp.contacts.tracks;
        let health = self.watches.iter_mut().map(|watch| {
            let own = tracks
                .iter()
                .filter(|track| Role::Source(track.source) == watch.feed.role);
            let misfit = own.filter_map(Track::misfit).map(|(_, hint)| hint).next();
            let health = watch.health(now);
            InputHealth {
                hint: misfit.or(health.hint),
                ..health
            }
        });
        health.collect()
    }
}
