//! The parameters of the gripper, the load's sensors and the object.

use super::kind::{
    ANY, NOT_NEGATIVE, POSITIVE, Range, choice, flag, numbers, point, ros_name, text, type_name,
};
use super::reader::Reader;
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
            topic: reader
                .declare("gripper.topic", ros_name())
                .means("A `JointState` topic. Messages without the joint are ignored")
                .fixed()
                .or("/joint_states"),
            joint: reader
                .declare("gripper.joint", text())
                .means("The name of the joint that moves the jaws")
                .fixed()
                .required(),
            open: reader
                .declare("gripper.open", ANY)
                .means("The joint's position when fully open. No grasp is established there")
                .required(),
            closed: reader
                .declare("gripper.closed", ANY)
                .means("The joint's position when closed on nothing")
                .required(),
            timeout: reader
                .declare("gripper.timeout", POSITIVE)
                .means("Seconds without the joint before it is stale")
                .or(0.5),
            tolerance: reader
                .declare("gripper.tolerance", OF_STROKE)
                .means(
                    "How near counts as at a stop or at the command; so also the thinnest \
                 object that pads find",
                )
                .or(0.01),
            release_travel: reader
                .declare("gripper.release_travel", OF_STROKE)
                .means("Opening by this much is a release")
                .or(0.05),
            slip_travel: reader
                .declare("gripper.slip_travel", OF_STROKE)
                .means(
                    "With pads, closing by this much while holding is a slip, and opening a \
                 release",
                )
                .or(0.02),
            stall_time: reader
                .declare("gripper.stall_time", POSITIVE)
                .means("Seconds of stillness that make a stall")
                .or(0.15),
            start_delay: reader
                .declare("gripper.start_delay", NOT_NEGATIVE)
                .means("Seconds that the jaws may take to start after a command")
                .or(1.0),
            closes_fully: reader
                .declare("gripper.closes_fully", flag())
                .means(
                    "The gripper is only ever told to open or close fully, so any stall \
                 between is an object",
                )
                .or(false),
            holding_effort: reader
                .declare("gripper.holding_effort", POSITIVE)
                .means("An effort of the joint that shows an object")
                .optional(),
            command: scalar(
                reader,
                "gripper.command",
                "Float64",
                "the commanded position, in the joint's units",
            ),
            detected: scalar(
                reader,
                "gripper.detected",
                "Bool",
                "a flag that an object is held",
            ),
            detected_values: reader
                .declare(
                    "gripper.detected.values",
                    numbers("a list of numbers, such as [1, 2]", |values| {
                        !values.is_empty()
                    }),
                )
                .means("The values of that flag that mean an object. Without it, anything but 0")
                .optional(),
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

/// An optional group that takes `what` from a field of any message.
fn scalar(reader: &mut Reader, group: &str, default_type: &str, what: &str) -> Option<Scalar> {
    reader.group(group, |reader| Scalar {
        topic: reader
            .declare(&format!("{group}.topic"), ros_name())
            .means(&format!("The topic of {what}"))
            .fixed()
            .required(),
        message_type: reader
            .declare(&format!("{group}.message_type"), type_name())
            .means("The type of that topic")
            .fixed()
            .or(format!("std_msgs/msg/{default_type}").as_str()),
        field: reader
            .declare(&format!("{group}.field"), text())
            .means("The path to the value, such as `data[0]` or `reference.positions[0]`")
            .fixed()
            .or("data"),
        timeout: reader
            .declare(&format!("{group}.timeout"), POSITIVE)
            .means("Seconds before the value is stale. Without it the last value stands")
            .optional(),
    })
}

pub fn squeeze(reader: &mut Reader, has_gripper: bool) -> Option<Squeeze> {
    let ways = [
        reader
            .declare("squeeze.force", POSITIVE)
            .means("The assumed squeeze, in newtons")
            .optional()
            .map(Squeeze::Newtons),
        reader
            .declare("squeeze.per_effort", POSITIVE)
            .means("Newtons of squeeze for each unit of the gripper joint's effort")
            .optional()
            .map(Squeeze::PerEffort),
        scalar(reader, "squeeze.from", "Float64", "the squeeze, in newtons").map(Squeeze::Topic),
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
        topic: reader
            .declare("wrist.topic", ros_name())
            .means("The topic of a `WrenchStamped` from between the arm and the hand")
            .fixed()
            .required(),
        frame: reader
            .declare("wrist.frame", text())
            .means("Replaces the message's `frame_id`")
            .optional(),
        timeout: reader
            .declare("wrist.timeout", POSITIVE)
            .means("Seconds without a usable sample before the wrist is stale")
            .or(0.1),
        force_on: reader
            .declare("wrist.force_on", choice(&FORCE_ON))
            .means("`sensor` if a hanging weight reads downwards, `object` if upwards")
            .or("sensor"),
        hand_mass: reader
            .declare("wrist.hand_mass", NOT_NEGATIVE)
            .means("Kilograms beyond the sensor; 0 if its driver takes them off")
            .or(0.0),
        hand_com: reader
            .declare("wrist.hand_com", point())
            .means("The centre of `wrist.hand_mass`, in `grasp_frame`")
            .or([0.0; 3]),
        min_load: reader
            .declare("wrist.min_load", POSITIVE)
            .means("Newtons. Less is no load, and more shows an object")
            .or(0.5),
        max_offset: reader
            .declare("wrist.max_offset", POSITIVE)
            .means("Newtons. A larger offset is named in the diagnostics. A smaller force that was there from the start shows no object")
            .or(5.0),
        torque_about: reader
            .declare("wrist.torque_about", text())
            .means("The frame whose origin the torque is about, where the message's axes are another frame's")
            .optional(),
    })
}

pub fn imu(reader: &mut Reader) -> Option<ImuSettings> {
    reader.group("imu", |reader| ImuSettings {
        topic: reader
            .declare("imu.topic", ros_name())
            .means("The topic of an IMU that is fixed to the hand")
            .fixed()
            .required(),
        frame: reader
            .declare("imu.frame", text())
            .means("Replaces the message's `frame_id`")
            .optional(),
        timeout: reader
            .declare("imu.timeout", POSITIVE)
            .means("Seconds without a usable sample before the IMU is stale")
            .or(0.1),
    })
}

pub fn object(reader: &mut Reader) -> ObjectSettings {
    let mass = reader
        .declare("object.mass", NOT_NEGATIVE)
        .means("The object's mass in kilograms; 0 is unknown")
        .or(0.0);
    ObjectSettings {
        mass: (mass > 0.0).then_some(mass),
        com: reader
            .declare("object.com", point())
            .means(
                "The centre of mass in `grasp_frame`. Without it, the mean contact \
                 position, which is optimistic",
            )
            .optional(),
        topic: reader
            .declare("object.topic", ros_name())
            .means("Where an `ObjectInfo` describes the object of each pick")
            .fixed()
            .or("~/object"),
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
        reader.refuse(
            &key,
            "nothing shows an object between the pads; set gripper.command.topic, \
             gripper.closes_fully, gripper.holding_effort, gripper.detected.topic or wrist.topic",
        );
    }
    if sensing.squeeze.is_none() && pads.any(|pad| pad.limit == ForceLimit::Present) {
        reader.refuse(
            &key,
            "a pad measures no force; set squeeze.force, squeeze.per_effort or squeeze.from.topic",
        );
    }
}
