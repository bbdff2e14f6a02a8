#pragma once

#include <string_view>

namespace brisk::report {

extern const std::string_view page_markup, page_script;
/// Those of dygraphs; empty if the build did not find it.
extern const std::string_view plot_library, plot_style;

}  // namespace brisk::report
