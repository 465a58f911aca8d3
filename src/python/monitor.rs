//! The node's pipeline and parameters, fed by name instead of by topic.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use nalgebra::Isometry3;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pythonize::pythonize;
use tracing::{Dispatch, dispatcher};

use super::bad_input;
use super::log::errors_to_python;
use super::readings::{Port, pose};
use crate::config::{configure, read_override, read_parameter_file};
use crate::monitor::{Command, Event, Job, Solution, Solver, Status};
use crate::pipeline::{Driver, Input, Pipeline, transforms_message};
use crate::sensing::messages::{CONTACT_ARRAY, OBJECT_INFO};
use crate::sensing::{Delivery, Feed, Role, Schemas, SensingSettings, Time, after};
use crate::view::{slip_fields, timed_status};

/// A ROS stamp holds no later second.
const LAST_SECOND: f64 = i32::MAX as f64;

type Named<'py> = BTreeMap<String, Bound<'py, PyAny>>;
type Poses = Vec<(String, Isometry3<f64>)>;
/// An index into the pipeline's inputs, and a serialized message for it.
type Message = (usize, Vec<u8>);
type Solve = Box<dyn FnMut(Job) -> Solution + Send>;

#[pyclass(module = "graspmon._native")]
pub struct Monitor {
    /// Never contended: `&mut self` excludes other threads. PyO3 asks for `Sync` all the same.
    driver: Mutex<Driver<Solve>>,
    latest: Status,
    sensing: SensingSettings,
    inputs: Vec<Input>,
    ports: Vec<Port>,
    fixed_frames: Poses,
    log: Dispatch,
}

#[pymethods]
impl Monitor {
    /// `overrides` is YAML, and comes after the parameters of the `file`.
    #[new]
    fn new(
        file: Option<PathBuf>,
        overrides: &str,
        frames: Named,
        msg_path: Vec<PathBuf>,
    ) -> PyResult<Self> {
        let from_file = file.map(|file| read_parameter_file(file, None));
        let mut parameters = from_file
            .transpose()
            .map_err(bad_input)?
            .unwrap_or_default();
        parameters.append(&mut read_override("", overrides).map_err(bad_input)?);
        let configuration = configure(&parameters).map_err(bad_input)?;
        let mut schemas = Schemas::default();
        for folder in msg_path {
            schemas.add_folder(folder);
        }
        let sensing = configuration.settings.sensing.clone();
        let pipeline = Pipeline::new(configuration.settings, &schemas).map_err(bad_input)?;
        let inputs = pipeline.inputs().to_vec();
        let port = |feed| port(feed, &sensing, &inputs);
        let mut solver = Solver::default();
        let solve: Solve = Box::new(move |job| solver.solve(job));
        Ok(Self {
            driver: Mutex::new(Driver::new(pipeline, solve)),
            latest: Status::default(),
            ports: sensing.feeds().into_iter().filter_map(port).collect(),
            fixed_frames: [configuration.replay.frames, poses(&frames)?].concat(),
            log: errors_to_python(),
            sensing,
            inputs,
        })
    }

