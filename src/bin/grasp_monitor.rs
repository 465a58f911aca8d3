//! The command-line tool.

fn main() -> std::process::ExitCode {
    grasp_monitor::cli::run()
}
