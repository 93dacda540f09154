#include "net/webhooks/courier.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <stdatomic.h>

#include "base/files.h"
#include "base/text.h"
#include "base/thread.h"
#include "base/version.h"
#include "net/webhooks/libcurl.h"

enum { IDLE_MS = 60000, KEPT_CONNECTIONS_MAX = 16, CA_BYTES_MAX = 4 << 20 };

struct transfer {
    struct parcel *parcel;
    CURL *handle;
    struct curl_slist *headers;
    size_t answer_bytes;
    char failure[CURL_ERROR_SIZE];
};

struct courier {
    struct libcurl curl;
    const char *url, *ca_file;
    char *origin;
    void (*wake)(void *context);
    void *context;
    pthread_t thread;
    atomic_bool is_stopping;

    pthread_mutex_t lock;
    ARRAY(struct parcel *) outgoing, back;

    /* The thread's alone. */
    CURLM *multi;
    ARRAY(struct transfer *) transfers;
};

void parcel_free(struct parcel *parcel) {
    EACH_POINTER (line, &parcel->headers) free(line);
    array_free(&parcel->headers);
    free(parcel);
}

/* An answer's body is read only so that the connection can be used again. */
static size_t skip_answer(const char *bytes, size_t size, size_t count, void *context) {
    (void)bytes;
    struct transfer *transfer = context;
    transfer->answer_bytes += size * count;
    return transfer->answer_bytes <= ANSWER_BYTES_MAX ? size * count : 0;
}

static bool set_trust(const struct courier *courier, CURL *handle) {
    const struct libcurl *curl = &courier->curl;
    return !courier->ca_file || (!curl->set(handle, CURLOPT_CAINFO, courier->ca_file) &&
                                 !curl->set(handle, CURLOPT_CAPATH, (char *)NULL) &&
                                 !curl->set(handle, CURLOPT_CA_CACHE_TIMEOUT, 0L));
}

static bool set_options(const struct courier *courier, struct transfer *transfer) {
    const struct libcurl *curl = &courier->curl;
    CURL *handle = transfer->handle;
    return !curl->set(handle, CURLOPT_URL, courier->url) && set_trust(courier, handle) &&
           !curl->set(handle, CURLOPT_PROXY, "") &&
           !curl->set(handle, CURLOPT_POSTFIELDS, transfer->parcel->body) &&
           !curl->set(handle, CURLOPT_HTTPHEADER, transfer->headers) &&
           !curl->set(handle, CURLOPT_USERAGENT, "questd/" QUESTD_VERSION) &&
           !curl->set(handle, CURLOPT_TIMEOUT_MS, (long)POST_MS_MAX) &&
           !curl->set(handle, CURLOPT_NOSIGNAL, 1L) &&
           /* Or giving up would wait for a name server that does not answer. */
           !curl->set(handle, CURLOPT_QUICK_EXIT, 1L) &&
           !curl->set(handle, CURLOPT_WRITEFUNCTION, skip_answer) &&
           !curl->set(handle, CURLOPT_WRITEDATA, transfer) &&
           !curl->set(handle, CURLOPT_ERRORBUFFER, transfer->failure) &&
           !curl->set(handle, CURLOPT_PRIVATE, transfer);
}

static void end_transfer(struct courier *courier, struct transfer *transfer) {
    const struct libcurl *curl = &courier->curl;
    if (transfer->handle) curl->multi_remove_handle(courier->multi, transfer->handle);
    curl->easy_cleanup(transfer->handle);
    curl->slist_free_all(transfer->headers);
    array_remove_value(&courier->transfers, transfer);
    pthread_mutex_lock(&courier->lock);
    array_push(&courier->back, transfer->parcel);
    pthread_mutex_unlock(&courier->lock);
    free(transfer);
    courier->wake(courier->context);
}

