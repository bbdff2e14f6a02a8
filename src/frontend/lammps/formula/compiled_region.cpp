#include "frontend/lammps/formula/compiled_region.h"

#include "frontend/lammps/formula/snapshot.h"

namespace brisk::lammps {

CompiledRegion::CompiledRegion(Scope scope, std::string_view id) {
    if (id.empty()) {
        return;
    }
    recipe_ = scope.job.world.regions.at(id);
    needs_ = need::positions;
    scope.shape = Shape::scalar;
    for (const std::string& reference : recipe_->variables) {
        needs_ |= (variables_[reference] = compile_formula(scope, reference)).needs;
    }
}

std::optional<Region> CompiledRegion::at(const Snapshot& now) const {
    if (!recipe_) {
        return std::nullopt;
    }
    return recipe_->make([&](std::string_view reference) { return variables_.find(reference)->second.scalar(now); });
}

std::string take_region_id(Job& job, Words& words) {
    job.world.regions.take(words);
    return std::string(words[words.position() - 1]);
}

Region take_region(Job& job, Words& words) {
    return job.world.regions.take(words).make([&](std::string_view reference) { return evaluate_now(job, reference); });
}

}  // namespace brisk::lammps
