//! Keeps the reflex's own goals out of the application's sight.
//!
//! A controller cancels its running goal for a new one, and a cancelled goal fails MoveIt's pick.
//! So a goal of the reflex that displaces the application's *carries* it: its feedback, status and
//! result are given out as those of the application's goal, and a cancellation goes to it.

use std::collections::VecDeque;

pub type GoalId = Vec<u8>;

/// Begins each id of the reflex, so that one that has restarted still knows its goals.
const MARK: &[u8; 8] = b"g_reflex";
/// Results are asked for straight after the goal, so few of these are ever looked up.
const REMEMBERED: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Running,
    Succeeded,
    /// It was aborted or cancelled, as one is that has been displaced.
    Stopped,
}

#[derive(Debug, PartialEq)]
pub enum Cancellation {
    /// It cannot touch a goal of the reflex.
    Unchanged,
    /// Of this goal of the application, and no other.
    Only(GoalId),
    /// None of the application's goals runs. To cancel the reflex's would let the object go.
    Needless,
}

struct Relayed {
    id: GoalId,
    /// The goal that the controller knows it by.
    carrier: GoalId,
    has_ended: bool,
}

pub struct Goals {
    relayed: VecDeque<Relayed>,
    next_number: u64,
    /// A goal of the reflex that is not yet accepted, and the application's that it displaces.
    unanswered: Option<(GoalId, Option<GoalId>)>,
    may_own_run: bool,
    listed: Option<Vec<GoalId>>,
}

impl Goals {
    /// `first_number` must differ from run to run, since a controller refuses a repeated id.
    pub fn new(first_number: u64) -> Self {
        Self {
            relayed: VecDeque::new(),
            next_number: first_number,
            unanswered: None,
            may_own_run: false,
            listed: None,
        }
    }

    pub fn on_relayed(&mut self, id: &GoalId) {
        if self.relayed.len() == REMEMBERED {
            self.relayed.pop_front();
        }
        self.relayed.push_back(Relayed {
            id: id.clone(),
            carrier: id.clone(),
            has_ended: false,
        });
    }

    pub fn on_relayed_answer(&mut self, id: &GoalId, is_accepted: bool) {
        if is_accepted {
            self.may_own_run = false;
        } else {
            self.on_result(id, id);
        }
    }

    /// The result of `carrier` has been given out as that of `id`.
    pub fn on_result(&mut self, id: &GoalId, carrier: &GoalId) {
        if let Some(goal) = self.relayed.iter_mut().rfind(|goal| goal.id == *id) {
            goal.carrier.clone_from(carrier);
            goal.has_ended = true;
        }
    }

    pub fn is_newest(&self, id: &GoalId) -> bool {
        self.relayed.back().is_some_and(|goal| goal.id == *id)
    }

    fn running(&self) -> Option<&GoalId> {
        let newest = self.relayed.back();
        newest.filter(|goal| !goal.has_ended).map(|goal| &goal.id)
    }

    /// Gives the id for a goal of the reflex.
    pub fn begin_own(&mut self) -> GoalId {
        let id = [*MARK, self.next_number.to_be_bytes()].concat();
        self.next_number = self.next_number.wrapping_add(1);
        self.unanswered = Some((id.clone(), self.running().cloned()));
        self.may_own_run = true;
        id
    }

    pub fn on_own_answer(&mut self, is_accepted: bool) {
        if let Some((own, Some(displaced))) = self.unanswered.take()
            && let Some(goal) = self.relayed.iter_mut().rfind(|goal| goal.id == displaced)
            && is_accepted
            && !goal.has_ended
        {
            goal.carrier = own;
        }
    }

    /// Until then, it is not known which goal carries the application's.
    pub fn is_settled(&self) -> bool {
        self.unanswered.is_none()
    }

    pub fn carrier_of(&self, id: &GoalId) -> GoalId {
        let goal = self.relayed.iter().rfind(|goal| goal.id == *id);
        goal.map_or(id, |goal| &goal.carrier).clone()
    }

    /// The id under which the application sees a goal of the controller, if it is to see it.
    pub fn shown_as(&self, id: &GoalId) -> Option<GoalId> {
        let is_concerned = |goal: &&Relayed| goal.id == *id || goal.carrier == *id;
        match self.relayed.iter().rfind(is_concerned) {
            Some(goal) => (goal.carrier == *id).then(|| goal.id.clone()),
            None => (!id.starts_with(MARK)).then(|| id.clone()),
        }
    }

