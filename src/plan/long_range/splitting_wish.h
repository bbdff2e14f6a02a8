#pragma once

namespace brisk {

enum class SplittingWish { automatic, prolate, gaussian };

}  // namespace brisk
