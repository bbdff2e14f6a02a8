#include "engine/pair_audit.h"

#include <gmock/gmock.h>

#include "plan/pair_search.h"
#include "support/samples.h"

namespace brisk {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class PairAudit : public testing::Test {
protected:
    PairAudit() {
        for_each_pair(sample.state.box, sample.state.positions, test::fluid_cutoff,
                      [&](std::size_t i, std::size_t j, const Vec3d& separation) {
                          listed.push_back({static_cast<int>(i), static_cast<int>(j), separation});
                      });
    }

    auto audit() {
        return [this] { return audit_pairs(sample.system, sample.state, listed); };
    }

    test::Sample sample = test::fcc_crystal({2, 2, 2});
    std::vector<ListedPair> listed;
};

TEST_F(PairAudit, CountsTheFourShellsOfTheCrystal) { EXPECT_EQ(audit()(), 32 * (12 + 6 + 24 + 12) / 2); }

TEST_F(PairAudit, FindsAMissingPair) {
    listed.pop_back();
    EXPECT_THAT(audit(), ThrowsMessage<Error>(HasSubstr("listed 0 times")));
}

TEST_F(PairAudit, FindsARepeatedPair) {
    listed.push_back(listed.front());
    EXPECT_THAT(audit(), ThrowsMessage<Error>(HasSubstr("listed 2 times")));
}

TEST_F(PairAudit, FindsAPairThatIsNotThere) {
    listed.push_back({0, 1, {0.3, 0.2, 0.1}});
    EXPECT_THAT(audit(), ThrowsMessage<Error>(HasSubstr("only so in the list")));
}

TEST_F(PairAudit, FindsAWrongImage) {
    listed.front().separation.x += sample.state.box.lengths.x;
    EXPECT_THAT(audit(), ThrowsMessage<Error>(HasSubstr("pair audit failed at step 0")));
}

}  // namespace
}  // namespace brisk
