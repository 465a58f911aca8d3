#include <netdb.h>

#include <grasp_monitor/grasp_status.hpp>

using grasp_monitor::msg::GraspStatus;

static_assert(NO_DATA == NO_ADDRESS, "the macro is still netdb.h's");
static_assert(GraspStatus::STATE_EMPTY == GraspStatus::EMPTY);
static_assert(GraspStatus::STATE_TOUCHING == GraspStatus::TOUCHING);
static_assert(GraspStatus::STATE_STABLE == GraspStatus::STABLE);
static_assert(GraspStatus::STATE_MARGINAL == GraspStatus::MARGINAL);
static_assert(GraspStatus::STATE_SLIPPING == GraspStatus::SLIPPING);
static_assert(GraspStatus::STATE_LOST == GraspStatus::LOST);
static_assert(GraspStatus::STATE_PAUSED == GraspStatus::PAUSED);

int main()
{
  return GraspStatus().state == GraspStatus::STATE_NO_DATA ? 0 : 1;
}
