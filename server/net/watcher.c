/* game.watch: looks at the game's folder a few times a second, off the loop. */
#include <sys/stat.h>

#include "base/files.h"
#include "base/hash.h"
#include "net/hub.h"

uint64_t reloader_signature(const char *folder) {
    static const char *const extensions[] = {".json", ".csv", ".tsv", ".lua", ".tmx",
                                             ".tmj",  ".tsx", ".tsj", ".tx",  ".tj"};
    static const char *const skipped[] = {"tests", NULL};
    uint64_t signature = HASH_START;
    struct paths files = {0};
    struct error unreadable;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        files_find(folder, extensions[i], skipped, &files, &unreadable);
    EACH_POINTER (file, &files) {
        struct stat status = {0};
        stat(file, &status);
        const int64_t marks[] = {status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec,
                                 (int64_t)status.st_ino};
        signature = hash_bytes(hash_bytes(signature, file, strlen(file)), marks, sizeof marks);
    }
    paths_free(&files);
    return signature;
}

static void look(uv_work_t *work) {
    struct hub *hub = work->data;
    hub->reloader.signature = reloader_signature(hub->game_folder);
}

static void on_looked(uv_work_t *work, int status) {
    (void)status;
    struct hub *hub = work->data;
    struct reloader *reloader = &hub->reloader;
    const bool is_steady = reloader->signature == reloader->seen;
    reloader->is_looking = false;
    reloader->seen = reloader->signature;
    reloader->look_due_ms = hub_clock_ms(hub) + WATCH_INTERVAL_MS;
    if (!is_steady || reloader->seen == reloader->loaded) return;
    reloader->loaded = reloader->seen;
    reloader_ask(hub);
}

void reloader_tick(struct hub *hub) {
    struct reloader *reloader = &hub->reloader;
    if (reloader->is_wanted) reloader_ask(hub); /* it has waited for a stalled store */
    if (hub->config->watch == SWITCH_OFF || hub->is_stopping || reloader->is_looking ||
        hub_clock_ms(hub) < reloader->look_due_ms)
        return;
    reloader->is_looking = true;
    reloader->watch_work.data = hub;
    uv_queue_work(hub->loop, &reloader->watch_work, look, on_looked);
}
