//! Seeded whole picks with random mixes of troubles, against the simulator's truth.
//!
//! `PICKS` sets how many are drawn.

use grasp_monitor::internals::monitor::State::{self, *};
use grasp_monitor::internals::monitor::Status;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use super::rig::{Rig, yaml};
use super::simulator::hand::{Hand, Link, Sensing, Stated, at};
use super::simulator::story::{END, EVENT, Event, LIFTED, Story, TOUCH};
use super::simulator::{Pick, schemas};

/// Seconds that a batch, the filter and the slowest solve may take together.
const LATENCY: f64 = 0.09;

fn draw(random: &mut StdRng) -> Pick {
    use Sensing::*;
    let sensing = *[Array, Array, Wrench, Wrench, Force, Pressure, Wrist]
        .choose(random)
        .unwrap();
    // Each hand is given the troubles that its sensors can show.
    let events: &[Event] = match sensing {
        Array | Wrench => &Event::ALL,
        Force => &[
            Event::Carry,
            Event::Follow,
            Event::Fade,
            Event::Fill,
            Event::Tug,
            Event::Shake,
        ],
        Pressure => &[Event::Carry, Event::Fade],
        Wrist => &[Event::Carry, Event::Fill, Event::Twist, Event::Tug],
    };
    let story = Story::draw(*events.choose(random).unwrap(), random);
    let links: &[Link] = if random.random_bool(0.15) && sensing != Wrist {
        &Link::BLINDING
    } else {
        &Link::HARMLESS
    };
    let hand = Hand {
        sensing,
        stated: *[Stated::Rightly, Stated::AsRange].choose(random).unwrap(),
        link: *links.choose(random).unwrap(),
        // Without a load's measure, only the jaws tell a release from a drop.
        has_joint: matches!(sensing, Pressure | Wrist) || random.random_bool(0.5),
        rate: *[100.0, 250.0, 500.0].choose(random).unwrap(),
    };
    Pick::simulate(story, hand, random)
}

pub fn judged(pick: &Pick, solver_delay: f64) -> Vec<Status> {
    let mut rig = Rig::with_schemas(yaml(&pick.hand.parameters(&pick.story)), "", &schemas());
    rig.solver_delay = solver_delay;
    for message in &pick.messages {
        rig.wait_until(message.time);
        rig.send_bytes(message.topic, &message.bytes);
    }
    rig.statuses
}

fn between(statuses: &[Status], start: f64, end: f64) -> impl Iterator<Item = &Status> {
    statuses
        .iter()
        .filter(move |status| (at(start)..at(end)).contains(&status.time))
}

/// The first way in which the statuses contradict the truth.
fn fault(pick: &Pick, statuses: &[Status]) -> Option<String> {
    let shown = |states: &[State], start, end, what: &str| {
        let status = between(statuses, start, end).find(|status| states.contains(&status.state))?;
        let time = (status.time - at(0.0)) as f64 / 1e9;
        Some(format!(
            "{what}: {:?} at {time:.2} s, {}",
            status.state, status.reason
        ))
    };
    let (truth, last) = (pick.truth, statuses.last().unwrap());
    let before = shown(&[Stable], 0.0, TOUCH, "the hand is empty")
        .or_else(|| shown(&[Slipping, Lost], 0.0, EVENT, "all is well"));
    if Link::BLINDING.contains(&pick.hand.link) {
        let seen = [Empty, Touching, Stable, Marginal, Slipping, Lost];
        return before.or_else(|| shown(&seen, EVENT + 0.4, END, "the hand cannot be seen"));
    }
    let ending = match truth.gone {
        Some(_) if pick.story.is_safe() => Some(Empty),
        Some(gone) if gone < END - 0.5 => Some(Lost),
        _ => None,
    };
    let unheld = truth.slip.or(truth.gone).unwrap_or(END);
    let safe_until = if pick.story.is_safe() { END } else { 0.0 };
    before
        .or_else(|| shown(&[NoData], TOUCH, END, "every input is sound"))
        .or_else(|| shown(&[Stable], unheld + LATENCY, END, "it slides or has gone"))
        .or_else(|| shown(&[Slipping, Lost], 0.0, safe_until, "the pick is safe"))
        .or_else(|| {
            let wrong = ending.filter(|state| *state != last.state)?;
            Some(format!("it ends {:?} and not {wrong:?}", last.state))
        })
}

#[test]
fn no_mix_of_troubles_gives_a_wrong_stable_or_a_false_alarm() {
    let count = std::env::var("PICKS").map_or(120, |count| count.parse().unwrap());
    let mut faults = Vec::new();
    // Of the holds whose friction is stated, and of those whose friction an array must find.
    let mut holds = [(0, 0); 2];
    for seed in 0..count {
        let random = &mut StdRng::seed_from_u64(seed);
        let pick = draw(random);
        assert_eq!(
            pick.truth.slip.is_none(),
            pick.story.is_safe(),
            "seed {seed}: {:?}",
            pick.story
        );
        let statuses = judged(&pick, random.random_range(0.0..0.02));
        if let Some(fault) = fault(&pick, &statuses) {
            faults.push(format!(
                "seed {seed}: {fault}\n  {:?} {:?} {:?}",
                pick.story.event, pick.hand, pick.truth
            ));
        }
        let group = match (pick.hand.stated, pick.hand.sensing) {
            (Stated::Rightly, _) => &mut holds[0],
            (_, Sensing::Array) => &mut holds[1],
            _ => continue,
        };
        group.0 +=
            usize::from(between(&statuses, LIFTED, EVENT).all(|status| status.state == Stable));
        group.1 += 1;
    }
    println!("stable holds, of all: {holds:?}");
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults.join("\n")
    );
    let [stated, found] = holds.map(|(stable, all)| stable as f64 / f64::from(all));
    assert!(stated >= 0.95 && found >= 0.7, "{holds:?}");
}
