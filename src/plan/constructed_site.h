#pragma once

#include <span>

#include "base/box.h"
#include "model/listed_terms.h"
#include "physics/site/registry.h"

namespace brisk {

/// One instance of a SiteForm, ready for `place` and `spread`.
template <class Form>
struct ConstructedSite {
    const std::int32_t* atoms;
    typename Form::template Parameters<double> parameters;
    SiteArms<double, Form::atom_count> arms;
};

template <class Form>
ConstructedSite<Form> site_at(const FormInstances& sites, std::size_t index, const Box& box,
                              std::span<const Vec3d> positions) {
    const double* row = &sites.parameters[sites.rows[index] * parameter_count<Form>];
    ConstructedSite<Form> site{.atoms = &sites.atoms[index * Form::atom_count],
                               .parameters = load_parameters<Form, double>([&](std::size_t k) { return row[k]; })};
    for (std::size_t k = 0; k < site.arms.size(); ++k) {
        site.arms[k] = box.shortest_image(positions[site.atoms[k + 2]] - positions[site.atoms[1]]);
    }
    return site;
}

}  // namespace brisk
