//! Five sources and TF for a long time, beside a bare node that only receives them.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use r2r::QosProfile;
use r2r::grasp_monitor::msg::{GraspStatus, SlipWarning};

use crate::Outcome;
use crate::process::Process;
use crate::rig::{CARRYING, Rig, SLIDING, take};

pub const FINGERS: usize = 5;

pub fn run(seconds: u32, rate: u32, with_markers: bool) -> Outcome {
    let mut rig = Rig::start(
        "load",
        FINGERS,
        &["object.mass:=0.5", "object.com:=[0, 0, 0]"],
    )?;
    let reliable = QosProfile::default();
    let mut statuses = rig
        .node
        .subscribe::<GraspStatus>("grasp_monitor/status", reliable.clone())?;
    let marker_type = "visualization_msgs/msg/MarkerArray";
    let mut markers = with_markers
        .then(|| {
            rig.node
                .subscribe_raw("grasp_monitor/markers", marker_type, reliable)
        })
        .transpose()?;
    let bare = Process::of_this_program(&["receive", &rig.node.namespace()?])?;
    rig.spin(Duration::from_secs(2));

    let duration = Duration::from_secs(seconds.into());
    let cpu_before = [rig.monitor.cpu_seconds()?, bare.cpu_seconds()?];
    let started = Instant::now();
    let (mut rounds, mut heard, mut stable) = (0u32, 0u32, 0u32);
    let mut early_memory = None;
    // The run ends with a slip, whose warning would be late by whatever has piled up.
    let mut slipped = None;
    let warned = loop {
        let elapsed = started.elapsed();
        if elapsed >= duration / 10 && early_memory.is_none() {
            early_memory = Some(rig.monitor.megabytes("VmRSS")?);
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
            markers.as_mut().and_then(take);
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
    let threads = percent_of_a_core(&rig.monitor, &cpu_before[0], elapsed)?;
    let cpu: f64 = threads.values().sum();
    let bare_cpu: f64 = percent_of_a_core(&bare, &cpu_before[1], elapsed)?
        .values()
        .sum();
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
        "CPU: {cpu:.1}% of one core, {:.2} times the bare node's {bare_cpu:.1}%",
        cpu / bare_cpu
    );
    println!(
        "by thread, in %: {threads:.1?}; a solve takes {:.2} ms",
        solve_time * 1e3
    );
    println!(
        "resident memory: {:.1} MB after a tenth of the run, {:.1} MB at its end, {:.1} MB at most",
        early_memory.unwrap_or(f64::NAN),
        rig.monitor.megabytes("VmRSS")?,
        rig.monitor.megabytes("VmHWM")?,
    );
    Ok(())
}

fn percent_of_a_core(
    process: &Process,
    before: &BTreeMap<String, f64>,
    elapsed: f64,
) -> Outcome<BTreeMap<String, f64>> {
    let mut threads = process.cpu_seconds()?;
    for (name, used) in &mut threads {
        *used = 100.0 * (*used - before.get(name).unwrap_or(&0.0)) / elapsed;
    }
    Ok(threads)
}
