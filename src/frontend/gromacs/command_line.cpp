#include "frontend/gromacs/command_line.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <thread>

#include "base/error.h"
#include "base/text.h"
#include "frontend/gromacs/input/parameters.h"

namespace brisk::gromacs {
namespace {

using Names = std::vector<std::string_view>;
using Values = std::span<const std::string>;

// Flags by what follows them. Those that `take_mdrun_flags` never asks for have no effect: they tune GROMACS, or name
// files of features that are refused where an input asks for them.
const Names switches{"v",       "confout",    "resethway", "append",    "rerunvsite", "tunepme", "reprod", "cpnum",
                     "ddcheck", "ddbondcomm", "quiet",     "copyright", "backup",     "renum",   "rmvsbds"};
const Names with_one_value{"deffnm", "nsteps",    "maxh",      "resetstep", "maxwarn", "time",    "nt",   "ntmpi",
                           "ntomp",  "gpu_id",    "replex",    "cpt",       "xvg",     "ddorder", "npme", "ntomp_pme",
                           "pin",    "pinoffset", "pinstride", "gputasks",  "rdd",     "rcon",    "dlb",  "dds",
                           "ddcsx",  "ddcsy",     "ddcsz",     "nb",        "nbfe",    "nstlist", "pme",  "pmefft",
                           "bonded", "update",    "nex",       "reseed",    "stepout", "gcom",    "nice"};
const Names with_optional_file{"s",  "f",  "c",  "p",     "n",   "r",   "t",     "o",      "x",
                               "e",  "g",  "co", "rerun", "cpi", "cpo", "table", "tablep", "dhdl",
                               "px", "pf", "ro", "ra",    "rs",  "rt",  "swap"};
const Names with_list{"dd", "tableb", "multidir"};
const Names unsupported{"multi",   "plumed",  "membed", "mp",     "mn",    "ei",      "eo",
                        "awh",     "mtx",     "tpi",    "tpid",   "field", "imdport", "imdwait",
                        "imdterm", "imdpull", "if",     "pforce", "rb",    "po",      "pp"};

bool is_among(std::string_view name, const Names& names) { return std::ranges::find(names, name) != names.end(); }

/// A negative number is a value.
bool is_flag(std::string_view argument) { return argument.starts_with('-') && !parse_real(argument); }

std::optional<bool> parse_switch(std::string_view word) {
    return is_among(word, {"yes", "true", "1"})   ? std::optional(true)
           : is_among(word, {"no", "false", "0"}) ? std::optional(false)
                                                  : std::nullopt;
}

/// The flags that were given, with their values.
class Flags {
public:
    /// False if the flag is not one of GROMACS's.
    bool add(std::string_view name, Values values) {
        const bool is_negated = name.starts_with("no") && is_among(name.substr(2), switches);
        name.remove_prefix(is_negated ? 2 : 0);
        if (is_among(name, unsupported)) {
            throw Error(fmt::format("-{} is not supported", name));
        }
        if (is_among(name, switches)) {
            if (values.size() > (is_negated ? 0 : 1) || (!values.empty() && !parse_switch(values[0]))) {
                throw Error(fmt::format("\"{}\" cannot follow -{}{}", values.back(), is_negated ? "no" : "", name));
            }
        } else if (is_among(name, with_one_value) || is_among(name, with_optional_file)) {
            if (values.size() > 1 || (values.empty() && is_among(name, with_one_value))) {
                throw Error(fmt::format("-{} takes one value, not {}", name, values.size()));
            }
        } else if (!is_among(name, with_list)) {
            return false;
        }
        if (!values_.emplace(name, is_negated ? "no" : values.empty() ? "" : values[0]).second) {
            throw Error(fmt::format("-{} is given twice", name));
        }
        if (name == "multidir") {
            folders.assign(values.begin(), values.end());
        }
        return true;
    }

    std::vector<std::string> folders;  ///< Of -multidir.
    std::filesystem::path folder;      ///< That names of files are taken to be in.

    bool has(std::string_view name) const { return values_.contains(name); }
    std::string text(std::string_view name) const { return has(name) ? values_.find(name)->second : ""; }
    bool is_on(std::string_view name, bool usually) const {
        return has(name) ? parse_switch(text(name)).value_or(true) : usually;
    }

    std::optional<std::int64_t> integer(std::string_view name, std::int64_t least) const {
        const std::optional<std::int64_t> value = parse_integer(text(name));
        if (has(name) && (!value || *value < least)) {
            throw Error(fmt::format("-{} takes a whole number from {} up, not \"{}\"", name, least, text(name)));
        }
        return value;
    }

