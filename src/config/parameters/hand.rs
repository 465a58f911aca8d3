//! The parameters of the gripper, the load's sensors and the object.

use super::Value;
use super::reader::{ANY, NOT_NEGATIVE, POSITIVE, Range, Reader};
use crate::sensing::{
    ForceLimit, ForceOn, GripperSettings, ImuSettings, ObjectSettings, Scalar, SensingSettings,
    SourceKind, Squeeze, WristSettings,
};

pub const FORCE_ON: [(&str, ForceOn); 2] =
    [("sensor", ForceOn::Sensor), ("object", ForceOn::Object)];
const OF_STROKE: Range = Range(1e-6, 0.4, "a share of the stroke, above 0 and up to 0.4");

pub fn gripper(reader: &mut Reader) -> Option<GripperSettings> {
    reader.group("gripper", |reader| {
        let gripper = GripperSettings {
            topic: reader.topic_or("gripper.topic", "/joint_states"),
            joint: reader
                .required_text("gripper.joint", "the name of the joint that moves the jaws"),
            open: reader.required_number(
                "gripper.open",
                ANY,
                "the joint's position when fully open",
            ),
            closed: reader.required_number(
                "gripper.closed",
                ANY,
                "the joint's position when closed on nothing",
            ),
            timeout: reader.number_or("gripper.timeout", 0.5, POSITIVE),
            tolerance: reader.number_or("gripper.tolerance", 0.01, OF_STROKE),
            release_travel: reader.number_or("gripper.release_travel", 0.05, OF_STROKE),
            slip_travel: reader.number_or("gripper.slip_travel", 0.02, OF_STROKE),
            stall_time: reader.number_or("gripper.stall_time", 0.15, POSITIVE),
            start_delay: reader.number_or("gripper.start_delay", 1.0, NOT_NEGATIVE),
            closes_fully: reader.flag_or("gripper.closes_fully", false),
            holding_effort: reader.number("gripper.holding_effort", POSITIVE),
            command: reader.group("gripper.command", |reader| {
                scalar(reader, "gripper.command", "Float64")
            }),
            detected: reader.group("gripper.detected", |reader| {
                scalar(reader, "gripper.detected", "Bool")
            }),
        };
        if (gripper.open - gripper.closed).abs() < 1e-9
            && reader.is_given("gripper.open")
            && reader.is_given("gripper.closed")
        {
            reader.refuse("gripper.closed", "must differ from gripper.open");
        }
        gripper
    })
}

fn scalar(reader: &mut Reader, group: &str, default_type: &str) -> Scalar {
    let (type_key, default_type) = (
        format!("{group}.message_type"),
        format!("std_msgs/msg/{default_type}"),
    );
    let message_type = reader.message_type(&type_key);
    Scalar {
        topic: reader.required_topic(&format!("{group}.topic")),
        message_type: reader.default_to(
            &type_key,
            message_type,
            default_type.clone(),
            Value::Text(default_type),
        ),
        field: reader.text_or(&format!("{group}.field"), "data"),
        timeout: reader.number(&format!("{group}.timeout"), POSITIVE),
    }
}

pub fn squeeze(reader: &mut Reader, has_gripper: bool) -> Option<Squeeze> {
    let ways = [
        reader
            .number("squeeze.force", POSITIVE)
            .map(Squeeze::Newtons),
        reader
            .number("squeeze.per_effort", POSITIVE)
            .map(Squeeze::PerEffort),
        reader.group("squeeze.from", |reader| {
            Squeeze::Topic(scalar(reader, "squeeze.from", "Float64"))
        }),
    ];
    if ways.iter().flatten().count() > 1 {
        reader.refuse("squeeze", "give only one of force, per_effort and from");
    }
    if ways[1].is_some() && !has_gripper {
        reader.refuse(
            "squeeze.per_effort",
            "needs the gripper parameters, which name the joint",
        );
    }
    ways.into_iter().flatten().next()
}

pub fn wrist(reader: &mut Reader) -> Option<WristSettings> {
    reader.group("wrist", |reader| WristSettings {
        topic: reader.required_topic("wrist.topic"),
        frame: reader.text("wrist.frame"),
        timeout: reader.number_or("wrist.timeout", 0.1, POSITIVE),
        force_on: reader.choice_or_first("wrist.force_on", &FORCE_ON),
        hand_mass: reader.number_or("wrist.hand_mass", 0.0, NOT_NEGATIVE),
        hand_com: reader.point_or_origin("wrist.hand_com"),
        min_load: reader.number_or("wrist.min_load", 0.5, POSITIVE),
    })
}

pub fn imu(reader: &mut Reader) -> Option<ImuSettings> {
    reader.group("imu", |reader| ImuSettings {
        topic: reader.required_topic("imu.topic"),
        frame: reader.text("imu.frame"),
        timeout: reader.number_or("imu.timeout", 0.1, POSITIVE),
    })
}

pub fn object(reader: &mut Reader) -> ObjectSettings {
    ObjectSettings {
        topic: reader.topic_or("object.topic", "~/object"),
        mass: Some(reader.number_or("object.mass", 0.0, NOT_NEGATIVE)).filter(|mass| *mass > 0.0),
        com: reader.point("object.com"),
    }
}

/// A pad measures nothing, so other parameters must say when it touches and how hard.
pub fn check_pads(reader: &mut Reader, sensing: &SensingSettings) {
    let mut pads = sensing
        .sources
        .iter()
        .filter(|source| matches!(source.kind, SourceKind::Pad(_)))
        .peekable();
    let Some(key) = pads.peek().map(|pad| format!("sources.{}.type", pad.name)) else {
        return;
    };
    let Some(gripper) = &sensing.gripper else {
        return reader.refuse(
            &key,
            "a pad needs the gripper parameters, which name the joint",
        );
    };
    let evidence = [
        gripper.closes_fully,
        gripper.command.is_some(),
        gripper.detected.is_some(),
        gripper.holding_effort.is_some(),
        sensing.wrist.is_some(),
    ];
    if !evidence.contains(&true) {
        reader.refuse(&key, "nothing shows an object between the pads; set gripper.command.topic, gripper.closes_fully, gripper.holding_effort, gripper.detected.topic or wrist.topic");
    }
    if sensing.squeeze.is_none() && pads.any(|pad| pad.limit == ForceLimit::Present) {
        reader.refuse(
            &key,
            "a pad measures no force; set squeeze.force, squeeze.per_effort or squeeze.from.topic",
        );
    }
}
