#include "plan/backend.h"

#include <algorithm>

namespace brisk {

void add_statistics(BackendStatistics& sum, const BackendStatistics& part, int sign) {
    sum.list_builds += sign * part.list_builds;
    sum.bytes_sent += sign * part.bytes_sent;
    sum.messages_sent += sign * part.messages_sent;
    for (const StageTime& stage : part.stages) {
        if (const auto same = std::ranges::find(sum.stages, stage.name, &StageTime::name); same != sum.stages.end()) {
            same->seconds += sign * stage.seconds;
        }
    }
}

}  // namespace brisk
