#nullable enable
using System;
using System.Collections.Generic;
using System.Net;
using System.Net.Http;
using System.Threading.Tasks;

namespace Questd
{
    /// <summary>Keeps the latest catalogue, in memory and in the caller's storage.</summary>
    sealed class CatalogCache
    {
        const string StorageName = "questd.catalog";
        const int CatalogBytesMax = 256 << 20;

        readonly ClientOptions options;
        readonly Callbacks callbacks;
        readonly List<(Task<string> Text, TaskCompletionSource<JsonValue> Catalog)> fetches =
            new List<(Task<string>, TaskCompletionSource<JsonValue>)>();
        Task<JsonValue>? latest;
        string? latestHash;

        public CatalogCache(ClientOptions options, Callbacks callbacks)
        {
            this.options = options;
            this.callbacks = callbacks;
        }

        public static Task<string> Download(Uri address) => Task.Run(async () =>
        {
            using var handler = new HttpClientHandler { AutomaticDecompression = DecompressionMethods.GZip, UseProxy = !address.IsLoopback };
            using var http = new HttpClient(handler) { MaxResponseContentBufferSize = CatalogBytesMax };
            return await http.GetStringAsync(address);
        });

        public Task<JsonValue> Get(Uri socketAddress, string? hash)
        {
            if (latest is { IsFaulted: false } && latestHash == hash) return latest;
            var stored = Load();
            latest = hash != null && stored["hash"].AsString() == hash ? Task.FromResult(stored) : Fetch(socketAddress);
            latestHash = hash;
            return latest;
        }

        /// <summary>A fetch ends on any thread; this brings its outcome to the client's.</summary>
        public void Poll()
        {
            for (int i = fetches.Count - 1; i >= 0; i--)
            {
                if (!fetches[i].Text.IsCompleted) continue;
                Finish(fetches[i].Text, fetches[i].Catalog);
                fetches.RemoveAt(i);
            }
        }

        public void Abandon()
        {
            foreach (var (_, catalog) in fetches)
                callbacks.Add(() => catalog.SetException(new QuestdException(QuestdException.Closed, "the client was closed")));
            fetches.Clear();
            if (latest is { IsCompleted: false }) latest = null;
        }

        Task<JsonValue> Fetch(Uri socketAddress)
        {
            var address = new UriBuilder(socketAddress) { Scheme = socketAddress.Scheme == "wss" ? "https" : "http" };
            address.Path = address.Path.TrimEnd('/') + "/catalog";
            var catalog = new TaskCompletionSource<JsonValue>();
            fetches.Add((options.Fetch(address.Uri), catalog));
            return catalog.Task;
        }

        void Finish(Task<string> fetch, TaskCompletionSource<JsonValue> catalog)
        {
            try
            {
                string text = fetch.GetAwaiter().GetResult();
                var parsed = JsonValue.Parse(text);
                Save(text);
                callbacks.Add(() => catalog.SetResult(parsed));
            }
            catch (Exception cause)
            {
                var error = new QuestdException(QuestdException.Disconnected, $"cannot fetch the catalogue: {cause.Message}", null, cause);
                callbacks.Add(() => catalog.SetException(error));
            }
        }

        JsonValue Load()
        {
            try
            {
                return JsonReader.ReadOrNull(options.Storage?.Load(StorageName));
            }
            catch (Exception)
            {
                // A copy that cannot be read is fetched again.
                return JsonValue.Null;
            }
        }

        void Save(string text)
        {
            try
            {
                options.Storage?.Save(StorageName, text);
            }
            catch (Exception)
            {
                // Storage that is full costs only a fetch next time.
            }
        }
    }
}
