#include "backend/cpu/team.h"

#include <gmock/gmock.h>

#include <chrono>
#include <stdexcept>
#include <string>
#include <thread>

namespace brisk::cpu {
namespace {

TEST(Team, EachPhaseSeesAllOfThePreviousOne) {
    Team team(3);
    std::vector<int> values{1, 2, 3}, next(3);
    team.assemble([&] {
        for (int phase = 0; phase < 301; ++phase) {
            team.for_each_domain([&](int domain) { next[domain] = values[(domain + 1) % 3] + 1; });
            values.swap(next);
        }
    });
    EXPECT_THAT(values, testing::ElementsAre(303, 304, 302));
}

TEST(Team, WakesThreadsThatFellAsleep) {
    Team team(2);
    std::vector<int> calls(2);
    const auto pause = [] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };
    team.assemble([&] {
        pause();
        team.for_each_domain([&](int domain) {
            ++calls[domain];
            if (domain == 1) {
                pause();
            }
        });
    });
    EXPECT_THAT(calls, testing::ElementsAre(1, 1));
}

TEST(Team, PassesOnTheFirstFailureAndGoesOnWorking) {
    Team team(4);
    const auto fail_from = [&](int first) {
        team.assemble([&] {
            team.for_each_domain([&](int domain) {
                if (domain >= first) {
                    throw std::runtime_error(std::to_string(domain));
                }
            });
        });
    };
    EXPECT_THAT([&] { fail_from(2); }, testing::ThrowsMessage<std::runtime_error>(testing::StrEq("2")));
    EXPECT_NO_THROW(fail_from(4));
}

}  // namespace
}  // namespace brisk::cpu
