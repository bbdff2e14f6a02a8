#include <gmock/gmock.h>

#include "backend/cpu/driver.h"
#include "plan/pair_search.h"
#include "support/potentials.h"

namespace brisk::test {
namespace {

using Kind = PairScheme::Kind;
using Lists = PairScheme::Lists;
using SchemeVariant = std::tuple<Kind, Lists, Precision>;

class EachScheme : public testing::TestWithParam<SchemeVariant> {
protected:
    static PairScheme scheme() { return {std::get<Kind>(GetParam()), std::get<Lists>(GetParam())}; }
    static Precision precision() { return std::get<Precision>(GetParam()); }
};

TEST_P(EachScheme, EachPotentialOnEachInstructionSet) {
    for (int set = 0; set < std::ssize(cpu_instruction_sets()); ++set) {
        for (const Potential& potential : pair_potentials()) {
            SCOPED_TRACE(potential.name + " on " + cpu_instruction_sets()[set]);
            Sample sample = bare_mixture({3, 3, 3});
            potential.add_to(sample.system.force_field);
            for (PairLayer& layer : sample.system.force_field.pair_layers) {
                layer.has_tail_correction = layer.has_self_energy = false;
            }
            Driver driver(sample, precision(), 1, set, 1e-9, scheme());
            driver.advance_and_check(1, motion_fields);
            driver.advance_and_check(1, every_field);
        }
    }
}

TEST_P(EachScheme, HotChainsInATiltedBoxOnThreeThreads) {
    Sample sample = warm_fluid({6, 5, 7});
    link_chains(sample, 4);
    sample.system.force_field.pair_layers[0].special_scale = {0.75, 1, 0.5};
    tilt(sample, 2.1, -1.3, 0.7);
    heat(sample, 4, 6);
    Driver driver(sample, precision(), 3, 0, 0.004, scheme());
    driver.advance_and_check(40, motion_fields);
    driver.advance_and_check(1, every_field);
    EXPECT_GT(driver.backend().statistics().list_builds, 0);
}

INSTANTIATE_TEST_SUITE_P(, EachScheme,
                         testing::Combine(testing::Values(Kind::atom, Kind::cluster),
                                          testing::Values(Lists::half, Lists::full),
                                          testing::Values(Precision::mixed, Precision::full)));

TEST(Schemes, WorkIsCounted) {
    const Sample sample = warm_fluid({6, 6, 6});
    const auto work = [&](Kind kind, Lists lists) {
        return Driver(sample, Precision::mixed, 1, 0, 0.005, {kind, lists}).backend().pair_work();
    };
    double pairs_in_range = 0;
    for_each_pair(sample.state.box, sample.state.positions, sample.system.force_field.cutoff(),
                  [&](std::size_t /*i*/, std::size_t /*j*/, const Vec3d& /*separation*/) { pairs_in_range += 0.5; });
    const PairWork atoms = work(Kind::atom, Lists::half);
    const PairWork clusters = work(Kind::cluster, Lists::half);
    EXPECT_GT(atoms.pairs_computed, pairs_in_range);
    EXPECT_GT(clusters.pairs_computed, atoms.pairs_computed);
    EXPECT_EQ(work(Kind::cluster, Lists::full).pairs_computed, 2 * clusters.pairs_computed);
    EXPECT_GT(atoms.list_bytes, clusters.list_bytes + 4 * pairs_in_range);
}

TEST(Schemes, ThoseThatAreMissingAreRefused) {
    Sample sample = bare_mixture({3, 3, 3});
    const auto load = [&](PairScheme scheme) { Driver(sample, Precision::mixed, 1, 0, 0.005, scheme); };
    for (const Kind kind : {Kind::tile, Kind::supercluster, Kind::cell}) {
        EXPECT_THROW(load({kind}), BackendLimit);
    }
    many_body_potentials().front().add_to(sample.system.force_field);
    EXPECT_THROW(load({Kind::atom}), BackendLimit);
    EXPECT_THROW(load({Kind::cluster, Lists::full}), BackendLimit);
    EXPECT_NO_THROW(load({Kind::cluster, Lists::half}));
}

}  // namespace
}  // namespace brisk::test
