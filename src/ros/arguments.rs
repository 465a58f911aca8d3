//! The parameters and remappings on the command line.
//!
//! rcl reads them too, but r2r then drops the sections with wildcards such as `/**/name`. Reading
//! them here also gives the node and `replay` one reader.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Failure;
use crate::config::{self, Parameters};

/// What differs between the executables.
pub struct Program {
    pub executable: &'static str,
    /// The node's default name.
    pub node: &'static str,
    /// The parameters that it cannot do without.
    pub needs: &'static str,
    pub usage: &'static str,
}

pub struct Arguments {
    pub program: &'static Program,
    pub help: bool,
    pub files: Vec<PathBuf>,
    /// Each is `name:=value` or `node:name:=value`.
    overrides: Vec<String>,
    /// Each is `from:=to` or `node:from:=to`.
    remappings: Vec<String>,
}

impl Arguments {
    /// rcl judges the values, but passes over a word that it does not know.
    pub fn parse(
        program: &'static Program,
        words: impl Iterator<Item = OsString>,
    ) -> Result<Self, Failure> {
        let words: Vec<String> = words
            .map(OsString::into_string)
            .collect::<Result<_, _>>()
            .map_err(|word| Failure::BadInput(format!("the argument {word:?} is not UTF-8")))?;
        let mut words = words.into_iter();
        let usage = program.usage;
        let mut arguments = Self {
            program,
            help: false,
            files: Vec::new(),
            overrides: Vec::new(),
            remappings: Vec::new(),
        };
        let mut for_ros = false;
        while let Some(word) = words.next() {
            match word.as_str() {
                "-h" | "--help" => arguments.help = true,
                "--ros-args" => for_ros = true,
                "--" => for_ros = false,
                _ if !for_ros => {
                    let cause = format!("`{word}` must come after --ros-args\n\n{usage}");
                    return Err(Failure::BadInput(cause));
                }
                "--params-file" => arguments.files.extend(words.next().map(PathBuf::from)),
                "-p" | "--param" => arguments.overrides.extend(words.next()),
                "-r" | "--remap" => arguments.remappings.extend(words.next()),
                "-e" | "--enclave" => drop(words.next()),
                option if option.starts_with("--log-") => drop(words.next()),
                flag if flag.starts_with("--enable-") || flag.starts_with("--disable-") => {}
                _ => {
                    return Err(Failure::BadInput(format!(
                        "ROS has no argument `{word}`\n\n{usage}"
                    )));
                }
            }
        }
        Ok(arguments)
    }

    /// Refuses what rcl would describe worse, or would read without a limit.
    pub fn check_files(&self) -> Result<(), Failure> {
        self.files
            .iter()
            .try_for_each(|file| config::check_syntax(file).map_err(Failure::BadInput))
    }

    /// The files in order, and then the overrides, as far as they apply to `node`.
    pub fn parameters(&self, node: &str) -> Result<Parameters, Failure> {
        let mut parameters = Parameters::new();
        for file in &self.files {
            let read = config::read_parameter_file(file, Some(node));
            parameters.extend(read.map_err(Failure::bad_input)?);
        }
        for (name, value) in rules_for(node, &self.overrides) {
            parameters.extend(config::read_override(name, value).map_err(Failure::bad_input)?);
        }
        if parameters.is_empty() {
            let Program { needs, usage, .. } = self.program;
            let cause = format!("there are no parameters for {node}: it needs {needs}");
            return Err(Failure::BadInput(format!("{cause}\n\n{usage}")));
        }
        Ok(parameters)
    }

    /// The full name that rcl gives to `topic`, which r2r does not reveal.
    pub fn resolve_topic(&self, node: &str, topic: &str) -> String {
        let (namespace, _) = node.rsplit_once('/').unwrap_or_default();
        let expand = |name: &str| match name.strip_prefix('~') {
            Some(rest) => format!("{node}{rest}"),
            None if name.starts_with('/') => name.into(),
            None => format!("{namespace}/{name}"),
        };
        let topic = expand(topic);
        rules_for(node, &self.remappings)
            .find(|(from, _)| expand(from.trim_start_matches("rostopic://")) == topic)
            .map_or(topic.clone(), |(_, to)| expand(to))
    }
}

/// The two sides of each `left:=right` that is for every node or for this one.
fn rules_for<'a>(node: &'a str, rules: &'a [String]) -> impl Iterator<Item = (&'a str, &'a str)> {
    rules.iter().filter_map(move |rule| {
        let (left, right) = rule.split_once(":=").unwrap_or((rule, ""));
        match left.split_once(':') {
            Some((only, left)) if node.rsplit('/').next() == Some(only) => Some((left, right)),
            Some((scheme, _)) if scheme != "rostopic" => None,
            _ => Some((left, right)),
        }
    })
}
