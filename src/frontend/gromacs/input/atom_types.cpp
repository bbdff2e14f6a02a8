#include "frontend/gromacs/input/atom_types.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "frontend/gromacs/input/parameters.h"

namespace brisk::gromacs {
namespace {

bool is_particle_column(const Words& line, std::size_t index) {
    return index < line.size() && line[index].size() == 1 && is_letter(line[index][0]);
}

char take_particle(Words& line) {
    const std::string letter = plain_key(line.word("the particle type"));
    if (letter != "a" && letter != "n" && letter != "s" && letter != "v" && letter != "d") {
        line.fail("the particle type must be A, S, V or D");
    }
    return letter == "s" ? 'S' : letter == "v" || letter == "d" ? 'V' : 'A';
}

PairValues take_pair_values(Words& line) { return {line.real("sigma or c6"), line.real("epsilon or c12")}; }

}  // namespace

void AtomTypes::read_defaults(Words& line) {
    if (has_defaults()) {
        line.fail_line("the defaults were already set", "include only one force field");
    }
    rule_ = 1;
    const std::string form = plain_key(line.word("the non-bonded function"));
    is_buckingham_ = form == "2" || form == "buckingham";
    if (is_buckingham_) {
        problems_.add(Severity::unsupported, line.location(), "the Buckingham potential is not supported");
    } else if (form != "1" && form != "lj") {
        line.fail("the non-bonded function must be 1 (Lennard-Jones) or 2 (Buckingham)");
    }
    const std::string rule = plain_key(line.word("the combination rule"));
    rule_ = rule == "1" || rule == "geometric" ? 1 : rule == "2" || rule == "arithmetic" ? 2 : 3;
    if (rule_ == 3 && rule != "3" && rule != "geomsigeps") {
        line.fail("the combination rule must be 1, 2 or 3");
    }
    if (!line.done()) {
        const char answer = plain_key(line.word("gen-pairs"))[0];
        if (answer != 'y' && answer != 'n') {
            line.fail("gen-pairs must be yes or no");
        }
        generates_pairs_ = answer == 'y';
    }
    fudge_lj_ = line.done() ? 1 : line.real("fudgeLJ");
    fudge_qq_ = line.done() ? 1 : line.real("fudgeQQ");
    if (!line.done() && line.real("the power of the repulsion") != 12) {
        problems_.add(Severity::unsupported, line.location(), "a repulsion power other than 12 is not supported");
    }
}

void AtomTypes::read_type(Words& line) {
    // The bond type and the atomic number are optional, so the particle type's column tells which are there.
    const std::size_t optional_columns = is_particle_column(line, 5) ? 2 : is_particle_column(line, 3) ? 0 : 1;
    AtomType type{.name = std::string(line.word("the name"))};
    const bool has_bond_type =
        optional_columns == 2 || (optional_columns == 1 && !line.done() && !parse_real(line.peek()));
    const std::string bond_type = has_bond_type ? std::string(line[1]) : type.name;
    const auto [named, is_new_name] = bond_type_indices_.emplace(bond_type, bond_type_names_.size());
    if (is_new_name) {
        bond_type_names_.push_back(bond_type);
    }
    type.bond_type = named->second;

    // A bad line still defines its name, which spares an error for each use of it.
    const auto [entry, is_new] = type_indices_.emplace(type.name, types_.size());
    if (is_new) {
        types_.push_back(type);
    }
    line.seek(1 + optional_columns);
    type.mass = line.real("the mass");
    type.charge = line.real("the charge");
    type.particle = take_particle(line);
    type.values = take_pair_values(line);
    if (!is_new && type != types_[entry->second]) {
        problems_.add(Severity::warning, line.location(),
                      fmt::format("the atom type {} is defined again, differently; this line holds", type.name));
    }
    types_[entry->second] = type;
}

void AtomTypes::read_pair(Words& line, PairTable& table) {
    const int a = take_type(line), b = take_type(line);
    const bool is_pair_type = &table == &pairs_;
    if (line.integer("the function", 1, is_pair_type || is_buckingham_ ? 2 : 1) == 2) {
        return;  // Nothing is ever looked up under this function.
    }
    const PairValues values = take_pair_values(line);
    const auto [entry, is_new] = table.emplace(std::minmax(a, b), values);
    if (!is_new && entry->second != values) {
        problems_.add(Severity::warning, line.location(),
                      fmt::format("the pair {} {} is defined again, differently; this line holds", line[0], line[1]));
        entry->second = values;
    }
}

int AtomTypes::take_type(Words& line) const {
    const std::string_view name = line.word("the atom type");
    const auto found = type_indices_.find(name);
    if (found == type_indices_.end()) {
        line.fail(fmt::format("the atom type {:.60} is not in [ atomtypes ]", name));
    }
    return found->second;
}

std::optional<int> AtomTypes::find_bond_type(std::string_view name) const {
    const auto found = bond_type_indices_.find(name);
    return found == bond_type_indices_.end() ? std::nullopt : std::optional(found->second);
}

LennardJones AtomTypes::convert(const PairValues& values) const {
    if (rule_ == 1) {
        return {values[0], values[1]};
    }
    // A negative sigma asks for repulsion alone.
    const double sigma_6 = std::pow(values[0], 6);
    return {values[0] < 0 ? 0 : 4 * values[1] * sigma_6, 4 * values[1] * sigma_6 * sigma_6};
}

LennardJones AtomTypes::nonbonded(int a, int b) const {
    if (const auto stated = nonbonded_.find(std::minmax(a, b)); stated != nonbonded_.end()) {
        return convert(stated->second);
    }
    const PairValues &p = types_[a].values, &q = types_[b].values;
    if (rule_ == 1) {
        return {std::sqrt(p[0] * q[0]), std::sqrt(p[1] * q[1])};
    }
    const double sigma = rule_ == 2 ? (std::abs(p[0]) + std::abs(q[0])) / 2 : std::sqrt(std::abs(p[0] * q[0]));
    return convert({p[0] < 0 || q[0] < 0 ? -sigma : sigma, std::sqrt(p[1] * q[1])});
}

std::optional<LennardJones> AtomTypes::pair(int a, int b) const {
    if (const auto stated = pairs_.find(std::minmax(a, b)); stated != pairs_.end()) {
        return convert(stated->second);
    }
    if (!generates_pairs_) {
        return std::nullopt;
    }
    const LennardJones full = nonbonded(a, b);
    return LennardJones{fudge_lj_ * full.c6, fudge_lj_ * full.c12};
}

}  // namespace brisk::gromacs
