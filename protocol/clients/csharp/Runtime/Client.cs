#nullable enable
using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using Questd.Ops;

namespace Questd
{
    /// <summary>
    /// A player's connection to questd, which outlives any one socket. It belongs to the thread that first uses it.
    /// The state changes, listeners run and tasks finish only inside <see cref="Poll"/> and <see cref="Close"/>.
    /// </summary>
    public sealed class Client : IDisposable
    {
        const int FramesPerPollMax = 256;
        const string DeviceName = "questd.device";

        readonly Callbacks callbacks = new Callbacks();
        readonly IStorage? storage;
        readonly Connection connection;
        readonly CatalogCache catalogs;
        int ownerThread;

        /// <summary>Makes a client that is not yet connected.</summary>
        /// <param name="url">Such as <c>ws://127.0.0.1:7350</c>.</param>
        /// <param name="options">Null for the defaults.</param>
        public Client(string url, ClientOptions? options = null)
        {
            var address = Connection.SocketAddress(url) ?? throw new ArgumentException($"'{url}' is not a ws:// or wss:// address", nameof(url));
            options ??= new ClientOptions();
            if (options.FirstBackoffMs <= 0 || options.MaxBackoffMs <= 0 || options.HeartbeatMs <= 0)
                throw new ArgumentException("the backoff and the heartbeat must be above 0", nameof(options));
            storage = options.Storage;
            connection = new Connection(address, options, callbacks);
            catalogs = new CatalogCache(options, callbacks);
        }

        /// <summary>Each new status, and each failed try to connect.</summary>
        public event Action<StatusChange> StatusChanged
        {
            add => connection.StatusChanged.Add(value);
            remove => connection.StatusChanged.Remove(value);
        }

        /// <summary>What one message changed, each at the highest path where something was added, removed or replaced.</summary>
        public event Action<IReadOnlyList<StateChange>> Changed
        {
            add => connection.State.Changed.Add(value);
            remove => connection.State.Changed.Remove(value);
        }

        /// <summary>Every event, with those that this version does not know. <see cref="On"/> picks one kind.</summary>
        public event Action<GameEvent> EventReceived
        {
            add => connection.EventReceived.Add(value);
            remove => connection.EventReceived.Remove(value);
        }

        /// <summary>The new hash, when the server's content has changed.</summary>
        public event Action<string> CatalogChanged
        {
            add => connection.CatalogChanged.Add(value);
            remove => connection.CatalogChanged.Remove(value);
        }

        /// <summary>The text of each request, for debugging. Some hold secrets.</summary>
        public event Action<string> FrameSent
        {
            add => connection.FrameSent.Add(value);
            remove => connection.FrameSent.Remove(value);
        }

        /// <summary>The text of each frame from the server, for debugging. Some hold secrets.</summary>
        public event Action<string> FrameReceived
        {
            add => connection.FrameReceived.Add(value);
            remove => connection.FrameReceived.Remove(value);
        }

        /// <summary>Where it stands with the server.</summary>
        public ClientStatus Status => connection.Status;

        /// <summary>The node that it is at, or is trying.</summary>
        public Uri Address => connection.Address;

        /// <summary>The account's id, once logged in.</summary>
        public string? Account => connection.Whereabouts.Account;

        /// <summary>A secret to keep for <see cref="AuthResume"/>, once logged in.</summary>
        public string? Session => connection.Whereabouts.Session;

        /// <summary>The id of the character that is in the world.</summary>
        public string? Actor => connection.Whereabouts.Actor;

        /// <summary>The copy of what the player may see. It is changed in place, and is kept while reconnecting.</summary>
        public JsonValue State => connection.State.Root;

        /// <summary>The player's own entry in <c>actors</c>.</summary>
        public JsonValue Me => State["actors"][Actor];

        /// <summary>The server's game time, as estimated, in milliseconds.</summary>
        public double Now => connection.Clock.Now;

        /// <summary>
        /// Handles what has arrived, and never blocks. Call it once a frame. If listeners throw, it does the rest of its
        /// work and then throws that.
        /// </summary>
        public void Poll()
        {
            CheckThread();
            if (callbacks.Running) throw new InvalidOperationException("Poll was called from inside a listener or a continuation");
            callbacks.ReleaseHeld();
            catalogs.Poll();
            bool more = true;
            for (int i = 0; more && i < FramesPerPollMax; i++)
            {
                more = connection.Step();
                callbacks.Run();
            }
            callbacks.Rethrow();
        }

        /// <summary>Finishes once online, however many tries that takes. After a close, it resumes and enters again.</summary>
        public Task ConnectAsync()
        {
            CheckThread();
            return connection.Connect();
        }

        /// <summary>Hangs up, and fails whatever is waiting with <see cref="QuestdException.Closed"/>. It needs no further Poll.</summary>
        public void Close()
        {
            CheckThread();
            connection.Dispose();
            catalogs.Abandon();
            callbacks.ReleaseHeld();
            if (callbacks.Running) return;
            callbacks.Run();
            callbacks.Rethrow();
        }

