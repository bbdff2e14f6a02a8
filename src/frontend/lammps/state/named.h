#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/words.h"

namespace brisk::lammps {

/// Takes an ID for something new: letters, digits and underscores.
std::string take_new_id(Words& words, std::string_view kind);

/// Throws Error: no `kind` has this ID.
[[noreturn]] void fail_unknown_id(std::string_view kind, std::string_view id, std::span<const std::string> known);
[[noreturn]] void fail_unknown_id(const Words& words, std::string_view kind, std::span<const std::string> known);

/// Things that a script has given IDs to, in order of definition.
template <class Thing>
class Named {
public:
    explicit Named(std::string_view kind) : kind_(kind) {}

    const Thing* find(std::string_view id) const {
        const std::size_t index = index_of(id);
        return index < things_.size() ? &things_[index] : nullptr;
    }

    const Thing& at(std::string_view id) const {
        const Thing* thing = find(id);
        if (thing == nullptr) {
            fail_unknown_id(kind_, id, ids_);
        }
        return *thing;
    }

    /// Takes the ID of one that exists.
    const Thing& take(Words& words) const { return things_[take_index(words)]; }
    Thing& take(Words& words) { return things_[take_index(words)]; }

    /// Takes an ID that is not in use.
    std::string take_unused_id(Words& words) const {
        std::string id = take_new_id(words, kind_);
        if (find(id) != nullptr) {
            words.fail("this " + std::string(kind_) + " ID is in use already");
        }
        return id;
    }

    /// One that has this ID already is replaced, and keeps its place.
    void set(std::string_view id, Thing thing) {
        if (const std::size_t index = index_of(id); index < things_.size()) {
            things_[index] = std::move(thing);
        } else {
            ids_.emplace_back(id);
            things_.push_back(std::move(thing));
        }
    }

    void erase(std::string_view id) {
        if (const std::size_t index = index_of(id); index < things_.size()) {
            ids_.erase(ids_.begin() + index);
            things_.erase(things_.begin() + index);
        }
    }

    auto begin() const { return things_.begin(); }
    auto end() const { return things_.end(); }

private:
    std::size_t index_of(std::string_view id) const {
        std::size_t index = 0;
        while (index < ids_.size() && ids_[index] != id) {
            ++index;
        }
        return index;
    }

    std::size_t take_index(Words& words) const {
        const std::size_t index = index_of(words.word("the " + std::string(kind_) + " ID"));
        if (index == things_.size()) {
            fail_unknown_id(words, kind_, ids_);
        }
        return index;
    }

    std::string_view kind_;
    std::vector<std::string> ids_;
    std::vector<Thing> things_;
};

}  // namespace brisk::lammps
