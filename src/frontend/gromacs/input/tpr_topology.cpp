#include <algorithm>
#include <array>
#include <limits>

#include "frontend/gromacs/input/topology_rules.h"
#include "frontend/gromacs/input/tpr_parts.h"
#include "frontend/gromacs/units.h"

namespace brisk::gromacs {
namespace {

/// How a kind of interaction is stored.
struct StoredKind {
    int number;  ///< In the newest version.
    /// Capitals are the function's parameters; small letters are passed over, as by TprStream::skip.
    std::string_view layout;
    std::optional<Function> function;
    std::string_view unsupported_name;
};

constexpr int lennard_jones_number = 37, thole_number = 50, site_1_number = 65;

constexpr StoredKind stored_kinds[] = {
    {0, "RRrr", Function::bond},
    {1, "RRrr", Function::g96_bond},
    {2, "RRRrrr", Function::morse_bond},
    {3, "RRR", Function::cubic_bond},
    {4, "", Function::connection},
    {5, "RRrr", Function::harmonic_potential},
    {6, "RR", Function::fene_bond},
    {7, "rir", {}, "a tabulated bond"},
    {8, "rir", {}, "a tabulated bond"},
    {9, "RRRRrrrr", Function::restraint_bond},
    {10, "RRrr", Function::angle},
    {11, "RRrr", Function::g96_angle},
    {12, "RRrr", Function::restricted_angle},
    {13, "RRrr", Function::linear_angle},
    {14, "RRR", Function::cross_bond_bond},
    {15, "RRRR", Function::cross_bond_angle},
    {16, "RRRRrrrr", Function::urey_bradley},
    {17, "RRRRRR", Function::quartic_angle},
    {18, "rir", {}, "a tabulated angle"},
    {19, "RRrrI", Function::proper_dihedral},
    {20, "RRRRRRrrrrrr", Function::ryckaert_bellemans},
    {21, "RRrr", Function::restricted_dihedral},
    {22, "RRRRRRrrrrrr", Function::bending_torsion},
    {23, "RRRRRRrrrrrr", Function::fourier_dihedral},
    {24, "RRrr", Function::improper_dihedral},
    {25, "RRrrI", Function::periodic_improper},
    {26, "rir", {}, "a tabulated dihedral"},
    {27, "Ii", Function::cmap},
    {33, "RRrr", Function::pair},
    {35, "RRRRR", Function::charged_pair},
    {36, "RRRR", Function::nonbonded_pair},
    {lennard_jones_number, "RR"},
    {38, "rrr", {}, "the Buckingham potential"},
    {48, "r", {}, "polarisation"},
    {49, "rrrrrr", {}, "polarisation"},
    {thole_number, "rrr", {}, "polarisation"},
    {51, "rrr", {}, "polarisation"},
    {52, "rrrRRRrrrrrr", Function::position_restraint},
    {53, "IrrrRR", Function::flat_bottom},
    {54, "iirrrr", {}, "restraining distances (disre)"},
    {56, "iiirrr", {}, "restraining orientations (orire)"},
    {58, "RRrrI", Function::angle_restraint},
    {59, "RRrrI", Function::angle_restraint_z},
    {60, "RRRrrr", Function::dihedral_restraint},
    {62, "Rr", Function::constraint},
    {63, "Rr", Function::unbonded_constraint},
    {64, "RR", Function::settle},
    {site_1_number, "", Function::site_1},
    {66, "R", Function::site_2},
    {67, "R", Function::site_2fd},
    {68, "RR", Function::site_3},
    {69, "RR", Function::site_3fd},
    {70, "RR", Function::site_3fad},
    {71, "RRR", Function::site_3out},
    {72, "RRR", Function::site_4fd},
    {73, "RRR", Function::site_4fdn},
    {74, "iR", Function::site_n},
};

struct ParameterSet {
    const StoredKind* kind = nullptr;
    std::array<double, 6> values{};
};

class TprTopologyReader {
public:
    explicit TprTopologyReader(TprStream& stream) : stream_(stream) {}

