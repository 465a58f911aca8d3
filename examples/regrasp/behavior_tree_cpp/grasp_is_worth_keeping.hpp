// A condition for BehaviorTree.CPP 4 that fails once the monitor keeps asking for a new grasp.
// It was checked against the sources of that library and of BehaviorTree.ROS2, but never compiled.
//
// Tick it at about the monitor's rate: a gap of 0.3 s between ticks counts as a new attempt.
// It reads the status, because RosTopicSubNode subscribes with volatile durability, and so would
// miss the latched value of ~/regrasp_needed.
//
// Where the tree is built:
//   BT::RosNodeParams params;
//   params.nh = node;
//   params.default_port_value = "/grasp_monitor/status";
//   factory.registerNodeType<GraspIsWorthKeeping>("GraspIsWorthKeeping", params);
#pragma once

#include <chrono>

#include <behaviortree_ros2/bt_topic_sub_node.hpp>
#include <grasp_monitor/msg/grasp_status.hpp>

using grasp_monitor::msg::Advice;
using grasp_monitor::msg::GraspStatus;

class GraspIsWorthKeeping : public BT::RosTopicSubNode<GraspStatus> {
public:
  GraspIsWorthKeeping(const std::string& name, const BT::NodeConfig& config,
                      const BT::RosNodeParams& params)
    : RosTopicSubNode(name, config, params) {}

  static BT::PortsList providedPorts() {
    return providedBasicPorts({BT::OutputPort<geometry_msgs::msg::Vector3>("offset")});
  }

  BT::NodeStatus onTick(const std::shared_ptr<GraspStatus>& status) override {
    const auto now = std::chrono::steady_clock::now();
    if (now - ticked_ > std::chrono::milliseconds(300)) {  // A new attempt: both waits start again.
      heard_ = content_ = now;
      verdict_ = BT::NodeStatus::SUCCESS;
    }
    ticked_ = now;
    if (!status) {  // Nothing new since the last tick. A silent monitor is not a good grasp.
      const bool fresh = now - heard_ < std::chrono::milliseconds(500);
      return fresh ? verdict_ : BT::NodeStatus::FAILURE;
    }
    heard_ = now;
    const auto& advice = status->advice;
    setOutput("offset", advice.offset);
    const bool regrasp = status->regrasp_needed &&
        (advice.action == Advice::MOVE_GRIP || advice.action == Advice::REGRASP);
    if (!regrasp) content_ = now;
    const bool keep = now - content_ < std::chrono::milliseconds(300);
    verdict_ = keep ? BT::NodeStatus::SUCCESS : BT::NodeStatus::FAILURE;
    return verdict_;
  }

private:
  std::chrono::steady_clock::time_point ticked_, heard_, content_;
  BT::NodeStatus verdict_ = BT::NodeStatus::FAILURE;
};
