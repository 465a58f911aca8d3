//! Holds an analysis against the thresholds.

use super::Solution;
use crate::mechanics::LiveAnalysis;
use crate::monitor::contact::signal::{demand, local};
use crate::monitor::grasp::Contacts;
use crate::monitor::{Cause, Finding, LoadSource, MonitorSettings};

/// A margin that fell short must come back this far above its threshold, or noise would flap it.
const HYSTERESIS: f64 = 1.05;
/// Contacts that use this share of the highest utilization share the blame for a low margin.
const BLAMED_SHARE: f64 = 0.9;

pub struct Judged {
    pub solution: Solution,
    /// The first margin that is not known to be over its threshold.
    pub shortfall: Option<Finding>,
    /// There would be none without the friction of the troubled contacts either.
    pub is_spare: bool,
}

impl Judged {
    pub fn new(solution: Solution, previous: Option<&Self>, settings: &MonitorSettings) -> Self {
        let before = previous.and_then(|judged| Some(judged.shortfall.as_ref()?.cause));
        let mut found = shortfall(&solution.analysis, before, settings);
        if solution.load_source == LoadSource::None {
            let reason = "the load is unknown: the contacts do not measure all of it, \
                so set object.mass or a wrist sensor";
            found = Some(Finding::new(Cause::NoLoad, reason));
        } else if !solution.has_reserve
            && found
                .as_ref()
                .is_none_or(|found| found.cause != Cause::Undecided)
        {
            let factor = settings.min_load_margin;
            let reason = format!("the scene would not stand {factor} times this tilt and motion");
            found = found.or(Some(Finding::new(Cause::LowLoadMargin, reason)));
        }
        let is_spare = match &solution.without_troubled {
            Some(without) => shortfall(without, None, settings).is_none(),
            None => solution
                .basis
                .contacts
                .iter()
                .all(|(_, is_troubled)| !is_troubled),
        };
        Self {
            is_spare: is_spare && found.is_none(),
            shortfall: found,
            solution,
        }
    }

    /// A scene's bodies are moving, or would be by the model.
    pub fn has_collapsed(&self) -> bool {
        let analysis = &self.solution.analysis;
        self.solution.load_source == LoadSource::Scene && !analysis.holds && !analysis.undecided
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
            basis,
            load_source,
            ..
        } = &self.solution;
        let is_unknown = *load_source == LoadSource::None || analysis.undecided;
        let unheld = if is_unknown { f64::NAN } else { f64::INFINITY };
        let modelled = |index: usize| {
            let contact = self.solution.contacts.get(index)?;
            let force = local(contact, analysis.forces.get(index)?);
            let used =
                demand(&force, &contact.friction) / contact.max_force.unwrap_or(force.x).max(1e-9);
            // Many sets of forces hold a scene, and the best of them uses no more than this.
            Some((force, used.min(analysis.friction_factor)))
        };
        let mut highest = 0.0f64;
        for contact in contacts
            .all
            .iter_mut()
            .filter(|contact| !contact.measures_shear())
        {
            let index = basis.contacts.iter().position(|(id, _)| *id == contact.id);
            contact.modelled =
                index.map(|index| modelled(index).unwrap_or((Default::default(), unheld)));
            highest = highest.max(contact.modelled.map_or(0.0, |(_, used)| used));
        }
        let is_low = self
            .shortfall
            .as_ref()
            .is_some_and(|finding| finding.cause == Cause::LowLoadMargin);
        for contact in &mut contacts.all {
            let is_ours = !contact.is_slipping() || *load_source == LoadSource::Scene;
            if !held || !contact.is_touching() || contact.measures_shear() || !is_ours {
                continue;
            }
            contact.slip.wait(interval, settings);
            if self.has_collapsed() {
                contact.slip.on_sign(Cause::Sliding);
            }
            if is_low
                && contact
                    .modelled
                    .is_some_and(|(_, used)| used >= BLAMED_SHARE * highest)
            {
                contact.slip.on_risk(Cause::LowLoadMargin);
            }
        }
    }
}

/// What a margin must reach, given the cause of the last shortfall.
pub fn threshold(margin: Cause, least: f64, before: Option<Cause>) -> f64 {
    if before == Some(margin) {
        least * HYSTERESIS
    } else {
        least
    }
}

fn shortfall(
    analysis: &LiveAnalysis,
    before: Option<Cause>,
    settings: &MonitorSettings,
) -> Option<Finding> {
    if analysis.undecided || analysis.load_margin.is_nan() {
        let reason = "the solver could not decide whether the grasp holds";
        return Some(Finding::new(Cause::Undecided, reason));
    }
    if settings.require_force_closure && !analysis.force_closure {
        let reason =
            "the contacts have no force closure: some motion of the object meets no resistance";
        return Some(Finding::new(Cause::NoClosure, reason));
    }
    let gates = [
        (
            Cause::LowLoadMargin,
            "the load margin",
            analysis.load_margin,
            settings.min_load_margin,
        ),
        (
            Cause::LowEpsilon,
            "epsilon",
            analysis.epsilon,
            settings.min_epsilon,
        ),
        (
            Cause::LowDisturbanceMargin,
            "the disturbance margin in newtons",
            analysis.disturbance_margin,
            settings.min_disturbance_margin,
        ),
    ];
    gates.into_iter().find_map(|(cause, what, value, least)| {
        let needed = threshold(cause, least, before);
        if least == 0.0 || value >= needed {
            return None;
        }
        if value.is_nan() {
            let reason = format!("{what} has a threshold, but applies only to a scene of one body");
            return Some(Finding::new(Cause::Undecided, reason));
        }
        // Rounded down, so that a near miss does not read as enough.
        let shown = (value * 100.0).floor() / 100.0;
        Some(Finding::new(
            cause,
            format!("{what} is {shown:.2}, and {needed:.2} is needed"),
        ))
    })
}
