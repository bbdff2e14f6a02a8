#include "backend/cpu/molecular/listed_forces.h"

#include <algorithm>

#include "backend/cpu/atoms.h"
#include "backend/cpu/column_table.h"
#include "physics/bonded/registry.h"

namespace brisk::cpu {
namespace {

std::size_t padded(std::size_t count) { return (count + listed_padding - 1) / listed_padding * listed_padding; }

/// Which term takes a place. Terms that follow each other share atoms, and would wait for each other's sums if they
/// shared a pack. The padding repeats the last term.
std::size_t term_at(std::size_t place, std::size_t count) {
    // Within one batch, so that atoms are still met in about their order in memory.
    const std::size_t first = place / terms_per_batch * terms_per_batch, within = place - first;
    const std::size_t packs = std::min(count - first, terms_per_batch) / listed_padding;
    return within < packs * listed_padding ? first + within % listed_padding * packs + within / listed_padding
                                           : std::min(place, count - 1);
}

template <class Real>
void silence(ListedBatch<Real>& batch, Span places) {
    for (std::size_t place = places.begin; place < places.end; ++place) {
        for (auto& pull : batch.pulls) {
            pull[0][place] = pull[1][place] = pull[2][place] = 0;
        }
        batch.energies[place] = batch.coulomb_energies[place] = 0;
    }
}

}  // namespace

template <class Real>
ListedForces<Real>::ListedForces(const ListedKernels<Real>& kernels, Team& team, const System& system, bool rigid)
    : kernels_(kernels),
      system_(system),
      spline_pieces_(spline_rows<Real>(system.force_field.spline_pieces)),
      domains_(team.size()) {
    team.for_each_domain([&](int domain) {
        for (std::size_t index = 0; index < system.listed_terms.size(); ++index) {
            if (const ListedTerms& terms = system.listed_terms[index]; terms.is_rigid == rigid && terms.size() > 0) {
                domains_[domain].lists.push_back(make_list(index, team.share(terms.size(), domain)));
            }
        }
        number_rows(domains_[domain]);
    });
}

template <class Real>
typename ListedForces<Real>::List ListedForces<Real>::make_list(std::size_t index, Span share) const {
    const ListedTerms& terms = system_.listed_terms[index];
    const std::size_t atom_count = terms.atoms.size() / terms.size();
    const std::size_t row_length =
        visit_form<ListedForm>(terms.form, []<class Form>(Form) { return parameter_count<Form>; });
    List list{index, static_cast<int>(atom_count), share.size(), padded(share.size())};
    list.atoms.resize(atom_count * list.stride);
    list.has_one_row = terms.parameters.size() == row_length;
    list.parameter_stride = list.has_one_row ? std::min(list.stride, terms_per_batch) : list.stride;
    list.parameters.resize(row_length * list.parameter_stride);
    for (std::size_t place = 0; place < list.stride; ++place) {
        const std::size_t term = share.begin + term_at(place, list.count);
        for (std::size_t k = 0; k < atom_count; ++k) {
            list.atoms[k * list.stride + place] = terms.atoms[term * atom_count + k];
        }
        for (std::size_t k = 0; k < row_length && place < list.parameter_stride; ++k) {
            list.parameters[k * list.parameter_stride + place] =
                static_cast<Real>(terms.parameters[terms.rows[term] * row_length + k]);
        }
        if (!terms.anchors.empty()) {
            list.anchors.push_back(terms.anchors[term]);
        }
    }
    return list;
}

template <class Real>
void ListedForces<Real>::number_rows(Domain& own) {
    std::vector<std::uint32_t> row_of_atom;
    for (const List& list : own.lists) {
        for (const std::size_t atom : list.atoms) {
            row_of_atom.resize(std::max(row_of_atom.size(), atom + 1));
            row_of_atom[atom] = 1;
        }
    }
    for (std::size_t atom = 0; atom < row_of_atom.size(); ++atom) {
        if (row_of_atom[atom] != 0) {
            row_of_atom[atom] = own.touched.size();
            own.touched.push_back(static_cast<std::int32_t>(atom));
        }
    }
    for (List& list : own.lists) {
        list.rows.resize(list.atoms.size());
        std::ranges::transform(list.atoms, list.rows.begin(), [&](std::int32_t atom) { return row_of_atom[atom]; });
    }
}

template <class Real>
void ListedForces<Real>::compute(int domain, const Box& box, const Vec3d* positions, Fields wanted) {
    Domain& own = domains_[domain];
    own.forces.assign_zeros(own.touched.size());
    own.atom_energies.assign(wanted.atom_energies ? own.touched.size() : 0, 0);
    own.atom_virials.assign(wanted.atom_virials ? own.touched.size() : 0, {});
    own.virial = {};
    for (List& list : own.lists) {
        list.energy = {};
        for (std::size_t first = 0; first < list.count; first += terms_per_batch) {
            add_batch(own, list, {first, std::min(first + terms_per_batch, list.count)}, box, positions, wanted);
        }
    }
}

template <class Real>
void ListedForces<Real>::add_batch(Domain& own, List& list, Span terms, const Box& box, const Vec3d* positions,
                                   Fields wanted) const {
    const ListedJob<Real> job{padded(terms.size()),
                              list.atom_count,
                              {list.atoms.data() + terms.begin, list.stride},
                              {list.rows.data() + terms.begin, list.stride},
                              {list.parameters.data() + (list.has_one_row ? 0 : terms.begin), list.parameter_stride},
                              spline_pieces_.data()};
    if (list.anchors.empty()) {
        kernels_.measure(job, box, positions, nullptr, own.batch);
    } else {
        std::array<Vec3d, terms_per_batch + 1> anchors;
        std::transform(&list.anchors[terms.begin], &list.anchors[terms.begin] + job.count, anchors.begin(),
                       [&](const Anchor& anchor) { return box.from_fractional(anchor.fraction) + anchor.offset; });
        kernels_.measure(job, box, positions, anchors.data(), own.batch);
    }
    kernels_.forms[system_.listed_terms[list.index].form](job, own.batch);
    silence(own.batch, {terms.size(), job.count});
    kernels_.spread(job, own.batch, own.forces.data());
    if (wanted.totals) {
        kernels_.tally(job, own.batch, list.energy.other, list.energy.coulomb, own.virial);
    }
    if (wanted.atom_energies || wanted.atom_virials || (wanted.totals && !list.anchors.empty())) {
        tally_each_term(own, list, terms, wanted);
    }
}

/// Adds the anchors' part of the virial, and gives each atom of a term an equal share of its energy and virial.
template <class Real>
void ListedForces<Real>::tally_each_term(Domain& own, const List& list, Span terms, Fields wanted) {
    const ListedBatch<Real>& batch = own.batch;
    const double share = 1.0 / list.atom_count;
    for (std::size_t place = 0; place < terms.size(); ++place) {
        const auto vector = [&](const auto& streams) {
            return Vec3d{streams[0][place], streams[1][place], streams[2][place]};
        };
        Tensor virial;
        if (!list.anchors.empty()) {
            virial = outer(list.anchors[terms.begin + place].offset, vector(batch.pulls[0]));
            own.virial += virial;
        }
        for (int k = 0; k < std::max(list.atom_count - 1, 1); ++k) {
            virial += outer(vector(batch.arms[k]), vector(batch.pulls[k]));
        }
        for (int k = 0; k < list.atom_count; ++k) {
            const std::uint32_t row = list.rows[k * list.stride + terms.begin + place];
            if (wanted.atom_energies) {
                own.atom_energies[row] += share * (batch.energies[place] + batch.coulomb_energies[place]);
            }
            if (wanted.atom_virials) {
                own.atom_virials[row] += share * virial;
            }
        }
    }
}

template <class Real>
void ListedForces<Real>::add_forces(Span atoms, Vec3d* forces) const {
    for (const Domain& domain : domains_) {
        const Span rows = places_of(atoms, domain.touched);
        for (std::size_t row = rows.begin; row < rows.end; ++row) {
            const Quad<Real>& force = domain.forces[row];
            forces[domain.touched[row]] += {force[0], force[1], force[2]};
        }
    }
}

template <class Real>
void ListedForces<Real>::add_to(Frame& frame, Fields wanted) const {
    for (const Domain& domain : domains_) {
        if (wanted.totals) {
            frame.totals.virial += domain.virial;
            for (const List& list : domain.lists) {
                frame.totals.listed[list.index].other += list.energy.other;
                frame.totals.listed[list.index].coulomb += list.energy.coulomb;
            }
        }
        for (std::size_t row = 0; wanted.atom_energies && row < domain.touched.size(); ++row) {
            frame.atom_energies[domain.touched[row]] += domain.atom_energies[row];
        }
        for (std::size_t row = 0; wanted.atom_virials && row < domain.touched.size(); ++row) {
            frame.atom_virials[domain.touched[row]] += domain.atom_virials[row];
        }
    }
}

template class ListedForces<float>;
template class ListedForces<double>;

}  // namespace brisk::cpu
