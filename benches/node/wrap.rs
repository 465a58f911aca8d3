//! A firm power grasp, live, while other processes want all of the node's core.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use r2r::QosProfile;
use r2r::geometry_msgs::msg::{Point, Vector3};
use r2r::grasp_monitor::msg::{Contact, ContactArray, GraspStatus};

use crate::Outcome;
use crate::process::Process;
use crate::rig::{RADIUS, Rig, SQUEEZE, direction, header, take};

pub const SKIN: [&str; 3] = [
    "sources.skin.type:=contacts",
    "sources.skin.topic:=skin",
    "sources.skin.mu:=0.6",
];
const MASS: f64 = 0.5;
const PERIOD: Duration = Duration::from_millis(5);
/// For the grasp to be established and judged once.
const WARM_UP: Duration = Duration::from_secs(2);

pub fn run(seconds: u32, contacts: usize, busy: usize) -> Outcome {
    let mass = format!("object.mass:={MASS}");
    let parameters = [&SKIN[..], &["sources.skin.merge_distance:=0.001", &mass]].concat();
    let mut rig = Rig::start("wrap", 0, &parameters)?;
    let skin = rig
        .node
        .create_publisher("skin", QosProfile::sensor_data())?;
    let mut statuses = rig
        .node
        .subscribe::<GraspStatus>("grasp_monitor/status", QosProfile::default().keep_last(100))?;
    let rivals = (0..busy).map(|_| Process::of_this_program(&["busy"]));
    let rivals = rivals.collect::<Outcome<Vec<_>>>()?;
    rivals.iter().try_for_each(|rival| rival.pin_to_core(0))?;
    rig.monitor.pin_to_core(0)?;

    let started = Instant::now();
    let mut heard = Vec::new();
    let mut rounds = 0;
    while started.elapsed() < WARM_UP + Duration::from_secs(seconds.into()) {
        let mut message = ContactArray {
            header: header("palm"),
            contacts: cage(contacts),
        };
        for contact in &mut message.contacts {
            contact.wrench.force.z += MASS * 9.81 / contacts as f64;
        }
        skin.publish(&message)?;
        rig.publish_tf()?;
        rounds += 1;
        while let Some(left) = (PERIOD * rounds).checked_sub(started.elapsed()) {
            rig.spin_once(left);
            heard.extend(take(&mut statuses).filter(|_| started.elapsed() > WARM_UP));
        }
    }

    let last = heard.last().ok_or("no status came")?;
    let mut others = BTreeMap::new();
    for status in heard
        .iter()
        .filter(|status| status.state != GraspStatus::STABLE as u8)
    {
        others.entry(status.cause).or_insert((0, &status.reason)).0 += 1;
    }
    let stable = heard.len() - others.values().map(|(count, _)| count).sum::<usize>();
    println!(
        "{} contacts beside {busy} busy processes: {stable} of {} statuses are stable, at {:.1} Hz; {} regrasps",
        last.contacts.len(),
        heard.len(),
        heard.len() as f64 / f64::from(seconds),
        last.regrasp_count,
    );
    for (count, reason) in others.values() {
        println!("{count} are like: {reason}");
    }
    println!(
        "in the last second: {} solves, the longest of {:.1} ms",
        rig.diagnostic(": grasp", "solves"),
        rig.diagnostic(": grasp", "solve_time_max") * 1e3,
    );
    Ok(())
}

/// Contacts spread over a ball, which turns a little from one call to the next.
pub fn cage(count: usize) -> Vec<Contact> {
    let sway = 0.02 * (f64::from(header("").stamp.nanosec) * 1e-9 * std::f64::consts::TAU).sin();
    let contacts = (0..count).map(|index| {
        let z = 1.8 * (index as f64 + 0.5) / count as f64 - 0.9 + sway;
        let [x, y] = direction(index * 618, 1001).map(|part| part * (1.0 - z * z).sqrt());
        let mut contact = Contact {
            name: index.to_string(),
            position: Point {
                x: RADIUS * x,
                y: RADIUS * y,
                z: RADIUS * z,
            },
            normal: Vector3 {
                x: -x,
                y: -y,
                z: -z,
            },
            has_wrench: true,
            ..Contact::default()
        };
        let push = -0.25 * SQUEEZE;
        contact.wrench.force = Vector3 {
            x: push * x,
            y: push * y,
            z: push * z,
        };
        contact
    });
    contacts.collect()
}
