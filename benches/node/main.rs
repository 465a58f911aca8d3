//! Measures the built node over DDS. Run it through `scripts/bench-node`.

mod latency;
mod load;
mod rig;

use clap::{Parser, Subcommand};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
#[command(bin_name = "scripts/bench-node")]
struct Arguments {
    #[command(subcommand)]
    benchmark: Benchmark,
    /// cargo passes this.
    #[arg(long, global = true, hide = true)]
    bench: bool,
}

#[derive(Subcommand)]
enum Benchmark {
    /// From the sample that completes a detection to its slip warning, beside a bare echo node.
    Latency {
        /// Seconds for each of the three scenarios.
        #[arg(long, default_value_t = 120)]
        duration: u32,
    },
    /// Five sources and TF: samples judged, backlog, memory and CPU.
    Load {
        /// Seconds.
        #[arg(long, default_value_t = 600, value_parser = clap::value_parser!(u32).range(2..))]
        duration: u32,
        /// Hz of each source; TF runs at a tenth of it.
        #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(100..))]
        rate: u32,
    },
    #[command(hide = true)]
    Echo { namespace: String },
}

fn main() -> Outcome {
    match Arguments::parse().benchmark {
        Benchmark::Latency { duration } => latency::run(duration),
        Benchmark::Load { duration, rate } => load::run(duration, rate),
        Benchmark::Echo { namespace } => latency::echo(&namespace),
    }
}
