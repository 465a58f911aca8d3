//! A child process, and what Linux says that it uses.

use std::collections::BTreeMap;
use std::fs;
use std::process::{Child, Command, Stdio};

use crate::Outcome;

/// Ends with the benchmark.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        // SAFETY: `kill` takes no pointer, and the child has not been waited for.
        unsafe { libc::kill(self.0.id() as i32, libc::SIGTERM) };
        let _ = self.0.wait();
    }
}

impl Process {
    pub fn of_this_program(arguments: &[&str]) -> Outcome<Self> {
        Ok(Self(
            Command::new(std::env::current_exe()?)
                .args(arguments)
                .spawn()?,
        ))
    }

    pub fn pin_to_core(&self, core: u32) -> Outcome {
        let status = Command::new("taskset")
            .args(["--all-tasks", "--pid", "--cpu-list"])
            .args([core, self.0.id()].map(|number| number.to_string()))
            .stdout(Stdio::null())
            .status()?;
        Ok(status.success().then_some(()).ok_or("taskset failed")?)
    }

    pub fn megabytes(&self, key: &str) -> Outcome<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id()))?;
        let line = status.lines().find(|line| line.starts_with(key));
        let kibibytes = line
            .and_then(|line| line.split_whitespace().nth(1))
            .ok_or("no memory figure")?;
        Ok(kibibytes.parse::<f64>()? * 1024.0 / 1e6)
    }

    /// Time on a CPU so far, by the name of the thread. Those of DDS count as one.
    pub fn cpu_seconds(&self) -> Outcome<BTreeMap<String, f64>> {
        let mut seconds = BTreeMap::new();
        for thread in fs::read_dir(format!("/proc/{}/task", self.0.id()))? {
            let thread = thread?.path();
            let name = fs::read_to_string(thread.join("comm"))?;
            let name = name.trim().split('.').next().unwrap_or_default();
            let schedule = fs::read_to_string(thread.join("schedstat"))?;
            let nanoseconds: f64 = schedule.split(' ').next().unwrap_or_default().parse()?;
            *seconds.entry(name.into()).or_default() += nanoseconds * 1e-9;
        }
        Ok(seconds)
    }
}
