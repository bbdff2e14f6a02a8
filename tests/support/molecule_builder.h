#pragma once

#include <map>
#include <set>
#include <vector>

#include "model/column_builder.h"
#include "model/instance_builder.h"
#include "physics/bonded/registry.h"
#include "physics/site/registry.h"
#include "support/samples.h"

namespace brisk::test {

/// The atom types of molecular samples.
enum Species : std::int32_t { oxygen, bare, carbon, hydrogen, species_count };

using AtomList = std::vector<std::int32_t>;

/// Puts a molecular sample together, in nanometres, picoseconds, daltons and kJ/mol.
class MoleculeBuilder {
public:
    std::int32_t add_atom(Species species, double mass, double charge, const Vec3d& position);
    std::int32_t atom_count() const { return static_cast<std::int32_t>(positions_.size()); }
    const Vec3d& position(std::int32_t atom) const { return positions_[atom]; }
    double distance(std::int32_t first, std::int32_t second) const;
    double angle(std::int32_t first, std::int32_t middle, std::int32_t last) const;

    /// Excludes the pairs among the atoms from `first` on that are at most `reach` places apart.
    void exclude(std::int32_t first, std::int32_t reach = 1000);
    /// At their present distance, to seven digits.
    void constrain(std::int32_t first, std::int32_t second);

    template <class Form, class... Arguments>
    void add_term(const AtomList& atoms, const Arguments&... arguments) {
        add_row(terms_, form_index<ListedForm, Form>, atoms, flatten(Form::prepare(arguments...)));
    }
    void add_torsion_map(const AtomList& atoms);

    /// These two return the site.
    template <class Form, class... Arguments>
    std::int32_t add_site(AtomList parents, double charge, const Arguments&... arguments) {
        parents.insert(parents.begin(), add_atom(bare, 0, charge, {}));
        add_row(sites_, form_index<SiteForm, Form>, parents, flatten(Form::prepare(arguments...)));
        return parents[0];
    }
    std::int32_t add_weighted_site(std::size_t level, const AtomList& parents, double charge,
                                   const std::vector<double>& weights);

    /// The atoms get Lennard-Jones forces and room temperature, and are wrapped one by one. One-atom terms are anchored
    /// near their atoms.
    Sample finish(const Box& box, double cutoff) &&;

private:
    using Builders = std::map<std::size_t, InstanceBuilder>;

    static void add_row(Builders& builders, std::size_t form, const AtomList& atoms, std::span<const double> row) {
        builders.try_emplace(form, form).first->second.add(atoms, row);
    }
    void finish_terms(const Box& box);

    System system_;
    std::vector<Vec3d> positions_;
    std::vector<std::set<std::int32_t>> excluded_;
    Builders terms_, sites_;
};

}  // namespace brisk::test
