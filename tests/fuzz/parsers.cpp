// Hands libFuzzer's inputs to the parser that BRISK_PARSER names. The first byte picks one of its uses. fuzz.py makes
// the folder that this runs in. Scripts are only rehearsed, so they reach no shell and write no file.

#include <fmt/core.h>
#include <sys/resource.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <functional>
#include <map>

#include "frontend/gromacs/load_input.h"
#include "frontend/gromacs/run/stored_state.h"
#include "frontend/gromacs/translate/model.h"
#include "frontend/lammps/interpreter.h"

namespace brisk {
namespace {

using Use = std::function<void(std::string)>;

void save(const std::string& path, std::string_view bytes) { std::ofstream(path, std::ios::binary) << bytes; }

void rehearse(const std::string& script) {
    save("in.fuzz", script);
    lammps::check_script({.input = "in.fuzz", .engine = {.threads = 1}});
}

/// For a script that reads the file `fuzzed`.
Use read_by(const std::string& script) {
    return [=](const std::string& bytes) {
        save("fuzzed", bytes);
        rehearse(script + "\nrun 1\n");
    };
}

Use potential_of(std::string_view style, std::string_view coefficients) {
    return read_by(fmt::format("include metal.inc\npair_style {}\npair_coeff {}", style, coefficients));
}

Use formula_in(const std::string& before, const std::string& after) {
    return [=](std::string text) {
        std::ranges::replace(text, '\n', ' ');
        rehearse("include formula.inc\n" + before + text + after);
    };
}

const gromacs::InputFiles text_inputs{"", "grompp.mdp", "conf.gro", "topol.top", "index.ndx", "reference.gro"};

void translate(const gromacs::InputFiles& files, bool restores_checkpoint = false) {
    gromacs::Problems problems;
    std::optional<gromacs::RunInput> input = gromacs::load_input(files, problems);
    if (input && gromacs::count_obstacles(problems).empty()) {
        gromacs::Model model = gromacs::translate(*input, {});
        if (restores_checkpoint) {
            restore_couplings(model.state, *input, model, Checkpoint::read(files.trajectory, gromacs::checkpoint_kind));
        }
    }
}

Use instead_of(std::string gromacs::InputFiles::*role, const std::string& name) {
    return [=](const std::string& bytes) {
        save(name, bytes);
        gromacs::InputFiles files = text_inputs;
        files.*role = name;
        translate(files, name.ends_with(".cpt"));
    };
}

/// Mends a checkpoint's length and checksum, which would otherwise keep all inputs from the code behind them.
Use mended(const Use& use) {
    return [=](std::string bytes) {
        if (const std::uint64_t size = bytes.size(); size >= 32) {
            std::memcpy(&bytes[16], &size, sizeof size);
            const std::uint64_t checksum = XXH3_64bits(bytes.data(), size - 8);
            std::memcpy(&bytes[size - 8], &checksum, sizeof checksum);
        }
        use(bytes);
    };
}

std::vector<Use> uses_of(const std::string& parser) {
    using Files = gromacs::InputFiles;
    const std::string zero_styles = "bond_style zero\nangle_style zero\ndihedral_style zero\nimproper_style zero\n";
    const std::map<std::string, std::vector<Use>> parsers{
        {"script", {rehearse}},
        {"formula",
         {formula_in("variable f equal \"", "\"\nprint $f"), formula_in("variable f vector \"", "\"\nprint $(v_f[1])"),
          formula_in("variable f atom \"", "\"\nset group all x v_f\nfix f all addforce v_f 0 0\nrun 1"),
          formula_in("if \"", "\" then 'print yes'")}},
        {"data",
         {read_by("atom_style full\npair_style lj/cut 3\n" + zero_styles + "read_data fuzzed"),
          read_by("atom_style angle\nread_data fuzzed\nread_data fuzzed add append")}},
        {"molecule", {read_by("include bent.inc\nmolecule m fuzzed\ncreate_atoms 0 single 1 1 1 mol m 7")}},
        {"potential",
         {potential_of("eam", "* * fuzzed"), potential_of("eam/alloy", "* * fuzzed Aa Bb"),
          potential_of("eam/fs", "* * fuzzed Aa Bb"), potential_of("sw", "* * fuzzed Aa Bb"),
          potential_of("tersoff", "* * fuzzed Aa Bb"), potential_of("table spline 50", "* * fuzzed UNEVEN"),
          read_by("include metal.inc\nfix c all cmap fuzzed")}},
        {"mdp", {instead_of(&Files::parameters, "fuzzed.mdp")}},
        {"top", {instead_of(&Files::topology, "fuzzed.top")}},
        {"gro", {instead_of(&Files::coordinates, "fuzzed.gro"), instead_of(&Files::coordinates, "fuzzed.g96")}},
        {"pdb", {instead_of(&Files::coordinates, "fuzzed.pdb")}},
        {"ndx", {instead_of(&Files::index, "fuzzed.ndx")}},
        {"tpr", {instead_of(&Files::run_input, "fuzzed.tpr")}},
        {"trajectory",
         {instead_of(&Files::trajectory, "fuzzed.xtc"), instead_of(&Files::trajectory, "fuzzed.trr"),
          read_by("include metal.inc\nread_dump fuzzed 0 x y z vx add yes")}},
        {"checkpoint", {mended(instead_of(&Files::trajectory, "fuzzed.cpt")), mended(read_by("read_restart fuzzed"))}}};
    return parsers.at(parser);
}

}  // namespace
}  // namespace brisk

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const std::vector<brisk::Use> uses = [] {
        // A script that asks for many atoms is slow but sound. This makes Brisk refuse it.
        const rlimit room_for_atoms{200'000, 200'000};
        setrlimit(RLIMIT_RSS, &room_for_atoms);
        const char* const parser = std::getenv("BRISK_PARSER");
        return brisk::uses_of(parser != nullptr ? parser : "script");
    }();
    try {
        if (size > 0) {
            uses[static_cast<unsigned char>(data[0]) % uses.size()]({data + 1, size - 1});
        }
    } catch (const brisk::Error&) {
        // A refusal is the right answer to most inputs.
    }
    return 0;
}
