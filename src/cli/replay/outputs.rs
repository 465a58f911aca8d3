//! Where the events of a replay go.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;

use super::Arguments;
use crate::cli::Failure;
use crate::cli::output::OutputFile;
use crate::monitor::Event;
use crate::view::{Provenance, Report, StatusTable, Timeline, printable, write_status_json};

/// What standard output shows.
enum Printed {
    Timeline(Box<Timeline>),
    Json,
    Table(Box<StatusTable>),
    /// Its reader has left, but there are files to finish.
    Nothing,
}

pub(super) struct Outputs {
    stdout: BufWriter<Stdout>,
    printed: Printed,
    table: Option<(StatusTable, OutputFile)>,
    report: Option<(Report, OutputFile)>,
}

impl Outputs {
    /// Comes before the work, so that a wrong path costs no wait.
    pub(super) fn open(arguments: &Arguments, mut in_use: Vec<PathBuf>) -> Result<Self, Failure> {
        let prints_table = arguments.csv.as_deref() == Some(Path::new("-"));
        let printed = match (arguments.json, prints_table) {
            (true, true) => {
                return Err(Failure::bad_input(
                    "--json and --csv cannot both be printed: give --csv a file",
                ));
            }
            (true, false) => Printed::Json,
            (false, true) => Printed::Table(Box::new(StatusTable::new()?)),
            (false, false) => Printed::Timeline(Box::default()),
        };
        let mut create = |path: &PathBuf| {
            let file = OutputFile::create(path, &in_use);
            in_use.push(path.clone());
            file
        };
        let table = match &arguments.csv {
            Some(path) if !prints_table => Some((StatusTable::new()?, create(path)?)),
            _ => None,
        };
        let report = arguments
            .report
            .as_ref()
            .map(create)
            .transpose()?
            .map(|file| (Report::default(), file));
        Ok(Self {
            stdout: BufWriter::new(io::stdout()),
            printed,
            table,
            report,
        })
    }

    /// Whether a progress bar would be lost among the printed lines.
    pub(super) fn floods_terminal(&self) -> bool {
        matches!(self.printed, Printed::Json) && io::stdout().is_terminal()
    }

    pub(super) fn observe(&mut self, event: &Event, progress: &ProgressBar) -> io::Result<()> {
        if let (Some((table, _)), Event::Status(status)) = (&mut self.table, event) {
            table.add(status)?;
        }
        if let Some((report, _)) = &mut self.report {
            report.observe(event);
        }
        let has_files = self.table.is_some() || self.report.is_some();
        match self.print(event, progress) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && has_files => {
                self.printed = Printed::Nothing;
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn print(&mut self, event: &Event, progress: &ProgressBar) -> io::Result<()> {
        match (&mut self.printed, event) {
            (Printed::Json, Event::Status(status)) => write_status_json(&mut self.stdout, status),
            (Printed::Table(table), Event::Status(status)) => table.add(status),
            (Printed::Timeline(timeline), _) => timeline.observe(event).map_or(Ok(()), |entry| {
                progress
                    .suspend(|| writeln!(self.stdout, "{entry}").and_then(|()| self.stdout.flush()))
            }),
            _ => Ok(()),
        }
    }

    /// The files come first, in case standard output is closed.
    pub(super) fn finish(mut self, provenance: &Provenance) -> Result<(), Failure> {
        if let Some((table, mut file)) = self.table {
            table.write(&mut file)?;
            file.finish()?;
        }
        if let Some((report, mut file)) = self.report {
            report.write(&mut file, provenance)?;
            file.finish()?;
        }
        match self.printed {
            Printed::Table(table) => table.write(&mut self.stdout)?,
            Printed::Timeline(timeline) => {
                writeln!(self.stdout)?;
                for (heading, value) in timeline.summary() {
                    writeln!(self.stdout, "{heading:<18} {}", printable(&value))?;
                }
            }
            Printed::Json | Printed::Nothing => {}
        }
        Ok(self.stdout.flush()?)
    }
}
