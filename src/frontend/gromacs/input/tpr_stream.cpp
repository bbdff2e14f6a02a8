#include "frontend/gromacs/input/tpr_stream.h"

#include "base/text.h"

namespace brisk::gromacs {

double TprStream::setting() {
    const double value = real();
    return real_size_ == sizeof(double) ? value : *parse_real(fmt::format("{}", static_cast<float>(value)));
}

std::vector<Vec3d> TprStream::vectors(std::int64_t count) {
    std::vector<Vec3d> values(fitting(count, 3 * real_size_));
    for (Vec3d& value : values) {
        value = vector();
    }
    return values;
}

std::size_t TprStream::below(std::int64_t index, std::size_t limit, std::string_view what) {
    if (index < 0 || static_cast<std::size_t>(index) >= limit) {
        fail_damaged(fmt::format("{} has the number {}, of only {}", what, index, limit));
    }
    return index;
}

void TprStream::skip(std::string_view layout, std::size_t times) {
    for (std::size_t time = 0; time < times; ++time) {
        for (const char field : layout) {
            bytes(field == 'b'   ? 1
                  : field == 'i' ? 4
                  : field == 'r' ? real_size_
                  : field == 'd' ? 8
                                 : fitting(int64(), 1));
        }
    }
}

bool TprStream::refuse_if(bool is_in_use, std::string_view feature) {
    if (is_in_use) {
        problems_.add(Severity::unsupported, path_, fmt::format("{} is not supported", feature));
    }
    return is_in_use;
}

void TprStream::fail_damaged(std::string_view reason) { throw Error(fmt::format("the file is damaged: {}", reason)); }

}  // namespace brisk::gromacs
