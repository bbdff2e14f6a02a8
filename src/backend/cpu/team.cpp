#include "backend/cpu/team.h"

#include <omp.h>

#include <utility>

namespace brisk::cpu {
namespace {

// A thousand spins take 15 to 40 microseconds.
constexpr int spins_before_helping = 500;
constexpr int spins_before_sleep = 2000;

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
        const std::lock_guard lock(mutex_);
        raised_.notify_all();
    }
}

bool Team::Signal::spin_for(std::uint64_t count, int spins) const {
    for (; spins > 0 && count_ < count; --spins) {
        relax();
    }
    return spins > 0;
}

// Not std::atomic::wait: it yields first, which on a busy machine gives away whole time slices.
void Team::Signal::wait_for(std::uint64_t count) {
    if (!spin_for(count, spins_before_sleep)) {
        std::unique_lock lock(mutex_);
        ++sleepers_;
        raised_.wait(lock, [&] { return count_ >= count; });
        --sleepers_;
    }
}

void Team::assemble(const std::function<void()>& work) {
    if (size() == 1) {
        work();
        return;
    }
    is_dismissed_ = false;
    const std::uint64_t last_phase = phases_started_.count();
    std::exception_ptr failure;
#pragma omp parallel num_threads(size())
    if (const int thread = omp_get_thread_num(); thread == 0) {
        lead(work, omp_get_num_threads(), failure);
    } else {
        follow(thread, omp_get_num_threads(), last_phase);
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
    is_dismissed_ = true;
    for_each_domain([](int /*domain*/) {});
}

void Team::follow(int thread, int thread_count, std::uint64_t last_phase) {
    while (!is_dismissed_) {
        phases_started_.wait_for(last_phase + 1);
        last_phase = phases_started_.count();
        run_unclaimed(last_phase, thread, thread_count);
    }
}

void Team::dispatch() {
    phases_started_.raise();
    const std::uint64_t phase = phases_started_.count();
    run_unclaimed(phase, 0, thread_count_);
    if (!domains_finished_.spin_for(phase * size(), spins_before_helping)) {
        // A thread that has not started by now has no core.
        run_unclaimed(phase, 0, 1);
        domains_finished_.wait_for(phase * size());
    }
    if (has_failure_) {
        has_failure_ = false;
        std::exception_ptr first;
        for (Domain& domain : domains_) {
            const std::exception_ptr failure = std::exchange(domain.failure, nullptr);
            first = first ? first : failure;
        }
        std::rethrow_exception(first);
    }
}

void Team::run_unclaimed(std::uint64_t phase, int first_domain, int stride) {
    for (int index = first_domain; index < size(); index += stride) {
        Domain& domain = domains_[index];
        if (std::uint64_t unclaimed = phase - 1; domain.last_phase.compare_exchange_strong(unclaimed, phase)) {
            try {
                call_(job_, index);
            } catch (...) {
                domain.failure = std::current_exception();
                has_failure_ = true;
            }
            domains_finished_.raise();
        }
    }
}

}  // namespace brisk::cpu