    void read(Topology& topology, Groups& groups) {
        symbols_.resize(stream_.count(8));
        std::ranges::generate(symbols_, [&] { return stream_.text(); });
        topology.title = symbol();
        read_parameter_sets(topology);
        // The vectors grow with what has been read, so a false count cannot take much memory.
        for (std::size_t count = stream_.count(4); count > 0; --count) {
            topology.molecule_types.push_back(read_molecule());
        }
        for (std::size_t count = stream_.count(4); count > 0; --count) {
            topology.blocks.push_back(read_block(topology));
        }
        if (stream_.int32() != static_cast<std::int64_t>(atom_count_)) {
            TprStream::fail_damaged("its molecules do not add up to its number of atoms");
        }
        if (stream_.flag()) {
            topology.intermolecular = read_interactions(atom_count_);
        }
        if (!stream_.has(TprVersion::no_atom_types)) {
            stream_.skip("i", stream_.count(4));
        }
        read_cmap_grids(topology);
        read_groups(groups);
        if (stream_.has(TprVersion::exclusion_group)) {
            const std::size_t excluded = stream_.fitting(stream_.int64(), 4);
            stream_.refuse_if(excluded > 0, "excluding pairs between molecules, as QM/MM does,");
            stream_.skip("i", excluded);
        }
        keep_distinct_types(topology, [&](int a, int b) {
            const ParameterSet& set = sets_[a * type_count_ + b];
            return LennardJones{set.values[0], set.values[1]};
        });
    }

private:
    std::string symbol() { return std::string(symbols_[stream_.index(symbols_.size(), "a name")]); }

    const StoredKind& kind_of(std::int64_t number) const {
        number += number >= site_1_number && !stream_.has(TprVersion::site_1) ? 1 : 0;
        const StoredKind* kind = std::ranges::find(stored_kinds, number, &StoredKind::number);
        if (kind == std::end(stored_kinds)) {
            TprStream::fail_damaged(fmt::format("there is no interaction of kind {}", number));
        }
        return *kind;
    }

    void read_values(ParameterSet& set) {
        const std::optional<Function> function = set.kind->function;
        std::string_view layout = set.kind->layout;
        if (!stream_.has(TprVersion::martini_state_b) &&
            (function == Function::restricted_angle || function == Function::restricted_dihedral ||
             function == Function::bending_torsion)) {
            layout.remove_suffix(layout.size() / 2);
        } else if (!stream_.has(TprVersion::shorter_thole) && set.kind->number == thole_number) {
            layout = "rrrr";
        }
        std::size_t count = 0;
        for (const char& field : layout) {
            if (field == 'R' || field == 'I') {
                set.values[count++] = field == 'R' ? stream_.real() : stream_.int32();
            } else {
                stream_.skip({&field, 1});
            }
        }
        double& first = set.values[0];
        if (function == Function::g96_bond) {
            first = std::sqrt(std::abs(first));
        } else if (function == Function::g96_angle) {
            first = std::acos(std::clamp(first, -1.0, 1.0)) / degree;
        } else if (function == Function::linear_angle) {
            std::swap(first, set.values[1]);
        } else if (function == Function::flat_bottom) {
            TprStream::below(static_cast<std::int64_t>(first) - 1, 8, "the geometry of a restraint");
        } else if (function == Function::cmap) {
            cmap_uses_.push_back(static_cast<std::int64_t>(first));
        }
    }

    void read_parameter_sets(Topology& topology) {
        type_count_ = stream_.count(4);
        sets_.resize(stream_.count(4));
        if (type_count_ * type_count_ > sets_.size()) {
            TprStream::fail_damaged("it has too few Lennard-Jones parameters");
        }
        for (ParameterSet& set : sets_) {
            set.kind = &kind_of(stream_.int32());
            stream_.refuse_if(!set.kind->unsupported_name.empty(), set.kind->unsupported_name);
        }
        stream_.refuse_if(stream_.real64() != 12, "a repulsion power other than 12");
        topology.fudge_qq = stream_.setting();
        for (ParameterSet& set : sets_) {
            read_values(set);
        }
    }

