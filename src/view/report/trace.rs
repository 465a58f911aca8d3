//! Signals over time, in bounded memory.

use std::collections::BTreeMap;

use crate::monitor::{State, Status};
use crate::picks::ContactForces;
use crate::view::contact_slots::ContactSlots;

/// About one for each pixel of a chart, and 12 s of statuses at the default rate.
const MAX_BUCKETS: usize = 1200;

/// Something to plot. Those of a contact carry its slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Signal {
    Utilization(usize),
    NormalForce(usize),
    ShearForce(usize),
    Torque(usize),
    LoadMargin,
    RequiredForce,
    DisturbanceMargin,
    Epsilon,
}

/// One or more consecutive statuses. It keeps the extremes, so that no spike is lost in merging.
#[derive(Clone)]
pub(super) struct Bucket {
    /// Of its first status.
    pub seconds: f64,
    /// The most alarming.
    pub state: State,
    ranges: BTreeMap<Signal, [f32; 2]>,
}

impl Bucket {
    pub(super) fn new(seconds: f64, status: &Status, slots: &mut ContactSlots) -> Self {
        let mut values = vec![
            (Signal::LoadMargin, status.load_margin),
            (Signal::RequiredForce, status.required_force),
            (Signal::DisturbanceMargin, status.disturbance_margin),
            (Signal::Epsilon, status.epsilon),
        ];
        for contact in &status.contacts {
            if let Some(slot) = slots.slot(&contact.contact.name) {
                let measured = ContactForces::measured(contact);
                values.extend([
                    (Signal::Utilization(slot), measured.utilization),
                    (Signal::NormalForce(slot), measured.normal),
                    (Signal::ShearForce(slot), measured.shear),
                    (Signal::Torque(slot), 1e3 * measured.torque),
                ]);
            }
        }
        let known = values.into_iter().filter(|(_, value)| value.is_finite());
        Self {
            seconds,
            state: status.state,
            ranges: known
                .map(|(signal, value)| (signal, [value as f32; 2]))
                .collect(),
        }
    }

    /// The least and the most.
    pub(super) fn range(&self, signal: Signal) -> Option<[f32; 2]> {
        self.ranges.get(&signal).copied()
    }

    fn absorb(&mut self, later: &Self) {
        self.state = std::cmp::max_by_key(self.state, later.state, |state| alarm(*state));
        for (signal, [low, high]) in &later.ranges {
            let range = self.ranges.entry(*signal).or_insert([*low, *high]);
            *range = [range[0].min(*low), range[1].max(*high)];
        }
    }
}

fn alarm(state: State) -> u8 {
    match state {
        State::Empty | State::Paused => 0,
        State::Touching => 1,
        State::Stable => 2,
        State::NoData => 3,
        State::Marginal => 4,
        State::Lost => 5,
        State::Slipping => 6,
    }
}

/// Every status at first. Whenever it is full, its resolution is halved.
#[derive(Default)]
pub(super) struct Trace {
    pub buckets: Vec<Bucket>,
    /// The time of the last status.
    pub end: f64,
    halvings: u32,
    in_last_bucket: u64,
}

impl Trace {
    pub(super) fn add(&mut self, sample: &Bucket) {
        self.end = sample.seconds;
        if let Some(last) = self
            .buckets
            .last_mut()
            .filter(|_| self.in_last_bucket < 1 << self.halvings)
        {
            last.absorb(sample);
            self.in_last_bucket += 1;
            return;
        }
        if self.buckets.len() == MAX_BUCKETS {
            let mut buckets = std::mem::take(&mut self.buckets).into_iter();
            while let (Some(mut first), Some(second)) = (buckets.next(), buckets.next()) {
                first.absorb(&second);
                self.buckets.push(first);
            }
            self.halvings += 1;
        }
        self.buckets.push(sample.clone());
        self.in_last_bucket = 1;
    }

    pub(super) fn is_thinned(&self) -> bool {
        self.halvings > 0
    }

    pub(super) fn points(&self) -> usize {
        self.buckets.iter().map(|bucket| bucket.ranges.len()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_bad_status_in_an_hour_survives_the_thinning() {
        let mut trace = Trace::default();
        for step in 0..360_000 {
            let (state, margin) = if step == 123_457 {
                (State::Slipping, 0.9)
            } else {
                (State::Stable, 3.0)
            };
            let ranges = BTreeMap::from([(Signal::LoadMargin, [margin; 2])]);
            trace.add(&Bucket {
                seconds: f64::from(step) / 100.0,
                state,
                ranges,
            });
        }
        assert!((MAX_BUCKETS / 2..=MAX_BUCKETS).contains(&trace.buckets.len()));
        let slips: Vec<_> = trace
            .buckets
            .iter()
            .filter(|bucket| bucket.state == State::Slipping)
            .collect();
        assert_eq!(slips.len(), 1);
        assert_eq!(slips[0].ranges[&Signal::LoadMargin], [0.9, 3.0]);
        assert!((1228.0..=1234.57).contains(&slips[0].seconds));
    }
}
