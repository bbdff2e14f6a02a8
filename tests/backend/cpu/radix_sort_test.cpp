#include "backend/cpu/radix_sort.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace brisk::cpu {
namespace {

TEST(RadixSort, IsStableForAnyKeyWidthAndTeam) {
    using Record = RadixSort::Record;
    std::mt19937_64 random(1);
    RadixSort sort;
    for (const int key_bits : {0, 1, 11, 12, 33, 88}) {
        for (const std::size_t count : {0, 1, 5, 3000}) {
            Buffer<Record> records;
            records.reset(count);
            for (std::size_t index = 0; index < count; ++index) {
                const Record key = (Record{random()} << 64 | random()) & ((Record{1} << key_bits) - 1);
                records[index] = key << RadixSort::payload_bits | index;
            }
            std::vector<Record> expected(records.data(), records.data() + count);
            std::ranges::sort(expected);

            Team team(1 + static_cast<int>(random() % 4));
            team.assemble([&] { sort(team, records, key_bits); });
            EXPECT_TRUE(std::equal(expected.begin(), expected.end(), records.data())) << key_bits << ", " << count;
        }
    }
}

}  // namespace
}  // namespace brisk::cpu
