//! The parameters that only the node needs. `replay` checks them too.

use super::reader::Reader;
use super::reader::kind::{flag, ros_name, service_type};

const TRIGGER: &str = "std_srvs/srv/Trigger";

#[derive(Clone, Debug)]
pub struct NodeSettings {
    pub use_sim_time: bool,
    pub regrasp: Option<ServiceSettings>,
    pub start_slip_detection: Option<ServiceSettings>,
    pub stop_slip_detection: Option<ServiceSettings>,
}

/// A service that the node calls.
#[derive(Clone, Debug)]
pub struct ServiceSettings {
    pub name: String,
    pub service_type: String,
}

pub fn read(reader: &mut Reader) -> NodeSettings {
    NodeSettings {
        use_sim_time: reader
            .declare("use_sim_time", flag())
            .means("The node takes its time from `/clock`")
            .fixed()
            .or(false),
        regrasp: reader
            .declare("regrasp_service", ros_name())
            .means("A `std_srvs/Trigger` service to call once for each regrasp event")
            .fixed()
            .optional()
            .map(|name| ServiceSettings {
                name,
                service_type: TRIGGER.into(),
            }),
        start_slip_detection: service(reader, "slip_detection.start", "a grasp is established"),
        stop_slip_detection: service(
            reader,
            "slip_detection.stop",
            "the object is released or lost",
        ),
    }
}

fn service(reader: &mut Reader, group: &str, when: &str) -> Option<ServiceSettings> {
    reader.group(group, |reader| ServiceSettings {
        name: reader
            .declare(&format!("{group}.service"), ros_name())
            .means(&format!("The sensor's service to call when {when}"))
            .fixed()
            .required(),
        service_type: reader
            .declare(&format!("{group}.type"), service_type())
            .means("The type of that service. It is sent its default request")
            .fixed()
            .or(TRIGGER),
    })
}
