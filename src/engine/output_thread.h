#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "engine/observer.h"

namespace brisk {

/// Hands frames to observers while the run goes on.
class OutputThread {
public:
    /// Delivers what is waiting, so that a failed run keeps its earlier output.
    ~OutputThread();

    /// Waits while too many frames are queued. Rethrows an observer's exception.
    void submit(Frame frame, std::vector<Observer*> observers);
    /// Like `submit` and `drain`, but on this thread. A short run thus never starts the other.
    void deliver(const Frame& frame, const std::vector<Observer*>& observers);
    /// Waits until all frames are delivered. Rethrows an observer's exception.
    void drain();

private:
    struct Delivery {
        Frame frame;
        std::vector<Observer*> observers;
    };

    void deliver_until_closed();
    void wait_for_backlog(std::unique_lock<std::mutex>& lock, std::size_t most);

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Delivery> queue_;  ///< The front one stays here until it has been delivered.
    std::exception_ptr failure_;
    bool closed_ = false;
    std::thread thread_;
};

}  // namespace brisk