    Interactions read_interactions(std::size_t atom_count) {
        const int list_count =
            93 + (stream_.has(TprVersion::site_1) ? 1 : 0) + (stream_.has(TprVersion::neural_potential) ? 1 : 0);
        Interactions interactions;
        for (int number = 0; number < list_count; ++number) {
            const std::size_t length = stream_.count(4);
            if (length == 0) {
                continue;
            }
            const StoredKind& kind = kind_of(number);
            if (!kind.function) {
                stream_.skip("i", length);
                continue;
            }
            const std::size_t size = info(*kind.function).atom_count;
            for (std::size_t taken = 0; taken < length; taken += 1 + size) {
                const std::int32_t index = stream_.int32();
                // Connections that a module has added refer to no set.
                const ParameterSet set = kind.layout.empty()
                                             ? ParameterSet{&kind}
                                             : sets_[TprStream::below(index, sets_.size(), "a set of parameters")];
                if (set.kind != &kind || taken + 1 + size > length) {
                    TprStream::fail_damaged("a list of interactions does not fit its parameters");
                }
                std::array<std::int32_t, 5> atoms{};
                std::generate_n(atoms.begin(), size, [&] { return stream_.index(atom_count, "an atom"); });
                interactions[*kind.function].add(atoms, set.values);
            }
        }
        return interactions;
    }

    void read_atoms(MoleculeType& molecule) {
        enum Particle { shell = 2, site = 4, kinds };
        molecule.atoms.resize(stream_.count(44));
        molecule.residues.resize(stream_.count(9));
        for (Atom& atom : molecule.atoms) {
            atom.mass = stream_.setting();
            atom.charge = stream_.setting();
            stream_.skip("rr");
            atom.type =
                static_cast<std::int32_t>(TprStream::below(stream_.unsigned_of(2), type_count_, "an atom type"));
            stream_.bytes(2);
            const std::size_t particle = stream_.index(kinds, "a particle type");
            stream_.refuse_if(particle == shell, "a shell particle");
            atom.is_site = particle == site;
            atom.residue = static_cast<std::int32_t>(stream_.index(molecule.residues.size(), "a residue"));
            stream_.skip("i");
        }
        for (Atom& atom : molecule.atoms) {
            atom.name = symbol();
        }
        stream_.skip("ii", molecule.atoms.size());
        for (Residue& residue : molecule.residues) {
            residue = {symbol(), stream_.int32()};
            stream_.skip("b");
        }
    }

    void read_exclusions(MoleculeType& molecule) {
        const std::size_t atom_count = molecule.atoms.size();
        const std::size_t list_count = stream_.count(4), total = stream_.count(4);
        std::vector<std::size_t> starts(list_count + 1);
        std::ranges::generate(starts, [&] { return stream_.index(total + 1, "an exclusion"); });
        if (list_count != atom_count || starts.front() != 0 || starts.back() != total ||
            !std::ranges::is_sorted(starts)) {
            TprStream::fail_damaged("a molecule's exclusions do not fit its atoms");
        }
        molecule.exclusions.resize(atom_count);
        for (std::size_t atom = 0; atom < atom_count; ++atom) {
            std::vector<std::int32_t>& excluded = molecule.exclusions[atom];
            excluded.resize(starts[atom + 1] - starts[atom]);
            std::ranges::generate(excluded, [&] { return stream_.index(atom_count, "an atom"); });
            std::erase(excluded, static_cast<std::int32_t>(atom));
            std::ranges::sort(excluded);
        }
    }

    MoleculeType read_molecule() {
        MoleculeType molecule{.name = symbol(), .place = stream_.path()};
        read_atoms(molecule);
        molecule.interactions = read_interactions(molecule.atoms.size());
        stream_.skip("i", stream_.count(4) + 1);  // Charge groups.
        read_exclusions(molecule);
        return molecule;
    }

