//! The parameters under `sources`.

use std::collections::BTreeSet;

use nalgebra::{Point3, Unit, Vector3};

use super::Value;
use super::hand::FORCE_ON;
use super::reader::{NOT_NEGATIVE, POSITIVE, Range, Reader};
use crate::mechanics::{Contact, Friction};
use crate::sensing::{
    Fingertip, ForceLimit, GazeboFinger, GripperSettings, Placement, Shape, Silence, SourceKind,
    SourceSettings, Surface,
};

const MAX_SOURCES: usize = 32;
const COEFFICIENT: Range = Range(0.0, 100.0, "a number from 0 to 100");

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Wrench,
    Force,
    Contacts,
    Gazebo,
    Mapped,
    Pad,
}

const TYPES: [(&str, Type); 6] = [
    ("wrench", Type::Wrench),
    ("force", Type::Force),
    ("contacts", Type::Contacts),
    ("gazebo", Type::Gazebo),
    ("mapped", Type::Mapped),
    ("pad", Type::Pad),
];

pub fn read(
    reader: &mut Reader,
    gripper: Option<&GripperSettings>,
    has_scene: bool,
) -> Vec<SourceSettings> {
    let names: BTreeSet<_> = reader
        .under("sources")
        .filter_map(|key| Some(key.split_once('.')?.0))
        .collect();
    match (names.len(), has_scene) {
        (0, false) => reader.refuse(
            "sources",
            "is missing; at least one source, or a scene, is needed",
        ),
        (1.., true) => reader.refuse(
            "scene",
            "stands in for the sources, so give one or the other",
        ),
        (count, _) if count > MAX_SOURCES => reader.refuse(
            "sources",
            format!("there are {count}, and the limit is {MAX_SOURCES}"),
        ),
        _ => {}
    }
    if names.len() > MAX_SOURCES {
        reader.excuse("sources");
        return Vec::new();
    }
    if names.is_empty() {
        reader.group("sources.left", |reader| {
            Source {
                reader,
                name: "left",
            }
            .read(gripper)
        });
    }
    names
        .into_iter()
        .map(|name| Source { reader, name }.read(gripper))
        .collect()
}

pub struct Source<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    name: &'a str,
}

impl Source<'_, '_> {
    pub fn key(&self, leaf: &str) -> String {
        format!("sources.{}.{leaf}", self.name)
    }

    fn read(&mut self, gripper: Option<&GripperSettings>) -> SourceSettings {
        let chosen = self.reader.choice(&self.key("type"), &TYPES);
        self.reader.require(
            &self.key("type"),
            Some(()),
            "one of wrench, force, contacts, gazebo, mapped, pad",
        );
        if chosen.is_none() && self.reader.is_given(&self.key("type")) {
            // Which other keys belong here depends on the type.
            self.reader.excuse(&format!("sources.{}", self.name));
        }
        let source_type = chosen.unwrap_or(Type::Wrench);
        let kind = match source_type {
            Type::Wrench => SourceKind::Wrench(self.fingertip(true)),
            Type::Force => SourceKind::Force(self.fingertip(false)),
            Type::Contacts => SourceKind::Contacts {
                merge_distance: self.merge_distance(0.015),
            },
            Type::Gazebo => SourceKind::Gazebo(self.gazebo()),
            Type::Mapped => self.mapped(),
            Type::Pad => SourceKind::Pad(self.placement()),
        };
        let frame = self.reader.text(&self.key("frame"));
        if matches!(source_type, Type::Gazebo | Type::Pad) {
            self.reader
                .require(&self.key("frame"), Some(()), "the finger's frame");
        }
        let mut silences = [
            ("fault", Silence::Fault),
            ("no_contact", Silence::NoContact),
        ];
        if source_type == Type::Gazebo {
            silences.reverse();
        }
        let (topic, timeout, silence) = match source_type {
            Type::Pad => gripper.map_or((String::new(), 0.0, Silence::Fault), |gripper| {
                (gripper.topic.clone(), gripper.timeout, Silence::Fault)
            }),
            _ => (
                self.reader.required_topic(&self.key("topic")),
                self.reader.number_or(&self.key("timeout"), 0.1, POSITIVE),
                self.reader.choice_or_first(&self.key("silence"), &silences),
            ),
        };
        let normal = match &kind {
            SourceKind::Wrench(tip) | SourceKind::Force(tip) | SourceKind::Mapped(tip, _) => {
                Some(tip.placement.normal)
            }
            SourceKind::Pad(placement) => Some(placement.normal),
            SourceKind::Gazebo(finger) => finger.normal,
            SourceKind::Contacts { .. } => None,
        };
        SourceSettings {
            name: self.name.into(),
            kind,
            topic,
            frame,
            timeout,
            silence,
            surface: self.surface(normal),
            limit: self.limit(),
        }
    }

