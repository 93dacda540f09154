/* Every metric, with its name and meaning. */
#include <sys/resource.h>

#include "base/json_writer.h"
#include "base/number.h"
#include "base/version.h"
#include "net/connection.h"
#include "net/edge/listeners.h"
#include "net/masters/outlook.h"
#include "net/metrics/exposition.h"
#include "net/metrics/tallies.h"

static const char *outcome_name(int outcome) {
    return outcome == OUTCOME_OK ? "ok" : error_specs[outcome].name;
}

static void write_outcomes(struct family family, const char *op, const int64_t *outcomes) {
    for (int i = 0; i < OUTCOME_COUNT; i++) {
        if (outcomes[i])
            expose_sample(family, LABELS({"op", op}, {"outcome", outcome_name(i)}),
                          (double)outcomes[i]);
    }
}

static void write_requests(const struct metrics *metrics, struct buffer *out) {
    struct family family = expose_family(out, "questd_requests_total",
                                         "Players' requests, by op and by ok or the error's code.");
    for (uint32_t i = 0; i < metrics->ops.capacity; i++) {
        const struct op_tally *tally = metrics->ops.entries[i].value;
        if (tally) write_outcomes(family, tally->name, tally->outcomes);
    }
    write_outcomes(family, "unknown", metrics->unknown_outcomes);
    family = expose_family(out, "questd_admin_requests_total",
                           "Calls of admin ops, by ok or the error's code.");
    for (int i = 0; i < OUTCOME_COUNT; i++)
        expose_sample(family, LABELS({"outcome", outcome_name(i)}),
                      (double)metrics->admin_outcomes[i]);
}

static void write_connections(const struct hub *hub, struct buffer *out) {
    size_t queued_bytes = 0;
    EACH_POINTER (connection, &hub->connections)
        queued_bytes += connection->queue.length - connection->queue_start;
    expose_value(out, "questd_connections", hub->connections.count, "Open websockets.");
    expose_value(out, "questd_connections_max", (double)hub->config->live.connections,
                 "The setting limits.connections; 0 for no limit.");
    expose_value(out, "questd_handshakes", hub->listeners->game.lobby.visitors.count,
                 "Sockets that count towards limits.handshakes.");
    expose_value(out, "questd_certificate_expiry_timestamp_seconds",
                 (double)hub->listeners->tls.expires_wall_ms / 1000,
                 "When the game port's certificate expires; 0 without TLS.");
    expose_value(out, "questd_queued_output_bytes", (double)queued_bytes,
                 "Frames that wait for a commit or for a slow reader.");
    const struct family closes = expose_family(out, "questd_closes_total",
                                               "Websockets that the server closed, by close code.");
    for (int i = 0; i < CLOSE_KINDS_MAX && close_specs[i].code; i++) {
        char code[NUMBER_TEXT_BYTES];
        expose_sample(closes, LABELS({"code", format_id(code, close_specs[i].code)}),
                      (double)hub->metrics->closes[i]);
    }
}

static void write_world(const struct hub *hub, struct buffer *out) {
    const struct realm *realm = &hub->realm;
    expose_value(out, "questd_players", realm->views.viewers.count,
                 "Connections that have a character in the world.");
    expose_value(out, "questd_accounts_loaded", realm->vault->accounts.count - 1 /* nobody's */,
                 "Accounts in memory.");
    expose_value(out, "questd_actors", realm->world->actors.count,
                 "Actors in memory, of every kind.");
    expose_value(out, "questd_battles", realm->world->battles, "Battles in progress.");
    expose_histogram(out, "questd_loop_lag_seconds", &hub->metrics->loop_lag,
                     "From when a tick was due until its frames were sent.");
}

static void write_admission(const struct hub *hub, struct buffer *out) {
    expose_value(out, "questd_maintenance", admission_in_maintenance(hub), "1 during maintenance.");
    expose_value(out, "questd_draining", hub->admission.is_draining,
                 "1 from the start of a drain until it is cancelled.");
    expose_value(out, "questd_players_max", (double)admission_player_cap(hub),
                 "The player cap; 0 for none.");
}

