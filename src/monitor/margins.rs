//! Holds an analysis against the thresholds.

use super::contacts::Contacts;
use super::filter::demand;
use super::job::Solution;
use super::track::local;
use super::{Cause, Finding, LoadSource, MonitorSettings};
use crate::sensing::Sensed;

/// A margin that fell short must come back this far above its threshold.
const HYSTERESIS: f64 = 1.05;
/// Contacts that use this share of the highest utilization share the blame for a low margin.
const BLAMED_SHARE: f64 = 0.9;

pub struct Judged {
    pub solution: Solution,
    /// The first margin under its threshold.
    pub shortfall: Option<Finding>,
}

impl Judged {
    pub fn new(solution: Solution, previous: Option<&Self>, settings: &MonitorSettings) -> Self {
        let before = previous
            .and_then(|judged| judged.shortfall.as_ref())
            .map(|finding| finding.cause);
        Self {
            shortfall: shortfall(&solution, before, settings),
            solution,
        }
    }

    /// A scene's bodies are moving, or would be by the model.
    pub fn has_collapsed(&self) -> bool {
        let Solution {
            analysis,
            load_source,
            ..
        } = &self.solution;
        *load_source == LoadSource::Scene && !analysis.holds && !analysis.undecided
    }

    /// Gives the contacts that measure no shear their forces and states from the analysis.
    pub fn model(
        &self,
        contacts: &mut Contacts,
        held: bool,
        interval: f64,
        settings: &MonitorSettings,
    ) {
        let Solution {
            analysis,
            contacts: solved,
            load_source,
            ..
        } = &self.solution;
        let unheld = if *load_source == LoadSource::None || analysis.undecided {
            f64::NAN
        } else {
            f64::INFINITY
        };
        let modelled = |index: usize| {
            let (contact, exerted) = (&solved[index], analysis.forces.get(index)?);
            let force = local(contact, exerted);
            let used =
                demand(&force, &contact.friction) / contact.max_force.unwrap_or(force.x).max(1e-9);
            // Many sets of forces hold a scene, and the best of them uses no more than this.
            Some((force, used.min(analysis.friction_factor)))
        };
        let mut highest = 0.0f64;
        for (position, track) in contacts.tracks.iter_mut().enumerate() {
            let index = match load_source {
                LoadSource::Scene => Some(position).filter(|position| *position < solved.len()),
                _ => solved.iter().position(|contact| contact.name == track.name),
            };
            track.modelled =
                index.map(|index| modelled(index).unwrap_or((Default::default(), unheld)));
            highest = highest.max(track.modelled.map_or(0.0, |(_, used)| used));
        }
        let is_low = self
            .shortfall
            .as_ref()
            .is_some_and(|finding| finding.cause == Cause::LowLoadMargin);
        let unmeasured = contacts
            .tracks
            .iter_mut()
            .filter(|track| held && track.is_touching() && track.touch.sensed != Sensed::Shear);
        for track in unmeasured {
            let blamed = is_low
                && track
                    .modelled
                    .is_some_and(|(_, used)| used >= BLAMED_SHARE * highest);
            if self.has_collapsed() {
                track.slip.slips(Cause::Sliding, None);
            } else if !track.is_slipping() || *load_source == LoadSource::Scene {
                track.slip.settle(
                    blamed.then_some(Cause::LowLoadMargin),
                    !blamed || track.is_slipping(),
                    settings,
                    interval,
                );
            }
        }
    }
}

fn shortfall(
    solution: &Solution,
    before: Option<Cause>,
    settings: &MonitorSettings,
) -> Option<Finding> {
    let analysis = &solution.analysis;
    let under = |cause: Cause, what: &str, value: f64, least: f64| {
        let needed = if before == Some(cause) {
            least * HYSTERESIS
        } else {
            least
        };
        // Rounded down, so that a near miss does not read as enough.
        let shown = (value * 100.0).floor() / 100.0;
        (value < needed).then(|| {
            Finding::new(
                cause,
                format!("{what} is {shown:.2}, and {needed:.2} is needed"),
            )
        })
    };
    let finding = |cause: Cause, applies: bool, reason: &dyn Fn() -> String| {
        applies.then(|| Finding::new(cause, reason()))
    };
    let factor = settings.min_load_margin;
    finding(
        Cause::NoClosure,
        settings.require_force_closure && !analysis.force_closure,
        &|| {
            "the contacts have no force closure: some motion of the object meets no resistance"
                .into()
        },
    )
    .or_else(|| {
        under(
            Cause::LowLoadMargin,
            "the load margin",
            analysis.load_margin,
            factor.max(1.0),
        )
    })
    .or_else(|| {
        finding(Cause::LowLoadMargin, !solution.has_reserve, &|| {
            format!("the scene would not stand {factor} times this tilt and motion")
        })
    })
    .or_else(|| {
        under(
            Cause::LowEpsilon,
            "epsilon",
            analysis.epsilon,
            settings.min_epsilon,
        )
    })
    .or_else(|| {
        under(
            Cause::LowDisturbanceMargin,
            "the disturbance margin in newtons",
            analysis.disturbance_margin,
            settings.min_disturbance_margin,
        )
    })
}
