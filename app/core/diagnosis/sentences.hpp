#pragma once

#include "core/diagnosis/finding.hpp"

namespace poolscope {

/// Writes `evidence` and `remedy` from the rest of the finding.
void put_into_words(Finding& finding);

}  // namespace poolscope
