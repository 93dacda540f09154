// Enters any game as a new guest, takes a step, says hello, and is refused something.
using Questd;
using Questd.Events;
using Questd.Ops;

using var client = new Client(args.Length > 0 ? args[0] : "ws://127.0.0.1:7350");
client.StatusChanged += change => Console.WriteLine($"{change.Status} {change.Error?.Message}".Trim());
client.On<ChatEvent>(chat => Console.WriteLine($"{chat.Name}: {chat.Text}"));
PollLoop.Run(Play, client);

async Task Play()
{
    await client.ConnectAsync();
    var login = await client.LoginAsGuestAsync();
    var created = await client.SendAsync(new CharacterCreate($"Guest{login.Account}"));
    await client.EnterAsync(created.Character);
    var catalog = await client.CatalogAsync();
    Console.WriteLine($"Playing {catalog["game"]["name"].AsString()}");

    var start = client.Position(client.Actor)!.Value;
    await client.SendAsync(new Move(to: new[] { start.X + 1, start.Y }));
    while (!client.Me["motion"].IsNull) await Task.Delay(50);
    Console.WriteLine($"Walked from {start} to {client.Position(client.Actor)}");

    await client.SendAsync(new Chat("Hello!"));
    try
    {
        await client.SendAsync(new Equip(ItemRef.Instance("999999")));
    }
    catch (QuestdException refusal) when (refusal.Code == ErrorCodes.NotFound)
    {
        Console.WriteLine($"Refused: {refusal.Message}");
    }
}
