#include "frontend/bench/mdbench/settings.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/bench/flag_values.h"
#include "io/line_reader.h"

namespace brisk::bench {
namespace {

using Settings = MdBenchSettings;
using Text = std::string_view;

constexpr std::int64_t most_steps = 1'000'000'000'000;

template <auto Member>
void set_text(Settings& settings, Text /*name*/, Text value) {
    settings.*Member = value;
}

template <auto Member, auto Parse = positive_number>
void set_real(Settings& settings, Text name, Text value) {
    settings.*Member = Parse(name, value);
}

template <auto Member, int Least>
void set_steps(Settings& settings, Text name, Text value) {
    settings.*Member = whole_number(name, value, Least, most_steps);
}

template <int Axis>
void set_cells(Settings& settings, Text name, Text value) {
    settings.cells[Axis] = static_cast<int>(whole_number(name, value, 1, 1'000'000));
}

template <int Axis>
void set_periodic(Settings& settings, Text name, Text value) {
    settings.periodic[Axis] = whole_number(name, value, 0, 1) == 1;
}

void set_force_field(Settings& settings, Text name, Text value) {
    if (value != "lj" && value != "eam") {
        throw Error(fmt::format("{} takes lj or eam, not \"{}\"", name, value));
    }
    settings.is_eam = value == "eam";
}

void set_lists(Settings& settings, Text name, Text value) {
    settings.engine.scheme.lists =
        whole_number(name, value, 0, 1) == 1 ? PairScheme::Lists::half : PairScheme::Lists::full;
}

// These have no bearing on the results.
void check_count(Settings& /*settings*/, Text name, Text value) { whole_number(name, value, 0, most_steps); }
void check_length(Settings& /*settings*/, Text name, Text value) { non_negative_number(name, value); }

struct Key {
    Text name;
    void (*set)(Settings& settings, Text name, Text value);
    std::array<Text, 2> flags{};
};

constexpr Key keys[] = {
    {"force_field", set_force_field, {"-f"}},
    {"input_file", set_text<&Settings::input_file>, {"-i"}},
    {"eam_file", set_text<&Settings::eam_file>, {"-e"}},
    {"vtk_file", set_text<&Settings::vtk_file>, {"--vtk"}},
    {"xtc_file", set_text<&Settings::xtc_file>, {"--xtc"}},
    {"epsilon", set_real<&Settings::epsilon, non_negative_number>},
    {"sigma", set_real<&Settings::sigma>},
    {"rho", set_real<&Settings::density>},
    {"dt", set_real<&Settings::time_step>},
    {"cutforce", set_real<&Settings::cutoff>, {"-r", "--radius"}},
    {"skin", check_length, {"-s", "--skin"}},
    {"temp", set_real<&Settings::temperature, non_negative_number>},
    {"mass", set_real<&Settings::mass>},
    {"proc_freq", set_real<&Settings::gigahertz>, {"--freq"}},
    {"ntypes", check_count},
    {"ntimes", set_steps<&Settings::steps, 0>, {"-n", "--nsteps"}},
    {"nx", set_cells<0>, {"-nx"}},
    {"ny", set_cells<1>, {"-ny"}},
    {"nz", set_cells<2>, {"-nz"}},
    {"pbc_x", set_periodic<0>},
    {"pbc_y", set_periodic<1>},
    {"pbc_z", set_periodic<2>},
    {"nstat", set_steps<&Settings::steps_per_line, 1>},
    {"reneigh_every", check_count},
    {"resort_every", check_count},
    {"prune_every", check_count},
    {"x_out_every", set_steps<&Settings::steps_per_frame, 1>},
    {"v_out_every", check_count},
    {"half_neigh", set_lists, {"-half"}},
};

void read_parameters(Settings& settings, Text /*name*/, Text path) {
    LineReader reader{std::string(path)};
    while (reader.next_words()) {
        Words& words = reader.words();
        const Key& key = words.entry("key", keys);
        const Text value = words.word("a value");
        words.blame([&] { key.set(settings, key.name, value); });
        words.finish();
    }
}

}  // namespace

std::vector<std::string> take_mdbench_flags(std::vector<std::string> arguments, MdBenchSettings& settings) {
    std::vector<Text> names{"-p", "--params"};
    std::vector setters{read_parameters, read_parameters};
    for (const Key& key : keys) {
        for (const Text flag : key.flags) {
            if (!flag.empty()) {
                names.push_back(flag);
                setters.push_back(key.set);
            }
        }
    }
    for (const auto& [flag, value] : take_flags(arguments, names)) {
        setters[flag](settings, names[flag], value);
    }
    return arguments;
}

}  // namespace brisk::bench
