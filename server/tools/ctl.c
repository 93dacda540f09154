/* questd ctl: one call to the admin API. */
#include <errno.h>
#include <limits.h>
#include <netdb.h>
#include <pwd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/files.h"
#include "base/json_reader.h"
#include "base/text.h"
#include "net/admin.h"
#include "tools/cli.h"
#include "tools/ctl_files.h"

enum { BODY_BYTES_MAX = 1 << 20, RESPONSE_BYTES_MAX = 64 << 20, SILENCE_SECONDS = 120 };

static int connect_to(struct address address, struct error *error) {
    char port[NUMBER_TEXT_BYTES];
    struct addrinfo *found = NULL;
    const int failure = getaddrinfo(address.host, format_id(port, address.port),
                                    &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (failure) {
        error_set(error, ERROR_NOT_FOUND, NULL, "cannot find the host '%s': %s", address.host,
                  gai_strerror(failure));
        return -1;
    }
    const struct timeval patience = {.tv_sec = SILENCE_SECONDS};
    int connected = -1;
    for (const struct addrinfo *choice = found; choice && connected < 0; choice = choice->ai_next) {
        connected = socket(choice->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
        setsockopt(connected, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
        setsockopt(connected, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
        if (connect(connected, choice->ai_addr, choice->ai_addrlen) == 0) break;
        error_set(error, ERROR_NOT_FOUND, NULL,
                  "cannot reach the admin API at %s:%u: %s; is the server running, with this "
                  "admin.listen?",
                  address.host, address.port, strerror(errno));
        close(connected);
        connected = -1;
    }
    freeaddrinfo(found);
    return connected;
}

static bool exchange(struct address address, struct span request, struct buffer *response,
                     struct error *error) {
    const int connected = connect_to(address, error);
    if (connected < 0) return false;
    ssize_t moved = 1;
    for (size_t sent = 0; moved > 0 && sent < request.length; sent += (size_t)moved)
        moved = send(connected, request.bytes + sent, request.length - sent, MSG_NOSIGNAL);
    char chunk[16384];
    while (response->length < RESPONSE_BYTES_MAX &&
           (moved = recv(connected, chunk, sizeof chunk, 0)) > 0)
        buffer_add(response, chunk, (size_t)moved);
    close(connected);
    return response->length || refuse(error, ERROR_STORAGE_UNAVAILABLE,
                                      "the server gave no answer, so the call may or may not have "
                                      "been applied; with a \"key\", it is safe to repeat");
}

static int report(const struct invocation *invocation, char *response) {
    struct error error;
    char *blank_line = strstr(response, "\r\n\r\n");
    json_t *reply = blank_line ? json_loads(blank_line, 0, NULL) : NULL;
    if (!json_is_boolean(json_object_get(reply, "ok"))) {
        json_decref(reply);
        error_set(&error, ERROR_BAD_REQUEST, NULL, "what answered is not questd's admin API: %.*s",
                  (int)strcspn(response, "\r\n"), response);
        return cli_fail(invocation, &error);
    }
    const bool ok = json_is_true(json_object_get(reply, "ok"));
    const char *code = text_at(json_object_get(reply, "error"), "code");
    const char *message = text_at(json_object_get(reply, "error"), "message");
    if (ok || invocation->options[OPTION_JSON] || !code || !message) {
        puts(text_trim(blank_line));
    } else {
        error_set(&error, ERROR_BAD_REQUEST, NULL, "%s: %s", code, message);
        cli_fail(invocation, &error);
    }
    json_decref(reply);
    return ok ? EXIT_DONE : EXIT_AT_FAULT;
}

static bool read_body(const struct invocation *invocation, struct buffer *body,
                      struct error *error) {
    const char *given = invocation->operands.count > 1 ? invocation->operands.at[1] : "{}";
    if (text_equal(given, "-"))
        return files_read_stream(stdin, "standard input", BODY_BYTES_MAX, body, error);
    buffer_add_text(body, given);
    return true;
}

/* For the audit log. Under sudo, it is whoever typed that. */
static const char *operator_name(void) {
    const struct passwd *user = getpwuid(geteuid());
    const char *name = getenv("SUDO_USER");
    if (!name && user) name = user->pw_name;
    return name && !strpbrk(name, "\r\n") ? name : "";
}

static bool call(const struct invocation *invocation, struct config *config,
                 struct buffer *response, struct error *error) {
    const char *token = config_admin_token(config, false, error);
    if (!token)
        return refuse(
            error, error->code,
            "no admin token: %s. Use sudo for an installed service; else give the server's "
            "--config, or --set admin.token_file=FILE",
            error->message);
    struct buffer body = {0};
    struct buffer request = {0};
    bool ok = read_body(invocation, &body, error) &&
              (invocation->operands.count < 3 ||
               ctl_attach_file(&body, invocation->operands.at[2], error));
    if (ok) {
        buffer_format(
            &request,
            "POST /v1/%s HTTP/1.1\r\nHost: questd\r\nAuthorization: Bearer %s\r\nContent-Type: "
            "application/json\r\nContent-Length: %zu\r\nX-Operator: %s\r\nConnection: "
            "close\r\n\r\n%s",
            invocation->operands.at[0], token, body.length, operator_name(), buffer_text(&body));
        ok = exchange(config->admin_listen, buffer_span(&request), response, error);
    }
    buffer_free(&request);
    buffer_free(&body);
    return ok;
}

static void print_fields(const char *title, const struct field *fields) {
    if (fields) printf("\n%s:\n", title);
    EACH_FIELD (field, fields) {
        printf("  %-14s %s", field->name, field->doc);
        for (const char *const *choice = field->choices; choice && *choice; choice++)
            printf("%s%s", choice == field->choices ? " One of: " : ", ", *choice);
        puts(field->required ? "" : " (optional)");
    }
}

static int print_help(const struct invocation *invocation) {
    struct error error;
    if (invocation->operands.count > 1) {
        const struct admin_op *op = admin_find_op(invocation->operands.at[1], &error);
        if (!op) return cli_wrong_call(invocation, "%s", error.message);
        printf("%s%s\n", op->op.doc, op->op.keyed ? " With a `key`, it is safe to repeat." : "");
        print_fields("fields", op->op.arguments);
        print_fields("result", op->op.result);
        return EXIT_DONE;
    }
    for (const struct admin_op *const *group = admin_op_groups; *group; group++) {
        for (const struct admin_op *op = *group; op->start; op++) {
            const char *doc = op->op.doc;
            const char *end = strstr(doc, ". ");
            printf("%-20s %.*s\n", op->op.name, end ? (int)(end - doc) + 1 : INT_MAX, doc);
        }
    }
    return EXIT_DONE;
}

static int run_ctl(const struct invocation *invocation) {
    const char *op = invocation->operands.at[0];
    if (!*op || op[strspn(op, "abcdefghijklmnopqrstuvwxyz0123456789_.")])
        return cli_wrong_call(invocation, "'%s' is not the name of an op", op);
    if (text_equal(op, "help")) return print_help(invocation);
    struct config config;
    struct error error;
    struct buffer response = {0};
    const bool ok = config_load(&config, &invocation->config, &error) &&
                    call(invocation, &config, &response, &error);
    const int status =
        ok ? report(invocation, buffer_text(&response)) : cli_fail(invocation, &error);
    buffer_free(&response);
    config_free(&config);
    return status;
}

const struct subcommand ctl_subcommand = {
    .name = "ctl",
    .operands = "OP [JSON [FIELD=@FILE]]",
    .summary = "call the admin API",
    .details =
        "Calls a running server's admin API and prints the reply. It finds the address and the "
        "token from the\n"
        "same settings as serve. A JSON of - is read from standard input. `questd ctl help` lists "
        "the ops,\n"
        "and `questd ctl help OP` gives the fields of one. FIELD=@FILE adds the JSON in a file as "
        "a field.\n\n"
        "  questd ctl run '{\"actor\": \"7\", \"actions\": [{\"do\": \"xp\", \"amount\": 100}]}'",
    .fewest = 1,
    .most = 3,
    .options = 1U << OPTION_JSON | 1U << OPTION_CONFIG | 1U << OPTION_SET,
    .run = run_ctl,
    .finds_service = true,
};
