#include "engine/simulation.h"

#include <gmock/gmock.h>

#include "model/pair_layer_builder.h"
#include "support/frames.h"

namespace brisk {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::int64_t> steps_of(const test::Recorder& recorder) {
    std::vector<std::int64_t> steps;
    for (const Frame& frame : recorder.frames) {
        steps.push_back(frame.state.step);
    }
    return steps;
}

std::string choice_for(test::Sample sample, std::int64_t steps, const EngineOptions& options = {}) {
    std::string choice;
    Simulation(options).run(sample.system, sample.state, test::constant_energy(steps), {},
                            {.started = [&](const std::string& text) { choice = text; }});
    return choice;
}

TEST(Simulation, EachObserverGetsItsOwnSteps) {
    test::Sample sample = test::warm_fluid({3, 3, 3});
    sample.state.step = 6;
    test::Recorder every_third(3, {.totals = true});
    test::Recorder every_fifth(5, {.positions = true});
    const std::array<Observer*, 2> observers{&every_third, &every_fifth};
    Simulation({}).run(sample.system, sample.state, test::constant_energy(10), observers);
    EXPECT_THAT(steps_of(every_third), ElementsAre(6, 9, 12, 15));
    EXPECT_THAT(steps_of(every_fifth), ElementsAre(10, 15));
    EXPECT_EQ(sample.state.step, 16);
}

TEST(Simulation, AnObserversFailureEndsTheRunAndKeepsTheState) {
    struct FullDisk : test::Recorder {
        using Recorder::Recorder;
        void observe(const Frame& frame) override {
            if (frame.state.step == 4) {
                throw Error("the disk is full");
            }
            Recorder::observe(frame);
        }
    };
    test::Sample sample = test::warm_fluid({3, 3, 3});
    const std::vector<Vec3d> start = sample.state.positions;
    FullDisk writer(2, {.totals = true});
    const std::array<Observer*, 1> observers{&writer};
    EXPECT_THAT([&] { Simulation({}).run(sample.system, sample.state, test::constant_energy(50), observers); },
                ThrowsMessage<Error>(HasSubstr("the disk is full")));
    EXPECT_THAT(steps_of(writer), ElementsAre(0, 2));
    EXPECT_EQ(sample.state.positions, start);
}

TEST(Simulation, OnlyDynamicsDefaultsToMixedPrecision) {
    EXPECT_THAT(choice_for(test::warm_fluid({3, 3, 3}), 0), HasSubstr("double precision"));
    EXPECT_THAT(choice_for(test::warm_fluid({3, 3, 3}), 1), HasSubstr("mixed precision"));
}

TEST(Simulation, LengthsInMetresGetDoublePrecision) {
    test::Sample argon = test::make_sample(test::cubic_box(3e-9), {{0, 0, 0}, {4e-10, 0, 0}});
    argon.system.force_field.pair_layers = {
        uniform_layer(LennardJones{}, flatten(LennardJones::prepare(1.65e-21, 3.4e-10)), {.cutoff = 1e-9})};
    EXPECT_THAT(choice_for(argon, 1), HasSubstr("double precision"));
    EXPECT_THAT([&] { choice_for(argon, 1, {.precision = Precision::mixed}); },
                ThrowsMessage<Error>(HasSubstr("outside the range of mixed precision")));
}

TEST(Simulation, ACoefficientTooSmallForAFloatGetsDoublePrecision) {
    test::Sample argon = test::make_sample(test::cubic_box(0.1), {{0, 0, 0}, {4e-4, 0, 0}});
    argon.system.force_field.pair_layers = {
        uniform_layer(LennardJones{}, flatten(LennardJones::prepare(1.65e-6, 3.4e-4)), {.cutoff = 0.025})};
    EXPECT_THAT(choice_for(argon, 1), HasSubstr("double precision"));
}

TEST(Simulation, RefusesACutOffOfCountlessBoxes) {
    EXPECT_THAT([] { choice_for(test::make_sample(test::cubic_box(1e-3), {{}}), 0); },
                ThrowsMessage<Error>(HasSubstr("periodic images")));
}

TEST(Simulation, RefusesADeviceThatIsNotThere) {
    const EngineOptions options{.backend = BackendKind::cpu, .device = 99};
    EXPECT_THAT(
        [&] {
            choice_for(test::warm_fluid({3, 3, 3}), 0, options);
        },
        ThrowsMessage<Error>(HasSubstr("there is no device 99")));
}

}  // namespace
}  // namespace brisk
