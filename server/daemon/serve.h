#pragma once

#include "config/config.h"

/* Runs the server until it is told to stop. Returns the exit status. */
int daemon_serve(const struct config_source *source);
