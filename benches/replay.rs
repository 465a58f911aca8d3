//! Speed and peak memory of `grasp-monitor replay`, on recordings repeated to three lengths.

use std::error::Error;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const RECORDINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/recordings");
/// Each recording begins at this second, and its hand is empty again after `PERIOD` more.
const START: u32 = 1_700_000_000;
const PERIOD: u32 = 4;
const RUNS: usize = 3;
const EXPORTS: &[&str] = &["--json", "--csv", "out.csv", "--report", "out.html"];
const CASES: [(&str, &str, &[&str]); 3] = [
    ("carry-1", "Timeline", &[]),
    ("carry-1", "JSON, CSV and report", EXPORTS),
    ("carry3-1", "JSON, CSV and report", EXPORTS),
];

fn main() -> Result<ExitCode> {
    if std::env::args().nth(1).as_deref() == Some("replay") {
        return be_the_tool();
    }
    let folder = tempfile::tempdir()?;
    let (mut least_speed, mut most_growth) = (f64::INFINITY, 0f64);
    println!("| Recording | Output | Length | Times real time | Peak memory |");
    println!("| --- | --- | --- | --- | --- |");
    for (name, output, options) in CASES {
        let recording = Path::new(RECORDINGS).join(name);
        fs::copy(
            recording.join("params.yaml"),
            folder.path().join("params.yaml"),
        )?;
        let mut shorter_peak = f64::INFINITY;
        for copies in [1, 10, 100] {
            write_repeated(&recording, &folder.path().join("bag.mcap"), copies)?;
            let (seconds, peak) = measure(folder.path(), options)?;
            let length = copies * PERIOD;
            let speed = f64::from(length) / seconds;
            println!("| `{name}` | {output} | {length} s | {speed:.0} | {peak:.1} MB |");
            least_speed = least_speed.min(speed);
            most_growth = most_growth.max(peak / shorter_peak);
            shorter_peak = peak;
        }
    }
    println!(
        "replay: at least {least_speed:.0} x real time; at most {most_growth:.2} x the memory for 10 x the length"
    );
    Ok(ExitCode::SUCCESS)
}

/// Runs the command line, then adds the process's peak memory to standard error.
fn be_the_tool() -> Result<ExitCode> {
    let code = grasp_monitor::cli::run();
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))
        .ok_or("no VmHWM")?;
    eprintln!("{}", peak.trim_end_matches("kB").trim());
    Ok(code)
}

/// The median wall time in seconds, and the largest peak in megabytes.
fn measure(folder: &Path, options: &[&str]) -> Result<(f64, f64)> {
    let (mut times, mut peak) = (Vec::new(), 0f64);
    for _ in 0..RUNS {
        let started = Instant::now();
        let run = Command::new(std::env::current_exe()?)
            .args(["replay", "bag.mcap", "--params", "params.yaml"])
            .args(options)
            .current_dir(folder)
            .stdout(Stdio::null())
            .output()?;
        times.push(started.elapsed().as_secs_f64());
        let errors = String::from_utf8(run.stderr)?;
        let kibibytes: f64 = errors
            .trim()
            .parse()
            .map_err(|_| format!("replay said: {errors}"))?;
        peak = peak.max(kibibytes * 1024.0 / 1e6);
    }
    times.sort_by(f64::total_cmp);
    Ok((times[RUNS / 2], peak))
}

fn write_repeated(recording: &Path, path: &Path, copies: u32) -> Result<()> {
    let original = fs::read(recording.join("bag/bag.mcap"))?;
    let mut writer = mcap::Writer::new(BufWriter::new(File::create(path)?))?;
    for shift in (0..copies).map(|copy| copy * PERIOD) {
        for message in mcap::MessageStream::new(&original)? {
            let mut message = message?;
            if message.log_time < u64::from(START + PERIOD) * 1_000_000_000 {
                message.log_time += u64::from(shift) * 1_000_000_000;
                shift_stamps(message.data.to_mut(), shift);
                writer.write(&message)?;
            }
        }
    }
    writer.finish()?;
    Ok(())
}

/// A stamp's seconds are the only aligned words with such values.
fn shift_stamps(bytes: &mut [u8], shift: u32) {
    for word in bytes.as_chunks_mut().0 {
        let seconds = u32::from_le_bytes(*word);
        if (START..START + PERIOD).contains(&seconds) {
            *word = (seconds + shift).to_le_bytes();
        }
    }
}
