#include "engine/ranks.h"

#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "backend/cpu/ranks/rank_backend.h"
#include "base/stop_signal.h"

namespace brisk {

int run_on_first_rank(Communicator& ranks, const std::function<int()>& job) {
    if (ranks.rank() > 0) {
        // The first rank gets these too, and needs the others for its checkpoint.
        for (const int number : stop_signals) {
            std::signal(number, SIG_IGN);
        }
        serve_first_rank(ranks);
        return 0;
    }
    const std::unique_ptr<Communicator, void (*)(Communicator*)> dismissal(
        &ranks, [](Communicator* others) { dismiss_ranks(*others); });
    return job();
}

int threads_of_rank(const Communicator& ranks) {
    if (std::getenv("OMP_NUM_THREADS") != nullptr) {
        return omp_get_max_threads();
    }
    const auto share = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)) / ranks.on_machine().size;
    return std::clamp(share, 1, omp_get_num_procs());
}

}  // namespace brisk
