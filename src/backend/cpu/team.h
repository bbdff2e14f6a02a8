#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <vector>

#include "backend/cpu/cluster.h"

namespace brisk::cpu {

struct Rank;

/// The threads of a run. Work is cut into a fixed number of domains, so results do not depend on how many threads
/// OpenMP really supplies.
class Team {
public:
    explicit Team(int domain_count, const Rank* rank = nullptr) : rank_(rank), domains_(domain_count) {}

    /// None unless other processes have other atoms of the system. Only the leading thread may call them.
    const Rank* rank() const { return rank_; }

    int size() const { return static_cast<int>(domains_.size()); }

    /// A domain's part of `count` like items.
    Span share(std::size_t count, int domain) const { return {count * domain / size(), count * (domain + 1) / size()}; }

    /// Runs `work` on this thread while the others stand by for `for_each_domain`. One parallel region for many steps
    /// makes a phase cost two cache-line transfers and no system call.
    void assemble(const std::function<void()>& work);

    /// Calls `job(domain)` for all domains and waits. If some throw, the first domain's exception is passed on.
    template <class Job>
    void for_each_domain(const Job& job) {
        job_ = &job;
        call_ = [](const void* erased, int domain) { (*static_cast<const Job*>(erased))(domain); };
        dispatch();
    }

private:
    /// A count that threads can wait for.
    class alignas(cache_line) Signal {
    public:
        std::uint64_t count() const { return count_; }
        void raise();
        /// Returns whether the count was reached.
        bool spin_for(std::uint64_t count, int spins) const;
        /// Spins at first, and sleeps if it takes long.
        void wait_for(std::uint64_t count);

    private:
        std::atomic<std::uint64_t> count_ = 0;
        std::atomic<int> sleepers_ = 0;
        std::mutex mutex_;
        std::condition_variable raised_;
    };

    struct alignas(cache_line) Domain {
        std::atomic<std::uint64_t> last_phase = 0;  ///< The last one that a thread has claimed.
        std::exception_ptr failure;
    };

    void lead(const std::function<void()>& work, int thread_count, std::exception_ptr& failure);
    void follow(int thread, int thread_count, std::uint64_t last_phase);
    void dispatch();
    void run_unclaimed(std::uint64_t phase, int first_domain, int stride);

    Signal phases_started_, domains_finished_;
    const Rank* rank_;
    const void* job_ = nullptr;
    void (*call_)(const void*, int) = nullptr;
    std::atomic<bool> is_dismissed_ = false, has_failure_ = false;
    int thread_count_ = 1;
    std::vector<Domain> domains_;
};

}  // namespace brisk::cpu