static void write_queues(const struct hub *hub, struct buffer *out) {
    const struct family queues = expose_family(out, "questd_queue_length", "Work that waits.");
    expose_sample(queues, LABELS({"queue", "store_jobs"}), hub->realm.vault->jobs);
    expose_sample(queues, LABELS({"queue", "gated_connections"}), hub->gated.count);
    expose_sample(queues, LABELS({"queue", "password_hashes"}), hub->passwords.waiting.count);
    expose_sample(queues, LABELS({"queue", "admin_calls"}), hub->admin_calls.count);
    expose_sample(queues, LABELS({"queue", "webhooks"}), (double)webhooks_count(hub).waiting);
}

static void write_store(const struct hub *hub, struct buffer *out) {
    const struct metrics *metrics = hub->metrics;
    expose_histogram(out, "questd_commit_seconds", &metrics->commit_time,
                     "From the start of a commit until it was on disk, with any retries.");
    expose_histogram(out, "questd_gate_wait_seconds", &metrics->gate_wait,
                     "How long a frame waited for its commit or its reader, if it had to.");
    expose_value(out, "questd_stalled", hub->is_stalled && !hub->is_stopping,
                 "1 while the game stands still because it cannot save.");
    expose_value(out, "questd_stalls_total", (double)metrics->stalls,
                 "Times that the game stood still.");
    expose_value(out, "questd_stalled_seconds_total", (double)metrics->stalled_ms / 1000,
                 "How long the game stood still.");
    if (hub->config->store_url) return;
    expose_value(out, "questd_database_bytes", (double)metrics->survey.database_bytes,
                 "The size of the database's file.");
    expose_value(out, "questd_wal_bytes", (double)metrics->survey.wal_bytes,
                 "The size of its write-ahead log.");
}

static void write_disks(const struct survey *survey, struct buffer *out) {
    const struct label *store = LABELS({"disk", "store"});
    const struct label *backups = LABELS({"disk", "backups"});
    const bool has_store = survey->store_disk.size_bytes;
    const bool has_backups = survey->backup_disk.size_bytes;
    struct family family = expose_family(out, "questd_disk_free_bytes",
                                         "Room on the disk of the database, or of the backups.");
    if (has_store) expose_sample(family, store, (double)survey->store_disk.free_bytes);
    if (has_backups) expose_sample(family, backups, (double)survey->backup_disk.free_bytes);
    family = expose_family(out, "questd_disk_size_bytes", "The size of that disk.");
    if (has_store) expose_sample(family, store, (double)survey->store_disk.size_bytes);
    if (has_backups) expose_sample(family, backups, (double)survey->backup_disk.size_bytes);
}

static void write_attempts(struct family family, const struct attempts *attempts) {
    expose_sample(family, LABELS({"outcome", "ok"}), (double)attempts->ok);
    expose_sample(family, LABELS({"outcome", "failed"}), (double)attempts->failed);
}

static void write_upkeep(const struct hub *hub, struct buffer *out) {
    const struct metrics *metrics = hub->metrics;
    write_attempts(expose_family(out, "questd_backups_total", "Backups, by ok or failed."),
                   &metrics->backups);
    expose_value(out, "questd_backup_failing", metrics->backups.last_failed,
                 "1 if the last backup failed.");
    expose_value(out, "questd_backup_newest_timestamp_seconds",
                 (double)metrics->survey.newest_backup_ms / 1000,
                 "When the newest backup in the folder was taken; 0 if there is none.");
    expose_value(out, "questd_backup_period_seconds", (double)hub->config->backup_every,
                 "The setting backup.every.");
    write_attempts(
        expose_family(out, "questd_reloads_total", "Reloads of the game, by ok or failed."),
        &metrics->reloads);
    expose_value(out, "questd_reload_failing", metrics->reloads.last_failed,
                 "1 if the last reload failed.");
}

