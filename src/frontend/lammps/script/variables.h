#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/stopwatch.h"
#include "frontend/lammps/job.h"
#include "frontend/lammps/state/named.h"

namespace brisk::lammps {

class Marsaglia;
using ValuesById = std::unordered_map<std::int64_t, double>;

struct Variable {
    enum class Kind {
        list,  ///< Words that `next` steps through.
        loop,
        string,
        environment,
        format,
        equal,
        vector,
        atom,
        atom_file,  ///< Sets of per-atom values that `next` steps through.
        internal,   ///< A number that commands set.
    };

    Kind kind;
    /// A list's words; a string, a formula or an environment variable's name; or another variable and its format.
    std::vector<std::string> texts;
    std::int64_t position = 0;  ///< In a list, or a loop's value.
    std::int64_t last = 0;
    std::int64_t stride = 1;  ///< Partitions take the values of a universe variable in turn.
    int padded_digits = 0;
    std::shared_ptr<double> number;
    std::vector<std::shared_ptr<const ValuesById>> atom_values;

    bool is_formula() const { return kind == Kind::equal || kind == Kind::vector || kind == Kind::atom; }
};

class Variables : public Named<Variable> {
public:
    Variables() : Named("variable") {}

    /// As the index style does, this leaves a variable that exists alone.
    void define_list(std::string_view name, std::vector<std::string> words);

    /// Moves a variable to its next value. Returns false, and deletes it, if it has run out.
    bool advance(std::string_view name);

    Stopwatch since_start;
    /// The streams of random() and normal() for global and for per-atom values. The first seed given starts each.
    std::shared_ptr<Marsaglia> global_random, atom_random;
};

/// What ${name} stands for.
std::string variable_text(Job& job, std::string_view name);

}  // namespace brisk::lammps
