//! `grasp-monitor check`: analyses scene files.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use nalgebra::{Unit, Vector3};

use super::Failure;
use super::output::OutputFile;
use crate::config::read_scene;
use crate::mechanics::{
    Invalid, Scene, analyze, cone_inequalities, grasp_matrix, max_acceleration,
};
use crate::view::{AccelerationLimit, CheckedScene};

/// Analyses grasps and assemblies in scene files.
///
/// Exits with 0 when every scene was analysed, whatever the verdicts, and with 2 on bad input.
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Scene files, in YAML or JSON
    #[arg(required = true, value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    /// Print one JSON object a line, one for each scene
    #[arg(long)]
    json: bool,
    /// Draw the scene with its cones, forces and escape motion
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Also give each cone as `A f <= 0`, and the grasp matrix
    #[arg(long)]
    matrices: bool,
    /// Also find the largest acceleration of the support in this direction that is survived
    #[arg(long, value_name = "X,Y[,Z]", allow_hyphen_values = true, value_parser = direction)]
    accelerate: Option<Unit<Vector3<f64>>>,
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

pub(super) fn run(arguments: &Arguments) -> Result<(), Failure> {
    let total = arguments.scenes.len();
    if arguments.svg.is_some() && total > 1 {
        return Err(Failure::bad_input(format!(
            "--svg draws one scene, but {total} were given"
        )));
    }
    let mut drawing = arguments
        .svg
        .as_deref()
        .map(|path| start_drawing(path, &arguments.scenes))
        .transpose()?;
    let mut out = BufWriter::new(io::stdout().lock());
    let (mut shown, mut refused) = (0, 0);
    for path in &arguments.scenes {
        let checked = match check(path, arguments) {
            Ok(checked) => checked,
            Err(failure) if total == 1 => return Err(failure),
            Err(failure) => {
                failure.report();
                refused += 1;
                continue;
            }
        };
        if let Some(mut file) = drawing.take() {
            file.write_all(checked.svg().as_bytes())?;
            file.finish()?;
        }
        if arguments.json {
            checked.write_json(&mut out)?;
        } else {
            write!(out, "{}", if shown > 0 { "\n" } else { "" })?;
            checked.write_report(&mut out)?;
        }
        out.flush()?;
        shown += 1;
    }
    match refused {
        0 => Ok(()),
        _ => Err(Failure::bad_input(format!(
            "{refused} of {total} scenes could not be analysed"
        ))),
    }
}

fn start_drawing(path: &Path, scenes: &[PathBuf]) -> Result<OutputFile, Failure> {
    // `check --svg a.yaml b.yaml` has forgotten the drawing's name, and would replace a scene.
    let extension = path.extension().unwrap_or_default();
    if ["yaml", "yml", "json"]
        .iter()
        .any(|scene| extension.eq_ignore_ascii_case(scene))
    {
        let cause = format!(
            "--svg names the drawing to write, but {} is named like a scene",
            path.display()
        );
        return Err(Failure::bad_input(cause));
    }
    OutputFile::create(path, scenes)
}

fn check(path: &Path, arguments: &Arguments) -> Result<CheckedScene, Failure> {
    let scene = read_scene(path).map_err(Failure::bad_input)?;
    let file = path.display().to_string();
    examine(file.clone(), scene, arguments)
        .map_err(|fault| Failure::bad_input(format!("{file}: {fault}")))
}

fn examine(file: String, scene: Scene, arguments: &Arguments) -> Result<CheckedScene, Invalid> {
    let limit = |direction| {
        max_acceleration(&scene, direction).map(|bounds| AccelerationLimit { direction, bounds })
    };
    Ok(CheckedScene {
        file,
        acceleration: arguments.accelerate.map(limit).transpose()?,
        analysis: analyze(&scene)?,
        grasp_matrix: (scene.bodies.len() <= 1)
            .then(|| grasp_matrix(&scene))
            .transpose()?,
        cones: arguments
            .matrices
            .then(|| cone_inequalities(&scene))
            .transpose()?,
        scene,
    })
}
