//! Times two contenders side by side, and prints the rows of a table.

use std::hint::black_box;

/// Unlike the wall clock, this does not charge the slower contender for other processes' turns.
fn thread_time() -> f64 {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: the call only writes to `time`, which outlives it.
    let status = unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    assert_eq!(status, 0, "the thread's clock cannot be read");
    time.tv_sec as f64 + 1e-9 * time.tv_nsec as f64
}

pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = thread_time();
    black_box(work());
    thread_time() - start
}

/// The best time of each of two contenders, which take turns so that both meet the same noise.
pub fn race<A, B>(
    rounds: usize,
    mut first: impl FnMut() -> A,
    mut second: impl FnMut() -> B,
) -> [f64; 2] {
    (0..rounds).fold([f64::INFINITY; 2], |[a, b], _| {
        [a.min(seconds(&mut first)), b.min(seconds(&mut second))]
    })
}

pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

/// Prints a row, and returns how many times faster we are.
pub fn print_row(name: &str, times: &[[f64; 2]]) -> f64 {
    let [ours, theirs] = [0, 1].map(|side| geometric_mean(times.iter().map(|pair| pair[side])));
    let slowest = times.iter().map(|[ours, _]| *ours).fold(0.0, f64::max);
    let worst = times
        .iter()
        .map(|[ours, theirs]| theirs / ours)
        .fold(f64::INFINITY, f64::min);
    let (ratio, ours, theirs, slowest) = (theirs / ours, ours * 1e6, theirs * 1e6, slowest * 1e6);
    println!("{name:<28}{ours:>10.1}{theirs:>13.0}{ratio:>9.1}{slowest:>12.1}{worst:>13.1}");
    ratio
}

pub fn print_header(title: &str, rival: &str) {
    println!(
        "\n{title}\n{:<28}   ours us{:>13}    ratio  slowest us  worst ratio",
        "",
        format!("{rival} us")
    );
}
