#pragma once

#include "console/tables/row_model.hpp"

namespace poolscope {

inline constexpr int cell_padding = 10;

void draw_cell(QPainter& painter, QRect area, const Cell& cell, const Column& column);

}  // namespace poolscope