    /// A negative number stands for none.
    std::optional<double> amount(std::string_view name) const {
        const std::optional<double> value = parse_real(text(name));
        if (has(name) && !value) {
            throw Error(fmt::format("-{} takes a number, not \"{}\"", name, text(name)));
        }
        return value >= 0 ? value : std::nullopt;
    }

    /// A name without one of the extensions gets the first with which it exists, or else the first of all.
    std::string file(std::string_view name, std::string_view usual_stem, const Names& extensions, bool is_input) const {
        std::string stem = folder / (text(name).empty() ? std::string(usual_stem) : text(name));
        const std::string own = std::filesystem::path(text(name)).extension();
        if (is_among(own, extensions) || (is_input && (own == ".gz" || is_among(plain_key(own), extensions)))) {
            return stem;
        }
        if (is_among(own, {".gro", ".pdb", ".g96", ".brk", ".ent", ".esp", ".trr", ".xtc", ".tng", ".cpt", ".h5md",
                           ".tpr", ".edr", ".log", ".mdp", ".top", ".ndx"})) {
            throw Error(fmt::format("-{} takes {}, not \"{}\"", name, fmt::join(extensions, " or "), stem));
        }
        for (const std::string_view extension : extensions) {
            if (std::error_code ignored; is_input && std::filesystem::exists(stem + std::string(extension), ignored)) {
                return stem += extension;
            }
        }
        return stem += extensions[0];
    }

private:
    std::map<std::string, std::string, std::less<>> values_;
};

[[noreturn]] void fail_unknown(const std::string& flag) {
    Names all;
    for (const Names* names : {&switches, &with_one_value, &with_optional_file, &with_list}) {
        all.insert(all.end(), names->begin(), names->end());
    }
    const std::optional<std::string_view> nearest = nearest_name(flag.substr(1), all);
    throw Error(fmt::format("unknown flag \"{}\"; {}", flag,
                            nearest ? fmt::format("did you mean \"-{}\"?", *nearest) : "see brisk mdrun --help"));
}

/// The stem that -deffnm gives, or else the usual one.
std::string stem_of(const Flags& flags, std::string_view usual) {
    return flags.has("deffnm") ? flags.text("deffnm") : std::string(usual);
}

InputFiles input_files(const Flags& flags) {
    const Names of_grompp{"f", "p", "n", "r", "t"};
    const auto given = std::ranges::find_if(of_grompp, [&](std::string_view name) { return flags.has(name); });
    if (given == of_grompp.end()) {
        return {.run_input = flags.file("s", stem_of(flags, "topol"), {".tpr"}, true)};
    }
    if (flags.has("s")) {
        throw Error(fmt::format("-s and -{} cannot both be given: the input is a .tpr file or text files", *given));
    }
    const Names structures{".gro", ".g96", ".pdb", ".brk", ".ent", ".tpr"};
    const auto optional = [&](std::string_view name, std::string_view stem, const Names& extensions) {
        return flags.has(name) ? flags.file(name, stem, extensions, true) : "";
    };
    return {.parameters = flags.file("f", "grompp", {".mdp"}, true),
            .coordinates = flags.file("c", "conf", structures, true),
            .topology = flags.file("p", "topol", {".top"}, true),
            .index = optional("n", "index", {".ndx"}),
            .restraints = optional("r", "restraint", structures),
            .trajectory = optional("t", "traj", {".trr", ".cpt"}),
            .time = flags.amount("time")};
}

OutputFiles output_files(const Flags& flags, bool has_text_inputs) {
    const auto name = [&](std::string_view flag, std::string_view stem, const Names& extensions) {
        return flags.file(flag, stem_of(flags, stem), extensions, false);
    };
    return {
        .log = name("g", "md", {".log"}),
        .energies = name("e", "ener", {".edr"}),
        .trajectory = name("o", "traj", {".trr"}),
        .compressed = name("x", "traj_comp", {".xtc"}),
        .configuration = name(has_text_inputs || flags.has("co") ? "co" : "c", "confout", {".gro", ".pdb", ".g96"})};
}

CheckpointOptions checkpoint_options(const Flags& flags) {
    return {.input = flags.has("cpi") ? flags.file("cpi", stem_of(flags, "state"), {".cpt"}, true) : "",
            .output = flags.file("cpo", stem_of(flags, "state"), {".cpt"}, false),
            .minutes = flags.has("cpt") ? flags.amount("cpt") : CheckpointOptions{}.minutes,
            .appends = flags.has("append") ? std::optional(flags.is_on("append", true)) : std::nullopt,
            .is_numbered = flags.is_on("cpnum", false)};
}

RunFiles files_in(Flags flags, const std::string& folder) {
    flags.folder = folder;
    RunFiles files{.folder = folder, .inputs = input_files(flags), .checkpoints = checkpoint_options(flags)};
    files.outputs = output_files(flags, files.inputs.run_input.empty());
    if (flags.has("rerun")) {
        files.rerun = flags.file("rerun", stem_of(flags, "rerun"), {".xtc", ".trr", ".gro", ".g96", ".pdb"}, true);
    }
    return files;
}

void check_folders(const std::vector<std::string>& folders) {
    constexpr std::size_t most_folders = 1024;
    if (folders.empty() || folders.size() > most_folders) {
        throw Error(fmt::format("-multidir takes 1 to {} folders", most_folders));
    }
    std::set<std::filesystem::path> seen;
    for (const std::string& folder : folders) {
        if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored)) {
            throw Error(fmt::format("-multidir: \"{}\" is not a folder", folder));
        }
        if (!seen.insert(std::filesystem::canonical(folder)).second) {
            throw Error(fmt::format("-multidir: the folder \"{}\" is given twice", folder));
        }
    }
}

