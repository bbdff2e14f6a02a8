#include "backend/cpu/team.h"

#include <omp.h>

#include <algorithm>
#include <thread>
#include <utility>

namespace brisk::cpu {
namespace {

// About 20 microseconds of spinning, then a few hundred in which another thread may have the core.
constexpr int busy_spins = 1000;
constexpr int polite_spins = 1000;

void relax() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("isb");
#endif
}

}  // namespace

void Team::Signal::raise() {
    ++count_;
    if (sleepers_ > 0) {
        count_.notify_all();
    }
}

void Team::Signal::wait_for(std::uint32_t count) {
    for (int spin = 0; spin < busy_spins + polite_spins; ++spin) {
        if (count_.load(std::memory_order_acquire) == count) {
            return;
        }
        spin < busy_spins ? relax() : std::this_thread::yield();
    }
    ++sleepers_;
    for (std::uint32_t seen = count_; seen != count; seen = count_) {
        count_.wait(seen);
    }
    --sleepers_;
}

void Team::assemble(const std::function<void()>& work) {
    if (size() == 1) {
        work();
        return;
    }
    started_.reset();
    finished_.reset();
    jobs_expected_ = 0;
    std::exception_ptr failure;
#pragma omp parallel num_threads(size())
    if (const int thread = omp_get_thread_num(); thread == 0) {
        lead(work, omp_get_num_threads(), failure);
    } else {
        follow(thread, omp_get_num_threads());
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

void Team::lead(const std::function<void()>& work, int thread_count, std::exception_ptr& failure) {
    thread_count_ = thread_count;
    try {
        work();
    } catch (...) {
        failure = std::current_exception();
    }
    thread_count_ = 1;
    job_ = nullptr;
    started_.raise();
}

void Team::follow(int thread, int thread_count) {
    for (std::uint32_t job = 1;; ++job) {
        started_.wait_for(job);
        if (job_ == nullptr) {
            return;
        }
        run_domains(thread, thread_count);
        finished_.raise();
    }
}

void Team::dispatch() {
    if (thread_count_ > 1) {
        started_.raise();
    }
    run_domains(0, thread_count_);
    if (thread_count_ > 1) {
        jobs_expected_ += thread_count_ - 1;
        finished_.wait_for(jobs_expected_);
    }
    const auto failed = std::ranges::find_if(failures_, [](const auto& failure) { return failure != nullptr; });
    if (failed != failures_.end()) {
        const std::exception_ptr first = *failed;
        std::ranges::fill(failures_, nullptr);
        std::rethrow_exception(first);
    }
}

void Team::run_domains(int thread, int thread_count) {
    for (int domain = thread; domain < size(); domain += thread_count) {
        try {
            call_(job_, domain);
        } catch (...) {
            failures_[domain] = std::current_exception();
        }
    }
}

}  // namespace brisk::cpu
