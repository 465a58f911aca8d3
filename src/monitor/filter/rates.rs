//! The one table of how often each hypothesis becomes each other. Nothing else decides between a
//! release and a loss.
//!
//! Rates are in times a second. They are orders of magnitude, chosen on the simulated trials.

use super::Filter;
use super::Hypothesis::{self, Empty, Gone, Hanging, Pushed, Resting};

/// Fingers that press, and jaws that something has stopped or that lift a load, have an object.
const GRASPS: f64 = 0.3;
/// Jaws that merely stand part open have one, or a hand that has lost one takes another unopened.
const UNANNOUNCED_GRASPS: f64 = 0.003;
/// Something knocks a hand that stands still.
const BUMPS: f64 = 0.05;
/// A push comes to rest or lets go.
const SETTLES: f64 = 3.0;
/// A touch ends that is not yet a grasp, and an object leaves once a sensor doubts it.
const LEAVES: f64 = 0.3;
const LEAVES_IN_DOUBT: f64 = 3.0;
/// Once its weight has vanished, or the hand has left without it: surely within 0.15 s, which a
/// load that only passes through zero does not last.
const HAS_LEFT: f64 = 15.0;
/// Within one step.
const AT_ONCE: f64 = 1e4;
/// Metres that a hand moves before its object has left or met a table.
const CONTACT_TRAVEL: f64 = 0.01;
/// However fast it goes, since a hand can wipe a table for long.
const MOST_BY_TRAVEL: f64 = 10.0;

/// What the hand is doing, and what it was told.
#[derive(Clone, Copy, Default)]
pub struct Cues {
    /// A grasp is established, so there is something to lose.
    pub holds: bool,
    pub is_lost: bool,
    /// Enough fingers touch.
    pub presses: bool,
    /// None does, of a hand that would feel it.
    pub is_untouched: bool,
    /// A slip has been reported, and the grasp has not been firm since.
    pub has_slipped: bool,
    /// The load has just been more than the grasp holds, and no finger could feel it slide.
    pub is_overloaded: bool,
    /// The jaws stand where an object may have stopped them, and a sign says that one has.
    pub may_be_stopped: bool,
    pub is_stopped: bool,
    /// They are at neither stop, though they may be moving.
    pub have_room: bool,
    /// They are wide open, or on their way there.
    pub is_opening: bool,
    /// A command, a service, a pause or the jaws' motion says that the hand lets go.
    pub means_to_release: bool,
    pub has_opened: bool,
    /// Jaws that feel nothing are plainly wider than their object.
    pub have_let_go: bool,
    /// The jaws have not left their grip, and their command keeps them there.
    pub keep_shut: bool,
    /// They are told to close, or show it by closing past where the object was.
    pub means_to_hold: bool,
    /// The stated mass is enough for the wrist to feel, and the user does not expect it to be wrong.
    pub expects_weight: bool,
}

/// The share of the objects that leave the hand now which are lost, and not released.
fn lost_share(cues: &Cues, filter: &Filter) -> f64 {
    if cues.means_to_release || !cues.holds {
        return f64::from(cues.is_lost && !cues.means_to_release);
    }
    // Jaws that keep shut in mid-air let go of nothing.
    let in_mid_air = filter.course.aloft * f64::from(cues.keep_shut);
    let is_unmeant = f64::from(cues.means_to_hold || cues.has_slipped || cues.is_overloaded);
    filter.reliance.belief.max(in_mid_air).max(is_unmeant)
}

/// `rates[from][to]`. `is_doubted`: a sensor speaks against any object.
pub fn rates(cues: &Cues, filter: &Filter, is_doubted: bool) -> [[f64; 5]; 5] {
    let Filter { course, burden, .. } = filter;
    let mut rates = [[0.0; 5]; 5];
    let mut add = |from: Hypothesis, to: Hypothesis, rate: f64| {
        rates[from as usize][to as usize] += rate;
    };
    let by_travel = |speed: f64| (speed / CONTACT_TRAVEL).min(MOST_BY_TRAVEL);
    let travels = by_travel(course.speed);

    let lifts = cues.have_room && burden.may_hang && course.is_aloft();
    if cues.presses || (cues.may_be_stopped && cues.is_stopped) || lifts {
        add(Empty, Resting, GRASPS * f64::from(!cues.is_opening));
    } else if cues.may_be_stopped {
        add(Empty, Resting, UNANNOUNCED_GRASPS);
    }
    add(Resting, Pushed, BUMPS + travels);
    add(
        Resting,
        Hanging,
        SETTLES * f64::from(burden.may_hang) + travels,
    );
    add(Pushed, Resting, SETTLES * (-travels).exp());
    add(
        Pushed,
        Hanging,
        SETTLES * f64::from(burden.may_hang) + travels,
    );
    add(Hanging, Pushed, BUMPS + by_travel(course.descent));
    add(Hanging, Resting, SETTLES * f64::from(burden.is_unloaded));

    // An object is thought to leave only where some sensor shows a cause. Otherwise a long, quiet
    // hold would end in a loss.
    let is_possible = (cues.presses || cues.may_be_stopped || (cues.have_room && burden.may_hang))
        && !cues.is_opening;
    let leaves = match (is_doubted, cues.holds) {
        (_, false) if !is_possible => AT_ONCE,
        _ if cues.is_untouched && !burden.may_hang => AT_ONCE,
        _ if cues.have_let_go => AT_ONCE,
        (true, _) => LEAVES_IN_DOUBT,
        (false, true) => LEAVES_IN_DOUBT * burden.dwindled * f64::from(burden.has_gone_off),
        (false, false) => LEAVES,
    };
    let lost = lost_share(cues, filter);
    for held in [Resting, Pushed, Hanging] {
        add(held, Gone, leaves * lost);
        add(held, Empty, leaves * (1.0 - lost));
    }
    // A weight that goes at once has fallen, and a hand that moves away and feels nothing is empty.
    let left = if cues.means_to_release { Empty } else { Gone };
    let has_left = burden.vanished.max(f64::from(
        burden.has_strayed(course) || cues.has_slipped || cues.is_overloaded,
    )) * f64::from(cues.holds && burden.has_gone_off);
    // An object that is too light to weigh has stayed on its table if it was said to be heavier,
    // and otherwise may as well have.
    let is_weightless = cues.holds && burden.is_weightless;
    let has_stayed = f64::from(is_weightless && cues.expects_weight);
    for held in [Resting, Pushed, Hanging] {
        add(held, left, HAS_LEFT * has_left.max(has_stayed));
    }
    let is_moot = f64::from(is_weightless && !cues.expects_weight);
    add(Hanging, Gone, SETTLES * is_moot);
    add(Gone, Hanging, SETTLES * is_moot);

    let is_let_go = cues.has_opened || (cues.holds && cues.means_to_release);
    let is_over = is_let_go || !(cues.holds || cues.is_lost);
    add(Gone, Empty, AT_ONCE * f64::from(is_over));
    // What looked like the start of a release was none, if the hand goes back to holding.
    let is_taken_back = cues.holds && cues.means_to_hold && !is_let_go;
    add(Empty, Gone, AT_ONCE * f64::from(is_taken_back));
    add(Gone, Resting, UNANNOUNCED_GRASPS * f64::from(cues.presses));
    add(Gone, Hanging, LEAVES * f64::from(burden.is_weight_back));
    rates
}
