// grasp_monitor::msg::GraspStatus, safe to include after any other header.
//
// <netdb.h>, which Boost.Asio includes, defines NO_DATA as a macro, and that breaks the generated
// header's constant of the same name. The macro is left as it was: use GraspStatus::STATE_NO_DATA.

#ifndef GRASP_MONITOR__GRASP_STATUS_HPP_
#define GRASP_MONITOR__GRASP_STATUS_HPP_

#pragma push_macro("NO_DATA")
#undef NO_DATA
#include "grasp_monitor/msg/grasp_status.hpp"
#pragma pop_macro("NO_DATA")

#endif  // GRASP_MONITOR__GRASP_STATUS_HPP_
