//! `grasp-monitor setup`: a hand's parameter file from a recording of it.

use std::io::{self, Write};
use std::path::PathBuf;

use super::Failure;
use super::recording::{
    Naming, Playback, add_definitions, contents, find_clock, progress_bar, route, schema_folders,
    warn,
};
use crate::bag::{Bag, BagError, BagFiles, Table, is_log};
use crate::config::{self, Configuration, Parameters};
use crate::sensing::Schemas;
use crate::setup::{self, Choice, Draft, Surveyor};
use crate::view::{Picks, Timeline};

/// The closing replay shows this many changes of state.
const STATES_SHOWN: usize = 24;

/// Prints a parameter file for the hand in a recording, and tells what was found on standard error
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A bag's folder, one .mcap or .db3 file, or a .csv log
    bag: PathBuf,
    /// Refine this file: what is measured replaces its values, and the rest is kept
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// Use only the sensors whose topic or frame contains TEXT [repeatable]
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// The hand's frame; of two hands, the one beneath it is used
    #[arg(long, value_name = "FRAME")]
    grasp_frame: Option<String>,
    /// The gripper's joint
    #[arg(long, value_name = "NAME")]
    joint: Option<String>,
    /// The topic of the wrist's force-torque sensor
    #[arg(long, value_name = "TOPIC")]
    wrist: Option<String>,
    /// A folder of .msg files, for types that the bag does not define [repeatable]
    #[arg(long, value_name = "FOLDER")]
    msg_path: Vec<PathBuf>,
}

impl Arguments {
    /// What the user's file and flags say.
    fn stated(&self) -> Result<Parameters, Failure> {
        let file = self.params.as_ref();
        let read = file.map(|path| config::read_parameter_file(path, None));
        let mut stated = read
            .transpose()
            .map_err(Failure::bad_input)?
            .unwrap_or_default();
        for (key, flag) in [
            ("grasp_frame", &self.grasp_frame),
            ("gripper.joint", &self.joint),
            ("wrist.topic", &self.wrist),
        ] {
            stated.extend(flag.as_deref().map(|text| (key.into(), text.into())));
        }
        Ok(stated)
    }

    fn refuse(&self, cause: impl std::fmt::Display) -> Failure {
        Failure::BadInput(format!("{}: {cause}", self.bag.display()))
    }

    /// A log's columns go into the draft.
    fn open(&self, draft: &mut Draft) -> Result<Bag, Failure> {
        if is_log(&self.bag) {
            let table = Table::read(&self.bag)?;
            setup::propose_columns(table.names(), &|columns| table.largest(columns), draft)
                .map_err(|cause| self.refuse(cause))?;
            let columns =
                config::configure_replay(&draft.parameters()).map_err(Failure::bad_input)?;
            return Ok(Bag::from_log(&self.bag, &table, &columns)?);
        }
        let files = BagFiles::find(&self.bag)?;
        let progress = progress_bar("Reading", files.bytes());
        let stated = draft.stated().clone();
        let is_wanted =
            move |topic: &str, message_type: &str| setup::may_matter(topic, message_type, &stated);
        Ok(Bag::read_where(&files, Box::new(is_wanted), &progress)?)
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let mut draft = Draft::refining(arguments.stated()?);
    let mut schemas = schema_folders(&arguments.msg_path)?;
    let bag = arguments.open(&mut draft)?;
    bag.warnings().iter().for_each(|warning| warn(warning));
    add_definitions(&bag, &mut schemas);

    let mut surveyor = Surveyor::new(&schemas, draft.stated());
    bag.play(|message| {
        let topic = &bag.topics()[message.topic];
        surveyor.observe(&topic.name, &topic.type_name, message.time, message.bytes);
        Ok::<_, BagError>(())
    })?;
    let survey = surveyor.finish();
    let choice = Choice {
        only: &arguments.only,
    };
    setup::propose(&survey, &choice, &mut draft)
        .map_err(|cause| arguments.refuse(format!("{cause}\n{}", contents(bag.topics()))))?;

    let configuration = config::configure(&draft.parameters()).map_err(|error| {
        arguments.refuse(format!(
            "the parameters are not complete:\n{error}\n{}",
            contents(bag.topics())
        ))
    })?;
    let replayed =
        replay(&bag, &configuration, &schemas).map_err(|cause| arguments.refuse(cause))?;
    let _ = write!(io::stderr(), "{}{replayed}", draft.findings());
    Ok(io::stdout().write_all(draft.yaml().as_bytes())?)
}

/// How the recording is judged with these parameters.
fn replay(bag: &Bag, configuration: &Configuration, schemas: &Schemas) -> Result<String, Failure> {
    let naming = Naming::new(None, &[]);
    let names = naming.topics(configuration);
    let routes = route(configuration, &names, bag.topics()).map_err(Failure::BadInput)?;
    let playback = Playback::new(configuration, schemas).map_err(Failure::BadInput)?;
    let mut timeline = Timeline::default();
    let mut picks = Picks::default();
    let mut lines = vec!["Replayed with these parameters".to_owned()];
    let count = bag.topics().iter().map(|topic| topic.count).sum();
    playback.play(
        bag,
        &routes,
        find_clock(naming.clock(configuration).as_deref(), bag.topics()),
        &progress_bar("Judging", count),
        &mut |event| {
            picks.observe(event);
            let change = timeline
                .observe(event, &picks)
                .filter(|entry| entry.state.is_some());
            lines.extend(change.map(|entry| entry.to_string()));
            Ok(())
        },
    )?;
    if lines.len() > STATES_SHOWN {
        lines.truncate(STATES_SHOWN);
        lines.push("  ... `grasp-monitor replay` shows the rest".into());
    }
    lines.extend(
        timeline
            .summary_lines(&picks)
            .map(|line| format!("  {line}")),
    );
    Ok(lines.join("\n") + "\n")
}
