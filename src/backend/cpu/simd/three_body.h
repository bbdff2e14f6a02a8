#pragma once

#include "backend/cpu/simd/pack_math.h"
#include "backend/cpu/simd/table.h"
#include "backend/cpu/simd/tile.h"
#include "physics/manybody/three_body.h"

namespace brisk::cpu::BRISK_ISA {

/// All terms of a register's worth of centre atoms. Lanes that have run out of neighbours compute on whatever is left
/// in the rows, and are masked. With `ForcesOnly` the compiler can drop the sums for zeta if no force depends on them.
template <class Real, class Form, bool ForcesOnly>
class Centres {
public:
    using P = SumPack<Real>;

    Centres(const ThreeBodyJob<Real>& job, std::size_t first_lane) : job_(job), lane_(first_lane) {
        for (std::size_t lane = lane_; lane < lane_ + P::size; ++lane) {
            last_row_ = job.leg_counts[lane] > last_row_ ? job.leg_counts[lane] : last_row_;
        }
        leg_counts_ =
            convert<Real>(reinterpret<std::int32_t>(Pack<std::uint32_t, P::size>::load(job.leg_counts + lane_)));
    }

    void compute() {
        for (std::uint32_t row = 0; row <= last_row_; ++row) {
            start(row);
        }
        P energy = 0.0;
        for (std::uint32_t j = 1; j <= last_row_; ++j) {
            energy += add_bond(j);
        }
        finish(energy);
    }

private:
    using Row = LegRow<Real>;
    using Flags = typename P::Flags;

    bool wants_totals() const { return !ForcesOnly && job_.wanted.totals; }
    bool wants_atom_virials() const { return !ForcesOnly && job_.wanted.atom_virials; }

    P load(const Real* lanes) const { return P::load(lanes + lane_); }
    Vec3<P> load_vector(const typename Row::Lanes* v) const { return {load(v[0]), load(v[1]), load(v[2])}; }
    void add(Real* lanes, const P& value) const { (load(lanes) + value).store(lanes + lane_); }
    Flags is_present(std::uint32_t row) const { return P::broadcast(row) <= leg_counts_; }

    static Vec3<P> masked(const Flags& present, const Vec3<P>& v) {
        return {zero_unless(present, v.x), zero_unless(present, v.y), zero_unless(present, v.z)};
    }

    Leg<P> leg(std::uint32_t row) const {
        const auto& s = job_.rows[row].scratch;
        return {load_vector(s), load(s[3]), load(s[4]), {load(s[5]), load(s[6])}};
    }

    template <class Part>
    static auto parameters(const ParameterRows<Real>& table, const P& row) {
        constexpr std::size_t quad_count = (parameter_count<Part> + cluster_size - 1) / cluster_size;
        Cubic<P> quads[quad_count];
        BRISK_UNROLL
        for (std::size_t k = 0; k < quad_count; ++k) {
            if (table.row_count == 1) {
                const Quad<Real>& q = table.quads[k];
                quads[k] = {P::broadcast(q[0]), P::broadcast(q[1]), P::broadcast(q[2]), P::broadcast(q[3])};
            } else {
                quads[k] = Table<P>(table.quads + k * table.row_count).piece(row);
            }
        }
        return load_parameters<Part, P>([&quads](std::size_t index) {
            const Cubic<P>& q = quads[index / cluster_size];
            const std::size_t place = index % cluster_size;
            return place == 0 ? q.c0 : place == 1 ? q.c1 : place == 2 ? q.c2 : q.c3;
        });
    }

    auto pair_parameters(std::uint32_t row) const {
        return parameters<typename Form::Pair>(job_.pair_parameters, load(job_.rows[row].type_pair));
    }

    /// Calls `visit(k, its leg, the triplet's parameters, lanes that have both legs)` for each neighbour but j.
    template <class Visit>
    void for_each_third_atom(std::uint32_t j, const Visit& visit) const {
        const P count = P::broadcast(job_.element_count);
        const P first_triplet = (load(job_.rows[0].element) * count + load(job_.rows[j].element)) * count;
        for (std::uint32_t other = 1; other < last_row_; ++other) {
            const std::uint32_t k = other + (other >= j ? 1 : 0);
            const P triplet = first_triplet + load(job_.rows[k].element);
            visit(k, leg(k), parameters<typename Form::Triplet>(job_.triplet_parameters, triplet),
                  is_present(k > j ? k : j));
        }
    }

