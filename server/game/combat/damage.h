/* Hits and heals. Each lands on the act's subject, who is alive. */
#pragma once

#include "game/actions/actions.h"

/* What leaves the scene's source, before the target has any say. */
double damage_as_dealt(const struct scene *scene, const struct damage_type_def *type,
                       double amount);
void damage_deal(const struct act *act, const struct damage_type_def *type, double amount);
void damage_heal(const struct act *act, const struct pool_def *pool, double amount);
void damage_drain(const struct act *act, const struct pool_def *pool, double amount);
