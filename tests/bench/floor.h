/* The least that a websocket server can do: epoll, one read for each request, one write for each
 * frame. It serves only this benchmark's load, which sends one short request at a time. */
#pragma once

#include "base/buffer.h"
#include "rig.h"

/* Answers each request with `reply`. If `news` is not empty, every other connection is sent it at
 * the next 50 ms tick, as questd tells bystanders. */
struct server floor_start(const struct rig *rig, struct span reply, struct span news);