static void write_webhooks(const struct hub *hub, struct buffer *out) {
    const struct webhook_counts counts = webhooks_count(hub);
    expose_value(out, "questd_webhooks_delivered_total", (double)counts.delivered,
                 "Webhooks that the backend accepted.");
    expose_value(out, "questd_webhook_failures_total", (double)counts.failed_tries,
                 "Tries at a delivery that failed.");
    expose_value(out, "questd_webhooks_given_up_total", (double)counts.given_up,
                 "Webhooks that will never be delivered.");
}

static void write_nodes(const struct hub *hub, struct buffer *out) {
    static const struct roll alone;
    const struct roll *roll = cluster_roll(hub) ? cluster_roll(hub) : &alone;
    const struct node *own = cluster_find_node(hub, cluster_epoch(hub));
    expose_value(out, "questd_nodes", roll->nodes.count,
                 "Nodes that share the store; 0 with SQLite.");
    expose_value(out, "questd_node_epoch", (double)cluster_epoch(hub),
                 "This node's, which is new each time that it joins.");
    expose_value(out, "questd_lease_left_seconds",
                 own ? (double)whole_max(0, roll->good_until_ms - steward_clock_ms()) / 1000 : 0,
                 "Until this node's lease could end.");
    const struct family differs = expose_family(out, "questd_node_differs",
                                                "1 if this node's content or version is not that "
                                                "of most, or its schema is not the database's.");
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        expose_sample(differs, LABELS({"in", trait_names[trait]}),
                      own && outlook_differs(roll, own, trait));
}

static void write_zones(const struct hub *hub, struct buffer *out) {
    struct zone_leases zones = outlook_zones(hub);
    uint32_t own = 0;
    uint32_t unowned = 0;
    EACH (lease, &zones.list) {
        own += lease->epoch == cluster_epoch(hub);
        unowned += !lease->epoch;
    }
    const struct family family =
        expose_family(out, "questd_zones", "Zones, by which node owns them; 0 with SQLite.");
    expose_sample(family, LABELS({"owner", "this"}), own);
    expose_sample(family, LABELS({"owner", "other"}), zones.list.count - own - unowned);
    expose_sample(family, LABELS({"owner", "none"}), unowned);
    array_free(&zones.list);
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* By the names that Prometheus's own libraries use. */
static void write_process(const struct metrics *metrics, struct buffer *out) {
    struct rusage usage = {0};
    size_t resident_bytes = 0;
    getrusage(RUSAGE_SELF, &usage);
    expose_sample(expose_family(out, "questd_build_info", "Always 1, with the version."),
                  LABELS({"version", QUESTD_VERSION}), 1);
    expose_value(out, "process_start_time_seconds", (double)metrics->started_wall_ms / 1000,
                 "When the server started.");
    expose_value(out, "process_cpu_seconds_total",
                 seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
                 "User and system time, of all threads.");
    if (uv_resident_set_memory(&resident_bytes) == 0)
        expose_value(out, "process_resident_memory_bytes", (double)resident_bytes,
                     "Memory in use.");
    expose_value(out, "process_open_fds", (double)metrics->survey.open_descriptors,
                 "Open file descriptors.");
    expose_value(out, "process_max_fds", (double)metrics->survey.descriptors_max,
                 "How many may be open.");
}

void metrics_write(struct hub *hub, struct buffer *out) {
    write_requests(hub->metrics, out);
    write_connections(hub, out);
    write_world(hub, out);
    write_admission(hub, out);
    write_queues(hub, out);
    write_store(hub, out);
    write_disks(&hub->metrics->survey, out);
    write_upkeep(hub, out);
    write_webhooks(hub, out);
    write_nodes(hub, out);
    write_zones(hub, out);
    write_process(hub->metrics, out);
}
