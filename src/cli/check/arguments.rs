//! What `grasp-monitor check` can be asked.

use std::path::PathBuf;

use nalgebra::{Unit, Vector3};

use crate::mechanics::RESULTS;

/// Analyses grasps and assemblies in scene files.
///
/// Exits with 0 when every scene was analysed, whatever the verdicts, and with 2 on bad input.
#[derive(Clone, clap::Args)]
pub struct Arguments {
    /// Scene files, in YAML or JSON. A .jsonl file, or - for standard input, has one JSON scene a line
    #[arg(required = true, value_name = "SCENE")]
    pub scenes: Vec<PathBuf>,
    /// Print one JSON object a line, one for each scene
    #[arg(long)]
    pub json: bool,
    /// Find only these results, and print them as JSON
    #[arg(long, value_name = "RESULT,...", value_delimiter = ',', value_parser = RESULTS, conflicts_with_all = ["svg", "matrices"])]
    pub only: Vec<String>,
    /// Draw the scene with its cones, forces and escape motion
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// How many scenes to analyse at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Also give each cone as `A f <= 0`, and the grasp matrix
    #[arg(long)]
    pub matrices: bool,
    /// Also find the largest acceleration of the support in this direction that is survived
    #[arg(long, value_name = "X,Y[,Z]", allow_hyphen_values = true, value_parser = direction)]
    pub accelerate: Option<Unit<Vector3<f64>>>,
}

impl Arguments {
    /// The results to find, each once and in the order of the output.
    pub fn results(&self) -> Vec<&'static str> {
        let is_wanted =
            |name: &&str| self.only.is_empty() || self.only.iter().any(|only| only == name);
        RESULTS.into_iter().filter(is_wanted).collect()
    }

    pub fn prints_json(&self) -> bool {
        self.json || !self.only.is_empty()
    }
}

fn direction(text: &str) -> Result<Unit<Vector3<f64>>, &'static str> {
    let parts = text.trim_matches(['[', ']', '(', ')']).split(',');
    let numbers: Option<Vec<f64>> = parts
        .map(|part| part.trim().parse().ok().filter(|x: &f64| x.is_finite()))
        .collect();
    let vector = match numbers.as_deref() {
        Some(&[x, y]) => Vector3::new(x, y, 0.0),
        Some(&[x, y, z]) => Vector3::new(x, y, z),
        _ => return Err("expected two or three numbers with commas between them, such as 1,0,0"),
    };
    if vector == Vector3::zeros() {
        return Err("a direction must not be zero");
    }
    Ok(Unit::new_normalize(vector / vector.amax()))
}