static void begin_transfer(struct courier *courier, struct parcel *parcel) {
    const struct libcurl *curl = &courier->curl;
    struct transfer *transfer = memory_new(1, sizeof *transfer);
    *transfer = (struct transfer){parcel, curl->easy_init()};
    array_push(&courier->transfers, transfer);
    transfer->headers = curl->slist_append(NULL, "Expect:"); /* the body goes at once */
    bool ok = transfer->handle && transfer->headers;
    EACH_POINTER (line, &parcel->headers) ok = ok && curl->slist_append(transfer->headers, line);
    if (ok && set_options(courier, transfer) &&
        !curl->multi_add_handle(courier->multi, transfer->handle))
        return;
    snprintf(parcel->cause, sizeof parcel->cause, "libcurl could not set up the request");
    end_transfer(courier, transfer);
}

/* Once there is a status, what becomes of the rest of the answer does not matter. */
static void note_outcome(const struct libcurl *curl, const struct transfer *transfer,
                         CURLcode code) {
    struct parcel *parcel = transfer->parcel;
    long request_bytes = 0;
    curl_off_t retry_after = 0;
    curl->get(transfer->handle, CURLINFO_RESPONSE_CODE, &parcel->status);
    curl->get(transfer->handle, CURLINFO_REQUEST_SIZE, &request_bytes);
    curl->get(transfer->handle, CURLINFO_RETRY_AFTER, &retry_after);
    parcel->was_sent = request_bytes > 0;
    parcel->retry_after_s = retry_after;
    if (parcel->status < 200) parcel->status = 0; /* an interim answer is none */
    if (parcel->status)
        snprintf(parcel->cause, sizeof parcel->cause, "it answered with status %ld%s",
                 parcel->status, parcel->status / 100 == 3 ? "; redirects are not followed" : "");
    else
        snprintf(parcel->cause, sizeof parcel->cause, "%s",
                 *transfer->failure ? transfer->failure : curl->easy_strerror(code));
}

static struct parcel *take_outgoing(struct courier *courier) {
    pthread_mutex_lock(&courier->lock);
    struct parcel *parcel = courier->outgoing.count ? courier->outgoing.at[0] : NULL;
    if (parcel) array_remove(&courier->outgoing, 0);
    pthread_mutex_unlock(&courier->lock);
    return parcel;
}

static void *work(void *context) {
    struct courier *courier = context;
    const struct libcurl *curl = &courier->curl;
    while (!courier->is_stopping) {
        for (struct parcel *parcel = NULL; (parcel = take_outgoing(courier));)
            begin_transfer(courier, parcel);
        int left = 0;
        curl->multi_perform(courier->multi, &left);
        for (const CURLMsg *done = NULL; (done = curl->multi_info_read(courier->multi, &left));) {
            struct transfer *transfer = NULL;
            curl->get(done->easy_handle, CURLINFO_PRIVATE, &transfer);
            note_outcome(curl, transfer, done->data.result);
            end_transfer(courier, transfer);
        }
        curl->multi_poll(courier->multi, NULL, 0, IDLE_MS, NULL);
    }
    while (courier->transfers.count) end_transfer(courier, courier->transfers.at[0]);
    return NULL;
}

static bool find_origin(struct courier *courier, struct error *error) {
    static const CURLUPart kept[] = {CURLUPART_SCHEME, CURLUPART_HOST, CURLUPART_PORT};
    const struct libcurl *curl = &courier->curl;
    char *parts[COUNT_OF(kept)] = {0};
    CURLU *url = curl->url();
    CURLUcode code = curl->url_set(url, CURLUPART_URL, courier->url, 0);
    for (size_t i = 0; !code && i < COUNT_OF(kept); i++)
        code = curl->url_get(url, kept[i], &parts[i], CURLU_DEFAULT_PORT);
    if (!code && (text_equal(parts[0], "http") || text_equal(parts[0], "https")))
        courier->origin = memory_format("%s://%s:%s", parts[0], parts[1], parts[2]);
    for (size_t i = 0; i < COUNT_OF(kept); i++) curl->free_text(parts[i]);
    curl->url_cleanup(url);
    return courier->origin ||
           refuse(error, ERROR_BAD_REQUEST,
                  "webhook.url must be a URL that starts with http:// or https://%s%s",
                  code ? ": " : "", code ? curl->url_strerror(code) : "");
}

