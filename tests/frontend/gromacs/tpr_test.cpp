#include <random>

#include "frontend/gromacs/differences.h"
#include "frontend/gromacs/inputs.h"

namespace brisk::gromacs {
namespace {

using Tpr = Inputs;

TEST_F(Tpr, HoldsWhatTheTextFilesGive) {
    const std::optional<RunInput> text = read_text_inputs(zoo_inputs(), problems);
    ASSERT_TRUE(text);
    for (const char* name : {"2022.tpr", "2024.tpr", "2026.tpr"}) {
        const std::optional<RunInput> binary = read_tpr(zoo(name), problems);
        ASSERT_TRUE(binary) << name;
        EXPECT_THAT(differences(*text, *binary), testing::IsEmpty()) << name;
        EXPECT_EQ(binary->parameters.rcoulomb, 1.1);
    }
    expect(Severity::unsupported);
}

TEST_F(Tpr, TheZooHasEveryFunction) {
    const Topology topology = read_tpr(zoo("2026.tpr"), problems).value().topology;
    for (const FunctionInfo& function : functions) {
        const auto has_it = [&](const MoleculeType& molecule) {
            return molecule.interactions[function.function].size() > 0;
        };
        EXPECT_TRUE(std::ranges::any_of(topology.molecule_types, has_it)) << function.name;
    }
}

TEST_F(Tpr, UnsupportedFeaturesAreAllNamed) {
    read_tpr(zoo("unsupported.tpr"), problems);
    EXPECT_THAT(messages(Severity::error), testing::IsEmpty());
    expect(Severity::unsupported, "free-energy", "pull", "rotation", "accelerate", "electric field");
}

TEST_F(Tpr, AnUnknownVersionIsRefusedByNumber) {
    std::string bytes = contents(zoo("2026.tpr"));
    const std::size_t version = bytes.find(std::string("\0\0\0\4\0\0\0\x8a", 8)) + 7;
    for (const int number : {116, 139}) {
        bytes[version] = static_cast<char>(number);
        EXPECT_FALSE(read_tpr(write("a.tpr", bytes), problems));
        expect(Severity::error, "a.tpr: this is a run input of version " + std::to_string(number));
    }
}

TEST_F(Tpr, OtherAndShortenedFilesAreRefused) {
    EXPECT_FALSE(read_tpr(zoo("conf.gro"), problems));
    expect(Severity::error, "not a .tpr file");
    EXPECT_FALSE(read_tpr(folder / "none.tpr", problems));
    expect(Severity::error, "none.tpr: cannot open");
    const std::string bytes = contents(zoo("2026.tpr"));
    for (std::size_t size = 20; size + 4 < bytes.size(); size += size / 3) {
        EXPECT_FALSE(read_tpr(write("a.tpr", bytes.substr(0, size)), problems));
        expect(Severity::error, "cut short");
    }
}

TEST_F(Tpr, DamageGivesAProblemOrAConsistentInput) {
    const std::string bytes = contents(zoo("2026.tpr"));
    std::mt19937 random(1);
    for (int trial = 0; trial < 500; ++trial) {
        std::string damaged = bytes;
        damaged[random() % bytes.size()] = static_cast<char>(trial % 2 == 0 ? 0x7f : random());
        problems = {};
        if (const std::optional<RunInput> input = read_tpr(write("a.tpr", damaged), problems)) {
            EXPECT_EQ(input->start.positions.size(), input->topology.atom_count());
        } else {
            EXPECT_GT(problems.count(Severity::error) + problems.count(Severity::unsupported), 0);
        }
    }
}

}  // namespace
}  // namespace brisk::gromacs