    void start(std::uint32_t index) {
        Row& row = job_.rows[index];
        const auto clear = [this](auto& components) {
            for (Real* lanes : components) {
                P(0.0).store(lanes + lane_);
            }
        };
        clear(row.force);
        clear(row.energy);
        if (wants_atom_virials()) {
            clear(row.virial);
        }
        if (index > 0) {
            const Leg<P> made = make_leg<Form>(load_vector(row.offset), pair_parameters(index));
            const P values[] = {made.direction.x, made.direction.y, made.direction.z, made.length,
                                made.inverse,     made.fade.value,  made.fade.slope};
            BRISK_UNROLL
            for (int k = 0; k < 7; ++k) {
                values[k].store(row.scratch[k] + lane_);
            }
        }
    }

    /// Returns the bond's energy.
    P add_bond(std::uint32_t j) {
        const Leg<P> to_j = leg(j);
        P zeta = 0.0;
        for_each_third_atom(j, [&](std::uint32_t /*k*/, const Leg<P>& to_k, const auto& p, const Flags& present) {
            zeta += zero_unless(present, zeta_term<Form>(to_j, to_k, p));
        });
        const BondTerm<P> bond = Form::bond(to_j, zeta, pair_parameters(j));
        Vec3<P> on_j = masked(is_present(j), bond_force(to_j, bond));
        if (wants_atom_virials()) {
            share_virial(0.5 * virial_of(j, on_j), {0, j});
        }
        for_each_third_atom(j, [&](std::uint32_t k, const Leg<P>& to_k, const auto& p, const Flags& present) {
            const TripletForces<P> forces = triplet_forces<Form>(to_j, to_k, bond.by_zeta, p);
            const Vec3<P> more_on_j = masked(present, forces.on_j), on_k = masked(present, forces.on_k);
            on_j += more_on_j;
            push(k, on_k);
            if (wants_atom_virials()) {
                share_virial(1.0 / 3 * (virial_of(j, more_on_j) + virial_of(k, on_k)), {0, j, k});
            }
        });
        push(j, on_j);
        if constexpr (!ForcesOnly) {
            add(job_.rows[j].energy[0], bond.neighbour_energy);
            add(job_.rows[0].energy[0], zero_unless(is_present(j), bond.energy - bond.neighbour_energy));
        }
        return zero_unless(is_present(j), bond.energy);
    }

    void push(std::uint32_t row, const Vec3<P>& force) const {
        add(job_.rows[row].force[0], force.x);
        add(job_.rows[row].force[1], force.y);
        add(job_.rows[row].force[2], force.z);
    }

    Symmetric<P> virial_of(std::uint32_t row, const Vec3<P>& force) const {
        return outer(load_vector(job_.rows[row].offset), force);
    }

    template <std::size_t Count>
    void share_virial(const Symmetric<P>& w, const std::uint32_t (&rows)[Count]) const {
        const P components[] = {w.xx, w.yy, w.zz, w.xy, w.xz, w.yz};
        for (const std::uint32_t row : rows) {
            for (int k = 0; k < 6; ++k) {
                add(job_.rows[row].virial[k], components[k]);
            }
        }
    }

    void finish(const P& energy) const {
        Vec3<P> on_legs;
        Symmetric<P> virial;
        for (std::uint32_t row = 1; row <= last_row_; ++row) {
            const Vec3<P> force = load_vector(job_.rows[row].force);
            on_legs += force;
            if (wants_totals()) {
                virial += virial_of(row, force);
            }
        }
        push(0, -on_legs);
        if (wants_totals()) {
            job_.totals->van_der_waals += sum_of_lanes(convert<double>(energy));
            job_.totals->virial += sum_of_lanes(virial);
        }
    }

    ThreeBodyJob<Real> job_;
    std::size_t lane_;
    std::uint32_t last_row_ = 0;
    P leg_counts_;
};

template <class Real, class Form>
BRISK_KERNEL void three_body(const ThreeBodyJob<Real>& job) {
    // With emulated vectors a second variant takes longer to compile than it is worth.
    constexpr bool has_force_variant = HWY_TARGET != HWY_EMU128;
    for (std::size_t lane = 0; lane < centres_per_job; lane += SumPack<Real>::size) {
        if constexpr (has_force_variant) {
            if (!job.wanted.needs_energy()) {
                Centres<Real, Form, true>(job, lane).compute();
                continue;
            }
        }
        Centres<Real, Form, false>(job, lane).compute();
    }
}

}  // namespace brisk::cpu::BRISK_ISA