    /// Nothing is delivered unless everything can be.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        time: f64,
        readings: Named<'py>,
        frames: Named<'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if !(0.0..=LAST_SECOND).contains(&time) {
            return Err(bad_input(format!(
                "time must be from 0 to {LAST_SECOND} seconds, not {time}"
            )));
        }
        let now = after(after(0, time.trunc()), time.fract());
        let mut messages = Vec::new();
        if self.driver().now().is_none() {
            messages.extend(self.transforms(&self.fixed_frames, Delivery::Static, now));
        }
        messages.extend(self.transforms(&poses(&frames)?, Delivery::Transforms, now));
        messages.extend(self.messages(&readings, now)?);

        let _logging = dispatcher::set_default(&self.log);
        let driver = self.driver();
        driver.advance_to(now);
        for (input, bytes) in messages {
            driver.deliver(&[input], &bytes);
        }
        driver.run_cycles_through(now);
        let mut warnings = Vec::new();
        for event in Vec::from_iter(driver.events()) {
            match event {
                Event::Status(status) => self.latest = *status,
                Event::Slip(warning) => warnings.push(warning),
                Event::Regrasp(_) => {}
            }
        }
        let warnings = Vec::from_iter(warnings.iter().map(slip_fields));
        let status = pythonize(py, &timed_status(&self.latest))?;
        status.set_item("slip_warnings", pythonize(py, &warnings)?)?;
        Ok(status)
    }

    fn reset(&mut self) -> PyResult<String> {
        self.command(Command::Reset)
    }

    fn tare(&mut self) -> PyResult<String> {
        self.command(Command::Tare)
    }

    fn expect_release(&mut self) -> PyResult<String> {
        self.command(Command::ExpectRelease)
    }

    fn enable(&mut self, enabled: bool) -> PyResult<String> {
        self.command(Command::Enable(enabled))
    }
}

impl Monitor {
    fn driver(&mut self) -> &mut Driver<Solve> {
        self.driver
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// At the time of the last step.
    fn command(&mut self, command: Command) -> PyResult<String> {
        let too_early = || Err("the monitor has no time yet: call step first".into());
        let _logging = dispatcher::set_default(&self.log);
        let answer = self.driver().command(command).unwrap_or_else(too_early);
        answer.map_err(PyRuntimeError::new_err)
    }

    /// In the pipeline's order of inputs, which has the joint before the pads that it places.
    fn messages(&self, readings: &Named, now: Time) -> PyResult<Vec<Message>> {
        let mut messages = Vec::new();
        for (name, reading) in readings {
            let port = self.ports.iter().find(|port| port.name == *name);
            let port = port.ok_or_else(|| {
                let names = Vec::from_iter(self.ports.iter().map(|port| port.name.as_str()));
                let names = names.join(", ");
                bad_input(format!("there is no input {name:?}, only {names}"))
            })?;
            let bytes = port.encode(reading, now);
            let bytes = bytes.map_err(|cause| bad_input(format!("{name}: {cause}")))?;
            messages.push((port.input, bytes));
        }
        messages.sort_by_key(|(input, _)| *input);
        Ok(messages)
    }

    fn transforms(&self, poses: &Poses, delivery: Delivery, now: Time) -> Option<Message> {
        let input = self
            .inputs
            .iter()
            .position(|input| input.delivery == delivery)?;
        (!poses.is_empty()).then(|| (input, transforms_message(poses, &self.sensing, now)))
    }
}

fn poses(frames: &Named) -> PyResult<Poses> {
    let named_pose = |(name, matrix): (&String, _)| match pose(matrix) {
        Ok(pose) => Ok((name.clone(), pose)),
        Err(cause) => Err(bad_input(format!("frames[{name:?}]: {cause}"))),
    };
    frames.iter().map(named_pose).collect()
}

/// `None` for transforms, which have an argument of their own, and for pads, which follow the joint.
fn port(feed: Feed, sensing: &SensingSettings, inputs: &[Input]) -> Option<Port> {
    let (name, subject) = match (feed.role, feed.message_type.as_str()) {
        (Role::Transforms | Role::StaticTransforms, _) => return None,
        (Role::Source(_), _) if feed.group == "gripper" => return None,
        (Role::Joint, _) => (feed.group, sensing.gripper.as_ref()?.joint.clone()),
        (_, CONTACT_ARRAY | OBJECT_INFO) => (feed.name, sensing.grasp_frame.clone()),
        _ => (feed.name.clone(), feed.name),
    };
    let is_fed =
        |input: &Input| input.topic == feed.topic && input.message_type == feed.message_type;
    Some(Port {
        input: inputs.iter().position(is_fed)?,
        message_type: feed.message_type,
        name,
        subject,
    })
}
