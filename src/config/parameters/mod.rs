//! Checks the dotted parameters of the node, or of a file, into the pipeline's settings.

mod file;
mod hand;
mod mapping;
mod reader;
mod sources;
mod thresholds;
mod value;

pub use file::{MAX_FILE_BYTES, read_override, read_parameter_file};
pub use value::{ParameterError, Parameters, Value};

use crate::pipeline::Settings;
use crate::sensing::SensingSettings;
use reader::{POSITIVE, Reader};

#[derive(Clone, Debug)]
pub struct Configuration {
    pub settings: Settings,
    /// Every parameter that has a value, defaults included.
    pub effective: Parameters,
    pub regrasp_service: Option<String>,
}

pub fn configure(parameters: &Parameters) -> Result<Configuration, ParameterError> {
    let mut reader = Reader::new(parameters);
    let (settings, regrasp_service) = read(&mut reader);
    Ok(Configuration {
        settings,
        regrasp_service,
        effective: reader.finish()?,
    })
}

/// Every key that these parameters could have set.
#[cfg(feature = "internals")]
pub fn valid_keys(parameters: &Parameters) -> Vec<String> {
    let mut reader = Reader::new(parameters);
    read(&mut reader);
    reader.into_keys()
}

fn read(reader: &mut Reader) -> (Settings, Option<String>) {
    let monitor = thresholds::read(reader);
    let gripper = hand::gripper(reader);
    let sensing = SensingSettings {
        grasp_frame: monitor.frame.clone(),
        world_frame: reader.text_or("world_frame", "world"),
        gravity: reader.number_or("gravity", 9.81, POSITIVE),
        tf_timeout: reader.number_or("tf_timeout", 0.5, POSITIVE),
        contact_force: monitor.contact_force,
        filter_time: monitor.filter_time,
        sources: sources::read(reader, gripper.as_ref(), monitor.scene.is_some()),
        squeeze: hand::squeeze(reader, gripper.is_some()),
        wrist: hand::wrist(reader),
        imu: hand::imu(reader),
        object: hand::object(reader),
        gripper,
    };
    hand::check_pads(reader, &sensing);
    (
        Settings { sensing, monitor },
        reader.topic("regrasp_service"),
    )
}
