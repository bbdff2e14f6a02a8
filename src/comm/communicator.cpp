#include "comm/communicator.h"

#include <array>

namespace brisk {

double Communicator::roll_call(double value) {
    std::array answer{0.0, value};
    reduce_unchecked(answer, Reduction::greatest);
    traffic_ = {traffic_.bytes + sizeof answer, traffic_.messages + 1};
    if (answer[0] != 0) {
        throw FailureElsewhere{};
    }
    return answer[1];
}

void Communicator::report_failure() {
    std::array answer{1.0, 0.0};
    reduce_unchecked(answer, Reduction::greatest);
}

void Communicator::reduce(std::span<double> values, Reduction how) {
    roll_call();
    reduce_unchecked(values, how);
    traffic_ = {traffic_.bytes + static_cast<double>(values.size_bytes()), traffic_.messages + 1};
}

void Communicator::exchange(std::span<const std::span<const std::byte>> outgoing,
                            std::span<const std::span<std::byte>> incoming) {
    roll_call();
    exchange_unchecked(outgoing, incoming);
    for (int other = 0; other < size(); ++other) {
        if (other != rank() && !outgoing[other].empty()) {
            traffic_ = {traffic_.bytes + static_cast<double>(outgoing[other].size()), traffic_.messages + 1};
        }
    }
}

}  // namespace brisk
