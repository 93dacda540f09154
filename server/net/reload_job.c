#include "net/reload_job.h"

#include "game/world.h"

static void take_census(struct reload_job *job) {
    EACH (difference, &job->differences) {
        if (difference->how == DEFINITION_REMOVED)
            array_push(&job->census.list, (struct census_entry){difference->kind, difference->id});
    }
    job->has_failed =
        job->census.list.count && !census_take(job->database, &job->census, &job->failure);
}

void reload_job_run(struct reload_job *job) {
    job->content = content_load(job->folder, &game_vocabulary, &job->problems);
    if (!job->content) return;
    job->catalog = catalog_make(job->content);
    job->differences = content_compare(job->live, job->content);
    if (job->database) take_census(job);
}

static void write_problems(struct buffer *out, const char *key, const struct problems *problems,
                           bool warnings) {
    uint32_t listed = 0;
    write_array(out, key);
    EACH (problem, &problems->list) {
        if (problem->is_warning == warnings && listed++ < RELOAD_LISTED_MAX)
            problem_write(out, problem);
    }
    write_array_end(out);
}

static void count_differences(const struct reload_job *job,
                              uint32_t counts[DIFFERENCE_KIND_COUNT]) {
    EACH (difference, &job->differences) counts[difference->how]++;
}

static void write_differences(struct buffer *out, const struct reload_job *job,
                              enum difference_kind how) {
    uint32_t listed = 0;
    struct buffer name = {0};
    write_array(out, difference_names[how]);
    EACH (difference, &job->differences) {
        if (difference->how != how || listed++ >= RELOAD_LISTED_MAX) continue;
        name.length = 0;
        buffer_format(&name, "%s%s%s", difference->kind, difference->id ? "." : "",
                      difference->id ? difference->id : "");
        write_text(out, NULL, buffer_text(&name));
    }
    write_array_end(out);
    buffer_free(&name);
}

static void write_census(struct buffer *out, const struct census *census) {
    uint32_t listed = 0;
    write_integer(out, "characters_affected", census->characters);
    write_array(out, "held");
    EACH (entry, &census->list) {
        if (!entry->characters || listed++ >= RELOAD_LISTED_MAX) continue;
        write_object(out, NULL);
        write_text(out, "kind", entry->kind);
        write_text(out, "id", entry->id);
        write_integer(out, "characters", entry->characters);
        write_object_end(out);
    }
    write_array_end(out);
}

void reload_job_write_result(struct buffer *out, const struct reload_job *job) {
    write_text(out, "catalog", job->catalog.hash);
    write_integer(out, "differences", job->differences.count);
    for (enum difference_kind how = 0; how < DIFFERENCE_KIND_COUNT; how++)
        write_differences(out, job, how);
    write_problems(out, "warnings", &job->problems, true);
    if (job->database) write_census(out, &job->census);
}

void reload_job_write_errors(struct buffer *out, const struct reload_job *job,
                             struct error *error) {
    struct buffer first = {0};
    EACH (problem, &job->problems.list) {
        if (!problem->is_warning && !first.length) problem_describe(&first, problem);
    }
    error_set(error, ERROR_BAD_REQUEST, DETAILS(NUMBER_DETAIL("count", job->problems.errors)),
              "the game stays as it was, for %u error%s. The first: %s", job->problems.errors,
              job->problems.errors == 1 ? "" : "s", buffer_text(&first));
    write_problems(out, "errors", &job->problems, false);
    buffer_free(&first);
}

void reload_job_summarize(struct buffer *out, const struct reload_job *job) {
    uint32_t counts[DIFFERENCE_KIND_COUNT] = {0};
    count_differences(job, counts);
    for (enum difference_kind how = 0; how < DIFFERENCE_KIND_COUNT; how++)
        buffer_format(out, "%s%u %s", how ? ", " : "", counts[how], difference_names[how]);
}

void reload_job_free(struct reload_job *job) {
    content_free(job->content);
    problems_free(&job->problems);
    catalog_free(&job->catalog);
    array_free(&job->differences);
    array_free(&job->census.list);
}
