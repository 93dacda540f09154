/* The least that a websocket server can do: epoll, one read for each request, one write for each
 * frame. It serves only this benchmark's load, whose requests are short. */
#pragma once

#include "base/buffer.h"
#include "rig.h"

/* Answers each request with `reply`. If `news` is not empty, the rest of the asker's group is sent
 * it at the next 50 ms tick, as questd tells bystanders. Groups fill in the order of connecting. */
struct server floor_start(const struct rig *rig, struct span reply, struct span news,
                          uint32_t group);
