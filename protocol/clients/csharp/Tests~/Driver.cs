using System.Collections.Concurrent;
using System.Text;

namespace Questd.Tests;

/// <summary>This SDK's driver for the conformance cases; conformance/README.md has the protocol.</summary>
static class Driver
{
    static Client? client;

    public static void Run()
    {
        Console.InputEncoding = Console.OutputEncoding = new UTF8Encoding(false);
        var lines = new BlockingCollection<string>();
        Task.Run(() =>
        {
            while (Console.ReadLine() is string line) lines.Add(line);
            lines.Add("""{"do":"quit"}""");
        });
        while (true)
        {
            client?.Poll();
            if (!lines.TryTake(out string? line, 1)) continue;
            var command = JsonValue.Parse(line);
            if (command["do"].AsString() == "quit") return;
            Answer(command);
        }
    }

    static void Say(params (string Name, object? Value)[] fields)
    {
        if (Environment.CurrentManagedThreadId != 1) throw new InvalidOperationException("the SDK left the thread that polls it");
        Console.WriteLine(JsonValue.From(fields.ToDictionary()));
    }

    static async void Answer(JsonValue command)
    {
        try
        {
            object? value = await Do(command);
            Say(("n", command["n"]), ("ok", true), ("value", value), ("state", client?.State));
        }
        catch (QuestdException error)
        {
            var fields = new Dictionary<string, object> { ["code"] = error.Code, ["message"] = error.Message, ["details"] = error.Details };
            Say(("n", command["n"]), ("ok", false), ("error", fields));
        }
    }

    static async Task<object?> Do(JsonValue command)
    {
        switch (command["do"].AsString())
        {
            case "new": Replace(command); return null;
            case "connect": await client!.ConnectAsync(); return null;
            case "close": client!.Close(); return null;
            case "request": return await client!.SendAsync(command["op"].AsString()!, command["fields"], command["key"].AsString());
            case "state": return client!.State;
            case "now": return client!.Now;
            case "catalog": return await client!.CatalogAsync();
            case "position":
                string? actor = command["actor"].AsString();
                var at = command["t"].IsNull ? client!.Position(actor) : Movement.ActorAt(client!.State["actors"][actor], command["t"].AsDouble());
                return at is { } point ? new[] { point.X, point.Y } : null;
            default: throw new ArgumentException($"unknown command {command}");
        }
    }

    static void Replace(JsonValue command)
    {
        client?.Close();
        client = new Client(command["url"].AsString()!, new ClientOptions
        {
            FirstBackoffMs = (int)command["firstMs"].AsLong(),
            MaxBackoffMs = (int)command["maxMs"].AsLong(),
            HeartbeatMs = (int)command["heartbeatMs"].AsLong(),
        });
        client.StatusChanged += change =>
            Say(("notice", "status"), ("status", change.Status.ToString().ToLowerInvariant()), ("code", change.CloseCode), ("retryInMs", change.RetryInMs));
        client.EventReceived += happened => Say(("notice", "event"), ("event", happened.AsJson()));
        client.Changed += changes =>
        {
            foreach (var change in changes) Say(("notice", "change"), ("path", change.Path), ("value", change.Value));
        };
    }
}
