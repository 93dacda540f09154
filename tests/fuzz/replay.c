/* Runs a fuzz target with no fuzzer, in any build.
 *
 *   replay TARGET FILE...     each file is a packed corpus: see corpus.js
 *   replay TARGET --seeds     prints the seeds that are made by play, packed */
#include "base/text.h"
#include "tests/fuzz/target.h"

/* Below this the format has moved on, and the corpus tests little but the first refusal. */
enum { ACCEPTED_PERCENT_MIN = 10 };

struct tally {
    uint32_t inputs, accepted;
};

static void unpack(const char *line, struct buffer *input) {
    for (; *line && *line != '\n'; line++) {
        const bool is_escape = *line == '%' && line[1] && line[2];
        if (!is_escape) {
            buffer_add_char(input, *line);
            continue;
        }
        buffer_add_char(input, (char)strtol((char[]){line[1], line[2], '\0'}, NULL, 16));
        line += 2;
    }
}

static void print_packed(struct span input) {
    for (size_t i = 0; i < input.length; i++) {
        const unsigned char byte = (unsigned char)input.bytes[i];
        if (byte < ' ' || byte > '~' || byte == '%') printf("%%%02x", byte);
        else putchar(byte);
    }
    putchar('\n');
}

static void print_seeds(const struct target *target) {
    for (uint64_t number = 0; number < target->seed_count; number++) {
        struct buffer seed = {0};
        target_make_seed(target, number, &seed);
        print_packed(buffer_span(&seed));
        buffer_free(&seed);
    }
}

static void replay_file(const struct target *target, const char *path, struct tally *tally) {
    FILE *file = fopen(path, "re");
    insist(file, "cannot read %s", path);
    char *line = NULL;
    size_t capacity = 0;
    for (uint32_t number = 1; getline(&line, &capacity, file) >= 0; number++) {
        struct buffer input = {0};
        unpack(line, &input);
        /* Of its very size, so that reading past its end is seen. */
        char *bytes = memory_copy(input.bytes, input.length);
        fprintf(stderr, "%s:%u\n", path, number); /* the last of these is the one that failed */
        tally->inputs++;
        tally->accepted += target_run(target, (struct span){bytes, input.length});
        free(bytes);
        buffer_free(&input);
    }
    free(line);
    fclose(file);
}

int main(int argc, char **argv) {
    if (argc < 3) {
        fputs("usage: replay TARGET FILE... | replay TARGET --seeds\n", stderr);
        return 2;
    }
    const struct target *target = target_find(argv[1]);
    if (text_equal(argv[2], "--seeds")) {
        print_seeds(target);
        return 0;
    }
    struct tally tally = {0};
    for (int i = 2; i < argc; i++) replay_file(target, argv[i], &tally);
    printf("%u inputs, of which %u were accepted\n", tally.inputs, tally.accepted);
    if (tally.inputs && tally.accepted * 100 >= tally.inputs * ACCEPTED_PERCENT_MIN) return 0;
    fprintf(stderr, "too few get past the parser; renew them with ./dev fuzz %s --keep\n",
            target->name);
    return 1;
}
