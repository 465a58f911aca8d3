//! Groups a log's columns of force and torque into sensors.

use std::collections::HashMap;

use crate::setup::names::{COMMAND_WORDS, mentions};
use crate::setup::survey::MOST_FINGERS;

const FORCE_WORDS: [&str; 5] = ["force", "forces", "f", "shear", "tangential"];
const TORQUE_WORDS: [&str; 4] = ["torque", "moment", "t", "m"];
const UNIT_WORDS: [&str; 6] = ["n", "nm", "nmm", "mm", "m", "counts"];
/// Other things that have an x, a y and a z.
const OTHER_WORDS: [&str; 10] = [
    "pos", "displ", "acc", "gyr", "vel", "rot", "quat", "orient", "marker", "obj",
];
/// The axis after x, y and z.
const NORMAL: usize = 3;

/// The columns of one sensor.
#[derive(Default)]
struct Group {
    label: String,
    /// Along x, y, z and the normal.
    force: [Option<String>; 4],
    torque: [Option<String>; 4],
    /// A name says that these are forces.
    is_explicit: bool,
}

/// What a name such as `left_fx`, `Force Z (N)` or `f0_n` says.
struct Reading {
    label: String,
    is_torque: bool,
    axis: usize,
    is_explicit: bool,
}

/// Words end at signs, at digits, before a capital and where the alphabet changes.
pub fn tokens(name: &str) -> Vec<String> {
    let name = name.split(['(', '[']).next().unwrap_or_default();
    let mut spaced = String::new();
    for letter in name.chars() {
        let last = spaced.chars().last().unwrap_or(' ');
        let rises = last.is_lowercase() && letter.is_uppercase();
        let follows_digit = last.is_ascii_digit() && letter.is_alphabetic();
        if rises || follows_digit || last.is_ascii() != letter.is_ascii() {
            spaced.push(' ');
        }
        spaced.push(letter);
    }
    let words = spaced.split(|letter: char| !letter.is_alphabetic() && !letter.is_ascii_digit());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

fn reading(name: &str) -> Option<Reading> {
    let mut tokens = tokens(name);
    let axis_of = |token: &str| {
        let letters = token.trim_end_matches(char::is_numeric);
        let letters = if letters == "normal" { "fn" } else { letters };
        let (quantity, axis) = letters.split_at_checked(letters.len().checked_sub(1)?)?;
        let quantity = quantity.strip_prefix('g').unwrap_or(quantity);
        let is_known = quantity.is_empty()
            || FORCE_WORDS.contains(&quantity)
            || TORQUE_WORDS.contains(&quantity);
        Some((quantity.to_owned(), "xyzn".find(axis).filter(|_| is_known)?))
    };
    let has_axis = |tokens: &[String]| {
        tokens
            .iter()
            .any(|token| axis_of(token).is_some() || token == "force")
    };
    while let Some((last, rest)) = tokens.split_last()
        && UNIT_WORDS.contains(&last.as_str())
        && has_axis(rest)
    {
        tokens.pop();
    }
    let axis = match tokens.iter().rposition(|token| axis_of(token).is_some()) {
        Some(place) => {
            let (quantity, axis) = axis_of(&tokens[place])?;
            let digits = tokens[place]
                .trim_start_matches(char::is_alphabetic)
                .to_owned();
            tokens.splice(place..=place, [quantity, digits]);
            axis
        }
        None => tokens
            .iter()
            .any(|token| token == "force")
            .then_some(NORMAL)?,
    };
    let says = |words: &[&str]| tokens.iter().any(|token| words.contains(&token.as_str()));
    let is_torque = says(&TORQUE_WORDS);
    let is_explicit = says(&FORCE_WORDS);
    tokens.retain(|token| {
        !token.is_empty()
            && ![&FORCE_WORDS[..], &TORQUE_WORDS]
                .concat()
                .contains(&token.as_str())
    });
    let label = tokens.join("_");
    let is_other =
        mentions(&label, &COMMAND_WORDS) || !is_explicit && mentions(&label, &OTHER_WORDS);
    (!is_other).then_some(Reading {
        label,
        is_torque,
        axis,
        is_explicit,
    })
}

/// In the order of a right-handed frame, with any normal as its z.
fn in_order(axes: &[Option<String>; 4], may_be_alone: bool) -> Vec<String> {
    let orders: [&[usize]; 6] = [&[0, 1, 2], &[0, 1, 3], &[1, 2, 3], &[2, 0, 3], &[3], &[2]];
    let columns = |order: &&[usize]| {
        order
            .iter()
            .map(|axis| axes[*axis].clone())
            .collect::<Option<Vec<_>>>()
    };
    let mut found = orders.iter().filter_map(columns);
    found
        .find(|columns| columns.len() == 3 || may_be_alone)
        .unwrap_or_default()
}

pub struct Sensor {
    pub label: String,
    pub force: Vec<String>,
    pub torque: Vec<String>,
}

pub fn sensors(names: &[String]) -> Vec<Sensor> {
    let mut groups: Vec<Group> = Vec::new();
    for (name, reading) in names.iter().filter_map(|name| Some((name, reading(name)?))) {
        let place = groups
            .iter()
            .position(|group| group.label == reading.label)
            .unwrap_or(groups.len());
        if place == groups.len() {
            groups.push(Group {
                label: reading.label,
                ..Group::default()
            });
        }
        let group = &mut groups[place];
        group.is_explicit |= reading.is_explicit;
        let axes = if reading.is_torque {
            &mut group.torque
        } else {
            &mut group.force
        };
        axes[reading.axis].get_or_insert(name.clone());
    }
    let is_complete = |group: &Group| group.is_explicit && in_order(&group.force, false).len() == 3;
    if groups.iter().any(is_complete) {
        groups.retain(is_complete);
    }
    let sensor = |group: &Group| Sensor {
        label: group.label.clone(),
        force: in_order(
            &group.force,
            group.is_explicit || group.force[NORMAL].is_some(),
        ),
        torque: in_order(&group.torque, true),
    };
    let mut sensors: Vec<_> = groups.iter().map(sensor).collect();
    sensors.retain(|sensor| !sensor.force.is_empty());
    let mut sensors = join_taxels(sensors);
    sensors.sort_by(|a, b| a.label.cmp(&b.label));
    sensors
}

/// Many sensors whose labels differ in their last number are the taxels of one.
fn join_taxels(sensors: Vec<Sensor>) -> Vec<Sensor> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let family = |sensor: &Sensor| match sensor.label.rfind(is_digit) {
        Some(last) => {
            sensor.label[..last].trim_end_matches(is_digit).to_owned() + &sensor.label[last + 1..]
        }
        None => sensor.label.clone(),
    };
    let families: Vec<_> = sensors.iter().map(family).collect();
    let mut arrays: Vec<Sensor> = Vec::new();
    let mut resultants = Vec::new();
    for (sensor, label) in sensors.into_iter().zip(&families) {
        if sensor.force.len() < 3
            || families.iter().filter(|other| *other == label).count() <= MOST_FINGERS
        {
            resultants.push(sensor);
        } else if let Some(array) = arrays.iter_mut().find(|array| array.label == *label) {
            array.force.extend(sensor.force);
        } else {
            arrays.push(Sensor {
                label: label.clone(),
                force: sensor.force,
                torque: Vec::new(),
            });
        }
    }
    // A resultant for each array is preferred, since the taxels' places are unknown.
    if resultants.len() < arrays.len() {
        resultants.extend(arrays);
    }
    resultants
}