    MoleculeBlock read_block(const Topology& topology) {
        MoleculeBlock block{.type = stream_.index(topology.molecule_types.size(), "a molecule type")};
        const MoleculeType& molecule = topology.molecule_types[block.type];
        const std::size_t atoms_left = std::numeric_limits<std::int32_t>::max() - atom_count_;
        block.count = stream_.index(molecule.atoms.empty() ? 0 : atoms_left / molecule.atoms.size() + 1,
                                    "a block's last molecule");
        const std::size_t size = block.count * molecule.atoms.size();
        atom_count_ += size;
        stream_.skip("i");
        const std::vector<Vec3d> references = stream_.vectors(stream_.int32());
        if (has_position_restraints(molecule)) {
            if (references.size() != size) {
                TprStream::fail_damaged("position restraints lack their reference positions");
            }
            for (const Vec3d& reference : references) {
                block.anchors.push_back({.offset = reference});
            }
        }
        stream_.skip("rrr", stream_.count(12));
        return block;
    }

    void read_cmap_grids(Topology& topology) {
        const std::size_t count = stream_.count(16), size = stream_.count(1);
        if (count > 0 && size < 4) {
            TprStream::fail_damaged("its CMAP grids are too small");
        }
        for (std::size_t index = 0; index < count; ++index) {
            CmapGrid grid{size, std::vector<double>(stream_.fitting(static_cast<std::int64_t>(size * size), 16))};
            for (double& energy : grid.energies) {
                energy = stream_.real();
                stream_.skip("rrr");  // Derivatives, which follow from the energies.
            }
            topology.cmap_grids.push_back(std::move(grid));
        }
        for (const std::int64_t use : cmap_uses_) {
            TprStream::below(use, count, "a CMAP grid");
        }
    }

    void read_groups(Groups& groups) {
        const std::array<Partition*, 10> partitions{
            &groups.temperature,    &groups.energy,           nullptr, &groups.freeze, nullptr, nullptr,
            &groups.centre_of_mass, &groups.compressed_output};
        std::array<std::vector<std::int32_t>, partitions.size()> name_indices;
        for (std::vector<std::int32_t>& indices : name_indices) {
            indices.resize(stream_.count(4));
            std::ranges::generate(indices, [&] { return stream_.int32(); });
        }
        std::vector<std::string> names(stream_.count(4));
        std::ranges::generate(names, [&] { return symbol(); });
        for (std::size_t kind = 0; kind < partitions.size(); ++kind) {
            const std::string_view members = stream_.bytes(stream_.count(1));
            Partition* const partition = partitions[kind];
            if (partition == nullptr) {
                continue;
            }
            for (const std::int32_t index : name_indices[kind]) {
                partition->names.push_back(names[TprStream::below(index, names.size(), "a group's name")]);
            }
            if (partition->names.empty()) {
                partition->names.emplace_back("rest");
            }
            partition->of_atom.assign(members.begin(), members.end());
            if (!members.empty()) {
                const std::size_t limit = partition->names.size() + (partition == &groups.centre_of_mass ? 1 : 0);
                TprStream::below(std::ranges::max(partition->of_atom), limit, "a group");
                if (members.size() != atom_count_) {
                    TprStream::fail_damaged("its groups do not fit its atoms");
                }
            }
        }
    }

    TprStream& stream_;
    std::vector<std::string_view> symbols_;
    std::size_t type_count_ = 0, atom_count_ = 0;
    std::vector<ParameterSet> sets_;  ///< The table of pair parameters comes first.
    std::vector<std::int64_t> cmap_uses_;
};

}  // namespace

void read_tpr_topology(TprStream& stream, Topology& topology, Groups& groups) {
    TprTopologyReader(stream).read(topology, groups);
}

}  // namespace brisk::gromacs