/// Zero if the flags leave it open. More threads than cores would only wait for each other.
int thread_count(const Flags& flags) {
    const std::int64_t cores = std::max(std::thread::hardware_concurrency(), 1U);
    const auto count = [&](std::string_view name) { return std::min(flags.integer(name, 0).value_or(0), cores); };
    const std::int64_t in_ranks = std::max<std::int64_t>(count("ntmpi"), 1) * count("ntomp");
    return static_cast<int>(count("nt") > 0 ? count("nt") : std::min(in_ranks, cores));
}

/// The first of a list such as "01" or "0,11".
std::optional<int> first_gpu(const std::string& list) {
    if (list.empty()) {
        return std::nullopt;
    }
    const std::size_t comma = list.find(',');
    const std::optional<std::int64_t> first = parse_integer(list.substr(0, comma == std::string::npos ? 1 : comma));
    if (!first || *first < 0 || *first > 1023) {
        throw Error(fmt::format("-gpu_id takes the numbers of devices, not \"{}\"", list));
    }
    return static_cast<int>(*first);
}

void apply(const Flags& flags, MdrunOptions& options) {
    if (flags.integer("replex", 0) > 0) {
        throw Error("-replex is not supported");
    }
    static_cast<RunFiles&>(options) = files_in(flags, {});
    if (flags.has("multidir")) {
        check_folders(flags.folders);
    }
    for (const std::string& folder : flags.folders) {
        options.replicas.push_back(files_in(flags, folder));
    }
    options.most_warnings = flags.integer("maxwarn", 0).value_or(0);
    options.steps = flags.integer("nsteps", -2) == -2 ? std::nullopt : flags.integer("nsteps", -1);
    options.most_hours = flags.amount("maxh") > 0 ? flags.amount("maxh") : std::nullopt;
    options.reset_step = flags.integer("resetstep", -1) > 0 ? flags.integer("resetstep", 0) : std::nullopt;
    options.resets_halfway = flags.is_on("resethway", false);
    options.writes_configuration = flags.is_on("confout", true);
    options.is_verbose = flags.is_on("v", false);
    options.gpu = first_gpu(flags.text("gpu_id"));
    options.engine.threads = thread_count(flags);
    options.engine.reproducible = flags.is_on("reprod", false);
}

}  // namespace

std::vector<std::string> take_mdrun_flags(Values arguments, MdrunOptions& options) {
    Flags flags;
    std::vector<std::string> others;
    while (!arguments.empty()) {
        const std::string& first = arguments.front();
        const Values group(arguments.begin(), std::find_if(arguments.begin() + 1, arguments.end(), is_flag));
        arguments = arguments.subspan(group.size());
        const bool is_long = first.starts_with("--");
        if (first == "-h" || first == "-help") {
            others.emplace_back("--help");
        } else if (!is_flag(first) || !flags.add(std::string_view(first).substr(is_long ? 2 : 1), group.subspan(1))) {
            if (is_flag(first) && !is_long) {
                fail_unknown(first);
            }
            others.insert(others.end(), group.begin(), group.end());
        }
    }
    apply(flags, options);
    return others;
}

}  // namespace brisk::gromacs