static bool check_ca_file(const struct courier *courier, struct error *error) {
    if (!courier->ca_file) return true;
    if (!text_starts_with(courier->origin, "https:"))
        return refuse(error, ERROR_BAD_REQUEST,
                      "webhook.ca_file is set, but webhook.url does not start with https://");
    struct buffer text = {0};
    bool ok = files_read_text(courier->ca_file, CA_BYTES_MAX, &text, error) ||
              refuse(error, error->code, "webhook.ca_file: %s", error->message);
    if (ok) {
        BIO *source = BIO_new_mem_buf(buffer_text(&text), -1);
        X509 *first = source ? PEM_read_bio_X509_AUX(source, NULL, NULL, NULL) : NULL;
        ok = first || refuse(error, ERROR_BAD_REQUEST,
                             "webhook.ca_file: %s holds no certificate in PEM", courier->ca_file);
        X509_free(first);
        BIO_free(source);
        ERR_clear_error();
    }
    buffer_free(&text);
    return ok;
}

static bool start_thread(struct courier *courier, struct error *error) {
    courier->multi = courier->curl.multi_init();
    if (!courier->multi) return refuse(error, ERROR_LIMIT_REACHED, "cannot start libcurl");
    /* By default it would close them whenever few are in use. */
    courier->curl.multi_set(courier->multi, CURLMOPT_MAXCONNECTS, (long)KEPT_CONNECTIONS_MAX);
    const int failure = thread_try_start(&courier->thread, work, courier);
    return !failure || refuse(error, ERROR_LIMIT_REACHED, "cannot start the webhooks' thread: %s",
                              strerror(failure));
}

static void free_courier(struct courier *courier) {
    if (courier->multi) courier->curl.multi_cleanup(courier->multi);
    EACH_POINTER (parcel, &courier->outgoing) parcel_free(parcel);
    EACH_POINTER (parcel, &courier->back) parcel_free(parcel);
    array_free(&courier->outgoing);
    array_free(&courier->back);
    array_free(&courier->transfers);
    free(courier->origin);
    free(courier);
}

struct courier *courier_start(const char *url, const char *ca_file, void (*wake)(void *context),
                              void *context, struct error *error) {
    struct courier *courier = memory_new(1, sizeof *courier);
    *courier = (struct courier){.url = url,
                                .ca_file = ca_file,
                                .wake = wake,
                                .context = context,
                                .lock = PTHREAD_MUTEX_INITIALIZER};
    if (libcurl_load(&courier->curl, error) && find_origin(courier, error) &&
        check_ca_file(courier, error) && start_thread(courier, error))
        return courier;
    free_courier(courier);
    return NULL;
}

const char *courier_origin(const struct courier *courier) {
    return courier->origin;
}

void courier_send(struct courier *courier, struct parcel *parcel) {
    pthread_mutex_lock(&courier->lock);
    array_push(&courier->outgoing, parcel);
    pthread_mutex_unlock(&courier->lock);
    courier->curl.multi_wakeup(courier->multi);
}

struct parcel *courier_take(struct courier *courier) {
    pthread_mutex_lock(&courier->lock);
    struct parcel *parcel = courier->back.count ? courier->back.at[0] : NULL;
    if (parcel) array_remove(&courier->back, 0);
    pthread_mutex_unlock(&courier->lock);
    return parcel;
}

void courier_stop(struct courier *courier) {
    courier->is_stopping = true;
    courier->curl.multi_wakeup(courier->multi);
    pthread_join(courier->thread, NULL);
    free_courier(courier);
}
