#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace brisk {

/// Thrown on the other ranks when one has called `report_failure`.
struct FailureElsewhere {};

/// The processes of a job. All ranks make the same calls in the same order. Each exchange starts with a roll call, so a
/// rank that has failed can answer whichever comes next, and none is left waiting.
class Communicator {
public:
    struct Place {
        int rank = 0, size = 1;
    };
    /// What this rank has sent. A sum or roll call counts as one message.
    struct Traffic {
        double bytes = 0, messages = 0;
    };

    Communicator(Place in_job, Place on_machine) : in_job_(in_job), on_machine_(on_machine) {}
    virtual ~Communicator() = default;

    int rank() const { return in_job_.rank; }
    int size() const { return in_job_.size; }
    const Place& on_machine() const { return on_machine_; }
    const Traffic& traffic() const { return traffic_; }

    /// Gives the greatest of all ranks' values.
    double roll_call(double value = 0);
    void report_failure();

    /// `T` is made of doubles.
    template <class T>
    void sum(std::span<T> values) {
        static_assert(std::is_trivially_copyable_v<T> && alignof(T) == alignof(double));
        reduce({reinterpret_cast<double*>(values.data()), values.size_bytes() / sizeof(double)}, Reduction::sum);
    }
    template <class T>
    T sum_of(T value) {
        sum(std::span{&value, 1});
        return value;
    }
    void take_greatest(std::span<double> values) { reduce(values, Reduction::greatest); }

    /// Each has an entry for each rank, and the sizes of two ranks' entries for each other must agree.
    void exchange(std::span<const std::span<const std::byte>> outgoing, std::span<const std::span<std::byte>> incoming);

    /// Sends each rank its string or vector, and returns those that came.
    template <class Message>
    std::vector<Message> deliver(const std::vector<Message>& messages) {
        std::vector<std::uint64_t> sizes;
        std::vector<std::span<const std::byte>> outgoing;
        for (const Message& message : messages) {
            sizes.push_back(message.size());
            outgoing.push_back(std::as_bytes(std::span{message}));
        }
        roll_call();
        exchange_sizes(sizes);
        std::vector<Message> received(size());
        std::vector<std::span<std::byte>> incoming;
        for (int other = 0; other < size(); ++other) {
            received[other].resize(sizes[other]);
            incoming.push_back(std::as_writable_bytes(std::span{received[other]}));
        }
        exchange(outgoing, incoming);
        return received;
    }

    /// Returns once all ranks have come, and leaves the core to others meanwhile.
    virtual void meet_patiently() = 0;

protected:
    enum class Reduction { sum, greatest };

    virtual void reduce_unchecked(std::span<double> values, Reduction how) = 0;
    virtual void exchange_unchecked(std::span<const std::span<const std::byte>> outgoing,
                                    std::span<const std::span<std::byte>> incoming) = 0;
    virtual void exchange_sizes(std::span<std::uint64_t> sizes) = 0;

private:
    void reduce(std::span<double> values, Reduction how);

    Place in_job_, on_machine_;
    Traffic traffic_;
};

}  // namespace brisk
