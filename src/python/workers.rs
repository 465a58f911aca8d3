//! Shares rows of work among threads, without the GIL and with an ear for Ctrl-C.
//!
//! The threads last for one call. A pool such as rayon's would hang in a forked process, and forking
//! is how `multiprocessing` and PyTorch's loaders start their workers.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// Feels immediate, and is ten times the 5 ms for which a busy Python thread may keep the GIL.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// Rows that a thread takes at once, so that many cores do not queue for the lock.
const MAX_GRAIN: usize = 16;

/// What is wrong with each row that has a fault.
pub type Reasons = BTreeMap<usize, String>;

/// Calls `fill` with the index and the cells of each row of `table`.
pub fn fill_rows(
    py: Python,
    table: &mut [f64],
    width: usize,
    threads: usize,
    fill: impl Fn(usize, &mut [f64]) -> Result<(), String> + Sync,
) -> PyResult<Reasons> {
    let rows = table.len() / width;
    let threads = threads.clamp(1, rows.max(1));
    // Small batches are shared row by row, since their few rows may be slow ones.
    let grain = (rows / (threads * MAX_GRAIN)).clamp(1, MAX_GRAIN);
    let queue = Mutex::new(table.chunks_mut(grain * width).enumerate());
    let take = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = |goes_on: &mut dyn FnMut() -> bool| {
        let mut reasons = Reasons::new();
        while let Some((chunk, cells)) = take() {
            for (row, cells) in (chunk * grain..).zip(cells.chunks_mut(width)) {
                if !goes_on() {
                    return reasons;
                }
                reasons.extend(fill(row, cells).err().map(|reason| (row, reason)));
            }
        }
        reasons
    };
    let is_interrupted = AtomicBool::new(false);
    let help = || work(&mut || !is_interrupted.load(Ordering::Relaxed));
    py.detach(|| {
        thread::scope(|scope| {
            // Where no more threads may start, those that did do all the work.
            let helpers: Vec<_> = (1..threads)
                .map_while(|_| thread::Builder::new().spawn_scoped(scope, help).ok())
                .collect();
            let mut signals = Ok(());
            let mut checked = Instant::now();
            let mut reasons = work(&mut || {
                if checked.elapsed() > SIGNAL_INTERVAL {
                    signals = Python::attach(|py| py.check_signals());
                    checked = Instant::now();
                }
                signals.is_ok()
            });
            is_interrupted.store(signals.is_err(), Ordering::Relaxed);
            for helper in helpers {
                let found = helper.join();
                reasons.extend(found.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            signals.map(|()| reasons)
        })
    })
}
