#pragma once

#define QUESTD_VERSION "0.1.0"
