//! The standard definitions, for recordings that hold none.

pub(super) const HEADER: &str = "std_msgs/Header";

const TIME: &str = "int32 sec\nuint32 nanosec";
const XYZ: &str = "float64 x\nfloat64 y\nfloat64 z";

const DEFINITIONS: &[(&str, &str)] = &[
    ("builtin_interfaces/Time", TIME),
    ("builtin_interfaces/Duration", TIME),
    (HEADER, "builtin_interfaces/Time stamp\nstring frame_id"),
    (
        "std_msgs/MultiArrayLayout",
        "MultiArrayDimension[] dim\nuint32 data_offset",
    ),
    (
        "std_msgs/MultiArrayDimension",
        "string label\nuint32 size\nuint32 stride",
    ),
    ("geometry_msgs/Vector3", XYZ),
    ("geometry_msgs/Point", XYZ),
    ("geometry_msgs/Point32", "float32 x\nfloat32 y\nfloat32 z"),
    ("geometry_msgs/Polygon", "Point32[] points"),
    (
        "geometry_msgs/PolygonStamped",
        "Header header\nPolygon polygon",
    ),
    ("geometry_msgs/Wrench", "Vector3 force\nVector3 torque"),
    (
        "geometry_msgs/WrenchStamped",
        "Header header\nWrench wrench",
    ),
    (
        "sensor_msgs/JointState",
        "Header header\nstring[] name\n\
         float64[] position\nfloat64[] velocity\nfloat64[] effort",
    ),
    (
        "control_msgs/DynamicJointState",
        "Header header\nstring[] joint_names\nInterfaceValue[] interface_values",
    ),
    (
        "control_msgs/InterfaceValue",
        "string[] interface_names\nfloat64[] values",
    ),
    (
        "pal_statistics_msgs/Statistics",
        "Header header\nStatistic[] statistics",
    ),
    (
        "pal_statistics_msgs/Statistic",
        "string name\nfloat64 value",
    ),
    (
        "robotiq_msgs/GripperStatus",
        "Header header\nuint8 object_detection\nfloat64 motor_current\n\
         uint8 gripper_fault\nuint8 gripper_fault_severity",
    ),
];

/// Each has a message in `std_msgs`, named after it.
const NUMBERS: [&str; 13] = [
    "Bool", "Byte", "Char", "Int8", "UInt8", "Int16", "UInt16", "Int32", "UInt32", "Int64",
    "UInt64", "Float32", "Float64",
];

/// `name` is `package/Type`.
pub(super) fn definition(name: &str) -> Option<String> {
    if let Some((_, text)) = DEFINITIONS.iter().find(|(known, _)| *known == name) {
        return Some((*text).into());
    }
    let name = name.strip_prefix("std_msgs/")?;
    let number = |name: &str| NUMBERS.contains(&name).then(|| name.to_lowercase());
    Some(match name.strip_suffix("MultiArray") {
        Some(element) => format!("MultiArrayLayout layout\n{}[] data", number(element)?),
        None => format!("{} data", number(name)?),
    })
}
