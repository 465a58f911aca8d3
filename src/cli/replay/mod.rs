//! `grasp-monitor replay`: a recording through the node's own pipeline.

mod outputs;
mod playback;
mod topics;

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Failure;
use crate::bag::{Bag, BagError, BagFiles};
use crate::config::{self, Parameters, Value};
use crate::pipeline::{self, Pipeline};
use crate::sensing::Schemas;
use crate::view::{Provenance, printable};
use outputs::Outputs;
use playback::Playback;
use topics::{Naming, Remap};

/// Judges a rosbag2 recording as the node would have, and prints a timeline and a summary
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A bag's folder, or one .mcap or .db3 file
    bag: PathBuf,
    /// The node's parameter file
    #[arg(long, value_name = "FILE")]
    params: PathBuf,
    /// Print each status as a line of JSON instead
    #[arg(long)]
    json: bool,
    /// Write the statuses as a table, or without FILE print it instead
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    csv: Option<PathBuf>,
    /// Write a page with charts of the forces, margins and states
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// A folder of .msg files, for types that the bag does not define [repeatable]
    #[arg(long, value_name = "FOLDER")]
    msg_path: Vec<PathBuf>,
    /// The node's full name, such as /left/grasp_monitor, to pick its parameters and namespace
    #[arg(long, value_name = "NAME")]
    node: Option<String>,
    /// Read the topic FROM under the name TO [repeatable]
    #[arg(long, value_name = "FROM:=TO")]
    remap: Vec<Remap>,
}

impl From<BagError> for Failure {
    fn from(error: BagError) -> Self {
        match error {
            BagError::Unreadable { .. } => Self::bad_input(error),
            BagError::Spool(_) => Self::Output(std::io::Error::other(error)),
        }
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let naming = Naming::new(arguments.node.as_deref(), &arguments.remap);
    let node = arguments.node.as_ref().map(|_| naming.node());
    let parameters =
        config::read_parameter_file(&arguments.params, node).map_err(Failure::bad_input)?;
    let in_parameters = |cause: &dyn std::fmt::Display| {
        Failure::BadInput(format!("{}: {cause}", arguments.params.display()))
    };
    let configuration = config::configure(&parameters).map_err(|error| in_parameters(&error))?;
    let mut schemas = schema_folders(&arguments.msg_path)?;

    let files = BagFiles::find(&arguments.bag)?;
    let mut in_use: Vec<_> = files.paths().chain([&arguments.params]).cloned().collect();
    if let Some(Value::Text(scene)) = parameters.get("scene") {
        in_use.push(scene.into());
    }
    let mut outputs = Outputs::open(arguments, in_use)?;

    let inputs = pipeline::inputs(&configuration.settings);
    let names: Vec<_> = inputs
        .iter()
        .map(|input| naming.resolve(&input.topic))
        .collect();
    let bag = Bag::read(&files, &names, &progress_bar("Reading", files.bytes()))?;
    bag.warnings().iter().for_each(|warning| warn(warning));
    let routes = topics::route(&inputs, &names, bag.topics())
        .map_err(|cause| Failure::BadInput(format!("{}: {cause}", arguments.bag.display())))?;
    for topic in bag.topics() {
        if let Some(definition) = &topic.definition {
            schemas.add_bundle(&topic.type_name, definition);
        }
    }
    let pipeline =
        Pipeline::new(configuration.settings, &schemas).map_err(|cause| in_parameters(&cause))?;

    let count = bag
        .topics()
        .iter()
        .zip(&routes)
        .filter(|(_, inputs)| !inputs.is_empty())
        .map(|(topic, _)| topic.count)
        .sum();
    let progress = if outputs.floods_terminal() {
        ProgressBar::hidden()
    } else {
        progress_bar("Judging", count)
    };
    let mut playback = Playback::new(pipeline, |event| outputs.observe(event, &progress));
    bag.play(|message| {
        progress.inc(1);
        playback
            .deliver(&routes[message.topic], message.bytes, message.time)
            .map_err(Failure::from)
    })?;
    let notes = playback.finish(bag.end())?;
    progress.finish_and_clear();
    notes.iter().for_each(|note| warn(note));

    outputs.finish(&Provenance {
        title: &arguments.bag.display().to_string(),
        warnings: &[bag.warnings(), &notes].concat(),
        parameters: &as_text(&configuration.effective),
    })
}

/// The given folders, then the sourced packages.
fn schema_folders(given: &[PathBuf]) -> Result<Schemas, Failure> {
    if let Some(missing) = given.iter().find(|folder| !folder.is_dir()) {
        return Err(Failure::BadInput(format!(
            "--msg-path {} is not a folder",
            missing.display()
        )));
    }
    let sourced = std::env::var_os("AMENT_PREFIX_PATH");
    let mut schemas = Schemas::default();
    for folder in given
        .iter()
        .cloned()
        .chain(sourced.iter().flat_map(std::env::split_paths))
    {
        schemas.add_folder(folder);
    }
    Ok(schemas)
}

/// Drawn only where standard error is a terminal.
fn progress_bar(task: &'static str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>4}")
        .expect("the template is valid");
    ProgressBar::new(length)
        .with_style(style)
        .with_message(task)
        .with_finish(ProgressFinish::AndClear)
}

fn as_text(parameters: &Parameters) -> Vec<(String, String)> {
    let text = |value: &Value| match value {
        Value::Text(text) => text.clone(),
        other => other.to_string(),
    };
    parameters
        .iter()
        .map(|(name, value)| (name.clone(), text(value)))
        .collect()
}

fn warn(warning: &str) {
    tracing::warn!("{}", printable(warning));
}
