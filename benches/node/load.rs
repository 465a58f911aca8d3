//! Five sources and TF for a long time, with the status and the markers subscribed.

use std::fs;
use std::time::{Duration, Instant};

use r2r::QosProfile;
use r2r::grasp_monitor::msg::{GraspStatus, SlipWarning};

use crate::Outcome;
use crate::rig::{CARRYING, Rig, SLIDING, take};

const FINGERS: usize = 5;

pub fn run(seconds: u32, rate: u32) -> Outcome {
    let mut rig = Rig::start(
        "load",
        FINGERS,
        &["object.mass:=0.5", "object.com:=[0, 0, 0]"],
    )?;
    let reliable = QosProfile::default();
    let mut statuses = rig
        .node
        .subscribe::<GraspStatus>("grasp_monitor/status", reliable.clone())?;
    let mut markers = rig.node.subscribe_raw(
        "grasp_monitor/markers",
        "visualization_msgs/msg/MarkerArray",
        reliable,
    )?;
    rig.spin(Duration::from_secs(2));

    let pid = rig.monitor.0.id();
    let duration = Duration::from_secs(seconds.into());
    let (started, cpu_before) = (Instant::now(), cpu_seconds(pid)?);
    let (mut rounds, mut heard, mut stable) = (0u32, 0u32, 0u32);
    let mut early_memory = None;
    // The run ends with a slip, whose warning would be late by whatever has piled up.
    let mut slipped = None;
    let warned = loop {
        let elapsed = started.elapsed();
        if elapsed >= duration / 10 && early_memory.is_none() {
            early_memory = Some(memory(pid, "VmRSS")?);
        }
        if elapsed >= duration && slipped.is_none() {
            slipped = Some(Instant::now());
        }
        rig.publish_fingers(if slipped.is_some() { SLIDING } else { CARRYING })?;
        if rounds % 10 == 0 {
            rig.publish_tf()?;
        }
        rounds += 1;

        let next = Duration::from_secs(rounds.into()) / rate;
        // At high rates the publisher has no time to listen after every round.
        if rounds % rate.div_ceil(1000) != 0 && started.elapsed() >= next {
            continue;
        }
        let warning = loop {
            rig.spin_once(next.saturating_sub(started.elapsed()));
            take(&mut markers);
            if let Some(status) = take(&mut statuses)
                .filter(|_| started.elapsed().as_secs() >= 1 && slipped.is_none())
            {
                heard += 1;
                stable += u32::from(status.state == GraspStatus::STABLE as u8);
            }
            let warning = take(&mut rig.slips)
                .filter(|warning| warning.severity != SlipWarning::RECOVERED as u8);
            if warning.is_some() || started.elapsed() >= next {
                break warning;
            }
        };
        match slipped.map(|slipped| slipped.elapsed()) {
            Some(delay) if warning.is_some() => break delay,
            Some(delay) if delay.as_secs() >= 10 => {
                return Err("the closing slip brought no warning".into());
            }
            _ => {}
        }
    };
    let elapsed = started.elapsed().as_secs_f64();
    let cpu = (cpu_seconds(pid)? - cpu_before) / elapsed;
    let solve_time = rig.diagnostic(": grasp", "solve_time");
    rig.spin(Duration::from_millis(2500));

    let published = f64::from(rounds) * FINGERS as f64;
    let judged = rig.diagnostic(": finger", "accepted");
    println!(
        "published: {published} samples, {FINGERS} sources at {:.0} Hz",
        f64::from(rounds) / elapsed
    );
    println!("judged: {judged} ({:.3}%)", 100.0 * judged / published);
    let (rate, share) = (
        f64::from(heard) / f64::from(seconds - 1),
        f64::from(stable) / f64::from(heard),
    );
    println!(
        "statuses after the first second: {rate:.1} Hz, {:.2}% stable",
        100.0 * share
    );
    println!(
        "closing slip: warned {:.2} ms after its first sample",
        warned.as_secs_f64() * 1e3
    );
    println!("stalls: {}", rig.diagnostic(": grasp", "stalls"));
    println!(
        "CPU: {:.1}% of one core; a solve takes {:.2} ms",
        100.0 * cpu,
        solve_time * 1e3
    );
    println!(
        "resident memory: {:.1} MB after a tenth of the run, {:.1} MB at its end, {:.1} MB at most",
        early_memory.unwrap_or(f64::NAN),
        memory(pid, "VmRSS")?,
        memory(pid, "VmHWM")?,
    );
    Ok(())
}

fn memory(pid: u32, key: &str) -> Outcome<f64> {
    let status = fs::read_to_string(format!("/proc/{pid}/status"))?;
    let line = status.lines().find(|line| line.starts_with(key));
    let kibibytes = line
        .and_then(|line| line.split_whitespace().nth(1))
        .ok_or("no memory figure")?;
    Ok(kibibytes.parse::<f64>()? * 1024.0 / 1e6)
}

/// User and system time, which `/proc` counts in hundredths of a second.
fn cpu_seconds(pid: u32) -> Outcome<f64> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat"))?;
    let ticks = stat
        .split_whitespace()
        .skip(13)
        .take(2)
        .map(str::parse::<f64>);
    Ok(ticks.sum::<Result<f64, _>>()? / 100.0)
}
