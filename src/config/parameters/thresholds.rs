//! The parameters of judgement.

use super::reader::{NOT_NEGATIVE, POSITIVE, Range, Reader, SHARE};
use crate::config::read_scene;
use crate::mechanics::{Cone, Fit, Scene};
use crate::monitor::{MonitorSettings, SlipSettings};

/// A live scene is solved several times in each cycle.
const MAX_SCENE_CONTACTS: usize = 256;
const FACTOR: Range = Range(1.0, 1e3, "a number from 1 to 1000");
const SECONDS: Range = Range(0.0, 3600.0, "a number of seconds from 0 to 3600");

pub fn read(reader: &mut Reader) -> MonitorSettings {
    let frame = reader.required_text(
        "grasp_frame",
        "the frame in which contacts are analysed, such as the palm's",
    );
    let scene = scene(reader);
    let rate = reader.number_or(
        "rate",
        100.0,
        Range(1.0, 2000.0, "a number of hertz from 1 to 2000"),
    );
    MonitorSettings {
        frame,
        rate,
        cone: cone(reader),
        // An analysis is up to one period old when the next one starts.
        analysis_timeout: reader.number_or("analysis_timeout", 0.25, POSITIVE) + 1.0 / rate,
        contact_force: reader.number_or("contact_force", 0.5, POSITIVE),
        max_offset: reader.number_or("max_offset", 3.0, POSITIVE),
        min_load: reader.number_or("min_load", 0.2, NOT_NEGATIVE),
        filter_time: reader.number_or(
            "filter_time",
            0.02,
            Range(1e-4, 1.0, "a number of seconds from 0.0001 to 1"),
        ),
        dropout_time: reader.number_or("dropout_time", 0.04, SECONDS),
        settle_time: reader.number_or("settle_time", 0.1, SECONDS),
        min_contacts: reader.count_or("min_contacts", if scene.is_some() { 1 } else { 2 }, 1, 64),
        release_window: reader.number_or("release_window", 5.0, SECONDS),
        lasting: reader.number_or("lasting", 0.5, SECONDS),
        require_force_closure: reader.flag_or("require_force_closure", scene.is_none()),
        min_load_margin: reader.number_or("min_load_margin", 1.5, FACTOR),
        min_epsilon: reader.number_or("min_epsilon", 0.0, NOT_NEGATIVE),
        min_disturbance_margin: reader.number_or("min_disturbance_margin", 0.0, NOT_NEGATIVE),
        slip: slip(reader),
        use_friction_estimate: reader.flag_or("friction.use_estimate", false),
        allow_friction_increase: reader.flag_or("friction.allow_increase", false),
        target_margin: reader.number_or("advice.margin", 2.0, FACTOR),
        max_squeeze: reader.number("advice.max_force", POSITIVE),
        scene,
    }
}

fn cone(reader: &mut Reader) -> Cone {
    let mut cone = Cone::default();
    cone.edges = reader.count_or("cone.edges", cone.edges, Cone::MIN_EDGES, Cone::MAX_EDGES);
    cone.fit = reader.choice_or_first(
        "cone.fit",
        &[
            ("inner", Fit::Inner),
            ("outer", Fit::Outer),
            ("exact", Fit::Exact),
        ],
    );
    cone
}

fn slip(reader: &mut Reader) -> SlipSettings {
    let slip = SlipSettings {
        warn: reader.number_or("slip.warn", 0.7, SHARE),
        threshold: reader.number_or("slip.threshold", 0.9, SHARE),
        recover: reader.number_or("slip.recover", 0.8, SHARE),
        recover_time: reader.number_or("slip.recover_time", 0.1, SECONDS),
        horizon: reader.number_or("slip.horizon", 0.5, SECONDS),
        detect_low_friction: reader.flag_or("slip.detect_low_friction", true),
    };
    for (key, value) in [("slip.warn", slip.warn), ("slip.recover", slip.recover)] {
        if value > slip.threshold {
            reader.refuse(
                key,
                format!(
                    "{value} is above slip.threshold, which is {}",
                    slip.threshold
                ),
            );
        }
    }
    slip
}

fn scene(reader: &mut Reader) -> Option<Scene> {
    let path = reader.text("scene")?;
    let problem = match read_scene(&path) {
        Err(error) => error.to_string(),
        Ok(scene) if scene.planar => {
            format!("{path} is planar, and a live scene needs three dimensions")
        }
        Ok(scene) if scene.bodies.is_empty() || scene.contacts.is_empty() => {
            format!("{path} needs bodies and contacts")
        }
        Ok(scene) if scene.contacts.len() > MAX_SCENE_CONTACTS => {
            format!("{path} has more contacts than a live scene's limit of {MAX_SCENE_CONTACTS}")
        }
        Ok(scene) => return Some(scene),
    };
    reader.refuse("scene", problem);
    Some(Scene::spatial(Vec::new()))
}
