#include "domain/messages.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/set.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "plan/program/program_plan.h"

namespace brisk {

/// The bindings must name every member, so one that is added cannot be forgotten here.
#define BRISK_MEMBERS(Type, ...)                    \
    template <class Archive>                        \
    void serialize(Archive& archive, Type& value) { \
        auto& [__VA_ARGS__] = value;                \
        archive(__VA_ARGS__);                       \
    }

// NOLINTBEGIN(bugprone-macro-parentheses)
BRISK_MEMBERS(PairColumn, values)
BRISK_MEMBERS(PairLayer, form, parameters, modifier, of_modifier, cutoff, scale, omits, has_tail, has_self)
BRISK_MEMBERS(EmbeddingLayer, cutoff, radial_grid, at_i, at_j, r_phi, density_grid, embedding)
BRISK_MEMBERS(ThreeBodyLayer, form, cutoff, of_pairs, element_count, elements, of_triplets)
BRISK_MEMBERS(ForceField, types, coulomb_constant, pairs, embeddings, triplets, pieces, tail, shares_tail)
BRISK_MEMBERS(FormInstances, form, atoms, rows, parameters)
BRISK_MEMBERS(MeshWindow, support, degree, coefficients)
BRISK_MEMBERS(MeshKernel, pieces, inverse_spacing, has_pole)
BRISK_MEMBERS(Mesh, part, size, spacing, window, deconvolution, kernel, strengths, self, net, gap, height_factor)
BRISK_MEMBERS(WeightedSites, sites, starts, parents, weights)
BRISK_MEMBERS(SiteLevel, weighted, constructed)
BRISK_MEMBERS(SpecialPairs, starts, partners)
BRISK_MEMBERS(System, ids, types, masses, charges, groups, special_pairs, force_field, terms, meshes, constraints,
              sites, energy_group_count, energy_groups)
BRISK_MEMBERS(State, step, box, positions, images, velocities, coupling, atom_columns, body_columns)
BRISK_MEMBERS(Bath, degrees_of_freedom, time_constant, targets, repeats)
BRISK_MEMBERS(Thermostat, kind, interval, chain_length, baths, bath_of_atom)
BRISK_MEMBERS(MomentumRemoval, interval, group_count, group_of_atom, axes)
BRISK_MEMBERS(Protocol, steps, time_step, integrators, leapfrog, time_at_zero, seed, frozen, thermostat, barostat,
              momentum_removal, tolerance, program)
BRISK_MEMBERS(Tape, scope, interval, instructions, assignments, sums)
BRISK_MEMBERS(PlannedPass, whole, without_reports)
BRISK_MEMBERS(ProgramPlan, at_start, before, after, has_holds, changes_box, reads_energy, reads_at_start, reads_before,
              reads_after)
BRISK_MEMBERS(StepPlan, before, after, longest_move, is_molecular, protocol, constant_virial, scheme, is_reproducible,
              program)

template <class Archive>
void serialize(Archive& archive, ListedTerms& terms) {
    archive(static_cast<FormInstances&>(terms), terms.anchors, terms.is_rigid, terms.group_pair);
}

/// Its steps go as the ProgramPlan.
template <class Archive>
void serialize(Archive& archive, StepProgram& program) {
    archive(program.global_count, program.atom_column_count, program.body_column_count);
}

template <class Archive>
void serialize(Archive& archive, Frame& frame) {
    archive(frame.state, frame.forces, frame.atom_energies, frame.atom_virials);
}

/// Any other of the project's types goes as its bytes.
template <class Archive, class Plain>
requires std::is_trivially_copyable_v<Plain> && std::is_aggregate_v<Plain> &&
    (!std::ranges::range<Plain>)void serialize(Archive& archive, Plain& value) {
    archive(cereal::binary_data(&value, sizeof value));
}

namespace domain {

using brisk::serialize;

BRISK_MEMBERS(Blueprint, system, plan, has_charges)
BRISK_MEMBERS(Piece, atoms, columns, special_partners, ties, members, values)
// NOLINTEND(bugprone-macro-parentheses)

template <class Archive, class T>
void serialize(Archive& archive, Rows<T>& rows) {
    archive(rows.starts, rows.values);
}

template <class T>
std::string pack(const T& value) {
    std::ostringstream bytes;
    cereal::BinaryOutputArchive{bytes}(value);
    return std::move(bytes).str();
}

template <class T>
T unpack(const std::string& bytes) {
    std::istringstream stream(bytes);
    T value;
    cereal::BinaryInputArchive{stream}(value);
    return value;
}

template std::string pack(const Blueprint&);
template std::string pack(const State&);
template std::string pack(const Frame&);
template Blueprint unpack(const std::string&);
template State unpack(const std::string&);
template Frame unpack(const std::string&);

std::string broadcast(Communicator& ranks, std::string bytes) {
    const bool is_first = ranks.rank() == 0;
    bytes.resize(static_cast<std::size_t>(ranks.roll_call(is_first ? static_cast<double>(bytes.size()) : 0)));
    std::vector<std::span<const std::byte>> outgoing(ranks.size());
    std::vector<std::span<std::byte>> incoming(ranks.size());
    if (is_first) {
        std::fill(outgoing.begin() + 1, outgoing.end(), std::as_bytes(std::span{bytes}));
    } else {
        incoming[0] = std::as_writable_bytes(std::span{bytes});
    }
    ranks.exchange(outgoing, incoming);
    return bytes;
}

std::vector<Piece> deliver_pieces(Communicator& ranks, std::vector<Piece> pieces) {
    std::vector<std::string> messages(pieces.size());
    for (int other = 0; other < ranks.size(); ++other) {
        if (other != ranks.rank() && !pieces[other].atoms.empty()) {
            messages[other] = pack(std::exchange(pieces[other], {}));
        }
    }
    messages = ranks.deliver(messages);
    for (int other = 0; other < ranks.size(); ++other) {
        if (!messages[other].empty()) {
            pieces[other] = unpack<Piece>(std::exchange(messages[other], {}));
        }
    }
    return pieces;
}

}  // namespace domain
}  // namespace brisk