    fn placement(&mut self) -> Placement {
        let normal = self.reader.direction(&self.key("normal"));
        Placement {
            position: self.reader.point_or_origin(&self.key("position")),
            normal: self.reader.default_to(
                &self.key("normal"),
                normal,
                Vector3::z_axis(),
                Value::Numbers(vec![0.0, 0.0, 1.0]),
            ),
        }
    }

    pub fn fingertip(&mut self, has_torque: bool) -> Fingertip {
        let shapes = [
            ("point", Shape::Point),
            ("plane", Shape::Plane),
            ("sphere", Shape::Sphere { radius: 0.0 }),
        ];
        let mut shape = if has_torque {
            self.reader.choice_or_first(&self.key("shape"), &shapes)
        } else {
            Shape::Point
        };
        let given_radius = has_torque
            .then(|| self.reader.number(&self.key("radius"), POSITIVE))
            .flatten();
        if let Shape::Sphere { radius } = &mut shape {
            *radius = self.reader.require(
                &self.key("radius"),
                given_radius,
                "the sphere's radius in metres",
            );
        }
        Fingertip {
            placement: self.placement(),
            shape,
            force_on: self
                .reader
                .choice_or_first(&self.key("force_on"), &FORCE_ON),
        }
    }

    fn merge_distance(&mut self, default: f64) -> f64 {
        self.reader
            .number_or(&self.key("merge_distance"), default, NOT_NEGATIVE)
    }

    fn gazebo(&mut self) -> GazeboFinger {
        GazeboFinger {
            collision: self.reader.required_text(
                &self.key("collision"),
                "part of the name of the finger's collision",
            ),
            object: self.reader.text(&self.key("object")),
            position: self.reader.point_or_origin(&self.key("position")),
            normal: self.reader.direction(&self.key("normal")),
            merge_distance: self.merge_distance(0.03),
        }
    }

    fn surface(&mut self, normal: Option<Unit<Vector3<f64>>>) -> Surface {
        let found = self.reader.per_axis(&self.key("mu"), COEFFICIENT);
        let mu = self
            .reader
            .default_to(&self.key("mu"), found, [0.5; 2], Value::Double(0.5));
        let torsion = self
            .reader
            .number_or(&self.key("torsion"), 0.0, COEFFICIENT);
        let tangent = self
            .reader
            .direction(&self.key("tangent"))
            .map(Unit::into_inner);
        if mu[0] != mu[1] {
            self.reader.require(
                &self.key("tangent"),
                Some(()),
                "the direction that the first of the two mu refers to",
            );
        }
        if normal.zip(tangent).is_some_and(|(normal, tangent)| {
            Contact::new(Point3::origin(), normal)
                .across(&tangent)
                .is_none()
        }) {
            self.reader
                .refuse(&self.key("tangent"), "must not lie along the normal");
        }
        let kinetic = self.reader.number(&self.key("mu_kinetic"), POSITIVE);
        if kinetic.is_some_and(|kinetic| kinetic > mu[0]) {
            self.reader.refuse(
                &self.key("mu_kinetic"),
                format!("must not be above mu, which is {}", mu[0]),
            );
        }
        Surface {
            friction: Friction { mu, torsion },
            kinetic_share: kinetic.map_or(1.0, |kinetic| kinetic / mu[0]),
            tangent,
        }
    }

    fn limit(&mut self) -> ForceLimit {
        let key = self.key("max_force");
        let found = self.reader.get(
            &key,
            "present, unlimited or a number of newtons above 0",
            |value| match value {
                Value::Text(word) if word.trim().eq_ignore_ascii_case("present") => {
                    Some((ForceLimit::Present, value.clone()))
                }
                Value::Text(word) if word.trim().eq_ignore_ascii_case("unlimited") => {
                    Some((ForceLimit::Unlimited, value.clone()))
                }
                _ => value
                    .as_number()
                    .filter(|force| POSITIVE.admits(force))
                    .map(|force| (ForceLimit::Newtons(force), Value::Double(force))),
            },
        );
        self.reader.default_to(
            &key,
            found,
            ForceLimit::Present,
            Value::Text("present".into()),
        )
    }
}
