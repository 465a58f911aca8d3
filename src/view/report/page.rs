//! The page's text. Every word from a user's file passes through `escape_markup`.

use std::io::{self, Write};

use super::panels::PANELS;
use super::remedy::remedy;
use super::{Provenance, Report};
use crate::monitor::State;
use crate::picks::{Pick, Picks};
use crate::view::escape_markup;
use crate::view::palette::{hex, state_colour};
use crate::view::picks::HEADINGS;
use crate::view::timeline::state_label;

/// An hour of picks that take under two seconds each. The mildest are left out.
const MAX_ROWS: usize = 2000;
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

impl Report {
    pub(crate) fn write(
        mut self,
        out: &mut impl Write,
        picks: &Picks,
        provenance: &Provenance,
    ) -> io::Result<()> {
        self.limit_close_ups(picks, None);
        let title = escape_markup(provenance.title);
        writeln!(
            out,
            "<!doctype html>\n<html lang=en><head><meta charset=utf-8>\n\
             <meta http-equiv=Content-Security-Policy content=\"{POLICY}\">\n\
             <meta name=viewport content='width=device-width, initial-scale=1'>\n\
             <title>Grasp report: {title}</title>\n<style>\n{}</style></head>\n\
             <body><h1>Grasp report <small>{title}</small></h1>",
            include_str!("style.css")
        )?;
        let overflow = self.slots.overflow_note();
        for warning in provenance.warnings.iter().chain(&overflow) {
            let warning = escape_markup(warning);
            writeln!(out, "<p class=warning>Warning: {warning}</p>")?;
        }
        let mut rows: Vec<_> = picks.rows().iter().collect();
        rows.sort_by(|a, b| a.worst_first(b));
        rows.truncate(MAX_ROWS);
        write_picks(out, &rows, picks)?;
        let mut summary = self.timeline.summary(picks);
        let advice = rows.first().and_then(|p| remedy(p, provenance.parameters));
        let before_the_end = summary.len().saturating_sub(1);
        summary.splice(
            before_the_end..before_the_end,
            advice.map(|text| ("To try", text)),
        );
        writeln!(out, "<h2>Summary</h2>")?;
        write_pairs(out, "summary", summary)?;
        write_charts(out)?;
        self.write_events(out)?;
        writeln!(
            out,
            "<h2>Parameters</h2><details><summary>All values in use, with the defaults</summary>"
        )?;
        let parameters = provenance.parameters.iter();
        let pairs = parameters.map(|(name, value)| (name.as_str(), value.clone()));
        write_pairs(out, "parameters", pairs)?;
        writeln!(out, "</details>")?;
        write_scripts(out, &self.data(&rows, picks, provenance.parameters))?;
        writeln!(out, "</body></html>")
    }

    fn write_events(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(
            out,
            "<h2>Events in view</h2><div class=scroll><table id=events>\
             <thead><tr><th>Time<th>Pick<th>Event<th>Detail</thead><tbody>"
        )?;
        for entry in self.entries.values().flatten() {
            let label = entry.state.map_or_else(|| entry.label.clone(), state_chip);
            let pick = entry.pick.map(|id| id.to_string()).unwrap_or_default();
            let (seconds, text) = (entry.seconds, escape_markup(&entry.text));
            writeln!(out, "<tr><td>{seconds:.3} s<td>{pick}<td>{label}<td>{text}")?;
        }
        writeln!(out, "</table></div>")?;
        if self.entries_left_out > 0 {
            writeln!(
                out,
                "<p>{} events are left out, those of the mildest picks first. \
                 The text timeline has them all.</p>",
                self.entries_left_out
            )?;
        }
        Ok(())
    }
}

fn state_chip(state: State) -> String {
    let (colour, label) = (hex(state_colour(state)), state_label(state));
    format!("<i style=background:{colour}></i>{label}")
}

fn write_picks(out: &mut impl Write, rows: &[&Pick], picks: &Picks) -> io::Result<()> {
    if rows.is_empty() {
        return writeln!(out, "<p>No grasp was established.</p>");
    }
    // The cause comes forward, where a narrow window shows it.
    let order = [0, 3, 10, 4, 5, 6, 7, 8, 9, 2, 1];
    writeln!(
        out,
        "<h2>Picks, worst first</h2><div class=scroll><table id=picks><thead><tr><th>{}</thead><tbody>",
        order.map(|column| HEADINGS[column]).join("<th>")
    )?;
    for pick in rows {
        let mut cells = pick.cells(picks.origin()).map(|cell| escape_markup(&cell));
        cells[0] = format!("<button>{}</button>", pick.id);
        let (id, cells) = (pick.id, order.map(|column| &*cells[column]).join("<td>"));
        writeln!(out, "<tr data-pick={id}><td>{cells}")?;
    }
    writeln!(out, "</table></div>")?;
    match picks.rows().len() - rows.len() {
        0 => Ok(()),
        more => writeln!(
            out,
            "<p>{more} milder picks are left out; --picks has all.</p>"
        ),
    }
}

/// The script fills these in.
fn write_charts(out: &mut impl Write) -> io::Result<()> {
    writeln!(
        out,
        "<h2 id=view>Charts</h2><div id=story></div>\
         <p class=note><button id=whole>Whole recording</button> Point at a curve for its value. \
         Drag across a chart to zoom, and double-click to zoom out.</p>\
         <noscript><p class=warning>The charts need JavaScript.</p></noscript>\
         <div><figure id=states><div></div></figure>"
    )?;
    for panel in &PANELS {
        let (id, title, meaning) = (panel.id, panel.title, panel.meaning);
        writeln!(
            out,
            "<figure id={id}><figcaption><b>{title}</b> {meaning}</figcaption><div></div></figure>"
        )?;
    }
    writeln!(
        out,
        "</div><h2>Peaks in view</h2><div class=scroll><table id=peaks>\
         <thead><tr><th>Curve<th>Highest<th>At<th>Lowest<th>At</thead><tbody></table></div>"
    )
}

fn write_pairs<'a>(
    out: &mut impl Write,
    id: &str,
    pairs: impl IntoIterator<Item = (&'a str, String)>,
) -> io::Result<()> {
    writeln!(out, "<table id={id}>")?;
    for (name, value) in pairs {
        let (name, value) = (escape_markup(name), escape_markup(&value));
        writeln!(out, "<tr><th>{name}<td>{value}")?;
    }
    writeln!(out, "</table>")
}

fn write_scripts(out: &mut impl Write, data: &impl serde::Serialize) -> io::Result<()> {
    // Without a `<`, no name can end the script.
    let data = serde_json::to_string(data)?.replace('<', "\\u003c");
    writeln!(out, "<script id=data type=application/json>{data}</script>")?;
    // The crate's second script is MathJax, which would also typeset names between dollar signs.
    let libraries = plotly::Plot::offline_js_sources();
    let plotly = libraries.split_inclusive("</script>").next();
    writeln!(
        out,
        "{}\n<script>\n{}{}</script>",
        plotly.unwrap_or_default(),
        include_str!("charts.js"),
        include_str!("page.js")
    )
}
