//! What the page's script draws.

use serde::Serialize;
use serde_json::{Value, json};

use super::Report;
use super::panels::{PANELS, Panel};
use super::remedy::remedy;
use super::trace::{Bucket, Signal, Trace};
use crate::picks::{Pick, Picks};
use crate::view::palette::{
    BLUE, GREEN, INK, ORANGE, PURPLE, Rgb, SKY, VERMILION, hex, state_colour,
};
use crate::view::printable;
use crate::view::timeline::state_label;

const CONTACT_COLOURS: [Rgb; 6] = [BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION];

#[derive(Serialize)]
pub(super) struct Data {
    panels: Vec<Value>,
    whole: Chart,
    /// The worst first.
    picks: Vec<PickData>,
}

#[derive(Serialize)]
struct PickData {
    id: u32,
    span: [f64; 2],
    heading: String,
    story: Vec<String>,
    /// Labels, with their times.
    moments: Vec<(&'static str, f64)>,
    close_up: Option<Chart>,
}

#[derive(Serialize)]
struct Chart {
    seconds: Vec<f64>,
    end: f64,
    /// Each run of one state: when it begins, its label and its colour.
    states: Vec<(f64, String, String)>,
    /// Those of each panel.
    curves: Vec<Vec<Curve>>,
}

/// A value that is unknown or unbounded is `null`.
#[derive(Serialize)]
struct Curve {
    name: String,
    colour: String,
    low: Vec<f32>,
    /// Only where a point stands for several statuses.
    high: Option<Vec<f32>>,
}

impl Report {
    pub(super) fn data(
        &self,
        rows: &[&Pick],
        picks: &Picks,
        parameters: &[(String, String)],
    ) -> Data {
        let of_pick = |pick: &&Pick| self.pick_data(pick, picks, parameters);
        Data {
            panels: PANELS.iter().map(|p| panel_data(p, parameters)).collect(),
            whole: self.chart(&self.whole),
            picks: rows.iter().map(of_pick).collect(),
        }
    }

    fn pick_data(&self, pick: &Pick, picks: &Picks, parameters: &[(String, String)]) -> PickData {
        let seconds = |time| self.timeline.seconds_at(time);
        let mut moments = Vec::new();
        if let Some((alarm, slip)) = pick.slip() {
            moments.push(("slip alarm", seconds(alarm)));
            moments.extend(slip.ran_out.map(|time| ("friction ran out", seconds(time))));
        }
        let story = [
            pick.diagnosis
                .as_ref()
                .map(|_| ("Cause", pick.explanation())),
            pick.slip_words(picks.origin()).map(|text| ("Slip", text)),
            remedy(pick, parameters).map(|text| ("To try", text)),
        ];
        let sentence = |(label, text)| printable(&format!("{label}: {text}."));
        let close_up = self.close_ups.get(&pick.id);
        let close_up = close_up.filter(|_| self.whole.is_thinned());
        PickData {
            id: pick.id,
            span: [pick.start, pick.end].map(seconds),
            heading: format!("Pick {}: {}", pick.id, pick.verdict()),
            story: story.into_iter().flatten().map(sentence).collect(),
            moments,
            close_up: close_up.map(|close_up| self.chart(&close_up.trace)),
        }
    }

    fn chart(&self, trace: &Trace) -> Chart {
        let runs = trace.buckets.chunk_by(|a, b| a.state == b.state);
        let state_run = |run: &[Bucket]| {
            let Bucket { seconds, state, .. } = run[0];
            (seconds, state_label(state), hex(state_colour(state)))
        };
        Chart {
            seconds: trace.buckets.iter().map(|bucket| bucket.seconds).collect(),
            end: trace.end,
            states: runs.map(state_run).collect(),
            curves: PANELS.iter().map(|p| self.curves(p, trace)).collect(),
        }
    }

    fn curves(&self, panel: &Panel, trace: &Trace) -> Vec<Curve> {
        let names = self.slots.names().iter().enumerate();
        let of_contacts = names.filter_map(|(slot, name)| {
            let colour = CONTACT_COLOURS[slot % CONTACT_COLOURS.len()];
            curve(trace, panel.of_each_contact?(slot), name, colour)
        });
        let of_grasp = panel.of_the_grasp;
        let of_grasp = of_grasp.and_then(|(signal, name)| curve(trace, signal, name, INK));
        of_contacts.chain(of_grasp).collect()
    }
}

fn curve(trace: &Trace, signal: Signal, name: &str, colour: Rgb) -> Option<Curve> {
    let values = |end: usize| {
        let value = |bucket: &Bucket| bucket.range(signal).map_or(f32::NAN, |range| range[end]);
        trace.buckets.iter().map(value).map(rounded).collect()
    };
    let low: Vec<_> = values(0);
    low.iter().any(|value| value.is_finite()).then(|| Curve {
        name: printable(name),
        colour: hex(colour),
        low,
        high: trace.is_thinned().then(|| values(1)),
    })
}

/// To four significant digits, which halves the page's data.
fn rounded(value: f32) -> f32 {
    format!("{value:.3e}").parse().unwrap_or(value)
}

fn panel_data(panel: &Panel, parameters: &[(String, String)]) -> Value {
    let thresholds = parameters
        .iter()
        .filter(|(name, _)| panel.thresholds.contains(&name.as_str()))
        .filter_map(|(name, value)| Some((format!("{name} {value}"), value.parse().ok()?)))
        .filter(|(_, level): &(_, f64)| *level > 0.0);
    let limit = panel.at_one.map(|meaning| (meaning.to_owned(), 1.0));
    json!({
        "id": panel.id,
        "title": panel.title,
        "ceiling": panel.ceiling,
        "thresholds": thresholds.collect::<Vec<_>>(),
        "limit": limit,
    })
}
