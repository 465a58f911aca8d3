//! One HTML page about a recording. It has no script and loads nothing.

mod chart;
mod panels;
mod ticks;
mod trace;

use std::collections::VecDeque;
use std::io::{self, Write};

use super::contact_slots::ContactSlots;
use super::escape_markup;
use super::timeline::{Entry, Timeline};
use crate::monitor::Event;
use chart::{Charts, state_chip};
use trace::{Bucket, Trace};

const MAX_ENTRIES: usize = 2000;
const MAX_CLOSE_UPS: usize = 20;
/// Seconds of a close-up before and after its regrasp request.
const CLOSE_UP: (f64, f64) = (2.0, 1.0);
/// Seconds. The whole of a shorter recording is close enough.
const LONG_RECORDING: f64 = 10.0;

/// What the page says about where its data came from.
pub(crate) struct Provenance<'a> {
    pub title: &'a str,
    pub warnings: &'a [String],
    /// Each name with its value as YAML.
    pub parameters: &'a [(String, String)],
}

struct CloseUp {
    request: Entry,
    trace: Trace,
}

/// Collects what the page shows, in memory that does not grow with the recording.
#[derive(Default)]
pub(crate) struct Report {
    timeline: Timeline,
    slots: ContactSlots,
    whole: Trace,
    recent: VecDeque<Bucket>,
    close_ups: Vec<CloseUp>,
    entries: Vec<Entry>,
    entries_left_out: usize,
}

impl Report {
    pub(crate) fn observe(&mut self, event: &Event) {
        let entry = self.timeline.observe(event);
        match (event, &entry) {
            (Event::Status(status), _) => {
                let sample = Bucket::new(
                    self.timeline.seconds_at(status.time),
                    status,
                    &mut self.slots,
                );
                self.add_sample(sample);
            }
            (Event::Regrasp(_), Some(request)) if self.close_ups.len() < MAX_CLOSE_UPS => {
                let mut trace = Trace::default();
                self.recent.iter().for_each(|sample| trace.add(sample));
                self.close_ups.push(CloseUp {
                    request: request.clone(),
                    trace,
                });
            }
            _ => {}
        }
        match entry {
            Some(_) if self.entries.len() == MAX_ENTRIES => self.entries_left_out += 1,
            entry => self.entries.extend(entry),
        }
    }

    fn add_sample(&mut self, sample: Bucket) {
        self.whole.add(&sample);
        for close_up in &mut self.close_ups {
            if sample.seconds <= close_up.request.seconds + CLOSE_UP.1 {
                close_up.trace.add(&sample);
            }
        }
        while self
            .recent
            .front()
            .is_some_and(|oldest| oldest.seconds < sample.seconds - CLOSE_UP.0)
        {
            self.recent.pop_front();
        }
        self.recent.push_back(sample);
    }

    pub(crate) fn write(&self, out: &mut impl Write, provenance: &Provenance) -> io::Result<()> {
        let title = escape_markup(provenance.title);
        writeln!(
            out,
            "<!doctype html>\n<html lang=en><head><meta charset=utf-8>\n\
             <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <meta name=viewport content='width=device-width, initial-scale=1'>\n\
             <title>Grasp report: {title}</title>\n<style>\n{}</style></head>\n\
             <body><h1>Grasp report <small>{title}</small></h1>",
            include_str!("style.css")
        )?;
        for warning in provenance
            .warnings
            .iter()
            .chain(&self.slots.overflow_note())
        {
            writeln!(
                out,
                "<p class=warning>Warning: {}</p>",
                escape_markup(warning)
            )?;
        }
        write_pairs(out, self.timeline.summary())?;
        self.write_charts(out, provenance.parameters)?;
        self.write_events(out)?;
        writeln!(
            out,
            "<h2>Parameters</h2><details><summary>All values in use, with the defaults</summary>"
        )?;
        write_pairs(
            out,
            provenance
                .parameters
                .iter()
                .map(|(name, value)| (name.as_str(), value.clone())),
        )?;
        writeln!(out, "</details></body></html>")
    }

    fn write_charts(
        &self,
        out: &mut impl Write,
        parameters: &[(String, String)],
    ) -> io::Result<()> {
        let charts = |trace| Charts {
            trace,
            contacts: self.slots.names(),
            parameters,
        };
        writeln!(out, "<h2>Timeline</h2>{}", charts(&self.whole))?;
        if self.whole.end > LONG_RECORDING && !self.close_ups.is_empty() {
            writeln!(out, "<h2>Close-ups</h2>")?;
            for CloseUp { request, trace } in &self.close_ups {
                let heading = format!("{:.3} s, {}", request.seconds, escape_markup(&request.text));
                writeln!(
                    out,
                    "<details><summary>{heading}</summary>{}</details>",
                    charts(trace)
                )?;
            }
        }
        Ok(())
    }

    fn write_events(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(
            out,
            "<h2>Events</h2><table class=events><tr><th>Time</th><th>Event</th><th>Detail</th></tr>"
        )?;
        for entry in &self.entries {
            let label = entry.state.map_or_else(|| entry.label.clone(), state_chip);
            writeln!(
                out,
                "<tr><td>{:.3} s</td><td>{label}</td><td>{}</td></tr>",
                entry.seconds,
                escape_markup(&entry.text)
            )?;
        }
        writeln!(out, "</table>")?;
        if self.entries_left_out > 0 {
            writeln!(
                out,
                "<p>{} later events are left out. The text timeline has them all.</p>",
                self.entries_left_out
            )?;
        }
        Ok(())
    }
}

fn write_pairs<'a>(
    out: &mut impl Write,
    pairs: impl IntoIterator<Item = (&'a str, String)>,
) -> io::Result<()> {
    writeln!(out, "<table>")?;
    for (name, value) in pairs {
        writeln!(
            out,
            "<tr><th>{}</th><td>{}</td></tr>",
            escape_markup(name),
            escape_markup(&value)
        )?;
    }
    writeln!(out, "</table>")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::monitor::{State, Status};
    use crate::view::fixtures::stable_pinch;

    #[test]
    fn a_long_troubled_recording_gets_close_ups_and_a_page_of_bounded_size() {
        let mut report = Report::default();
        for step in 0..30_000 {
            let state = if step % 10 == 0 {
                State::Marginal
            } else {
                State::Stable
            };
            let status = Box::new(Status {
                time: step * 10_000_000,
                state,
                ..stable_pinch()
            });
            report.observe(&Event::Status(status.clone()));
            if step % 1000 == 500 {
                report.observe(&Event::Regrasp(status));
            }
        }
        let first = &report.close_ups[0].trace;
        assert_eq!(
            (first.start(), first.end, first.buckets.len()),
            (3.0, 6.0, 301)
        );

        let mut page = Vec::new();
        report
            .write(
                &mut page,
                &Provenance {
                    title: "",
                    warnings: &[],
                    parameters: &[],
                },
            )
            .unwrap();
        let page = String::from_utf8(page).unwrap();
        assert_eq!(page.matches("s, request ").count(), MAX_CLOSE_UPS);
        assert!(page.contains("4030 later events are left out"));
        assert!(page.len() < 3_000_000);
    }
}
