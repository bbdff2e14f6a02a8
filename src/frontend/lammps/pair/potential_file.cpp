#include "frontend/lammps/pair/potential_file.h"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <sstream>

namespace brisk::lammps {

namespace {

constexpr double kilocalories_per_mole_in_an_electronvolt = 23.060549;

std::string locate(Words& command) {
    namespace fs = std::filesystem;
    const fs::path name = command.word("the potential file");
    std::error_code ignored;
    if (fs::exists(name, ignored)) {
        return name;
    }
    const char* variable = std::getenv("LAMMPS_POTENTIALS");
    std::istringstream folders(variable != nullptr ? variable : "");
    for (std::string folder; std::getline(folders, folder, ':');) {
        if (const fs::path path = folder / name.filename(); fs::exists(path, ignored)) {
            return path;
        }
    }
    command.fail(fmt::format("cannot find the potential file \"{}\"", name.string()),
                 variable != nullptr ? fmt::format("nor is it in LAMMPS_POTENTIALS, which is {}", variable)
                                     : "give its path, or set LAMMPS_POTENTIALS to its folder");
}

/// From the UNITS: tag on the first line.
double find_energy_factor(const std::string& path, const Units& units) {
    LineReader reader(path, {.comment = 0});
    if (!reader.next_words()) {
        return 1;
    }
    Words& words = reader.words();
    while (!words.done() && !words.accept("UNITS:")) {
        words.seek(words.position() + 1);
    }
    const std::string_view tag = words.done() ? units.name : words.word("the units");
    if (tag == units.name) {
        return 1;
    }
    if (tag == "metal" && units.name == "real") {
        return kilocalories_per_mole_in_an_electronvolt;
    }
    if (tag == "real" && units.name == "metal") {
        return 1 / kilocalories_per_mole_in_an_electronvolt;
    }
    words.fail(fmt::format("this file is in {} units, but the script uses {}", tag, units.name),
               "only metal and real convert");
}

}  // namespace

PotentialFile::PotentialFile(Words& command, const Units& units) : PotentialFile(locate(command), units) {}

PotentialFile::PotentialFile(std::string path, const Units& units)
    : path_(std::move(path)), energy_factor_(find_energy_factor(path_, units)), reader_(path_) {}

void PotentialFile::skip_line(std::string_view what) {
    if (!reader_.next_line()) {
        fail_at_end(what);
    }
}

Words* PotentialFile::find_line() { return reader_.next_words() ? &reader_.words() : nullptr; }

Words& PotentialFile::next_line(std::string_view what) {
    if (!reader_.next_words()) {
        fail_at_end(what);
    }
    return reader_.words();
}

Words* PotentialFile::find_word() { return reader_.words().done() ? find_line() : &reader_.words(); }

Words& PotentialFile::next_word(std::string_view what) {
    return reader_.words().done() ? next_line(what) : reader_.words();
}

std::vector<double> PotentialFile::take_numbers(std::size_t count, std::string_view what, double factor) {
    std::vector<double> numbers;
    while (numbers.size() < count) {
        numbers.push_back(factor * next_word(what).real(what));
    }
    return numbers;
}

void PotentialFile::fail_at_end(std::string_view what) const {
    throw InputError(fmt::format("{}:{}: the file ends where {} should follow", path_, reader_.line_number(), what));
}

std::vector<std::optional<std::string>> take_elements(Words& words, const World& world, const TypeBlock& block) {
    const int count = world.type_count();
    if (block.rows.first != 0 || block.columns.first != 0 || block.rows.last != count - 1 ||
        block.columns.last != count - 1) {
        words.fail_line("this style takes all types at once", "write pair_coeff * *");
    }
    if (words.remaining() != static_cast<std::size_t>(count)) {
        words.fail_at(std::min(words.size(), words.position() + count),
                      fmt::format("there are {} atom types, but {} element names", count, words.remaining()),
                      "give an element or NULL for each type");
    }
    std::vector<std::optional<std::string>> elements(count);
    for (std::optional<std::string>& element : elements) {
        if (!words.accept("NULL")) {
            element = words.word("the element");
        }
    }
    return elements;
}

}  // namespace brisk::lammps
