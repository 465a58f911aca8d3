//! A trace as SVG charts that share one time axis.

use std::fmt::{self, Write};

use super::panels::{PANELS, Panel};
use super::ticks::{round_step, ticks};
use super::trace::{Signal, Trace};
use crate::monitor::State;
use crate::view::escape_markup;
use crate::view::palette::{self, Rgb, state_colour};
use crate::view::timeline::state_label;

const WIDTH: f64 = 1100.0;
const LEFT: f64 = 52.0;
const RIGHT: f64 = WIDTH - 18.0;
const TOP: f64 = 8.0;
const BOTTOM: f64 = 128.0;
const BLACK: Rgb = [40, 40, 40];
const CONTACT_COLOURS: [Rgb; 6] = [
    palette::BLUE,
    palette::ORANGE,
    palette::GREEN,
    palette::PURPLE,
    palette::SKY,
    palette::VERMILION,
];
/// Two opposing fingers carry the same force. Dashes let the lower line show through.
const CONTACT_DASHES: [&str; 5] = ["none", "7 4", "2 3", "10 3 2 3", "4 7"];

struct Line<'a> {
    signal: Signal,
    name: &'a str,
    /// SVG attributes.
    stroke: String,
}

pub(super) struct Charts<'a> {
    pub trace: &'a Trace,
    pub contacts: &'a [String],
    pub parameters: &'a [(String, String)],
}

impl fmt::Display for Charts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "<div class=charts>")?;
        self.state_band(f)?;
        PANELS.iter().try_for_each(|panel| self.panel(f, panel))?;
        writeln!(f, "</div>")
    }
}

