using System.Globalization;
using System.Reflection;
using Questd.Events;
using Questd.Ops;

namespace Questd.Tests;

/// <summary>What the conformance cases cannot see. Each public method is a check, and each outcome is a line of JSON.</summary>
static class Checks
{
    internal static void Run()
    {
        // It writes numbers with a comma and its own minus sign.
        CultureInfo.CurrentCulture = new CultureInfo("") { NumberFormat = { NumberDecimalSeparator = ",", NegativeSign = "−" } };
        foreach (var check in typeof(Checks).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            string? failure = null;
            try
            {
                check.Invoke(null, null);
            }
            catch (TargetInvocationException thrown)
            {
                failure = thrown.InnerException!.ToString();
            }
            Console.WriteLine(JsonValue.From(new[] { check.Name, failure }));
        }
    }

    static void Equal<T>(T actual, T expected)
    {
        if (!Equals(actual, expected)) throw new InvalidOperationException($"wanted {expected}, got {actual}");
    }

    static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new InvalidOperationException($"no {typeof(T)} was thrown");
    }

    static string Quoted(object value) => value.ToString()!.Replace('"', '\'');
    static string? CodeOf(Task task) => (task.Exception?.InnerException as QuestdException)?.Code;

    public static void JsonIsReadAndWrittenWhateverTheCulture()
    {
        var value = JsonValue.Parse(""" {"a" : [-1.5, 2e3, 9007199254740991, null, true], "b":"\u00e9\ud83d\udc09\n\"\\\/", "c":{}} """);
        Equal(value.ToString(), """{"a":[-1.5,2000,9007199254740991,null,true],"b":"é🐉\u000a\"\\/","c":{}}""");
        Equal(value["none"][3]["deeper"].AsDouble(7), 7);
    }

    public static void WhatIsNotJsonIsRefused()
    {
        string[] texts = ["", "{", "[1,]", "{\"a\"}", "{a:1}", "01", "1.", "-", "1e999", "tru", "\"a", "\"\\x\"", "\"\\u12\"", "\"\n\"", "1 2", new('[', 100_000)];
        foreach (string text in texts) Throws<FormatException>(() => JsonValue.Parse(text));
        var cycle = new List<object>();
        cycle.Add(cycle);
        foreach (object value in new object[] { double.NaN, new { a = 1 }, cycle }) Throws<ArgumentException>(() => JsonValue.From(value));
        Throws<ArgumentException>(() => _ = new Client("http://127.0.0.1:1"));
    }

    public static void TypedRequestsResultsAndEventsMatchTheWire()
    {
        using var rig = new Rig();
        var cast = rig.Client.SendAsync(new Cast(new AbilityId("zap"), pos: [1.5, 2]));
        Equal(Quoted(rig.LastSent), "{'id':2,'ability':'zap','pos':[1.5,2],'op':'cast'}");
        rig.Reply("{'queued':true,'novelty':4}");
        Equal((cast.IsCompleted && cast.Result.Queued, cast.Result["novelty"].AsLong()), (true, 4));

        rig.Client.SendAsync(new TradeOffer(new[] { ItemRef.Instance("41") }, new Dictionary<CurrencyId, int> { [new("gold")] = 5 }), RequestKey.None);
        Equal(Quoted(rig.LastSent), "{'id':3,'items':['41'],'wallet':{'gold':5},'op':'trade.offer'}");
        rig.Client.SendAsync(new Move(), RequestKey.New);
        Equal(rig.LastSent["key"].AsString()?.Length, 32);

        var seen = new List<string>();
        rig.Client.On<DamageEvent>(hit => seen.Add($"{hit.Source ?? "nobody"} {hit.Target} {hit.Amount} {hit.Crit}"));
        rig.Client.EventReceived += happened => seen.Add(happened.EventName);
        rig.Deliver("'events':[{'ev':'eclipse'},{'ev':'damage','target':'7','amount':5}]");
        Equal(string.Join('|', seen), "eclipse|nobody 7 5 False|damage");
    }

    public static void AContinuationRunsInPollAfterStateAndEventsAndBeforeTheNextFrame()
    {
        using var rig = new Rig();
        var seen = new List<string>();
        rig.Client.Watch("gold", change => seen.Add($"state {change.Value}"));
        rig.Client.EventReceived += _ => seen.Add("event");
        async Task Ask()
        {
            await rig.Client.SendAsync(new Ping());
            seen.Add($"reply {rig.Client.State["gold"]}");
        }
        _ = Ask();
        rig.Queue("'id':2,'ok':true,'state':{'gold':1},'events':[{'ev':'cue'}]");
        rig.Queue("'state':{'gold':2}");
        Equal(seen.Count, 0);
        rig.Client.Poll();
        Equal(string.Join('|', seen), "state 1|event|reply 1|state 2");
    }

    public static void WatchersHearOfChangesAboveAndBelowTheirPaths()
    {
        using var rig = new Rig();
        var seen = new List<string>();
        int whole = 0;
        var watch = rig.Client.Watch("actors.*.hp", change => seen.Add($"{change.Path[1]}:{change.Previous}>{change.Value}"));
        rig.Client.Watch("actors.7", _ => whole++);
        rig.Deliver("'state':{'actors':{'7':{'hp':5,'mp':1}}}");
        rig.Deliver("'state':{'actors':{'7':{'hp':4,'mp':2},'8':{'hp':9}}}");
        rig.Deliver("'state':{'actors':{'7':{'hp':4},'8':null}}");
        watch.Dispose();
        rig.Deliver("'state':{'actors':{'9':{'hp':1}}}");
        Equal((string.Join(' ', seen), whole), ("7:null>5 7:5>4 8:null>9 8:9>null", 2));
    }

    public static void AWatcherThatIsDisposedMissesWhatWasQueued()
    {
        using var rig = new Rig();
        int told = 0;
        IDisposable? watch = null;
        watch = rig.Client.Watch("*", _ =>
        {
            told++;
            watch!.Dispose();
        });
        rig.Deliver("'state':{'a':1,'b':2}");
        Equal(told, 1);
    }

    public static void AListenerThatThrowsCostsNothingElse()
    {
        using var rig = new Rig();
        rig.Client.Watch("a", _ => throw new FormatException("mine"));
        var ping = rig.Client.SendAsync(new Ping());
        rig.Queue("'id':2,'ok':true,'state':{'a':1}");
        rig.Queue("'state':{'b':2}");
        Equal(Throws<FormatException>(rig.Client.Poll).Message, "mine");
        Equal((ping.IsCompletedSuccessfully, Quoted(rig.Client.State)), (true, "{'a':1,'b':2}"));
        rig.Client.Poll();
    }

    public static void AListenerMayCloseTheClientButNotPollIt()
    {
        using var rig = new Rig();
        var ping = rig.Client.SendAsync(new Ping());
        rig.Client.Watch("a", _ => Throws<InvalidOperationException>(rig.Client.Poll));
        rig.Client.Watch("a", _ => rig.Client.Close());
        rig.Deliver("'state':{'a':1}");
        Equal((rig.Client.Status, CodeOf(ping)), (ClientStatus.Closed, "closed"));
    }

    public static void AnotherThreadIsRefusedAndPollLoopKeepsToOne()
    {
        using var rig = new Rig();
        Exception? refusal = null;
        var thread = new Thread(() => refusal = Throws<InvalidOperationException>(rig.Client.Poll));
        thread.Start();
        thread.Join();
        Equal(refusal?.Message.Contains("one thread"), true);

        int resumedOn = 0;
        PollLoop.Run(async () =>
        {
            await Task.Delay(10);
            resumedOn = Environment.CurrentManagedThreadId;
        }, rig.Client);
        Equal(resumedOn, Environment.CurrentManagedThreadId);
    }

    public static void ACancelledRequestEndsAndItsReplyDoesNoHarm()
    {
        using var rig = new Rig();
        using var source = new CancellationTokenSource();
        var ping = rig.Client.SendAsync(new Ping(), cancellation: source.Token);
        source.Cancel();
        rig.Client.Poll();
        Equal(ping.IsCanceled, true);
        rig.Reply("{}");
    }

    public static void RequestsAreLimitedInSizeAndNumber()
    {
        using var rig = new Rig();
        var big = rig.Client.SendAsync(new Chat(new string('世', 22_000)));
        var pings = Enumerable.Range(0, 1025).Select(_ => rig.Client.SendAsync(new Ping())).ToList();
        rig.Client.Poll();
        Equal((CodeOf(big), pings[1023].IsCompleted, CodeOf(pings[1024])), ("bad_request", false, "limit_reached"));
    }

    public static void ALoopThatRetriesWhileReconnectingTakesOneTurnAPoll()
    {
        using var rig = new Rig(new ClientOptions { FirstBackoffMs = 3_600_000, MaxBackoffMs = 3_600_000 });
        rig.Drop();
        int refusals = 0;
        async Task Insist()
        {
            while (refusals < 10)
            {
                await ((Task)rig.Client.SendAsync(new Ping())).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
                refusals++;
            }
        }
        _ = Insist();
        rig.Client.Poll();
        rig.Client.Poll();
        Equal(refusals, 2);
    }

    public static void StorageKeepsTheDeviceAndTheCatalogue()
    {
        var folder = Directory.CreateTempSubdirectory("questd-test-");
        var storage = new FolderStorage(Path.Combine(folder.FullName, "saves"));
        var fetched = new List<string>();
        var devices = new HashSet<string?>();
        string? Start(string hash, bool reachable = true)
        {
            Task<string> Fetch(Uri address)
            {
                fetched.Add(address.ToString());
                return reachable ? Task.FromResult($$"""{"hash":"{{hash}}"}""") : Task.FromException<string>(new IOException());
            }
            using var rig = new Rig(new ClientOptions { Storage = storage, Fetch = Fetch }, hash, "wss://localhost/play/");
            rig.Client.LoginAsGuestAsync();
            devices.Add(rig.LastSent["device"].AsString());
            var catalog = rig.Client.CatalogAsync();
            rig.Client.Poll();
            return catalog.IsCompletedSuccessfully ? catalog.Result["hash"].AsString() : CodeOf(catalog);
        }
        try
        {
            Equal((Start("one"), Start("one"), fetched.Single()), ("one", "one", "https://localhost/play/catalog"));
            Equal((Start("two", reachable: false), Start("two"), fetched.Count), ("disconnected", "two", 3));
            storage.Save("questd.catalog", "{\"hash\":");
            Equal((Start("two"), fetched.Count, devices.Single()?.Length), ("two", 4, 32));
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }

    public static void AProjectileCurvesAndStopsAtItsEnd()
    {
        // A quarter of a circle of radius 2 takes a second.
        var curved = JsonValue.Parse("""{"pos":[1,1],"start":500,"ends":1500,"speed":3.14159265359,"heading":0,"curve":1.570796326795}""");
        var end = Movement.ProjectileAt(curved, 9000);
        Equal((Math.Round(end.X, 6), Math.Round(end.Y, 6)), (3, 3));
        Equal(Movement.ProjectileAt(JsonValue.Parse("""{"pos":[1,1],"start":500,"speed":4,"heading":0}"""), 1000).ToString(), "(3, 1, 0)");
    }

    public static void APatchAllocatesNoMoreAtTenTimesTheStateAndAnIdleFrameNothing()
    {
        Equal(Bench.Measure(2000, 10, 3).Bytes, Bench.Measure(200, 10, 3).Bytes);
        using var rig = new Rig();
        rig.Deliver("'state':{'actors':{'7':{'pos':[0,0],'motion':{'to':[9,9],'speed':1,'start':0}}}}");
        long Frame()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            rig.Client.Poll();
            rig.Client.Position("7");
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Frame();
        Equal(Frame(), 0);
    }
}
