#include "frontend/lammps/state/topology.h"

namespace brisk::lammps {

void BondedTerms::add(std::int32_t type, std::span<const std::int64_t> ids) {
    types.push_back(type);
    atom_ids.insert(atom_ids.end(), ids.begin(), ids.end());
}

void BondedTerms::erase_if(const std::function<bool(std::size_t term)>& is_doomed) {
    switched_off.resize(size());
    std::size_t kept = 0;
    for (std::size_t term = 0; term < size(); ++term) {
        if (is_doomed(term)) {
            continue;
        }
        for (std::size_t slot = 0; slot < arity; ++slot) {
            atom_ids[kept * arity + slot] = atom_ids[term * arity + slot];
        }
        switched_off[kept] = switched_off[term];
        types[kept++] = types[term];
    }
    types.resize(kept);
    switched_off.resize(kept);
    atom_ids.resize(kept * arity);
}

}  // namespace brisk::lammps
