//! Names the topics that may sense the grasp, and that the file does not read.

use super::draft::Draft;
use super::names::{PAD_WORDS, SENSING_WORDS, mentions};
use super::survey::{Survey, reads_topic};

pub fn name_left_out(survey: &Survey, draft: &mut Draft) {
    if survey.is_cut_short {
        let rest = format!("all after {:.0} s", survey.duration);
        draft.leave_out(&rest, "setup measures no more than that");
    }
    let has_hand = !draft.sources().is_empty();
    for (topic, message_type) in &survey.topics {
        let names = format!("{topic} {message_type}");
        let is_sensor = survey.sensors.iter().any(|sensor| sensor.topic == *topic);
        let is_on_a_pad = mentions(&names, PAD_WORDS) && !mentions(&names, "joint command");
        let why = if let Some(problem) = survey.problems.get(topic) {
            problem
        } else if reads_topic(draft.parameters(), topic) {
            continue;
        } else if message_type.ends_with("Image") {
            "an image gives no force; if it is a fingertip's, record its driver's wrench"
        } else if is_sensor && !has_hand {
            continue;
        } else if is_sensor {
            "it is none of this hand's fingers, nor its wrist; --only and --wrist choose others"
        } else if is_on_a_pad || mentions(&names, SENSING_WORDS) {
            "no force that setup can read was found in it; to use it, give a mapped source in \
             --params"
        } else {
            continue;
        };
        draft.leave_out(topic, why);
    }
}
