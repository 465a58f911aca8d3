//! The grip reflex's ROS 2 node.

fn main() -> std::process::ExitCode {
    grasp_monitor::ros::reflex::run()
}
