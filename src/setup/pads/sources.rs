//! Writes the parameters of the sensing sources, but for their friction.

use nalgebra::Vector3;

use super::{ASSUMED_HALF_WIDTH, Pad, inward, placing, snap_to_axis};
use crate::config::Value;
use crate::sensing::messages::CLASSIC_CONTACTS;
use crate::setup::draft::{Draft, text, triple};
use crate::setup::survey::{SourceType, Survey};

pub fn write_sources(
    pads: &mut [Pad],
    grasp_frame: &str,
    survey: &Survey,
    draft: &mut Draft,
) -> Result<(), String> {
    placing::place(pads, survey, grasp_frame, draft);
    let origins = pads.iter().map(|pad| (&*pad.frame, Vector3::zeros()));
    let fingers: Vec<_> = origins.collect();
    for (index, pad) in pads.iter().enumerate() {
        let sensor = pad.sensor;
        draft.detect(&pad.key("type"), text(sensor.source_type.name()), "");
        let group = format!("sources.{}", pad.name);
        draft.detect_stream(&group, &sensor.topic, &sensor.readings);
        // A baseline on every axis would pass for a grip, and so would pressures read as vectors.
        let is_flat = matches!(&sensor.source_type, SourceType::Mapped(vendor) if vendor.is_flat);
        let is_doubtful = is_flat || pad.press.rest.is_none() && pad.reads_inward.is_none();
        if is_doubtful && pad.press.is_diagonal() && !draft.states_any(&pad.key("")) {
            return Err(format!(
                "{} pushes along none of its axes, so it may be in raw counts; begin with the hand \
                 empty, or give its source in --params",
                sensor.topic
            ));
        }
        if pad.is_frame_guessed {
            let why = "the messages name no frame of their own";
            draft.assume(&pad.key("frame"), text(&pad.frame), why);
        }
        match &sensor.source_type {
            SourceType::Contacts => {}
            SourceType::Gazebo { collision } => {
                draft.detect(&pad.key("collision"), text(collision), "");
                draft.detect(&pad.key("frame"), text(&pad.frame), "the collision's link");
                if sensor.message_type == CLASSIC_CONTACTS {
                    draft.detect(&pad.key("message_type"), text(CLASSIC_CONTACTS), "");
                }
                if let Some(way) = inward(survey, &fingers, index, sensor.readings.times[0]).pop() {
                    let normal = triple(&snap_to_axis(way), 3);
                    draft.detect(&pad.key("normal"), normal, "towards the other fingers");
                }
            }
            SourceType::Mapped(vendor) => {
                if !draft.states_any(&pad.key("fields.")) {
                    pad.write_mapping(vendor, pads, draft);
                }
                if let [_] = vendor.force[..] {
                    let normal = triple(&pad.normal_and_sign().0, 3);
                    draft.assume(&pad.key("normal"), normal, "out of the pad");
                } else {
                    pad.write_mount(pads, draft);
                }
            }
            SourceType::Wrench | SourceType::Force => pad.write_mount(pads, draft),
        }
    }
    Ok(())
}

impl Pad<'_> {
    fn write_mount(&self, pads: &[Pad], draft: &mut Draft) {
        // A stated factor may turn an axis round.
        let is_turned = |scale: &Value| scale.as_number().is_none_or(|scale| scale < 0.0);
        let scale = draft.stated().get(&self.key("force_scale"));
        if scale.is_some_and(is_turned) {
            return;
        }
        let (normal, sign) = self.normal_and_sign();
        let force_on = text(if sign > 0.0 { "object" } else { "sensor" });
        let [normal_key, sign_key] = ["normal", "force_on"].map(|leaf| self.key(leaf));
        if self.reads_inward.is_some() {
            draft.measure(&normal_key, triple(&normal, 3), "the way that it pushed");
            draft.measure(&sign_key, force_on, "towards the other fingers");
        } else if !draft.states_any(&normal_key) && !draft.states_any(&sign_key) {
            draft.assume(&normal_key, triple(&normal, 3), "it points out of the pad");
            draft.assume(&sign_key, force_on, "goes with the normal");
        }
        if !self.was_pressed() {
            let what = format!("the normal of {}", self.name);
            draft.report_missing(&what, "grasp something with that finger");
        } else if self.press.rest.is_none() {
            let remedy = "begin the recording with the hand open and empty";
            draft.report_missing("the sensors' zero", remedy);
        }
        let mut others = pads.iter().filter(|other| other.name != self.name);
        match self.face {
            Some(face) if !draft.states_any(&self.key("shape")) => {
                draft.detect(&self.key("position"), triple(&face, 3), "from the torque");
                draft.assume(&self.key("shape"), text("plane"), "a flat pad");
            }
            None if others.any(|other| other.frame == self.frame) => {
                let position = triple(&(-normal * ASSUMED_HALF_WIDTH), 3);
                draft.assume(&self.key("position"), position, "the pads face each other");
            }
            _ => {}
        }
    }
}
