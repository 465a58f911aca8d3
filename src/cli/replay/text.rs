//! What `replay` prints for people: the picks if there are many, the timeline, and the summary.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use crate::monitor::Event;
use crate::picks::Picks;
use crate::view::{Timeline, write_picks_text};

/// The timeline of fewer picks fits on a screen.
const MANY_PICKS: usize = 3;

pub(super) struct TextOutput {
    timeline: Timeline,
    /// Each line with its pick and a tab before it. They wait here for the table to be complete.
    lines: BufWriter<File>,
}

impl TextOutput {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self {
            timeline: Timeline::default(),
            lines: BufWriter::new(tempfile::tempfile()?),
        })
    }

    pub(super) fn observe(&mut self, event: &Event, picks: &Picks) -> io::Result<()> {
        let Some(entry) = self.timeline.observe(event, picks) else {
            return Ok(());
        };
        let pick = entry.pick.map(|id| format!("pick {id}"));
        writeln!(self.lines, "{}\t{entry}", pick.unwrap_or_default())
    }

    pub(super) fn write(self, out: &mut impl Write, picks: &Picks) -> io::Result<()> {
        let are_many = picks.rows().len() >= MANY_PICKS;
        if are_many {
            write_picks_text(out, picks)?;
            writeln!(out)?;
        }
        let width = format!("pick {}", picks.rows().len()).len();
        let mut lines = self.lines.into_inner()?;
        lines.rewind()?;
        for line in BufReader::new(lines).lines() {
            let line = line?;
            let (pick, entry) = line.split_once('\t').unwrap_or_default();
            if are_many {
                write!(out, "{pick:width$}")?;
            }
            writeln!(out, "{entry}")?;
        }
        writeln!(out)?;
        for line in self.timeline.summary_lines(picks) {
            writeln!(out, "{line}")?;
        }
        Ok(())
    }
}
