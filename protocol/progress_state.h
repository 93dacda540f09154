/* The writers of the state for builds, rosters, runs and battles. */
#pragma once

#include "protocol/state_writer.h"

state_writer write_skill_points, write_skill, write_synergies, write_aspect, write_honor,
    write_roster, write_run;
state_writer write_clock, write_battle, write_challenges;
