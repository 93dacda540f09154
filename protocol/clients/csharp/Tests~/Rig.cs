namespace Questd.Tests;

/// <summary>A client that is online with a socket in memory.</summary>
sealed class Rig : ISocket
{
    public readonly Client Client;
    readonly Queue<SocketEvent> incoming = new();
    string lastSent = "";
    int seq;

    public Rig(ClientOptions? options = null, string hash = "one", string url = "ws://127.0.0.1:1")
    {
        options ??= new ClientOptions();
        options.OpenSocket = _ => this;
        Client = new Client(url, options);
        Client.ConnectAsync();
        incoming.Enqueue(SocketEvent.Opened());
        Client.Poll();
        Reply($"{{'catalog':'{hash}'}}");
    }

    public JsonValue LastSent => JsonValue.Parse(lastSent);

    /// <summary>Queues a frame with these members, which are written with single quotes.</summary>
    public void Queue(string members) => incoming.Enqueue(SocketEvent.Message($"{{'seq':{++seq},'t':0,{members}}}".Replace('\'', '"')));

    public void Deliver(string members)
    {
        Queue(members);
        Client.Poll();
    }

    public void Reply(string result) => Deliver($"'id':{LastSent["id"]},'ok':true,'result':{result}");

    public void Drop()
    {
        incoming.Enqueue(SocketEvent.Closed(SocketEvent.Abnormal));
        Client.Poll();
    }

    public void Send(string text) => lastSent = text;
    public bool TryReceive(out SocketEvent happened) => incoming.TryDequeue(out happened);
    public void Dispose() => incoming.Clear();
}