impl Charts<'_> {
    fn duration(&self) -> f64 {
        (self.trace.end - self.trace.start()).max(1e-3)
    }

    fn x(&self, seconds: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * (seconds - self.trace.start()) / self.duration()
    }

    /// Each state with its start and end.
    fn spans(&self) -> Vec<(State, f64, f64)> {
        let starts: Vec<_> = self
            .trace
            .buckets
            .chunk_by(|a, b| a.state == b.state)
            .map(|run| &run[0])
            .collect();
        let ends = starts
            .iter()
            .skip(1)
            .map(|next| next.seconds)
            .chain([self.trace.end]);
        starts
            .iter()
            .zip(ends)
            .map(|(first, end)| (first.state, first.seconds, end))
            .collect()
    }

    fn state_band(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let spans = self.spans();
        let mut states: Vec<_> = spans.iter().map(|span| span.0).collect();
        states.sort_by_key(|state| *state as u8);
        states.dedup();
        write!(f, "<figure class=states><figcaption><b>State</b>")?;
        states
            .into_iter()
            .try_for_each(|state| write!(f, "<span>{}</span>", state_chip(state)))?;
        write!(
            f,
            "</figcaption><svg viewBox='0 0 {WIDTH} 30' role=img aria-label=State>"
        )?;
        for (state, start, end) in spans {
            let (x, width, label) = (
                self.x(start),
                (self.x(end) - self.x(start)).max(1.0),
                state_label(state),
            );
            write!(
                f,
                "<rect x='{x:.1}' y='2' width='{width:.1}' height='26' fill='{}'>",
                hex(state_colour(state))
            )?;
            write!(
                f,
                "<title>{label} from {start:.3} s to {end:.3} s</title></rect>"
            )?;
            if width > 8.5 * label.len() as f64 {
                write!(
                    f,
                    "<text x='{:.1}' y='19' class='{}'>{label}</text>",
                    x + width / 2.0,
                    state.name()
                )?;
            }
        }
        writeln!(f, "</svg></figure>")
    }

    /// Leaves out a panel for which nothing was ever known.
    fn panel(&self, f: &mut fmt::Formatter, panel: &Panel) -> fmt::Result {
        let lines = self.lines(panel);
        if lines.is_empty() {
            return Ok(());
        }
        let levels = self.levels(panel);
        // The required force can be any number of times the forces that it is compared with.
        let scaling = lines
            .iter()
            .filter(|line| line.signal != Signal::RequiredForce);
        let highest = scaling
            .flat_map(|line| self.highs(line.signal))
            .filter(|high| high.is_finite())
            .fold(0.0, f64::max);
        let highest = levels
            .iter()
            .map(|(_, level)| 1.2 * level)
            .fold(highest.min(panel.ceiling), f64::max);
        let step = round_step(highest.max(1e-3) / 4.0);
        let top = step * (highest / step - 1e-6).ceil().max(1.0);
        let runs_off = lines
            .iter()
            .flat_map(|line| self.highs(line.signal))
            .any(|high| high > 1.001 * top);
        let y = |value: f64| BOTTOM - (BOTTOM - TOP) * (value / top).clamp(0.0, 1.0);

        write!(f, "<figure><figcaption><b>{}</b>", panel.title)?;
        for Line { name, stroke, .. } in lines.iter().filter(|line| !line.name.is_empty()) {
            write!(
                f,
                "<span><svg class=key viewBox='0 0 26 8'><path d='M0 4H26' {stroke}/></svg>{}</span>",
                escape_markup(name)
            )?;
        }
        write!(
            f,
            "</figcaption><svg viewBox='0 0 {WIDTH} {}' role=img aria-label='{}'>",
            BOTTOM + 20.0,
            panel.title
        )?;
        self.backdrop(f)?;
        for (value, label) in ticks(0.0, top, step) {
            let y = y(value);
            let label = if y < TOP + 0.5 && runs_off {
                label + "+"
            } else {
                label
            };
            write!(
                f,
                "<path class=grid d='M{LEFT} {y:.1}H{RIGHT}'/><text class=value x='{}' y='{:.1}'>{label}</text>",
                LEFT - 6.0,
                y + 4.0
            )?;
        }
        for line in &lines {
            write!(
                f,
                "<path d='{}' {}/>",
                self.path(line.signal, y)?,
                line.stroke
            )?;
        }
        for (number, (name, level)) in levels.into_iter().enumerate() {
            // Side by side, since levels can be close together.
            let (x, y) = (LEFT + 4.0 + 40.0 * number as f64, y(level));
            write!(
                f,
                "<path class=level d='M{LEFT} {y:.1}H{RIGHT}'/><text class=level x='{x}' y='{:.1}'>{name}</text>",
                y + 4.0
            )?;
        }
        writeln!(f, "</svg></figure>")
    }

    /// The limit, and the threshold if it is switched on.
    fn levels(&self, panel: &Panel) -> Vec<(&str, f64)> {
        let parameter = self
            .parameters
            .iter()
            .find(|(name, _)| Some(name.as_str()) == panel.threshold);
        let threshold =
            parameter.and_then(|(name, value)| Some((name.as_str(), value.parse().ok()?)));
        let limit = panel.limit.map(|limit| ("slip", limit));
        limit
            .into_iter()
            .chain(threshold)
            .filter(|(_, level)| *level > 0.0)
            .collect()
    }

    fn lines(&self, panel: &Panel) -> Vec<Line<'_>> {
        let stroke = |colour, dashes| {
            format!(
                "class=line stroke='{}' stroke-dasharray='{dashes}'",
                hex(colour)
            )
        };
        let of_contacts = self.contacts.iter().enumerate().filter_map(|(slot, name)| {
            let stroke = stroke(
                CONTACT_COLOURS[slot % CONTACT_COLOURS.len()],
                CONTACT_DASHES[slot % CONTACT_DASHES.len()],
            );
            Some(Line {
                signal: panel.of_each_contact?(slot),
                name,
                stroke,
            })
        });
        let of_grasp = panel.of_the_grasp.map(|(signal, name)| Line {
            signal,
            name,
            stroke: stroke(BLACK, "none"),
        });
        of_contacts
            .chain(of_grasp)
            .filter(|line| self.highs(line.signal).next().is_some())
            .collect()
    }

    fn highs(&self, signal: Signal) -> impl Iterator<Item = f64> {
        self.trace
            .buckets
            .iter()
            .filter_map(move |bucket| Some(f64::from(bucket.ranges.get(&signal)?[1])))
    }

    /// The time axis, and a tint wherever there was an alarm.
    fn backdrop(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (state, start, end) in self.spans() {
            if matches!(state, State::Marginal | State::Slipping | State::Lost) {
                let (x, width, colour) = (
                    self.x(start),
                    self.x(end) - self.x(start),
                    hex(state_colour(state)),
                );
                write!(
                    f,
                    "<rect class=tint x='{x:.1}' y='{TOP}' width='{width:.1}' height='{}' fill='{colour}'/>",
                    BOTTOM - TOP
                )?;
            }
        }
        for (seconds, label) in ticks(
            self.trace.start(),
            self.trace.end,
            round_step(self.duration() / 12.0),
        ) {
            let x = self.x(seconds);
            write!(
                f,
                "<path class=grid d='M{x:.1} {TOP}V{BOTTOM}'/><text x='{x:.1}' y='{}'>{label} s</text>",
                BOTTOM + 15.0
            )?;
        }
        Ok(())
    }

    /// Broken wherever the signal is unknown.
    fn path(&self, signal: Signal, y: impl Fn(f64) -> f64) -> Result<String, fmt::Error> {
        let (mut path, mut drawing) = (String::new(), false);
        for bucket in &self.trace.buckets {
            let range = bucket.ranges.get(&signal);
            if let Some([low, high]) = range {
                let command = if drawing { 'L' } else { 'M' };
                write!(
                    path,
                    "{command}{:.1} {:.1}",
                    self.x(bucket.seconds),
                    y(f64::from(*low))
                )?;
                // A stroke of no length still shows a lone sample as a dot.
                if high > low || !drawing {
                    write!(path, "V{:.1}", y(f64::from(*high)))?;
                }
            }
            drawing = range.is_some();
        }
        Ok(path)
    }
}

/// A state's name beside its colour.
pub(super) fn state_chip(state: State) -> String {
    format!(
        "<i style='background:{}'></i>{}",
        hex(state_colour(state)),
        state_label(state)
    )
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
