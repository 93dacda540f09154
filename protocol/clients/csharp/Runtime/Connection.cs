#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Questd
{
    /// <summary>Keeps a player in the world through drops, gaps and redirects. The conformance cases have the rules.</summary>
    sealed class Connection : ILinkHandler, IDisposable
    {
        /// <summary>In a row, with no entry into the world between them.</summary>
        const int RedirectsMax = 8;
        /// <summary>A connection that lasted this long starts the backoff anew.</summary>
        const int SteadyMs = 5000;
        const double Never = double.PositiveInfinity;
        const string Redirect = "redirect";

        public readonly Whereabouts Whereabouts = new Whereabouts();
        public readonly ServerClock Clock = new ServerClock();
        public readonly StateCopy State;
        public readonly Listeners<StatusChange> StatusChanged = new Listeners<StatusChange>();
        public readonly Listeners<GameEvent> EventReceived = new Listeners<GameEvent>();
        public readonly Listeners<string> CatalogChanged = new Listeners<string>();
        public readonly Listeners<string> FrameSent = new Listeners<string>();
        public readonly Listeners<string> FrameReceived = new Listeners<string>();

        readonly Uri home;
        readonly ClientOptions options;
        readonly JsonValue hello;
        readonly Callbacks callbacks;
        readonly CallBook calls;
        /// <summary>Mono seeds from the time, which would give clients that start together the same pauses.</summary>
        readonly Random jitter = new Random(Guid.NewGuid().GetHashCode());
        TaskCompletionSource<bool>? arrival;
        Link? link;
        /// <summary>Patches are of no use between a gap and the next reset.</summary>
        bool stale;
        int failures, redirects;
        double onlineAt = Never, openAt = Never, resendAt = Never;

        public Connection(Uri address, ClientOptions options, Callbacks callbacks)
        {
            Address = home = address;
            this.options = options;
            this.callbacks = callbacks;
            hello = Fields("protocol", Protocol.Version).Put("build", JsonValue.From(options.Build));
            State = new StateCopy(callbacks);
            calls = new CallBook(text =>
            {
                link?.Send(text);
                FrameSent.Tell(callbacks, text);
            });
        }

        public ClientStatus Status { get; private set; }
        public Uri Address { get; private set; }
        public string? CatalogHash { get; private set; }

        public static Uri? SocketAddress(string? url) =>
            Uri.TryCreate(url, UriKind.Absolute, out var address) && address.Scheme is "ws" or "wss" ? address : null;

        public Task Connect()
        {
            if (Status == ClientStatus.Online) return Task.CompletedTask;
            var task = (arrival ??= new TaskCompletionSource<bool>()).Task;
            if (Status != ClientStatus.Closed) return task;
            failures = redirects = 0;
            SetStatus(new StatusChange(ClientStatus.Connecting));
            Open();
            return task;
        }

        /// <summary>It may connect again afterwards.</summary>
        public void Dispose()
        {
            if (Status != ClientStatus.Closed) Finish(new QuestdException(QuestdException.Closed, "the client was closed"));
        }

        /// <summary>Takes one of the caller's requests, or returns why not.</summary>
        public QuestdException? Submit(Call call)
        {
            if (call.TooBig) return new QuestdException(ErrorCodes.BadRequest, $"{call.Op} is over the 64 KiB that a message may have");
            if (Status == ClientStatus.Closed)
                return new QuestdException(QuestdException.Closed, $"{call.Op} needs a connection: call ConnectAsync");
            if (Status == ClientStatus.Reconnecting && !call.Repeatable)
                return new QuestdException(QuestdException.Disconnected, $"{call.Op} was not sent, since the connection is down");
            if (calls.IsFull)
                return new QuestdException(ErrorCodes.LimitReached, $"{CallBook.CallsMax} requests are already waiting for replies");
            calls.Add(call);
            if (Status == ClientStatus.Online) calls.Send(call);
            return null;
        }

        /// <summary>Does what is due, and handles at most one frame. Returns whether there may be more.</summary>
        public bool Step()
        {
            calls.DropCancelled();
            if (LocalClock.Now >= openAt) Open();
            if (LocalClock.Now >= resendAt)
            {
                resendAt = Never;
                calls.SendWaiting();
            }
            return link?.Step() ?? false;
        }

        static JsonValue Fields(string name, object value) => JsonValue.NewObject().Put(name, JsonValue.From(value));

        /// <summary>Sends a request of the SDK's own. Nothing is called if the link ends first.</summary>
        void Ask(string op, JsonValue? fields = null, Action<QuestdException?>? done = null) =>
            calls.Send(new Call(op, fields ?? JsonValue.NewObject(), RequestKey.None, (error, _) => done?.Invoke((QuestdException?)error)));

        void Open()
        {
            openAt = Never;
            stale = false;
            Clock.Forget();
            try
            {
                link = new Link(options.OpenSocket(Address), options.HeartbeatMs, this);
            }
            catch (Exception cause)
            {
                Finish(new QuestdException(QuestdException.Closed, $"cannot connect to {Address}: {cause.Message}", null, cause));
            }
        }

        public void Opened()
        {
            var steps = new Queue<(string Op, JsonValue Fields)>();
            steps.Enqueue(("hello", hello));
            if (Whereabouts.Session is string session)
            {
                steps.Enqueue(("auth.resume", Fields("session", session)));
                if (Whereabouts.Actor is string actor) steps.Enqueue(("character.enter", Fields("character", actor)));
            }
            Greet(steps);
        }

        void Greet(Queue<(string Op, JsonValue Fields)> steps)
        {
            var (op, fields) = steps.Dequeue();
            Ask(op, fields, error =>
            {
                if (error != null) TurnedAway(op, error);
                else if (steps.Count > 0) Greet(steps);
                else Arrive();
            });
        }

        void TurnedAway(string op, QuestdException error)
        {
            if (error.IsPassing || error.Code is QuestdException.Disconnected or Redirect)
            {
                Lost(SocketEvent.Abnormal, error);
                return;
            }
            if (op == "auth.resume") Whereabouts.Session = Whereabouts.Account = null;
            if (op != "hello")
            {
                Whereabouts.LeaveWorld();
                State.Apply(Array.Empty<JsonValue>(), reset: true);
            }
            Finish(error);
        }

        void Arrive()
        {
            onlineAt = LocalClock.Now;
            SetStatus(new StatusChange(ClientStatus.Online));
            calls.SendWaiting();
            foreach (string actor in Whereabouts.Subscriptions)
            {
                Ask("subscribe", Fields("actor", actor), error =>
                {
                    if (error?.Code == ErrorCodes.NotFound) Whereabouts.Subscriptions.Remove(actor);
                });
            }
            if (arrival is { } waiting) callbacks.Add(() => waiting.SetResult(true));
            arrival = null;
        }

        public void Received(string text) => FrameReceived.Tell(callbacks, text);

        public void Quiet() => Ask("ping");

        public void Gap()
        {
            // Whether it got in cannot be known.
            if (Status != ClientStatus.Online || calls.IsUnanswered("character.enter"))
            {
                Lost(SocketEvent.Abnormal);
                return;
            }
            stale = Whereabouts.Actor != null;
            // Any reply shows which earlier ones were lost.
            Ask(stale ? "resync" : "ping", null, error =>
            {
                if (error != null && error.Code != QuestdException.Disconnected && stale) Lost(SocketEvent.Abnormal, error);
            });
        }

        public void Handle(Message message)
        {
            var from = link;
            var last = message.Last;
            var call = last["ok"].IsNull ? null : calls.Find(last["id"]);
            if (last["t"].Kind == JsonKind.Number)
            {
                if (call != null) Clock.Sample(last["t"].AsDouble(), call.SentAt, message.ReceivedAt);
                Clock.Observe(last["t"].AsDouble(), message.ReceivedAt);
            }
            if (message.Reset) stale = false;
            if (!stale) State.Apply(message.Patches, message.Reset);
            foreach (var each in message.Events)
            {
                if (each["ev"].AsString() == "reloaded") NoteCatalog(each["catalog"].AsString());
                EventReceived.Tell(callbacks, GameEvent.Read(each));
            }
            if (call != null) Reply(call, last);
            var redirect = message.Events.LastOrDefault(each => each["ev"].AsString() == Redirect);
            if (link == from && SocketAddress(redirect?["url"].AsString()) is Uri address) Follow(address);
        }

        void Reply(Call call, JsonValue reply)
        {
            var from = link;
            bool skipped = calls.Answered(call);
            if (link != from) return;
            if (reply["ok"].AsBool()) Succeed(call, reply["result"]);
            else Refuse(call, QuestdException.Read(reply["error"]));
            if (skipped && Status == ClientStatus.Online) calls.SendWaiting();
        }

        void Succeed(Call call, JsonValue result)
        {
            Whereabouts.Learn(call, result);
            if (call.Op == "character.enter") redirects = 0;
            if (call.Op == "hello") NoteCatalog(result["catalog"].AsString());
            calls.Settle(call, null, result.IsNull ? JsonValue.NewObject() : result);
        }

        void NoteCatalog(string? hash)
        {
            if (hash == null || hash == CatalogHash) return;
            if (CatalogHash != null) CatalogChanged.Tell(callbacks, hash);
            CatalogHash = hash;
        }

        void Refuse(Call call, QuestdException error)
        {
            if (error.Code == Redirect && redirects < RedirectsMax &&
                SocketAddress(error.Details["url"].AsString()) is Uri address)
            {
                Follow(address);
            }
            else if (call.InDoubt && error.IsPassing)
            {
                // To pass this refusal on would say that nothing happened, though the first sending may have run.
                resendAt = LocalClock.Now + NextPause();
            }
            else
            {
                if (error.Code == Redirect) redirects = 0;
                calls.Settle(call, error, JsonValue.Null);
            }
        }

        void Follow(Uri address)
        {
            redirects++;
            Address = address;
            Reconnect(0, null, null);
        }

        public void Lost(int code, Exception? cause = null)
        {
            if (Protocol.FinalCloseCodes.Contains(code))
            {
                Finish(new QuestdException(QuestdException.Closed, $"the server closed the connection with {code}", Fields("code", code)), code);
                return;
            }
            // A node that cannot be reached may be gone for good, and the first one knows who has its zones now.
            if (Status != ClientStatus.Online) Address = home;
            if (LocalClock.Now - onlineAt >= SteadyMs) failures = 0;
            redirects = 0;
            Reconnect(NextPause(), code, cause);
        }

        /// <summary>From half to all of a doubling limit, so that a server's clients do not all come back at once.</summary>
        int NextPause() =>
            (int)Math.Round(Math.Min(options.MaxBackoffMs, options.FirstBackoffMs * Math.Pow(2, failures++)) * (1 + jitter.NextDouble()) / 2);

        void Reconnect(int pauseMs, int? code, Exception? cause)
        {
            var status = Status == ClientStatus.Connecting ? Status : ClientStatus.Reconnecting;
            SetStatus(new StatusChange(status) { CloseCode = code, RetryInMs = pauseMs, Error = cause });
            EndLink();
            openAt = LocalClock.Now + pauseMs;
        }

        void Finish(QuestdException error, int? code = null)
        {
            SetStatus(new StatusChange(ClientStatus.Closed) { CloseCode = code, Error = error });
            calls.FailAll(error.Code == QuestdException.Closed
                ? error
                : new QuestdException(QuestdException.Closed, error.Message, Fields("cause", error.Code), error));
            EndLink();
            Address = home;
            if (arrival is { } waiting) callbacks.Add(() => waiting.SetException(error));
            arrival = null;
        }

        void EndLink()
        {
            onlineAt = openAt = resendAt = Never;
            link?.Dispose();
            link = null;
            calls.LinkEnded();
        }

        void SetStatus(StatusChange change)
        {
            Status = change.Status;
            StatusChanged.Tell(callbacks, change);
        }
    }
}
