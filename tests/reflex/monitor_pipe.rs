//! The monitor's pipeline in virtual time, for the reflex's tests in Python.
//!
//! Each line of input is a command. `wait` prints the statuses since the last one, as a JSON line.
//!
//! | `start YAML` | A new monitor of two pads, with these parameters changed |
//! | `left SQUEEZE LIFT SIDEWAYS`, `right ...` | A pad's sample, in newtons |
//! | `wait SECONDS` | Lets the time pass |

#![allow(dead_code)]

#[path = "../scenarios/pinch.rs"]
mod pinch;
#[path = "../scenarios/rig.rs"]
mod rig;

use grasp_monitor::internals::monitor::Status;
use grasp_monitor::internals::sensing::seconds_between;
use rig::{Rig, START};
use serde_json::{Value, json};

fn summary(status: &Status) -> Value {
    json!({
        "time": seconds_between(START, status.time),
        "state": status.state as u8,
        "grasp_id": status.grasp_id,
        "squeeze": status.squeeze,
        "forces_assumed": status.forces_assumed,
        "extras": status.extras,
    })
}

fn main() {
    let mut rig = Rig::pinch("{}");
    for line in std::io::stdin().lines() {
        let line = line.unwrap();
        let (command, rest) = line.split_once(' ').unwrap();
        let mut numbers = rest.split(' ').map(|word| word.parse::<f64>().unwrap());
        let mut number = || numbers.next().unwrap();
        match command {
            "start" => rig = Rig::pinch(rest),
            "wait" => {
                rig.wait(number());
                let statuses: Value = rig.statuses.iter().map(summary).collect();
                rig.statuses.clear();
                println!("{statuses}");
            }
            side => {
                let mut wrench = pinch::reading(number(), number());
                wrench.force[0] = number();
                rig.send_finger(side, wrench);
            }
        }
    }
}
