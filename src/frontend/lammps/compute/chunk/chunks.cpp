#include "frontend/lammps/compute/chunk/chunks.h"

#include <fmt/core.h>

#include <algorithm>

#include "frontend/lammps/arguments.h"
#include "frontend/lammps/compute/compute.h"
#include "frontend/lammps/compute/inputs.h"
#include "frontend/lammps/fix/memory.h"

namespace brisk::lammps {
namespace {

constexpr std::int64_t most_chunks = std::numeric_limits<std::int32_t>::max();

/// For each atom its type, molecule, bin or the like; nothing if it is left out.
using Labels = std::vector<std::optional<std::int64_t>>;

}  // namespace

struct Chunking::Source {
    struct Hold {
        std::int64_t first_step, last_step;
    };
    enum class Renewal { once, window, always };

    Groups group;
    std::optional<BinSettings> bins;
    std::string label;  ///< Without bins: type, mol or a reference.
    std::string region_id;
    Discard discard = Discard::yes;
    bool compresses = false;
    std::int64_t limit = 0;
    bool limit_is_exact = false, limits_first = false;
    bool counts_once = false;
    Renewal ids = Renewal::always;

    std::shared_ptr<const ChunkLayout> layout;
    std::optional<AtomColumn> kept_ids;
    std::vector<std::weak_ptr<const Hold>> holds;

    bool is_held(std::int64_t step) const {
        return std::ranges::any_of(holds, [&](const std::weak_ptr<const Hold>& weak) {
            const std::shared_ptr<const Hold> hold = weak.lock();
            return hold && hold->first_step <= step && step <= hold->last_step;
        });
    }

    void count_chunks(ChunkLayout& fresh, const Labels& labels, int type_count) const {
        std::int64_t count = fresh.bins ? fresh.bins->count() : type_count;
        if (!fresh.bins && label != "type") {
            count = std::max<std::int64_t>(labels.empty() ? 0 : std::ranges::max(labels).value_or(0), 1);
        }
        const std::int64_t most = limit > 0 && !fresh.bins ? limit : std::numeric_limits<std::int64_t>::max();
        if (compresses) {
            std::vector<std::int64_t>& kept = fresh.kept_labels.emplace();
            for (const std::optional<std::int64_t>& own : labels) {
                if (own && (!limits_first || *own <= most || discard == Discard::no)) {
                    kept.push_back(limits_first ? std::min(*own, most) : *own);
                }
            }
            std::ranges::sort(kept);
            kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
            count = std::ssize(kept);
        }
        count = limit_is_exact && most == limit ? limit : std::min(count, most);
        if (count > most_chunks) {
            throw Error(fmt::format("compute chunk/atom would have {} chunks; add: compress yes", count));
        }
        fresh.count = count;
    }

