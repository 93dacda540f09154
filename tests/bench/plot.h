/* The measures that name a rival, as pairs of bars in an SVG file. */
#pragma once

#include "report.h"

void plot_save(const struct results *results, const char *path);
