#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/words.h"

namespace brisk::lammps {

/// Takes an ID for something new: letters, digits and underscores.
std::string take_new_id(Words& words, std::string_view kind);

/// Where each ID stands in the order of definition.
class IdIndex {
public:
    explicit IdIndex(std::string_view kind) : kind_(kind) {}

    std::optional<std::size_t> find(std::string_view id) const;
    /// These two throw Error, with the nearest ID, if there is no such ID.
    std::size_t at(std::string_view id) const;
    std::size_t take(Words& words) const;
    std::string take_unused(Words& words) const;

    std::vector<std::string> in_order() const;
    void add(std::string_view id);
    void erase(std::string_view id);

private:
    std::string advice_on(std::string_view id) const;

    std::string_view kind_;
    std::map<std::string, std::size_t, std::less<>> places_;
};

/// Things that a script has given IDs to, in order of definition.
template <class Thing>
class Named {
public:
    explicit Named(std::string_view kind) : ids_(kind) {}

    const Thing* find(std::string_view id) const {
        const std::optional<std::size_t> place = ids_.find(id);
        return place ? &things_[*place] : nullptr;
    }
    const Thing& at(std::string_view id) const { return things_[ids_.at(id)]; }
    Thing& at(std::string_view id) { return things_[ids_.at(id)]; }

    /// Takes the ID of one that exists.
    const Thing& take(Words& words) const { return things_[ids_.take(words)]; }
    Thing& take(Words& words) { return things_[ids_.take(words)]; }
    std::string take_unused_id(Words& words) const { return ids_.take_unused(words); }

    /// One that has this ID already is replaced, and keeps its place.
    void set(std::string_view id, Thing thing) {
        if (const std::optional<std::size_t> place = ids_.find(id)) {
            things_[*place] = std::move(thing);
            return;
        }
        ids_.add(id);
        things_.push_back(std::move(thing));
    }

    void erase(std::string_view id) {
        if (const std::optional<std::size_t> place = ids_.find(id)) {
            ids_.erase(id);
            things_.erase(things_.begin() + *place);
        }
    }

    std::vector<std::string> ids() const { return ids_.in_order(); }
    auto begin() const { return things_.begin(); }
    auto end() const { return things_.end(); }

private:
    IdIndex ids_;
    std::vector<Thing> things_;
};

}  // namespace brisk::lammps
