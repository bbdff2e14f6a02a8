#include "frontend/lammps/formula/setting.h"

#include "frontend/lammps/formula/formula.h"
#include "frontend/lammps/script/variables.h"
#include "frontend/lammps/state/world.h"

namespace brisk::lammps {

Setting Setting::take(Words& words, std::string_view what) {
    if (!words.peek().starts_with("v_")) {
        return Setting(words.real(what));
    }
    Setting setting;
    setting.reference_ = words.word(what);
    return setting;
}

std::optional<Setting> Setting::take_or_null(Words& words, std::string_view what) {
    return words.accept("NULL") ? std::nullopt : std::optional(take(words, what));
}

bool Setting::is_per_atom(const Job& job) const {
    if (!is_variable()) {
        return false;
    }
    const Variable::Kind kind = job.variables.at(std::string_view(reference_).substr(2)).kind;
    return kind == Variable::Kind::atom || kind == Variable::Kind::atom_file;
}

double Setting::now(Job& job) const { return is_variable() ? evaluate_now(job, reference_) : number_; }

Expression Setting::express(Program& program, Shape shape) const {
    return is_variable() ? compile_formula({program.job(), shape}, reference_).express(program) : number_;
}

TracedRegion trace_region(Program& program, std::string_view id) {
    return program.world().regions.at(id).trace(
        [&](std::string_view reference) { return compile_formula({program.job()}, reference).express(program); });
}

AtomView atoms_in(Program& program, Groups group, std::string_view region_id) {
    const AtomView atoms = program.atoms(group);
    return region_id.empty() ? atoms : atoms.where(trace_region(program, region_id).contains(atoms.wrapped()));
}

}  // namespace brisk::lammps
