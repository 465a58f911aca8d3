//! The names and wire layouts of the message types that are read without a schema.

use nalgebra::{Isometry3, Quaternion, Unit, Vector3};
use serde::{Deserialize, Serialize};

use crate::mechanics;
use crate::sensing::reading::check_numbers;
use crate::sensing::{Rejection, Time};

pub(crate) const WRENCH_STAMPED: &str = "geometry_msgs/msg/WrenchStamped";
pub(crate) const VECTOR3_STAMPED: &str = "geometry_msgs/msg/Vector3Stamped";
pub(crate) const JOINT_STATE: &str = "sensor_msgs/msg/JointState";
pub(crate) const IMU: &str = "sensor_msgs/msg/Imu";
pub(crate) const TF_MESSAGE: &str = "tf2_msgs/msg/TFMessage";
pub(crate) const CONTACT_ARRAY: &str = "grasp_monitor/msg/ContactArray";
pub(crate) const OBJECT_INFO: &str = "grasp_monitor/msg/ObjectInfo";
pub(crate) const GAZEBO_CONTACTS: &str = "ros_gz_interfaces/msg/Contacts";
pub(crate) const CLASSIC_CONTACTS: &str = "gazebo_msgs/msg/ContactsState";

const NANOSECONDS_A_SECOND: Time = 1_000_000_000;

macro_rules! layouts {
    ($($name:ident { $($field:ident: $kind:ty),* })*) => {$(
        #[derive(Clone, Debug, Default, Deserialize, Serialize)]
        #[allow(dead_code, reason = "CDR has no field names, so unused fields are declared too")]
        pub struct $name { $(pub $field: $kind),* }
    )*};
}

pub type Triple = [f64; 3];

layouts! {
    Header { sec: i32, nanosec: u32, frame_id: String }
    Wrench { force: Triple, torque: Triple }
    WrenchStamped { header: Header, wrench: Wrench }
    Vector3Stamped { header: Header, vector: Triple }
    JointState {
        header: Header, name: Vec<String>, position: Vec<f64>, velocity: Vec<f64>, effort: Vec<f64>
    }
    TransformStamped {
        header: Header, child_frame_id: String, translation: Triple, rotation: [f64; 4]
    }
    Imu {
        header: Header,
        orientation: [f64; 4], orientation_covariance: [f64; 9],
        angular_velocity: Triple, angular_velocity_covariance: [f64; 9],
        linear_acceleration: Triple, linear_acceleration_covariance: [f64; 9]
    }
    Contact {
        name: String, position: Triple, normal: Triple, has_wrench: bool, wrench: Wrench,
        mu: f64, torsion: f64
    }
    ContactArray { header: Header, contacts: Vec<Contact> }
    ObjectInfo {
        header: Header, mass: f64, has_com: bool, com: Triple, mu: f64, torsion: f64,
        extras: Vec<(String, String)>
    }
    GazeboEntity { id: u64, name: String, kind: u8 }
    GazeboWrench {
        header: Header, body_1_name: String, body_1_id: u32, body_2_name: String, body_2_id: u32,
        body_1_wrench: Wrench, body_2_wrench: Wrench
    }
    GazeboContact {
        collision1: GazeboEntity, collision2: GazeboEntity,
        positions: Vec<Triple>, normals: Vec<Triple>, depths: Vec<f64>, wrenches: Vec<GazeboWrench>
    }
    GazeboContacts { header: Header, contacts: Vec<GazeboContact> }
    ClassicContact {
        info: String, collision1_name: String, collision2_name: String, wrenches: Vec<Wrench>,
        total_wrench: Wrench, positions: Vec<Triple>, normals: Vec<Triple>, depths: Vec<f64>
    }
    ClassicContacts { header: Header, states: Vec<ClassicContact> }
}

impl GazeboWrench {
    /// On either body: some engines fill in only the second.
    pub(crate) fn force(&self) -> &Triple {
        if self.body_1_wrench.force == [0.0; 3] {
            return &self.body_2_wrench.force;
        }
        &self.body_1_wrench.force
    }
}

impl Header {
    pub(crate) fn new(stamp: Time, frame: &str) -> Self {
        Self {
            sec: stamp.div_euclid(NANOSECONDS_A_SECOND) as i32,
            nanosec: stamp.rem_euclid(NANOSECONDS_A_SECOND) as u32,
            frame_id: frame.into(),
        }
    }

    pub(crate) fn stamp(&self) -> Time {
        Time::from(self.sec) * NANOSECONDS_A_SECOND + Time::from(self.nanosec)
    }
}

pub(crate) fn vector(what: &str, triple: &Triple) -> Result<Vector3<f64>, Rejection> {
    check_numbers(what, triple)?;
    Ok(Vector3::from(*triple))
}

impl Wrench {
    pub(crate) fn checked(&self) -> Result<mechanics::Wrench, Rejection> {
        Ok(mechanics::Wrench {
            force: vector("a force", &self.force)?,
            torque: vector("a torque", &self.torque)?,
        })
    }
}

impl TransformStamped {
    pub(crate) fn parent_from_child(&self) -> Result<Isometry3<f64>, Rejection> {
        check_numbers("a rotation", &self.rotation)?;
        let rotation = Unit::try_new(Quaternion::from(self.rotation), 1e-6)
            .ok_or_else(|| Rejection::invalid("a rotation is a zero quaternion"))?;
        Ok(Isometry3::from_parts(
            vector("a translation", &self.translation)?.into(),
            rotation,
        ))
    }
}
