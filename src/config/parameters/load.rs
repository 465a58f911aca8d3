//! The parameters of what shows the load: the wrist sensor, the IMU and the object.

use super::reader::Reader;
use super::reader::kind::{NOT_NEGATIVE, POSITIVE, flag, force_on, point, ros_name, text};
use crate::sensing::{ImuSettings, ObjectSettings, WristSettings};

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
            .declare("wrist.force_on", force_on())
            .means("`sensor` if a hanging weight reads downwards, `object` if upwards")
            .or("sensor"),
        hand_mass: reader
            .declare("wrist.hand_mass", NOT_NEGATIVE)
            .means("The hand's mass beyond the sensor, in kilograms; 0 if the driver subtracts it")
            .or(0.0),
        hand_com: reader
            .declare("wrist.hand_com", point())
            .means("The centre of `wrist.hand_mass`, in `grasp_frame`")
            .or([0.0; 3]),
        min_load: reader
            .declare("wrist.min_load", POSITIVE)
            .means("The least load that the wrist takes for an object, in newtons")
            .or(0.5),
        max_offset: reader
            .declare("wrist.max_offset", POSITIVE)
            .means(
                "The largest plausible offset, in newtons. A larger one is a warning, and a \
                 smaller force that was there from the start is no object",
            )
            .or(5.0),
        torque_about: reader
            .declare("wrist.torque_about", text())
            .means(
                "The frame whose origin the torque is about, where the message's axes are another \
                 frame's",
            )
            .optional(),
        subtracts_payload: reader
            .declare("wrist.subtracts_payload", flag())
            .means(
                "The driver takes the object's stated mass off the reading, as a UR does after \
                 `set_payload`. The monitor puts it back",
            )
            .or(false),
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
                "The centre of mass in `grasp_frame`. Without it, the mean contact position, \
                 which is optimistic",
            )
            .optional(),
        topic: reader
            .declare("object.topic", ros_name())
            .means("Where an `ObjectInfo` describes the object of each pick")
            .fixed()
            .or("~/object"),
    }
}
