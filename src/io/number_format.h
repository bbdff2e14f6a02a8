#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace brisk {

/// A user's printf format for one value, checked so that it is safe to use. Any conversion takes any number. The
/// usual ones, %d and %g, bypass printf and give the same text several times faster.
class NumberFormat {
public:
    /// Throws Error unless `format` has exactly one of the conversions d, i, e, f, g and s.
    explicit NumberFormat(std::string_view format);

    void append(std::string& text, double value) const;
    void append(std::string& text, std::string_view word) const;
    std::string operator()(double value) const;

private:
    void append_number(std::string& text, double value) const;
    void pad(std::string& text, std::size_t start) const;

    std::string before_, after_;
    std::string for_printf_;  ///< Takes width and precision as arguments.
    char conversion_ = 'g';
    int width_ = 0, precision_ = -1;
    bool left_aligned_ = false;
    bool plain_ = true;
};

/// The shortest text that reads back as the same number.
void append_exact(std::string& text, double value);
void append_integer(std::string& text, std::int64_t value);

}  // namespace brisk
