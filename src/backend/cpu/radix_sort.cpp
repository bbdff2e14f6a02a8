#include "backend/cpu/radix_sort.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace brisk::cpu {
namespace {

constexpr int narrowest_digit = 4;
constexpr int widest_digit = 11;

int divide_up(int a, int b) { return (a + b - 1) / b; }

}  // namespace

void RadixSort::operator()(Team& team, Buffer<Record>& records, int key_bits) {
    spare_.reset(records.size());
    counts_.resize(team.size());
    // Each domain reads the counts of all domains, which should not take longer than moving its own records.
    const auto affordable = static_cast<int>(std::bit_width(records.size() / team.size() / team.size()));
    int passes = divide_up(key_bits, std::clamp(affordable + 1, narrowest_digit, widest_digit));
    for (int done = 0; done < key_bits; --passes) {
        const int digit_bits = divide_up(key_bits - done, passes);
        sort_by_digit(team, records, payload_bits + done, digit_bits);
        done += digit_bits;
    }
}

void RadixSort::sort_by_digit(Team& team, Buffer<Record>& records, int shift, int digit_bits) {
    const std::uint32_t digit_count = 1U << digit_bits;
    const auto for_each_record = [&](int domain, auto visit) {
        const Span share = team.share(records.size(), domain);
        const std::uint32_t mask = digit_count - 1;
        const int bits = shift;
        for (const Record *record = records.data() + share.begin, *end = record + share.size(); record != end;
             ++record) {
            visit(*record, static_cast<std::uint32_t>(*record >> bits) & mask);
        }
    };
    team.for_each_domain([&](int domain) {
        counts_[domain].assign_zeros(digit_count);
        for_each_record(domain, [counts = counts_[domain].data()](Record, std::uint32_t digit) { ++counts[digit]; });
    });
    team.for_each_domain([&](int domain) {
        std::array<std::uint32_t, 1U << widest_digit> next, totals;
        std::fill_n(totals.begin(), digit_count, 0);
        for (int other = 0; other < team.size(); ++other) {
            if (other == domain) {
                std::copy_n(totals.begin(), digit_count, next.begin());
            }
            std::transform(totals.begin(), totals.begin() + digit_count, counts_[other].data(), totals.begin(),
                           std::plus{});
        }
        for (std::uint32_t digit = 0, before = 0; digit < digit_count; before += totals[digit++]) {
            next[digit] += before;
        }
        for_each_record(domain, [&next, sorted = spare_.data()](Record record, std::uint32_t digit) {
            sorted[next[digit]++] = record;
        });
    });
    std::swap(records, spare_);
}

}  // namespace brisk::cpu