    std::int32_t chunk_of(std::int64_t own) const {
        if (const auto& kept = layout->kept_labels) {
            const auto found = std::ranges::lower_bound(*kept, own);
            own = found != kept->end() && *found == own ? found - kept->begin() + 1 : 0;
        }
        const auto count = static_cast<std::int64_t>(layout->count);
        return static_cast<std::int32_t>(own >= 1 && own <= count ? own - 1 : discard == Discard::no ? count - 1 : -1);
    }
};

namespace {

using Source = Chunking::Source;
using Hold = Source::Hold;
using Renewal = Source::Renewal;

void take_style_of_chunks(Job& job, Words& words, Source& source) {
    if (is_reference(words.peek())) {
        source.label = take_references(job, words, Shape::per_atom).front();
        return;
    }
    const std::string_view style =
        words.choice("style", {"bin/1d", "bin/2d", "bin/3d", "bin/sphere", "bin/cylinder", "type", "molecule"});
    if (style.starts_with("bin")) {
        source.bins = BinSettings::take(words, style, job.world.domain.dimension);
        source.discard = Discard::mixed;
    } else {
        source.label = style == "type" ? "type" : "mol";
        job.world.atoms.require(source.label);
    }
}

void take_chunk_keywords(Job& job, Words& words, Source& source) {
    BinSettings unused;
    BinSettings& bins = source.bins ? *source.bins : unused;
    std::string_view units = "lattice";
    std::optional<bool> counts_once;
    while (!words.done()) {
        const std::string_view keyword = words.choice(
            "keyword", {"region", "nchunk", "limit", "ids", "compress", "discard", "bound", "units", "pbc"});
        if (keyword == "region") {
            source.region_id = take_region_id(job, words);
        } else if (keyword == "nchunk") {
            counts_once = words.choice("setting", {"once", "every"}) == "once";
        } else if (keyword == "limit") {
            source.limit = words.integer("the limit", 0, most_chunks);
            source.limit_is_exact = source.limit > 0 && words.choice("kind of limit", {"max", "exact"}) == "exact";
            source.limits_first = !source.compresses;
        } else if (keyword == "ids") {
            const std::string_view when = words.choice("setting", {"once", "nfreq", "every"});
            source.ids = when == "once" ? Renewal::once : when == "nfreq" ? Renewal::window : Renewal::always;
        } else if (keyword == "compress") {
            source.compresses = words.yes_no(keyword);
        } else if (keyword == "discard") {
            const bool is_mixed = source.bins && words.accept("mixed");
            source.discard = is_mixed ? Discard::mixed : words.yes_no(keyword) ? Discard::yes : Discard::no;
        } else if (keyword == "bound") {
            bins.take_bounds(words);
        } else if (keyword == "units") {
            units = words.choice("units", {"box", "lattice", "reduced"});
        } else {
            bins.shells_wrap = words.yes_no(keyword);
        }
    }
    bins.discard = source.discard;
    bins.is_reduced = units == "reduced";
    if (units == "lattice") {
        bins.scale(job.world.lattice.spacing);
    }
    if (!bins.layers.empty() && job.world.domain.triclinic && !bins.is_reduced) {
        words.fail_line("layers in a triclinic box need: units reduced");
    }
    const bool is_steady =
        source.bins ? bins.is_reduced : source.label == "type" || (source.label == "mol" && source.region_id.empty());
    source.counts_once = source.ids == Renewal::once || counts_once.value_or(is_steady && !source.compresses);
}

ComputeOutputs chunk_outputs(const std::shared_ptr<const Chunking>& chunking) {
    const auto numbers = [chunking](const Snapshot& now) {
        return Values{.size = now.atom_count(), .element = [&chunks = chunking->at(now)](std::size_t atom) {
                          return chunks.of_atom[atom] + 1.0;
                      }};
    };
    const auto count = [chunking](const Snapshot& now) { return static_cast<double>(chunking->at(now).size()); };
    return {.scalar = scalar_quantity(chunking->needs(), count),
            .per_atom = Quantity{Shape::per_atom, chunking->needs(), numbers},
            .chunking = chunking};
}

}  // namespace

std::int64_t ChunkLayout::label_of(std::size_t chunk) const {
    if (!kept_labels) {
        return static_cast<std::int64_t>(chunk) + 1;
    }
    return chunk < kept_labels->size() ? (*kept_labels)[chunk] : 0;
}

double ChunkLayout::coordinate(std::size_t chunk, std::size_t index) const {
    return bins ? bins->coordinate(label_of(chunk), index) : 0;
}

double ChunkLayout::volume(std::size_t chunk, const Domain& domain) const {
    return bins ? bins->volume(label_of(chunk), domain) : domain.volume();
}

Chunking::Chunking(const Scope& scope, std::shared_ptr<Source> source)
    : source_(std::move(source)), region_(scope, source_->region_id) {
    if (!source_->bins) {
        label_ = compile_input(scope, source_->label, Shape::per_atom);
    }
    if (source_->ids != Renewal::once || !source_->layout) {
        needs_ |= region_.needs() | (label_ ? label_->needs : need::positions);
    }
}

bool Chunking::compresses() const { return source_->compresses; }

std::size_t Chunking::coordinate_count() const { return source_->bins ? source_->bins->coordinate_count() : 0; }

const Chunks& Chunking::at(const Snapshot& now) const {
    return now.once(source_.get(), [&] { return assign(now); });
}

std::shared_ptr<const void> Chunking::hold(const Snapshot& now, std::int64_t last_step) const {
    at(now);
    const auto hold = std::make_shared<const Hold>(Hold{last_step == Clock::last_step ? 0 : now.step, last_step});
    std::erase_if(source_->holds, [](const std::weak_ptr<const Hold>& other) { return other.expired(); });
    source_->holds.push_back(hold);
    return hold;
}

Labels Chunking::labels(const Snapshot& now, const std::optional<Bins>& bins) const {
    const GroupMotion members = now.motion(source_->group, region_.at(now));
    const Values values = label_ ? label_->evaluate(now) : Values{};
    Labels all(now.atom_count());
    for (std::size_t atom = 0; atom < all.size(); ++atom) {
        if (!members.has(atom)) {
            continue;
        }
        if (!bins) {
            all[atom] = static_cast<std::int64_t>(std::clamp(values[atom], -1e18, 1e18));
        } else if (const std::int64_t bin = bins->bin_of(members.box, now.positions[atom]); bin > 0) {
            all[atom] = bin;
        }
    }
    return all;
}

Chunks Chunking::assign(const Snapshot& now) const {
    Source& source = *source_;
    const bool is_held = source.is_held(now.step);
    std::vector<std::int32_t> of_atom(now.atom_count());
    if (source.kept_ids && source.layout && (source.ids == Renewal::once || is_held)) {
        std::ranges::transform(source.kept_ids->values(), of_atom.begin(),
                               [](double id) { return static_cast<std::int32_t>(id) - 1; });
        return {source.layout, std::move(of_atom)};
    }

    const bool keeps_layout = source.layout && (source.counts_once || is_held);
    ChunkLayout fresh;
    if (!keeps_layout && source.bins) {
        fresh.bins.emplace(*source.bins, now.domain);
    }
    const Labels all = labels(now, keeps_layout ? source.layout->bins : fresh.bins);
    if (!keeps_layout) {
        source.count_chunks(fresh, all, now.world.type_count());
        source.layout = std::make_shared<const ChunkLayout>(std::move(fresh));
    }
    std::ranges::transform(all, of_atom.begin(),
                           [&](const std::optional<std::int64_t>& own) { return own ? source.chunk_of(*own) : -1; });
    if (source.kept_ids) {
        std::ranges::transform(of_atom, source.kept_ids->values().begin(),
                               [](std::int32_t chunk) { return chunk + 1; });
    }
    return {source.layout, std::move(of_atom)};
}

std::string take_chunk_id(Job& job, Words& words) {
    if (job.computes.take(words).style != "chunk/atom") {
        words.fail("this compute is not a chunk/atom");
    }
    return std::string(words[words.position() - 1]);
}

std::shared_ptr<const Chunking> compile_chunking(const Scope& scope, std::string_view id) {
    std::shared_ptr<const Chunking> chunking = compile_compute(scope, id).chunking;
    if (!chunking) {
        throw Error(fmt::format("compute \"{}\" is not a chunk/atom", id));
    }
    return chunking;
}

void compute_chunk_atom(Job& job, Words& words, Compute& compute) {
    job.world.require_box();
    const auto source = std::make_shared<Source>(Source{compute.group});
    take_style_of_chunks(job, words, *source);
    take_chunk_keywords(job, words, *source);
    if (source->ids != Renewal::always) {
        source->kept_ids.emplace(job.world.atoms);
    }
    compute.compile = [source](const Scope& scope, const Compute&) {
        return chunk_outputs(std::make_shared<const Chunking>(scope, source));
    };
    compute.prepare = [source](Job& running, const Compute&) {
        if (source->counts_once && !source->layout) {
            const Chunking chunking({running}, source);
            chunking.at(snapshot_now(running, chunking.needs()));
        }
    };
}

}  // namespace brisk::lammps
