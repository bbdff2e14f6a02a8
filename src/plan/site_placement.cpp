#include "plan/site_placement.h"

#include "plan/constructed_site.h"

namespace brisk {
namespace {

/// Calls `visit(form, atoms, arms, parameters)` for each site.
template <class Visit>
void for_each_site(const FormInstances& sites, const Box& box, std::span<const Vec3d> positions, const Visit& visit) {
    visit_form<SiteForm>(sites.form, [&]<class Form>(Form form) {
        for (std::size_t index = 0; index < sites.size(); ++index) {
            const ConstructedSite<Form> site = site_at<Form>(sites, index, box, positions);
            visit(form, site.atoms, site.arms, site.parameters);
        }
    });
}

}  // namespace

void place_sites(std::span<const SiteLevel> levels, const Box& box, std::span<Vec3d> positions,
                 std::span<Vec3i> images) {
    const auto put = [&](std::int32_t site, std::int32_t first_parent, const Vec3d& offset) {
        positions[site] = positions[first_parent] + offset;
        if (!images.empty()) {
            images[site] = images[first_parent];
        }
    };
    for (const SiteLevel& level : levels) {
        const WeightedSites& weighted = level.weighted;
        for (std::size_t index = 0; index < weighted.sites.size(); ++index) {
            const std::int32_t first = weighted.parents[weighted.starts[index]];
            Vec3d offset;
            for (std::size_t k = weighted.starts[index] + 1; k < weighted.starts[index + 1]; ++k) {
                offset += weighted.weights[k] * box.shortest_image(positions[weighted.parents[k]] - positions[first]);
            }
            put(weighted.sites[index], first, offset);
        }
        for (const FormInstances& sites : level.constructed) {
            for_each_site(sites, box, positions,
                          [&](auto form, const std::int32_t* atoms, const auto& arms, const auto& p) {
                              put(atoms[0], atoms[1], form.place(arms, p));
                          });
        }
    }
}

Tensor spread_site_forces(std::span<const SiteLevel> levels, const Box& box, std::span<const Vec3d> positions,
                          std::span<Vec3d> forces, std::span<Tensor> atom_virials) {
    Tensor total;
    const auto spread = [&](auto form, const std::int32_t* atoms, const auto& arms, const auto& p) {
        const Vec3d force = std::exchange(forces[atoms[0]], {});
        const auto shares = form.spread(arms, force, p);
        Tensor virial = outer(form.place(arms, p), -force);
        forces[atoms[1]] += force;
        for (std::size_t k = 0; k < arms.size(); ++k) {
            forces[atoms[1]] -= shares[k];
            forces[atoms[k + 2]] += shares[k];
            virial += outer(arms[k], shares[k]);
        }
        total += virial;
        if (!atom_virials.empty()) {
            atom_virials[atoms[0]] += virial;
        }
    };
    for (auto level = levels.rbegin(); level != levels.rend(); ++level) {
        for (const FormInstances& sites : level->constructed) {
            for_each_site(sites, box, positions, spread);
        }
        const WeightedSites& weighted = level->weighted;
        for (std::size_t index = 0; index < weighted.sites.size(); ++index) {
            const Vec3d force = std::exchange(forces[weighted.sites[index]], {});
            for (std::size_t k = weighted.starts[index]; k < weighted.starts[index + 1]; ++k) {
                forces[weighted.parents[k]] += weighted.weights[k] * force;
            }
        }
    }
    return total;
}

}  // namespace brisk
