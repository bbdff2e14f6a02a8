#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <string_view>
#include <thread>

#include "base/stopwatch.h"
#include "mpi/launch.h"

namespace brisk {
namespace {

/// MPI counts in 32 bits.
constexpr std::size_t longest_message = std::size_t{1} << 30;
constexpr double seconds_before_sleep = 0.005;

Communicator::Place place_in(MPI_Comm group) {
    Communicator::Place place;
    MPI_Comm_rank(group, &place.rank);
    MPI_Comm_size(group, &place.size);
    return place;
}

Communicator::Place place_on_machine() {
    MPI_Comm machine{};
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    const Communicator::Place place = place_in(machine);
    MPI_Comm_free(&machine);
    return place;
}

class MpiCommunicator final : public Communicator {
public:
    MpiCommunicator() : Communicator(place_in(MPI_COMM_WORLD), place_on_machine()) {}
    ~MpiCommunicator() override { MPI_Finalize(); }

    void meet_patiently() override {
        MPI_Request request{};
        MPI_Ibarrier(MPI_COMM_WORLD, &request);
        const Stopwatch clock;
        for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && is_done == 0;) {
            if (clock.seconds() > seconds_before_sleep) {
                std::this_thread::sleep_for(std::chrono::microseconds(200));
            }
        }
    }

private:
    void reduce_unchecked(std::span<double> values, Reduction how) override {
        MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE,
                      how == Reduction::sum ? MPI_SUM : MPI_MAX, MPI_COMM_WORLD);
    }

    void exchange_unchecked(std::span<const std::span<const std::byte>> outgoing,
                            std::span<const std::span<std::byte>> incoming) override {
        std::vector<MPI_Request> requests;
        const auto post = [&](auto start, auto bytes, int other) {
            for (std::size_t at = 0; at < bytes.size(); at += longest_message) {
                start(&bytes[at], static_cast<int>(std::min(bytes.size() - at, longest_message)), MPI_BYTE, other, 0,
                      MPI_COMM_WORLD, &requests.emplace_back());
            }
        };
        for (int other = 0; other < size(); ++other) {
            post(MPI_Irecv, incoming[other], other);
            post(MPI_Isend, outgoing[other], other);
        }
        MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
    }

    void exchange_sizes(std::span<std::uint64_t> sizes) override {
        MPI_Alltoall(MPI_IN_PLACE, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD);
    }
};

/// Starting MPI takes longer than a short run, so the launcher's variables are asked first.
bool has_company() {
    return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"},
                               [](const char* variable) {
                                   const char* const size = std::getenv(variable);
                                   return size != nullptr && std::string_view(size) != "1";
                               });
}

}  // namespace

std::unique_ptr<Communicator> join_launched_ranks() {
    if (!has_company()) {
        return nullptr;
    }
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    auto ranks = std::make_unique<MpiCommunicator>();
    return ranks->size() > 1 ? std::move(ranks) : nullptr;
}

}  // namespace brisk
