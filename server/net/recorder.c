#include "net/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/log.h"

bool recorder_open(struct recorder *recorder, uv_loop_t *loop, const char *path,
                   struct error *error) {
    static const char start[] = "{\"t\":0,\"is\":\"start\"";
    char found[sizeof start] = "";
    const int earlier = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t length = earlier < 0 ? 0 : read(earlier, found, sizeof found - 1);
    if (earlier >= 0) close(earlier);
    if (length && strcmp(found, start) != 0)
        return refuse(error, ERROR_BAD_REQUEST,
                      "journal.path: %s is there already, and is not a journal", path);
    char *kept = memory_format("%s.1", path);
    const bool is_clear = !length || rename(path, kept) == 0;
    free(kept);
    const int file = is_clear ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600) : -1;
    if (file < 0)
        return refuse(error, ERROR_BAD_REQUEST, "journal.path: cannot write %s: %s", path,
                      strerror(errno));
    *recorder = (struct recorder){.loop = loop, .work.data = recorder, .file = file};
    return true;
}

static void write_out(uv_work_t *work) {
    struct recorder *recorder = work->data;
    for (size_t done = 0; done < recorder->writing.length && !recorder->failure;) {
        const ssize_t wrote =
            write(recorder->file, recorder->writing.bytes + done, recorder->writing.length - done);
        if (wrote >= 0) done += (size_t)wrote;
        else if (errno != EINTR) recorder->failure = errno;
    }
    recorder->writing.length = 0;
}

static void on_written(uv_work_t *work, int status) {
    (void)status;
    ((struct recorder *)work->data)->is_writing = false;
}

static void take_lines(struct recorder *recorder, struct journal *journal) {
    const struct buffer empty = recorder->writing;
    recorder->writing = journal->unwritten;
    journal->unwritten = empty;
}

void recorder_tick(struct recorder *recorder, struct realm *realm, int64_t clock_ms) {
    struct journal *journal = &realm->vault->journal;
    if (!recorder->loop || recorder->is_writing) return;
    if (!recorder->has_ended && (recorder->failure || !journal->room)) {
        log_warning("the journal has ended: %s", recorder->failure
                                                     ? strerror(recorder->failure)
                                                     : "it is full, or its disk is too slow");
        recorder->has_ended = true;
        journal->room = 0;
    }
    if (journal->room && clock_ms >= recorder->hash_due_ms) {
        recorder->hash_due_ms = clock_ms + HASH_INTERVAL_MS;
        realm_hash(realm);
    }
    if (!journal->unwritten.length) return;
    take_lines(recorder, journal);
    recorder->is_writing = true;
    uv_queue_work(recorder->loop, &recorder->work, write_out, on_written);
}

void recorder_close(struct recorder *recorder, struct realm *realm) {
    if (!recorder->loop) return;
    if (realm->vault) {
        realm_hash(realm);
        journal_end(&realm->vault->journal, realm->world, "stopped");
        take_lines(recorder, &realm->vault->journal);
        write_out(&recorder->work);
    }
    close(recorder->file);
    buffer_free(&recorder->writing);
}
