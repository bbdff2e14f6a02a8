#include "engine/output_thread.h"

namespace brisk {
namespace {

// Frames with atoms can be gigabytes; those with totals alone are cheap to queue.
constexpr std::size_t most_waiting_with_atoms = 1;
constexpr std::size_t most_waiting_without_atoms = 256;

bool has_atoms(const Frame& frame) {
    return !(frame.state.positions.empty() && frame.state.velocities.empty() && frame.forces.empty() &&
             frame.atom_energies.empty() && frame.atom_virials.empty() && frame.state.atom_columns.empty());
}

}  // namespace

OutputThread::~OutputThread() {
    {
        const std::lock_guard lock(mutex_);
        closed_ = true;
    }
    changed_.notify_all();
    if (thread_.joinable()) {
        thread_.join();
    }
}

void OutputThread::submit(Frame frame, std::vector<Observer*> observers) {
    if (!thread_.joinable()) {
        thread_ = std::thread([this] { deliver_until_closed(); });
    }
    std::unique_lock lock(mutex_);
    wait_for_backlog(lock, has_atoms(frame) ? most_waiting_with_atoms : most_waiting_without_atoms);
    queue_.push_back({std::move(frame), std::move(observers)});
    changed_.notify_all();
}

void OutputThread::deliver(const Frame& frame, const std::vector<Observer*>& observers) {
    drain();
    for (Observer* observer : observers) {
        observer->observe(frame);
    }
}

void OutputThread::drain() {
    std::unique_lock lock(mutex_);
    wait_for_backlog(lock, 0);
}

void OutputThread::wait_for_backlog(std::unique_lock<std::mutex>& lock, std::size_t most) {
    changed_.wait(lock, [&] { return failure_ || queue_.size() <= most; });
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

void OutputThread::deliver_until_closed() {
    std::unique_lock lock(mutex_);
    while (!failure_) {
        changed_.wait(lock, [&] { return closed_ || !queue_.empty(); });
        if (queue_.empty()) {
            return;
        }
        const Delivery& delivery = queue_.front();
        lock.unlock();
        std::exception_ptr failure;
        try {
            for (Observer* observer : delivery.observers) {
                observer->observe(delivery.frame);
            }
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        failure_ = failure;
        queue_.pop_front();
        changed_.notify_all();
    }
}

}  // namespace brisk
