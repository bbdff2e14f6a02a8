#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "frontend/gromacs/input/run_input.h"

namespace brisk::gromacs {

/// A scratch folder, and the problems that reading its files has found.
class Inputs : public testing::Test {
protected:
    Inputs() { std::filesystem::create_directories(folder); }
    ~Inputs() override { std::filesystem::remove_all(folder); }

    std::string write(const std::string& name, std::string_view text) const {
        std::filesystem::create_directories((folder / name).parent_path());
        std::ofstream(folder / name, std::ios::binary) << text;
        return folder / name;
    }

    static std::string contents(const std::string& path) {
        std::ostringstream text;
        text << std::ifstream(path, std::ios::binary).rdbuf();
        return text.str();
    }

    /// A small system with every function.
    static std::string zoo(const std::string& name) { return BRISK_ZOO "/" + name; }
    static TextInputs zoo_inputs() {
        return {zoo("grompp.mdp"), zoo("conf.gro"), zoo("topol.top"), "", zoo("conf.gro")};
    }

    std::vector<std::string> messages(Severity severity) const {
        std::vector<std::string> found;
        for (const Problem& problem : problems.list()) {
            if (problem.severity == severity) {
                found.push_back(problem.message);
            }
        }
        return found;
    }

    /// Checks that there is one problem of a severity for each of `parts`, and starts afresh.
    template <class... Parts>
    void expect(Severity severity, const Parts&... parts) {
        EXPECT_THAT(messages(severity), testing::UnorderedElementsAre(testing::HasSubstr(parts)...));
        problems = {};
    }

    const std::filesystem::path folder =
        std::filesystem::path(testing::TempDir()) / ("brisk-gromacs-" + std::to_string(getpid()));
    Problems problems;
};

}  // namespace brisk::gromacs