        /// <summary>The same as <see cref="Close"/>.</summary>
        public void Dispose() => Close();

        /// <summary>Gives the result, by when the state is current, or fails with a <see cref="QuestdException"/>.</summary>
        /// <param name="request">One of <c>Questd.Ops</c>.</param>
        /// <param name="key">A request with a key is sent again after a lost connection, and runs once.</param>
        /// <param name="cancellation">Stops waiting and retrying. What was sent may still run.</param>
        public Task<TResult> SendAsync<TResult>(Request<TResult> request, RequestKey key = default, CancellationToken cancellation = default)
            where TResult : Record, new() =>
            Submit(request.Op, request.Fields, result => new TResult { fields = result }, key, cancellation);

        /// <summary>Sends an op by its name, such as one that this version does not know.</summary>
        /// <param name="op">Such as <c>shop.buy</c>.</param>
        /// <param name="fields">A dictionary, or a <see cref="JsonValue"/> that is an object.</param>
        /// <param name="key">A request with a key is sent again after a lost connection, and runs once.</param>
        /// <param name="cancellation">Stops waiting and retrying. What was sent may still run.</param>
        public Task<JsonValue> SendAsync(string op, object? fields = null, RequestKey key = default, CancellationToken cancellation = default)
        {
            var given = JsonValue.From(fields);
            if (!given.IsNull && !given.IsObject) throw new ArgumentException("the fields must be a dictionary", nameof(fields));
            return Submit(op, given.IsNull ? JsonValue.NewObject() : given, result => result, key, cancellation);
        }

        /// <summary>Logs in with no name or password.</summary>
        /// <param name="device">A secret of 16 or more characters. By default one is made, and kept in any storage.</param>
        public Task<AuthGuestResult> LoginAsGuestAsync(string? device = null)
        {
            device ??= storage?.Load(DeviceName);
            if (device == null)
            {
                device = Call.RandomText();
                storage?.Save(DeviceName, device);
            }
            return SendAsync(new AuthGuest(device));
        }

        /// <summary>Enters the world, at whichever node has the character. The whole state is there when it finishes.</summary>
        public Task<CharacterEnterResult> EnterAsync(string character) => SendAsync(new CharacterEnter(character));

        /// <summary>What clients may know of the game. It is fetched only when no copy has the server's hash.</summary>
        public async Task<JsonValue> CatalogAsync()
        {
            CheckThread();
            if (connection.CatalogHash == null) await ConnectAsync();
            return await catalogs.Get(Address, connection.CatalogHash);
        }

        /// <summary>Where an actor is now, or null if it is not in view.</summary>
        public MapPoint? Position(string? actor)
        {
            var found = State["actors"][actor];
            return found["pos"].IsNull ? (MapPoint?)null : Movement.ActorAt(found, Now);
        }

        /// <summary>Listens for one of <c>Questd.Events</c>, until the result is disposed.</summary>
        public IDisposable On<TEvent>(Action<TEvent> listener) where TEvent : GameEvent =>
            connection.EventReceived.Add(happened =>
            {
                if (happened is TEvent wanted) listener(wanted);
            });

        /// <summary>Reports what is at a path whenever a change at, above or below it alters that, until the result is disposed.</summary>
        /// <param name="pattern">Keys joined by dots, such as <c>actors.*.pools.hp</c>. <c>*</c> stands for any one.</param>
        /// <param name="watcher">It runs once the whole message has been applied.</param>
        public IDisposable Watch(string pattern, Action<StateChange> watcher) => Watch(pattern.Split('.'), watcher);

        /// <summary>Watches a path that is given as a list, for keys that have dots in them, as tags may.</summary>
        public IDisposable Watch(string[] pattern, Action<StateChange> watcher) => connection.State.Watch(pattern, watcher);

        Task<T> Submit<T>(string op, JsonValue fields, Func<JsonValue, T> read, RequestKey key, CancellationToken cancellation)
        {
            CheckThread();
            if (cancellation.IsCancellationRequested) return Task.FromCanceled<T>(cancellation);
            var outcome = new TaskCompletionSource<T>();
            var call = new Call(op, fields, key, (error, result) => callbacks.Add(() =>
            {
                if (error == null) outcome.SetResult(read(result));
                else if (error is OperationCanceledException) outcome.TrySetCanceled(cancellation);
                else outcome.SetException(error);
            }));
            call.Cancellation = cancellation;
            // A refusal waits for the next Poll, or a loop that retries at once would never let the client reconnect.
            if (connection.Submit(call) is QuestdException refusal)
            {
                if (Status == ClientStatus.Closed) outcome.SetException(refusal);
                else callbacks.Hold(() => outcome.SetException(refusal));
            }
            return outcome.Task;
        }

        void CheckThread()
        {
            int thread = Environment.CurrentManagedThreadId;
            int owner = Interlocked.CompareExchange(ref ownerThread, thread, 0);
            if (owner != 0 && owner != thread)
                throw new InvalidOperationException("a client must be used on one thread: outside a game engine, use PollLoop.Run");
        }
    }
}
