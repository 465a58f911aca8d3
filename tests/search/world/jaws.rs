//! Where the jaws are, and how hard they press.

use super::TICK;
use crate::case::Case;

/// Seconds in which fruit gives way.
const CREEP_TIME: f64 = 1.0;
/// Seconds in which pads that meet build up their squeeze.
const MEETING_TIME: f64 = 0.05;
/// Newtons that move the free jaws.
const RUNNING_EFFORT: f64 = 0.3;

#[derive(Clone, Copy, PartialEq)]
pub enum Drive {
    Opening,
    Closing,
    /// They have stalled, and stay where they are.
    Locked,
}

pub struct Jaws<'a> {
    case: &'a Case,
    pub drive: Drive,
    pub gap: f64,
    /// Newtons that the motor is set to.
    pub setting: f64,
    /// The share of the setting that is left, as a seal leaks or the object shrinks.
    pub kept_share: f64,
    pub effort: f64,
    /// Metres that the object has crept.
    crept: f64,
}

impl<'a> Jaws<'a> {
    pub fn new(case: &'a Case) -> Self {
        Self {
            case,
            drive: Drive::Opening,
            gap: case.robot.stroke,
            setting: 0.0,
            kept_share: 1.0,
            effort: 0.0,
            crept: 0.0,
        }
    }

    /// Metres. An object stiffens as it is squeezed, and never gives by half its width.
    fn compression(&self, squeeze: f64) -> f64 {
        let strain = self.case.object.softness * squeeze / self.case.object.squeeze;
        0.5 * self.case.width() * strain / (1.0 + strain)
    }

    /// Spends a tick on an object that has slid this far, and gives the squeeze.
    pub fn press(&mut self, slid: f64) -> f64 {
        let narrowing = self.case.object.taper * slid;
        let squeeze = self.setting * self.kept_share;
        self.effort = squeeze;
        if self.case.robot.locks {
            let compression = self.compression(self.setting);
            self.gap = self.case.width() - compression;
            return squeeze * (1.0 - narrowing / compression).max(0.0);
        }
        let compression = self.compression(squeeze);
        self.crept += (self.case.object.creep * compression - self.crept) * TICK / CREEP_TIME;
        self.gap = (self.case.width() - compression - self.crept - narrowing).max(0.0);
        squeeze
    }

    /// Spends a tick with nothing between the jaws, and gives the push of pad on pad.
    pub fn run(&mut self) -> f64 {
        let robot = &self.case.robot;
        let direction = match self.drive {
            Drive::Opening => -1.0,
            Drive::Closing => 1.0,
            Drive::Locked => return 0.0,
        };
        self.crept = 0.0;
        self.gap = (self.gap - direction * robot.jaw_speed * TICK).clamp(0.0, robot.stroke);
        if self.gap > 0.0 {
            self.effort = direction * RUNNING_EFFORT;
            return 0.0;
        }
        self.effort += (self.setting * self.kept_share - self.effort) * TICK / MEETING_TIME;
        if robot.pads_meet { self.effort } else { 0.0 }
    }
}
