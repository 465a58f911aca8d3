//! Writes the parameters of the sensing sources.

use nalgebra::Vector3;

use super::placing::ASSUMED_HALF_WIDTH;
use super::{Pad, inward, snap_to_axis};
use crate::config::Value;
use crate::sensing::messages::CLASSIC_CONTACTS;
use crate::setup::coefficients::Coefficients;
use crate::setup::draft::{Draft, text, triple};
use crate::setup::survey::{SourceType, Survey};

pub fn write_sources(pads: &[Pad], survey: &Survey, draft: &mut Draft) {
    let has_taxels = pads
        .iter()
        .all(|pad| pad.sensor.taxels() > 0 && pad.measures_shear());
    let trials = pads.iter().flat_map(Pad::trials).collect();
    let coefficients = Coefficients::from_trials(trials, has_taxels);
    let fingers: Vec<_> = pads
        .iter()
        .map(|pad| (pad.frame.as_str(), Vector3::zeros()))
        .collect();
    for (index, pad) in pads.iter().enumerate() {
        pad.write_subscription(draft);
        match pad.sensor.source_type {
            SourceType::Contacts => {}
            SourceType::Gazebo { .. } => {
                let ways = inward(survey, &fingers, index, pad.sensor.readings.times[0]);
                if let Some(way) = ways.last() {
                    draft.detect(
                        &pad.key("normal"),
                        triple(&snap_to_axis(*way), 3),
                        "towards the other fingers",
                    );
                }
            }
            _ => pad.write_mount(pads, draft),
        }
        coefficients.write_mu(draft, &pad.name);
        // Points and taxels give their own, and three fingers need none.
        let has_torque = pad
            .signal
            .wrenches
            .values
            .iter()
            .any(|wrench| wrench.torque != Vector3::zeros());
        if !pad.sensor.gives_points() && pad.sensor.taxels() == 0 && (has_torque || pads.len() < 3)
        {
            coefficients.write_torsion(draft, &pad.name);
        }
        draft.report(pad.describe());
    }
    coefficients.report(draft);
}

impl Pad {
    pub(super) fn key(&self, leaf: &str) -> String {
        format!("sources.{}.{leaf}", self.name)
    }

    pub fn measures_shear(&self) -> bool {
        let mut readings = self.sensor.readings.values.iter();
        readings.any(|reading| reading.force.cross(&self.axis).norm() > 1e-6)
    }

    fn describe(&self) -> String {
        let signal = &self.signal;
        let mut facts = vec![
            format!(
                "{} at {:.0} Hz",
                self.sensor.topic,
                self.sensor.readings.rate()
            ),
            format!(
                "{} touch(es) of up to {:.1} N",
                signal.touches.len(),
                signal.grip
            ),
        ];
        if let Some(offset) = signal.offset {
            facts.push(format!(
                "offset {:.2} N, noise {:.3} N",
                offset.force.norm(),
                signal.noise
            ));
        }
        if self.press.is_some_and(|press| press.is_plain) {
            facts.push(format!(
                "cross-talk {:.2}",
                self.surface().cross_talk.norm()
            ));
        }
        format!("{}: {}", self.name, facts.join("; "))
    }

    fn write_subscription(&self, draft: &mut Draft) {
        let sensor = &self.sensor;
        let kind = match sensor.source_type {
            SourceType::Wrench => "wrench",
            SourceType::Force => "force",
            SourceType::Mapped(_) => "mapped",
            SourceType::Contacts => "contacts",
            SourceType::Gazebo { .. } => "gazebo",
        };
        draft.detect(&self.key("type"), text(kind), "");
        let group = format!("sources.{}", self.name);
        draft.detect_stream(&group, &sensor.topic, &sensor.readings);
        if self.is_frame_guessed {
            draft.assume(
                &self.key("frame"),
                text(&self.frame),
                "the messages name no frame of their own",
            );
        }
        match &sensor.source_type {
            SourceType::Mapped(vendor) if !draft.states_any(&self.key("fields.")) => {
                self.write_mapping(vendor, draft)
            }
            SourceType::Gazebo { collision } => {
                draft.detect(&self.key("collision"), text(collision), "");
                draft.detect(
                    &self.key("frame"),
                    text(&self.frame),
                    "the collision's link",
                );
                if sensor.message_type == CLASSIC_CONTACTS {
                    draft.detect(&self.key("message_type"), text(&sensor.message_type), "");
                }
            }
            _ => {}
        }
    }

    fn write_mount(&self, pads: &[Pad], draft: &mut Draft) {
        let (normal, sign) = self.normal_and_sign();
        // A stated factor may turn an axis round, and a lone force has no direction.
        let is_rescaled = match draft.stated().get(&self.key("force_scale")) {
            Some(Value::Numbers(_)) => true,
            Some(scale) => scale.as_number().is_some_and(|scale| scale < 0.0),
            None => false,
        };
        if is_rescaled {
            return;
        }
        if matches!(&self.sensor.source_type, SourceType::Mapped(vendor) if vendor.force.len() == 1)
        {
            return draft.assume(
                &self.key("normal"),
                triple(&Vector3::z(), 0),
                "z points out of the pad",
            );
        }
        let force_on = text(if sign > 0.0 { "object" } else { "sensor" });
        if self.reads_inward.is_some() {
            draft.measure(
                &self.key("normal"),
                triple(&normal, 3),
                "the way that it pushed",
            );
            draft.measure(
                &self.key("force_on"),
                force_on,
                "the other fingers lie along the normal",
            );
        } else if !draft.states_any(&self.key("normal")) && !draft.states_any(&self.key("force_on"))
        {
            draft.assume(
                &self.key("normal"),
                triple(&normal, 3),
                "it points out of the pad",
            );
            draft.assume(&self.key("force_on"), force_on, "goes with the normal");
        }
        if self.press.is_none() {
            draft.report_missing(
                &format!("the normal of {}", self.name),
                "grasp something with that finger",
            );
        } else if self.signal.offset.is_none() {
            draft.report_missing(
                "the sensors' zero",
                "begin the recording with the hand open and empty",
            );
        }
        let shares_frame = pads
            .iter()
            .filter(|other| other.frame == self.frame)
            .count()
            > 1;
        match self.face {
            Some(face) if !draft.states_any(&self.key("shape")) => {
                draft.detect(&self.key("position"), triple(&face, 3), "from the torque");
                draft.assume(&self.key("shape"), text("plane"), "a flat pad");
            }
            None if shares_frame => {
                draft.assume(
                    &self.key("position"),
                    triple(&(-normal * ASSUMED_HALF_WIDTH), 3),
                    "the pads face each other",
                );
            }
            _ => {}
        }
    }
}
