//! What the names of topics, frames and columns suggest.

use std::collections::HashSet;

/// Words for the sensing end of a finger, the most telling first.
pub const PAD_WORDS: [&str; 6] = ["pad", "tactile", "skin", "tip", "thumb", "finger"];
pub const WRIST_WORDS: [&str; 5] = ["wrist", "tool", "flange", "tcp", "ft_frame"];
pub const GRIPPER_WORDS: [&str; 6] = ["grip", "finger", "knuckle", "jaw", "hand", "width"];
pub const COMMAND_WORDS: [&str; 6] = ["command", "cmd", "target", "goal", "desired", "reference"];
pub const FLAG_WORDS: [&str; 5] = ["object", "detect", "grasped", "holding", "gobj"];

pub fn mentions(text: &str, words: &[&str]) -> bool {
    let text = text.to_lowercase();
    words.iter().any(|word| text.contains(word))
}

/// The runs of letters and digits, in lower case.
pub fn words(text: &str) -> Vec<String> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Distinct names that ROS accepts, from the words that not all of the texts have.
pub fn short_names(texts: &[String]) -> Vec<String> {
    let all: Vec<_> = texts.iter().map(|text| words(text)).collect();
    let is_shared = |word: &String| all.len() > 1 && all.iter().all(|other| other.contains(word));
    let mut taken = HashSet::new();
    let mut names = Vec::new();
    for own in &all {
        let mut parts: Vec<&str> = (own.iter().filter(|word| !is_shared(word)))
            .map(String::as_str)
            .collect();
        if !parts
            .first()
            .is_some_and(|first| first.starts_with(char::is_alphabetic))
        {
            parts.insert(0, "pad");
        }
        let mut name = parts.join("_");
        while !taken.insert(name.clone()) {
            name = format!("{name}_{}", names.len());
        }
        names.push(name);
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_keep_what_tells_the_topics_apart() {
        let names = |texts: [&str; 2]| short_names(&texts.map(String::from));
        assert_eq!(names(["/left/wrench", "/right/wrench"]), ["left", "right"]);
        assert_eq!(
            names(["/hub/sensor_1", "/hub/sensor_2"]),
            ["pad_1", "pad_2"]
        );
        assert_eq!(names(["/a/b", "/a_b"]), ["pad", "pad_1"]);
    }
}
