#include <gmock/gmock.h>

#include "backend/common/every_backend.h"
#include "plan/long_range/long_range.h"
#include "support/molecular_frames.h"
#include "support/molecules.h"

namespace brisk::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Sample charged(Sample sample) {
    add_reaction_field(sample.system, {.cutoff = sample.system.force_field.cutoff(), .inside_over_outside = 0});
    return sample;
}

/// Puts the second water molecule's oxygen `gap` from the first's.
void push_together(Sample& sample, double gap) {
    std::vector<Vec3d>& positions = sample.state.positions;
    const Vec3d target = positions[0] + Vec3d{gap, 0, 0};
    for (const std::size_t atom : {5, 4, 3}) {
        positions[atom] = target + (positions[atom] - positions[3]);
    }
}

TEST_P(EveryBackend, EvaluatesOneMolecularStateAfterAnother) {
    Sample sample = charged(water({.cells = {5, 5, 6}}));
    Evaluator evaluator = unaudited().evaluator(sample.system, sample.state, 5);
    const auto check = [&] {
        constexpr Fields fields{.totals = true, .forces = true};
        const Frame frame = evaluator.evaluate(sample.state, fields);
        const Frame expected = evaluate(sample);
        const double tolerance = is_mixed() ? 1e-4 : 1e-9;
        EXPECT_LT(relative_error(frame.forces, expected.forces), tolerance);
        EXPECT_NEAR(frame.totals.van_der_waals / expected.totals.van_der_waals, 1, tolerance);
    };
    check();
    jiggle(sample, 0.002, 1);
    check();
    std::rotate(sample.state.positions.begin(), sample.state.positions.begin() + 33, sample.state.positions.end());
    check();
    sample.state.box.lengths.z *= 1.1;
    check();

    const State sound = sample.state;
    push_together(sample, 0);
    EXPECT_THROW(evaluator.evaluate(sample.state, {.totals = true}), Error);
    sample.state = sound;
    check();
}

TEST_P(EveryBackend, MinimisesOverlappingMoleculesOrNamesThem) {
    if (GetParam().kind == BackendKind::reference) {
        GTEST_SKIP();
    }
    for (const double gap : {0.3, 1e-3, 1e-10}) {
        Sample sample = charged(water({.cells = {5, 5, 6}}));
        push_together(sample, gap * 0.3166);
        try {
            const MinimisationReport report = unaudited().minimise(
                sample.system, sample.state,
                {.method = Minimisation::Method::lbfgs, .most_iterations = 300, .largest_force = 1000});
            EXPECT_EQ(report.end, MinimisationReport::End::small_forces) << gap;
            EXPECT_GT(
                squared_length(sample.state.box.shortest_image(sample.state.positions[3] - sample.state.positions[0])),
                square(0.24));
            EXPECT_LT(constraint_error(sample.system, sample.state), 1e-9);
        } catch (const Error& error) {
            // Such forces are beyond the range of a float.
            EXPECT_TRUE(is_mixed()) << gap;
            EXPECT_THAT(error.what(), AllOf(HasSubstr("atom 1"), HasSubstr("atom 4")));
        }
    }
}

}  // namespace
}  // namespace brisk::test