/// Each column whose name says the same as an earlier one's, with that earlier one.
pub fn repeats(names: &[String]) -> Vec<(&String, &String)> {
    let mut firsts = HashMap::new();
    let repeat = |name| {
        let Reading {
            label,
            is_torque,
            axis,
            ..
        } = reading(String::as_str(name))?;
        let first = *firsts.entry((label, is_torque, axis)).or_insert(name);
        (first != name).then_some((name, first))
    };
    names.iter().filter_map(repeat).collect()
}

pub fn is_reading(name: &str) -> bool {
    reading(name).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn forces(header: &str) -> Vec<String> {
        let names: Vec<_> = header.split(',').map(String::from).collect();
        let columns = |sensor: &Sensor| [&sensor.force[..], &sensor.torque].concat().join(",");
        sensors(&names).iter().map(columns).collect()
    }

    #[test]
    fn columns_are_grouped_however_they_are_spelt() {
        for (header, expected) in [
            (
                "t,a_n,a_x,a_y,a_tz,obj_x,obj_y,obj_z",
                &["a_x,a_y,a_n,a_tz"][..],
            ),
            (
                "Time (s),Left Force X (N),Left Force Y (N),Left Force Z (N)",
                &["Left Force X (N),Left Force Y (N),Left Force Z (N)"],
            ),
            (
                "fx1,fy1,fz1,fx2,fy2,fz2,x,y,z",
                &["fx1,fy1,fz1", "fx2,fy2,fz2"],
            ),
            (
                "leftFz_N,leftFy_N,leftFx_N,leftMz_Nm",
                &["leftFx_N,leftFy_N,leftFz_N,leftMz_Nm"],
            ),
            (
                "thumb_force,index_force,target_force",
                &["index_force", "thumb_force"],
            ),
            (
                "左fx,左fy,左fz,右fx,右fy,右fz,温度",
                &["右fx,右fy,右fz", "左fx,左fy,左fz"],
            ),
            ("Größe,Лев_Fz,Прав_Fz", &["Лев_Fz", "Прав_Fz"]),
            (
                "S0_P0_DX,S0_P0_DY,S0_P0_DZ,S0_G_FX,S0_G_FY,S0_G_FZ",
                &["S0_G_FX,S0_G_FY,S0_G_FZ"],
            ),
        ] {
            assert_eq!(forces(header), expected, "{header}");
        }
        let taxels: Vec<_> = (1..=16)
            .map(|taxel| format!("txl{taxel}_x,txl{taxel}_y,txl{taxel}_z"))
            .collect();
        assert_eq!(forces(&taxels.join(",")), [taxels.join(",")]);
    }
}
