// Changes that byte-wise mutation would seldom hit on: a number at the edge of its range, or a word or line out of
// place.

#include <algorithm>
#include <cstring>
#include <random>
#include <string>
#include <string_view>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

namespace {

constexpr std::string_view edge_numbers[] = {"0",
                                             "-1",
                                             "1",
                                             "2",
                                             "3",
                                             "255",
                                             "65536",
                                             "1000000",
                                             "2147483647",
                                             "2147483648",
                                             "4294967296",
                                             "0.5",
                                             "-2147483648",
                                             "1e-9",
                                             "1e-300",
                                             "1e9",
                                             "1e30",
                                             "-1e30",
                                             "1e308",
                                             "*",
                                             "2*",
                                             "9223372036854775807",
                                             "-9223372036854775808"};
constexpr std::uint64_t edge_words[] = {0,
                                        1,
                                        2,
                                        0x7f,
                                        0xffff,
                                        0x7fffffff,
                                        0x7fc00000,
                                        0x7f7fffff,
                                        0x80000000,
                                        ~0ULL,
                                        0x7ff0000000000000,
                                        0x7fefffffffffffff};

struct Extent {
    std::size_t start, size;
};

class Mutator {
public:
    Mutator(std::string text, unsigned seed) : text_(std::move(text)), random_(seed) {}

    std::string mutated() && {
        if (text_.find('\0', 1) != std::string::npos) {
            set_word();
        } else if (const std::size_t choice = below(8); choice < 5) {
            const Extent number = extent_around(" \t\n,()[]=_", text_.find_first_of("0123456789", place()));
            text_.replace(number.start, number.size, edge_numbers[below(std::size(edge_numbers))]);
        } else {
            const std::string_view ends = choice == 5 ? " \t\n" : "\n";
            const Extent from = extent_around(ends, place()), to = extent_around(ends, place());
            text_.replace(to.start, below(2) * to.size, text_.substr(from.start, below(2) * (from.size + 1)));
        }
        return std::move(text_);
    }

private:
    std::size_t below(std::size_t end) { return random_() % end; }

    /// Headers come first and matter most. The first byte picks the parser's use, and stays.
    std::size_t place() { return 1 + below(1 + below(text_.size() - 1)); }

    Extent extent_around(std::string_view ends, std::size_t inside) const {
        inside = std::min(inside, text_.size() - 1);
        const std::size_t start = std::max<std::size_t>(text_.find_last_of(ends, inside) + 1, 1);
        return {start, std::min(text_.find_first_of(ends, start), text_.size()) - start};
    }

    void set_word() {
        const std::size_t size = 4 << below(2);
        std::string word(size, '\0');
        std::memcpy(word.data(), &edge_words[below(std::size(edge_words))], size);
        if (below(2) == 0) {
            std::ranges::reverse(word);
        }
        const std::size_t at = place();
        text_.replace(below(2) == 0 ? at : 1 + (at - 1) / 4 * 4, size, word);
    }

    std::string text_;
    std::minstd_rand random_;
};

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most, unsigned seed) {
    if (size < 2 || seed % 3 == 0) {
        return LLVMFuzzerMutate(data, size, most);
    }
    return Mutator({data, size}, seed).mutated().copy(data, most);
}
