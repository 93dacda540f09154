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

static bool run(struct server *server, struct store *store, struct error *error) {
    const char *token = config_admin_token(&server->config, true, error);
    if (!token) return false;
    fit_descriptor_limit(&server->config.live);
    loop_init(server);
    server->hub.loop = &server->loop;
    server->hub.config = &server->config;
    server->hub.admin_token = token;
    const bool started = listeners_open(&server->listeners, &server->hub, error) &&
                         open_realm(server, store, error) && hub_start(&server->hub, error);
    if (started) {
        const bool has_tls = server->listeners.tls.pair;
        if (server->config.live.playground == SWITCH_ON)
            announce_playground(server->listeners.game.address, has_tls);
        printf("questd ready game=%s://%s admin=http://%s\n", has_tls ? "wss" : "ws",
               server->listeners.game.address, server->listeners.admin.address);
        fflush(stdout);
        clearerr(stdout); /* whether anyone reads that line is no part of the exit status */
        systemd_notify("READY=1");
        loop_run(server);
        log_info("everything is saved");
    }
    loop_close(server);
    return started;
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
    struct server server = {.source = source};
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
    struct store *store = server.hub.content ? storage_open(&server.config, &error) : NULL;
    const bool ok = store && run(&server, store, &error);
    if (!ok) log_error("%s", error.message);
    if (store) store->ops->close(store);
    content_free(server.hub.content);
    free(folder);
    config_free(&server.config);
    return ok ? 0 : 1;
}
