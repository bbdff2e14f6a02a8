#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <vector>

#include "backend/cpu/buffer.h"
#include "backend/cpu/cluster.h"

namespace brisk::cpu {

/// The threads of a run. Work is cut into a fixed number of domains, so results do not depend on how many threads
/// OpenMP really supplies.
class Team {
public:
    explicit Team(int domain_count) : failures_(domain_count) {}

    int size() const { return static_cast<int>(failures_.size()); }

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
    /// A count that threads can wait for: they spin at first, and sleep if it takes long.
    class alignas(cache_line) Signal {
    public:
        void reset() { count_ = 0; }
        void raise();
        void wait_for(std::uint32_t count);

    private:
        std::atomic<std::uint32_t> count_ = 0;
        std::atomic<int> sleepers_ = 0;
    };

    void lead(const std::function<void()>& work, int thread_count, std::exception_ptr& failure);
    void follow(int thread, int thread_count);
    void dispatch();
    void run_domains(int thread, int thread_count);

    Signal started_, finished_;
    const void* job_ = nullptr;  ///< Null dismisses the followers.
    void (*call_)(const void*, int) = nullptr;
    std::vector<std::exception_ptr> failures_;
    int thread_count_ = 1;
    std::uint32_t jobs_expected_ = 0;
};

}  // namespace brisk::cpu
