//! The ROS 2 node.

fn main() -> std::process::ExitCode {
    grasp_monitor::ros::run()
}