    /// Whether a request to cancel this goal, or all, takes back the application's last command.
    pub fn is_withdrawn_by(&self, id: Option<&GoalId>) -> bool {
        self.running()
            .is_some_and(|running| id.is_none_or(|id| id == running))
    }

    pub fn cancellation(&self, id: Option<&GoalId>) -> Cancellation {
        match id.or(self.running()) {
            _ if !self.may_own_run && id.is_none() => Cancellation::Unchanged,
            Some(id) => Cancellation::Only(id.clone()),
            None => Cancellation::Needless,
        }
    }

    /// Takes the controller's list of goals, and tells whether another client has added one.
    pub fn on_list(&mut self, list: &[(GoalId, Progress)]) -> bool {
        let is_settled = self.is_settled();
        if let Some(goal) = self.relayed.back_mut() {
            let carrier = list.iter().rfind(|(id, _)| *id == goal.carrier);
            goal.has_ended |= match carrier {
                Some((_, Progress::Succeeded)) => true,
                Some((_, Progress::Stopped)) => is_settled,
                Some((_, Progress::Running)) | None => false,
            };
        }
        let (own, others): (Vec<_>, Vec<_>) = list.iter().partition(|(id, _)| id.starts_with(MARK));
        let ids: Vec<GoalId> = others.into_iter().map(|(id, _)| id.clone()).collect();
        let is_relayed = |id: &GoalId| self.relayed.iter().any(|goal| goal.id == *id);
        let is_bypassed = match &self.listed {
            Some(before) => ids.iter().any(|id| !before.contains(id) && !is_relayed(id)),
            // The first list is history.
            None => {
                self.may_own_run |= own.iter().any(|(_, it)| *it == Progress::Running);
                false
            }
        };
        self.listed = Some(ids);
        is_bypassed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A running goal of the application, and one of the reflex that is on its way.
    fn displacing() -> (Goals, GoalId, GoalId) {
        let (mut goals, theirs) = (Goals::new(0), vec![1; 16]);
        goals.on_relayed(&theirs);
        goals.on_relayed_answer(&theirs, true);
        let own = goals.begin_own();
        (goals, theirs, own)
    }

    #[test]
    fn a_displaced_goal_is_carried_even_if_its_end_is_heard_first() {
        let (mut goals, theirs, own) = displacing();
        goals.on_list(&[(theirs.clone(), Progress::Stopped)]);
        goals.on_own_answer(true);
        assert_eq!(goals.carrier_of(&theirs), own);
        assert_eq!(goals.shown_as(&own), Some(theirs.clone()));
        assert_eq!(goals.shown_as(&theirs), None);
        assert_eq!(goals.cancellation(None), Cancellation::Only(theirs));
    }

    #[test]
    fn a_goal_that_has_succeeded_or_was_not_displaced_is_not_carried() {
        for (progress, is_accepted) in [(Progress::Succeeded, true), (Progress::Running, false)] {
            let (mut goals, theirs, own) = displacing();
            goals.on_list(&[(theirs.clone(), progress)]);
            goals.on_own_answer(is_accepted);
            assert_eq!(goals.carrier_of(&theirs), theirs);
            assert_eq!(goals.shown_as(&own), None);
        }
    }

    #[test]
    fn cancelling_all_spares_the_reflexs_goal_even_after_a_restart() {
        let (_, _, own) = displacing();
        let mut restarted = Goals::new(7);
        assert_eq!(restarted.cancellation(None), Cancellation::Unchanged);
        restarted.on_list(&[(own, Progress::Running)]);
        assert_eq!(restarted.cancellation(None), Cancellation::Needless);
    }

    #[test]
    fn only_a_new_goal_of_another_client_is_a_bypass() {
        let (mut goals, theirs, own) = displacing();
        let list = [vec![2; 16], theirs, own, vec![3; 16]].map(|id| (id, Progress::Running));
        assert!(!goals.on_list(&list[..1]));
        assert!(!goals.on_list(&list[..3]));
        assert!(goals.on_list(&list));
    }
}
