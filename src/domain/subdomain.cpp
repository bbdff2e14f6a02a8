#include "domain/subdomain.h"

#include <algorithm>
#include <cmath>

#include "domain/bisection.h"
#include "domain/messages.h"
#include "model/step_program.h"

namespace brisk::domain {
namespace {

// A redistribution costs about twenty steps. The margin is tuned so that one comes after about this many.
constexpr double wanted_life = 400;
constexpr double thinnest_margin = 0.2;
constexpr double thickest_margin = 2;

/// The entries at `places` of each of some columns.
template <class T>
std::vector<T> entries_at(const std::vector<T>& columns, std::size_t column_count,
                          std::span<const std::int32_t> places) {
    std::vector<T> entries;
    entries.reserve(column_count * places.size());
    for (std::size_t column = 0; column < column_count; ++column) {
        for (const std::int32_t place : places) {
            entries.push_back(columns[columns.size() / column_count * column + place]);
        }
    }
    return entries;
}

}  // namespace

double reach_of_terms(const System& system, const Box& box, std::span<const Vec3d> positions) {
    double squared_reach = 0;
    for (const ListedTerms& terms : system.listed_terms) {
        const std::size_t size = terms.size() > 0 ? terms.atoms.size() / terms.size() : 1;
        for (std::size_t first = 0; first < terms.atoms.size(); first += size) {
            for (const std::int32_t atom : std::span{terms.atoms}.subspan(first + 1, size - 1)) {
                const Vec3d arm = box.nearest_image(positions[atom] - positions[terms.atoms[first]]);
                squared_reach = std::max(squared_reach, squared_length(arm));
            }
        }
    }
    return std::sqrt(squared_reach);
}

Subdomain::Subdomain(Communicator& ranks, Blueprint blueprint, Piece piece, const State& shared, double term_reach)
    : ranks_(ranks), blueprint_(std::move(blueprint)), piece_(std::move(piece)) {
    deal_out(shared, ranks.roll_call(term_reach));
}

void Subdomain::redistribute(const State& state) {
    // A diffusing atom takes four times as long to go twice as far.
    if (const auto life = static_cast<double>(state.step - job_->state.step); life > 0) {
        margin_ *= std::clamp(std::sqrt(wanted_life / life), 0.8, 1.25);
        margin_ = std::clamp(margin_, thinnest_margin, thickest_margin);
    }
    std::vector<Vec3d> seen = state.positions;
    seen.resize(job_->seen_system.atom_count());
    ghosts_->fetch(std::span{seen});
    job_->update(piece_, state);
    deal_out(state, ranks_.roll_call(reach_of_terms(job_->seen_system, state.box, seen)));
}

void Subdomain::deal_out(const State& shared, double term_reach) {
    job_.reset();
    std::vector<Vec3d> leaders;
    leaders.reserve(piece_.atoms.size());
    AtomFinder finder(piece_.atoms);
    for (std::size_t atom = 0; atom < piece_.atoms.size(); ++atom) {
        leaders.push_back(piece_.atoms[finder.find(piece_.atoms[atom].leader, atom)].position);
    }
    const std::vector<int> owners = bisect(ranks_, shared.box, leaders);
    std::vector<Piece> pieces(ranks_.size());
    for (std::size_t atom = 0; atom < owners.size(); ++atom) {
        pieces[owners[atom]].append(piece_, atom);
    }
    piece_ = {};
    piece_ = merge(deliver_pieces(ranks_, std::move(pieces)));

    const double cutoff = blueprint_.system.force_field.cutoff();
    const double rounding = 1e-9 * std::sqrt(squared_length(shared.box.lengths));
    Piece brought;
    ghosts_.emplace(ranks_, piece_, shared.box, cutoff, std::max(cutoff * (1 + margin_), term_reach) + rounding,
                    brought);
    job_.emplace(blueprint_, piece_, brought, shared);
}

State Subdomain::part_of(const State& whole) const {
    const std::span atoms = std::span{job_->seen_numbers}.first(ghosts_->own_count());
    const StepProgram* program = job_->plan.protocol.program.get();
    return {whole.step,
            whole.box,
            entries_at(whole.positions, 1, atoms),
            entries_at(whole.images, 1, atoms),
            entries_at(whole.velocities, 1, atoms),
            whole.coupling,
            entries_at(whole.atom_columns, program != nullptr ? program->atom_column_count : 0, atoms),
            entries_at(whole.body_columns, program != nullptr ? program->body_column_count : 0, job_->body_numbers)};
}

}  // namespace brisk::domain
