/* Start-up: each thing that can be wrong stops it, with its cause. */
#include "daemon/serve.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/files.h"
#include "daemon/loop.h"
#include "daemon/storage.h"
#include "daemon/systemd.h"
#include "net/nodes/cluster.h"

enum { DESCRIPTORS_MAX = 1 << 20, SPARE_DESCRIPTORS = 2048 };

/* Beside the program, as in a checkout or under any prefix; else where it was configured to be. */
static char *find_bundled_game(void) {
    static const char *const places[] = {"../config/games/starter", "../../config/games/starter",
                                         "../share/questd/games/starter"};
    char program[PATH_MAX] = "";
    const bool known = readlink("/proc/self/exe", program, sizeof program - 1) > 0;
    for (size_t i = 0; known && i < COUNT_OF(places); i++) {
        char *place = files_beside(program, places[i]);
        char *folder = files_is_folder(place) ? realpath(place, NULL) : NULL;
        free(place);
        if (folder) return folder;
    }
    return memory_copy_text(QUESTD_DATA_DIR "/games/starter");
}

static struct content *load_game(const char *folder, struct error *error) {
    struct problems problems = {0};
    struct content *content = content_load(folder, &game_vocabulary, &problems);
    problems_log(&problems);
    if (content) log_info("loaded the game in %s", folder);
    else
        error_set(error, ERROR_BAD_REQUEST, NULL, "cannot load the game in %s: %u error%s", folder,
                  problems.errors, problems.errors == 1 ? "" : "s");
    problems_free(&problems);
    return content;
}

/* libwebsockets sizes its tables by this limit, so it is also lowered to what can be needed. */
static void fit_descriptor_limit(const struct live_config *limits) {
    const int64_t connections = limits->connections;
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    const int64_t needed = connections + limits->handshakes + SPARE_DESCRIPTORS;
    const rlim_t wanted =
        connections && needed < DESCRIPTORS_MAX ? (rlim_t)needed : DESCRIPTORS_MAX;
    limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur < (rlim_t)connections)
        log_warning("this process may open only %llu files, which is fewer than limits.connections",
                    (unsigned long long)limit.rlim_cur);
}

static bool open_realm(struct server *server, struct store *store, struct error *error) {
    const char *journal = server->config.journal_path;
    if (journal && !recorder_open(&server->hub.recorder, &server->loop, journal, error))
        return false;
    struct realm_options options = {.content = server->hub.content,
                                    .journal_bytes = journal ? server->config.journal_mb << 20U : 0,
                                    .store = store,
                                    .seed = server->config.seed.value,
                                    .wall_ms = wall_clock_ms(),
                                    .wake = loop_wake,
                                    .context = server};
    if (!server->config.seed.given) randombytes_buf(&options.seed, sizeof options.seed);
    return realm_open(&server->hub.realm, &options, error);
}

/* A browser cannot open the address that stands for every interface. */
static void announce_playground(const char *address, bool has_tls) {
    const char *port = strrchr(address, ':');
    const bool is_everywhere = strstr(address, "0.0.0.0:") == address || strstr(address, "[::]:");
    log_info("to play, open %s://%s%s/ in a browser", has_tls ? "https" : "http",
             is_everywhere ? "localhost" : "", is_everywhere ? port : address);
}

static void announce(struct server *server) {
    const bool has_tls = server->listeners.tls.pair;
    if (server->config.live.playground == SWITCH_ON)
        announce_playground(server->listeners.game.address, has_tls);
    printf("questd ready game=%s://%s admin=http://%s\n", has_tls ? "wss" : "ws",
           server->listeners.game.address, server->listeners.admin.address);
    fflush(stdout);
    clearerr(stdout); /* whether anyone reads that line is no part of the exit status */
    systemd_notify("READY=1");
}

static uint16_t bound_port(const struct listener *listener) {
    return (uint16_t)strtoul(strrchr(listener->address, ':') + 1, NULL, 10);
}

/* All that it had in memory is another node's now. It keeps its game, its settings, its ports and
 * any drain. */
static void prepare_to_rejoin(struct server *server) {
    log_error("another node has ended this one's lease; nothing that was acknowledged is lost, and "
              "it joins again");
    server->config.game_listen.port = bound_port(&server->listeners.game);
    server->config.admin_listen.port = bound_port(&server->listeners.admin);
    *server = (struct server){.source = server->source,
                              .config = server->config,
                              .announce = server->announce,
                              .hub = {.content = server->hub.content,
                                      .admission = server->hub.admission,
                                      .game_folder = server->hub.game_folder,
                                      .reloader.loaded = server->hub.reloader.loaded}};
    loop_catch_early_signals();
}

enum ending { ENDED_WELL, ENDED_BADLY, ENDED_STRUCK_OFF };

static enum ending run(struct server *server, struct store *store, struct error *error) {
    struct hub *hub = &server->hub;
    hub->admin_token = config_admin_token(&server->config, true, error);
    if (!hub->admin_token) return ENDED_BADLY;
    fit_descriptor_limit(&server->config.live);
    loop_init(server);
    hub->loop = &server->loop;
    hub->config = &server->config;
    enum ending ending = ENDED_BADLY;
    if (listeners_open(&server->listeners, hub, error) &&
        cluster_join(hub, store, loop_wake, server, error) && open_realm(server, store, error) &&
        hub_start(hub, error)) {
        loop_run(server);
        ending = server->is_leaving ? ENDED_WELL : ENDED_STRUCK_OFF;
        if (!cluster_is_struck_off(hub)) log_info("everything is saved");
    }
    const bool is_draining = hub->admission.is_draining;
    loop_close(server);
    hub->admission.is_draining = hub->admission.is_drained = is_draining;
    return ending;
}

static bool serve(struct server *server, struct error *error) {
    for (;; prepare_to_rejoin(server)) {
        struct store *store = storage_open(&server->config, error);
        const enum ending ending = store ? run(server, store, error) : ENDED_BADLY;
        if (store) store->ops->close(store);
        if (ending != ENDED_STRUCK_OFF) return ending == ENDED_WELL;
    }
}

/* Or the database would get the number of one that is closed, and the log would be written into it.
 */
static void fill_standard_descriptors(void) {
    int spare = 0;
    do spare = open("/dev/null", O_RDWR);
    while (spare >= 0 && spare <= STDERR_FILENO);
    if (spare >= 0) close(spare);
}

int daemon_serve(const struct config_source *source) {
    struct server server = {.source = source, .announce = announce};
    struct error error;
    fill_standard_descriptors();
    loop_catch_early_signals();
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then a failing disk like any other */
    const bool configured = config_load(&server.config, source, &error);
    if (configured) log_set_level(server.config.live.log_level);
    if (configured) log_set_format(server.config.live.log_format);
    char *folder =
        server.config.game_dir ? memory_copy_text(server.config.game_dir) : find_bundled_game();
    server.hub.game_folder = folder;
    if (configured && server.config.watch == SWITCH_ON)
        server.hub.reloader.loaded = reloader_signature(folder);
    server.hub.content = configured ? load_game(folder, &error) : NULL;
    const bool ok = server.hub.content && serve(&server, &error);
    if (!ok) log_error("%s", error.message);
    content_free(server.hub.content);
    free(folder);
    config_free(&server.config);
    return ok ? 0 : 1;
}
