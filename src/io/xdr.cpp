#include "io/xdr.h"

#include <fmt/core.h>

#include "base/error.h"

namespace brisk {
namespace {

std::size_t padding_after(std::size_t count) { return (4 - count % 4) % 4; }

}  // namespace

std::string_view XdrReader::opaque(std::size_t count) {
    const std::string_view data = bytes(count);
    bytes(padding_after(count));
    return data;
}

std::size_t XdrReader::fitting(std::int64_t count, std::size_t item_size) const {
    if (count < 0 || static_cast<std::size_t>(count) > remaining() / item_size) {
        throw Error(fmt::format("the file is cut short or damaged: it announces {} items where {} bytes are left",
                                count, remaining()));
    }
    return count;
}

void XdrReader::fail_short() { throw Error("the file is cut short"); }

void XdrWriter::opaque(std::string_view data) {
    bytes_ += data;
    bytes_.append(padding_after(data.size()), '\0');
}

void XdrWriter::string(std::string_view text) {
    int32(static_cast<std::int32_t>(text.size()));
    opaque(text);
}

}  // namespace brisk
