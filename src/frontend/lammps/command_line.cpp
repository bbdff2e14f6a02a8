#include "frontend/lammps/command_line.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "frontend/lammps/command.h"

namespace brisk::lammps {
namespace {

using Operands = std::span<const std::string>;

struct Flag {
    std::string_view name, short_name;
    std::size_t least_values;
    bool takes_more;
    void (*apply)(Operands, ScriptOptions&) = nullptr;  ///< None for a flag with no effect.
};

void set_echo(Operands values, ScriptOptions& options) {
    options.echo = values[0];
    if (values[0] != "none" && values[0] != "screen" && values[0] != "log" && values[0] != "both") {
        throw Error(fmt::format("-echo takes none, screen, log or both, not \"{}\"", values[0]));
    }
}

void add_variable(Operands values, ScriptOptions& options) {
    if (values[0].empty() || !std::ranges::all_of(values[0], is_name_character)) {
        throw Error(fmt::format("-var takes a name and then values, and \"{}\" is not a name", values[0]));
    }
    options.variables.emplace_back(values[0], std::vector(values.begin() + 1, values.end()));
}

/// Each is N, for one partition, or MxN for M. Brisk shares out the cores itself, whatever N says.
void count_partitions(Operands values, ScriptOptions& options) {
    std::size_t count = 0;
    for (const std::string_view value : values) {
        const std::size_t cross = value.find('x');
        const std::optional<std::int64_t> times =
            cross == std::string_view::npos ? 1 : parse_integer(value.substr(0, cross));
        if (!(times > 0 && parse_integer(value.substr(cross + 1)) > 0)) {
            throw Error(fmt::format("-partition takes sizes such as 4 or 8x2, not \"{}\"", value));
        }
        if (count += *times; count > Partition::most) {
            throw Error(fmt::format("-partition: there can be at most {} partitions", Partition::most));
        }
    }
    options.partition.count = count;
}

constexpr Flag flags[] = {
    {"-in", "-i", 1, false, [](Operands values, ScriptOptions& options) { options.input = values[0]; }},
    {"-log", "-l", 1, false, [](Operands values, ScriptOptions& options) { options.log = values[0]; }},
    {"-screen", "-sc", 1, false, [](Operands values, ScriptOptions& options) { options.screen = values[0]; }},
    {"-echo", "-e", 1, false, set_echo},
    {"-var", "-v", 2, true, add_variable},
    {"-partition", "-p", 1, true, count_partitions},
    {"-plog", "-pl", 1, false, [](Operands values, ScriptOptions& options) { options.partition_log = values[0]; }},
    {"-pscreen", "-ps", 1, false,
     [](Operands values, ScriptOptions& options) { options.partition_screen = values[0]; }},
    {"-kokkos", "-k", 1, true},
    {"-suffix", "-sf", 1, true},
    {"-package", "-pk", 1, true},
    {"-cite", "-c", 1, false},
    {"-nocite", "-nc", 0, false},
    {"-nonbuf", "-nb", 0, false},
};

/// A negative number is a value.
bool is_flag(std::string_view argument) { return argument.starts_with('-') && !parse_real(argument); }

const Flag& find_flag(std::string_view name) {
    for (const Flag& flag : flags) {
        if (flag.name == name || flag.short_name == name) {
            return flag;
        }
    }
    throw Error(fmt::format("unknown or unsupported flag \"{}\"; {}", name, suggest_name(name, names_in<flags>())));
}

}  // namespace

std::vector<std::string> take_lmp_flags(std::span<const std::string> arguments, ScriptOptions& options) {
    std::vector<std::string> others;
    while (!arguments.empty()) {
        const std::string& first = arguments.front();
        arguments = arguments.subspan(1);
        if (!is_flag(first) || first.starts_with("--") || first == "-h" || first == "-help") {
            others.push_back(first == "-help" ? "--help" : first);
            continue;
        }
        const Flag& flag = find_flag(first);
        std::size_t count = flag.least_values;
        if (arguments.size() < count) {
            throw Error(fmt::format("{} needs {}", first, count == 1 ? "a value" : "a name and a value"));
        }
        while (flag.takes_more && count < arguments.size() && !is_flag(arguments[count])) {
            ++count;
        }
        if (flag.apply != nullptr) {
            flag.apply(arguments.first(count), options);
        }
        arguments = arguments.subspan(count);
    }
    if (options.partition.count > 1 && options.input.empty()) {
        throw Error("-partition needs -in, since each partition reads the script");
    }
    return others;
}

}  // namespace brisk::lammps
